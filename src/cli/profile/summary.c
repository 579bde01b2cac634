#include "cli/profile/summary.h"

#include "cli/opencl/errors.h"
#include "cli/profile/lines.h"
#include "cli/profile/queries.h"
#include "cli/profile/roofline.h"
#include "cli/profile/sources.h"
#include "cli/support/report.h"

#include <CL/cl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { REPORT_VERSION = 1 };

/* Counts one more in the row with this key, which it takes. Returns true, and a row to describe, when it is the first.
 */
static bool tally(json_t *rows, char *key, json_t **row)
{
    *row = json_object_get(rows, key);
    bool first = !*row;
    if (first)
        json_object_set_new_nocheck(rows, key, *row = json_object());
    member_add(*row, "count", 1);
    free(key);
    return first;
}

static void set_text(json_t *row, const char *key, const char *text)
{
    json_object_set_new(row, key, json_text(text));
}

static int compare_totals(const void *left, const void *right)
{
    const json_t *a = *(void *const *)left, *b = *(void *const *)right;
    return ORDER(member_integer(b, "total_ns"), member_integer(a, "total_ns"));
}

/* Takes what tally has built. Rows without times stay in their order. */
static json_t *slowest_first(json_t *rows)
{
    struct list list = {0};
    const char *key;
    json_t *row, *array = json_array();
    json_object_foreach (rows, key, row)
        list_add(&list, row);
    if (list.count && json_object_get(list.items[0], "total_ns"))
        list_sort(&list, compare_totals);
    FOR_EACH (json_t, item, list)
        json_array_append(array, item);
    free(list.items);
    json_decref(rows);
    return array;
}

static json_t *sizes(const uint64_t *values, uint64_t dimensions)
{
    if (!dimensions || !values[0])
        return json_null();
    json_t *array = json_array();
    for (size_t i = 0; i < dimensions; i++)
        json_array_append_new(array, json_integer((json_int_t)values[i]));
    return array;
}

/* Counts, under "NAME WORD", the kernels of that name whose options hold the word, and under "NAME " all of them. */
static void count_option_words(json_t *counts, const json_t *row)
{
    char *options = string_format(" %s", member_text(row, "options")), *rest = options;
    json_t *own = json_object(), *unused;
    for (const char *word; (word = strsep(&rest, " \t\r\n"));) {
        char *key = string_format("%s %s", member_text(row, "name"), word);
        json_object_set_new(own, key, json_true());
        free(key);
    }
    const char *key;
    json_object_foreach (own, key, unused)
        member_add(counts, key, 1);
    json_decref(own);
    free(options);
}

static char *uncommon_options(const json_t *counts, const json_t *row)
{
    char *options = string_format("%s", member_text(row, "options")), *rest = options, *kept = allocate(1, 1);
    char *all = string_format("%s ", member_text(row, "name"));
    for (const char *word; (word = strsep(&rest, " \t\r\n"));) {
        char *key = string_format("%s%s", all, word);
        if (member_integer(counts, key) < member_integer(counts, all))
            string_append(&kept, "%s%s", *kept ? " " : "", word);
        free(key);
    }
    free(all);
    free(options);
    return kept;
}

static void add_own_options(json_t *rows)
{
    json_t *counts = json_object(), *row;
    size_t i;
    json_array_foreach (rows, i, row)
        count_option_words(counts, row);
    json_array_foreach (rows, i, row)
        json_object_set_new(row, "own_options", json_take_text(uncommon_options(counts, row)));
    json_decref(counts);
}

static json_t *list_kernels(const struct recording *recording, const struct list *uses)
{
    json_t *rows = json_array();
    FOR_EACH (const struct kernel_use, use, *uses) {
        const struct command_record *launch = use->main.first->record;
        json_t *row = json_object();
        set_text(row, "name", command_name(use->all.first));
        set_text(row, "label", use->label);
        set_text(row, "device", device_name(use->all.first->device));
        const struct traced_build *build = source_build(use->all.first);
        json_object_set_new(row, "source", build ? json_take_text(source_file_name(build->program)) : json_null());
        build = build ? build : use->all.first->build;
        set_text(row, "options", build ? build->options : "");
        member_add(row, "count", use->all.count);
        member_add(row, "total_ns", use->all.total);
        member_add(row, "min_ns", use->all.shortest);
        member_add(row, "median_ns", use->all.median);
        member_add(row, "max_ns", use->all.longest);
        json_object_set_new(row, "global_size", sizes(launch->global, launch->dimensions));
        json_object_set_new(row, "local_size", sizes(launch->local, launch->dimensions));
        member_add(row, "argument_bytes", launch->bytes);
        json_object_set_new(row, "lines", list_lines(use));
        json_t *roofline = roofline_of(recording, use);
        json_object_set_new(row, "roofline", roofline ? roofline : json_null());
        json_array_append_new(rows, row);
    }
    add_own_options(rows);
    return rows;
}

static json_t *list_transfers(const struct recording *recording)
{
    json_t *rows = json_object(), *row;
    FOR_EACH (const struct traced_command, command, recording->commands) {
        if (command->record->kind <= COMMAND_KERNEL || !command_was_accepted(command))
            continue;
        if (tally(rows, string_format("%s %s", command->function, device_name(command->device)), &row)) {
            set_text(row, "function", command->function);
            set_text(row, "device", device_name(command->device));
        }
        member_add(row, "bytes", command->record->bytes);
        member_add(row, "total_ns", command_duration(command));
    }
    return slowest_first(rows);
}

char *program_label(const struct traced_object *program)
{
    if (program && program->first_kernel)
        return string_format("program with %s", program->first_kernel->text);
    return program ? string_format("program %" PRIu64, program->record->id) : string_format("unknown program");
}

static void add_builds_at_launches(json_t *rows, const struct recording *recording)
{
    json_t *row;
    FOR_EACH (const struct traced_command, launch, recording->commands) {
        if (!launch->compile)
            continue;
        const char *name = command_name(launch), *options = launch->build ? launch->build->options : "";
        if (tally(rows, string_format("kernel %s %s\n%s", name, device_name(launch->device), options), &row)) {
            json_object_set_new(row, "program", json_format("kernel %s, at a launch", name));
            set_text(row, "kernel", name);
            set_text(row, "function", launch->function);
            set_text(row, "options", options);
            set_text(row, "device", device_name(launch->device));
        }
        member_add(row, "failed", !command_was_accepted(launch));
        member_add(row, "total_ns", compile_duration(launch));
    }
}

static json_t *list_builds(const struct recording *recording)
{
    json_t *rows = json_object(), *row;
    FOR_EACH (const struct traced_build, build, recording->builds) {
        const struct build_record *record = build->record;
        char *key = string_format("%" PRIx64 " %s %s\n%s", record->content ? record->content : record->program,
                                  build->function, device_name(build->device), build->options);
        if (tally(rows, key, &row)) {
            json_object_set_new(row, "program", json_take_text(program_label(build->program)));
            set_text(row, "function", build->function);
            set_text(row, "options", build->options);
            set_text(row, "device", device_name(build->device));
        }
        member_add(row, "failed", record->status != CL_SUCCESS);
        member_add(row, "total_ns", record->end - record->start);
    }
    add_builds_at_launches(rows, recording);
    return slowest_first(rows);
}

static json_t *list_calls(const struct recording *recording, bool waits)
{
    json_t *rows = json_object(), *row;
    FOR_EACH (const struct traced_call, call, recording->calls) {
        uint64_t activity = call->record->activity;
        if (waits ? activity != ACTIVITY_WAIT : activity != ACTIVITY_CREATE && activity != ACTIVITY_ENQUEUE)
            continue;
        if (tally(rows, string_format("%s", call->function), &row))
            set_text(row, "function", call->function);
        member_add(row, "total_ns", call_duration(call));
    }
    return slowest_first(rows);
}

static void add_failure(json_t *rows, const char *function, int64_t status, const char *subject, const char *log)
{
    json_t *row;
    if (!tally(rows, string_format("%s %" PRId64 " %s\n%s", function, status, subject, log), &row))
        return;
    set_text(row, "function", function);
    json_object_set_new(row, "error", json_integer(status));
    set_text(row, "error_name", error_name((int)status));
    set_text(row, "subject", subject);
    char *lines = string_format("%s", log);
    set_text(row, "log", string_trim(lines));
    free(lines);
}

static const char *kernel_of(const struct traced_command *command)
{
    return command && command->record->kind == COMMAND_KERNEL && command->object ? command->object->text : "";
}

static char *subject_of(const struct traced_call *call)
{
    if (!*call->refused)
        return string_format("%s", kernel_of(call->command));
    return string_starts_with(call->function, "clGet") ? query_name(strtoul(call->refused, NULL, 10))
                                                       : string_format("argument %s", call->refused);
}

static json_t *list_failures(const struct recording *recording)
{
    json_t *rows = json_object();
    FOR_EACH (const struct traced_build, build, recording->builds)
        if (build->record->status)
            add_failure(rows, build->function, build->record->status, build->options, build->log);
    FOR_EACH (const struct traced_call, call, recording->calls) {
        if (!call->record->status || call->record->activity == ACTIVITY_BUILD)
            continue;
        char *subject = subject_of(call);
        add_failure(rows, call->function, call->record->status, subject, "");
        free(subject);
    }
    FOR_EACH (const struct traced_command, command, recording->commands)
        if (command->timing && command->timing->status)
            add_failure(rows, command->function, command->timing->status, kernel_of(command),
                        "The call succeeded, and the command failed later.");
    return slowest_first(rows);
}

static json_t *list_leaks(const struct recording *recording)
{
    static const char *const kinds[OBJECT_KINDS] = {"device",  "context", "queue",  "memory object", "SVM allocation",
                                                    "sampler", "program", "kernel", "event"};
    json_t *rows = json_object(), *row;
    FOR_EACH (const struct traced_object, object, recording->objects) {
        if (object->released)
            continue;
        if (tally(rows, string_format("%s", object->function), &row)) {
            set_text(row, "kind", kinds[object->record->kind]);
            set_text(row, "function", object->function);
        }
        member_add(row, "bytes", object->record->bytes);
    }
    return slowest_first(rows);
}

static json_t *list_unfinished(const struct recording *recording)
{
    json_t *rows = json_object(), *row;
    FOR_EACH (const struct traced_command, command, recording->commands)
        if (command->record->kind != COMMAND_OTHER && command_was_accepted(command) && !command->timing &&
            tally(rows, string_format("%s", command_name(command)), &row))
            set_text(row, "name", command_name(command));
    return slowest_first(rows);
}

static json_t *list_processes(const struct recording *recording)
{
    json_t *rows = json_array();
    FOR_EACH (const struct traced_process, process, recording->processes)
        if (process->pid) /* The others are this command's own. */
            json_array_append_new(
                rows, json_pack("{s:I, s:o}", "pid", (json_int_t)process->pid, "name", json_text(process->name)));
    return rows;
}

static json_t *list_devices(const struct recording *recording)
{
    json_t *rows = json_object(), *row;
    FOR_EACH (const struct traced_device, device, recording->devices) {
        if (tally(rows, string_format("%s\n%s", device->name, device->platform), &row)) {
            set_text(row, "name", device->name);
            set_text(row, "platform", device->platform);
            set_text(row, "driver_version", device->driver_version);
        }
        json_object_del(row, "count");
    }
    return slowest_first(rows);
}

static json_t *list_notes(const struct recording *recording)
{
    json_t *notes = json_array();
    if (recording->lost)
        json_array_append_new(notes, json_format("Recording stopped early (%s), so the end of the run is missing. "
                                                 "--max-size sets the largest recording.",
                                                 strerror(recording->lost)));
    else if (recording->cut_short || !recording->exit)
        json_array_append_new(notes, json_text("The recording is cut short, so the end of the run may be missing."));
    return notes;
}

static void add_totals(json_t *report)
{
    static const char *const sections[] = {"kernels", "transfers", "builds", "waits", "calls"};
    json_t *totals = json_object(), *row;
    for (size_t i = 0, j; i < ARRAY_LENGTH(sections); i++) {
        member_add(totals, sections[i], 0);
        json_array_foreach (json_object_get(report, sections[i]), j, row)
            member_add(totals, sections[i], (uint64_t)member_integer(row, "total_ns"));
    }
    json_object_set_new(report, "totals_ns", totals);
}

json_t *summarise(const struct recording *recording, const struct list *uses)
{
    const struct exit_record *exit = recording->exit;
    bool whole = exit && !recording->lost && !recording->cut_short;
    json_t *report = report_new("profile", REPORT_VERSION);
    set_text(report, "command", recording->command_line);
    json_object_set_new(report, "exit",
                        exit ? json_pack("{s:i, s:i}", "code", (int)exit->code, "signal", (int)exit->signal)
                             : json_null());
    member_add(report, "duration_ns", recording->end - recording->start);
    json_object_set_new(report, "processes", list_processes(recording));
    json_object_set_new(report, "devices", list_devices(recording));
    json_object_set_new(report, "kernels", list_kernels(recording, uses));
    json_object_set_new(report, "transfers", list_transfers(recording));
    json_object_set_new(report, "builds", list_builds(recording));
    json_object_set_new(report, "waits", list_calls(recording, true));
    json_object_set_new(report, "calls", list_calls(recording, false));
    add_totals(report);
    member_add(report, "counting_ns", 0);
    FOR_EACH (const struct traced_process, process, recording->processes)
        member_add(report, "counting_ns", counting_between(process, 0, UINT64_MAX));
    json_object_set_new(report, "failures", list_failures(recording));
    json_object_set_new(report, "unfinished", list_unfinished(recording));
    /* A program that was killed had no chance to release anything. */
    json_object_set_new(report, "leaks", whole && !exit->signal ? list_leaks(recording) : json_array());
    json_object_set_new(report, "notes", list_notes(recording));
    return report;
}
