/* The timeline in Chrome's trace event format, which Perfetto opens. It is written as it goes, for it can be large. */
#include "cli/profile/timeline.h"
#include "cli/support/report.h"

static void write_event(FILE *file, json_t *event)
{
    fputs(",\n", file);
    json_dumpf(event, file, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(event);
}

static json_t *naming(const char *what, const struct track *track, const char *name)
{
    return json_pack("{s:s, s:s, s:I, s:I, s:{s:o}}", "ph", "M", "name", what, "pid", (json_int_t)track->process->pid,
                     "tid", (json_int_t)track->number + 1, "args", "name", json_text(name));
}

static json_t *slice(const struct span *span)
{
    json_t *event = json_pack("{s:s, s:o, s:s, s:I, s:I, s:f, s:f}", "ph", "X", "name", json_text(span->name), "cat",
                              span->category, "pid", (json_int_t)span->track->process->pid, "tid",
                              (json_int_t)span->track->number + 1, "ts", (double)span->start / 1000, "dur",
                              (double)span->duration / 1000);
    if (span->command || span->status)
        json_object_set_new(event, "args", json_pack("{s:o}", "details", json_take_text(span_details(span))));
    /* An arrow from the call to the command that it enqueued. */
    if (span->command && command_was_timed(span->command)) {
        json_object_set_new(
            event, "bind_id",
            json_format("0x%zx%010llx", span->track->process->number, (unsigned long long)span->command->record->id));
        json_object_set_new(event, span->track->queue ? "flow_in" : "flow_out", json_true());
    }
    return event;
}

void write_perfetto(FILE *file, const struct timeline *timeline, const json_t *report)
{
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", file);
    json_t *about = json_pack("{s:s, s:s, s:i, s:i, s:{s:s}}", "ph", "M", "name", "command", "pid", 0, "tid", 0, "args",
                              "name", member_text(report, "command"));
    json_dumpf(about, file, JSON_COMPACT);
    json_decref(about);
    FOR_EACH (const struct track, track, timeline->tracks) {
        write_event(file, naming("process_name", track, track->process->name));
        write_event(file, naming("thread_name", track, track->name));
    }
    for (size_t i = 0; i < timeline->count; i++)
        write_event(file, slice(&timeline->spans[i]));
    fputs("\n]}\n", file);
}
