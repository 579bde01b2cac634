#include "cli/profile/timeline.h"

#include "cli/opencl/errors.h"
#include "cli/profile/words.h"
#include "cli/support/strings.h"

#include <stdlib.h>

struct queue_layout {
    bool has_offset;
    int64_t offset; /* It turns the queue's device times into the host's. */
    struct list tracks;
};

static bool is_placed(const struct traced_command *command)
{
    return command_was_timed(command) && command->queue;
}

/* A command is queued after its call begins, so each gives a lower bound, and the greatest is the closest. */
static void find_offsets(const struct recording *recording, struct queue_layout *queues)
{
    FOR_EACH (const struct traced_command, command, recording->commands) {
        if (!is_placed(command))
            continue;
        const struct timing_record *timing = command->timing;
        uint64_t queued = timing->queued && timing->queued < timing->start ? timing->queued : timing->start;
        int64_t bound = (int64_t)(command->call->record->start - queued);
        struct queue_layout *queue = &queues[command->queue->number];
        if (!queue->has_offset || bound > queue->offset)
            queue->offset = bound;
        queue->has_offset = true;
    }
}

static uint64_t since(uint64_t start, uint64_t time)
{
    return time > start ? time - start : 0;
}

static const char *category_of(const struct call_record *call)
{
    if (call->status)
        return "failure";
    if (call->activity == ACTIVITY_BUILD)
        return "build";
    return call->activity == ACTIVITY_WAIT ? "wait" : "call";
}

/* Takes the name. */
static struct track *new_track(struct timeline *timeline, const struct traced_process *process, char *name)
{
    struct track *track = allocate(1, sizeof *track);
    *track = (struct track){.process = process, .number = timeline->tracks.count};
    track->name = name;
    list_add(&timeline->tracks, track);
    return track;
}

static const struct track *queue_track(struct timeline *timeline, struct list *tracks, const struct span *span)
{
    const struct traced_object *queue = span->command->queue;
    struct track *chosen = NULL;
    for (size_t i = 0; i < tracks->count && !chosen; i++)
        if (((struct track *)tracks->items[i])->busy_until <= span->start)
            chosen = tracks->items[i];
    if (!chosen) {
        chosen = new_track(timeline, queue->origin.process,
                           string_format("Queue %llu%s on %s", (unsigned long long)queue->record->id,
                                         tracks->count ? " (overlap)" : "", device_name(queue->device)));
        chosen->queue = queue;
        list_add(tracks, chosen);
    }
    chosen->busy_until = span->start + span->duration;
    return chosen;
}

static void add_call(struct timeline *timeline, const struct recording *recording, const struct track *track,
                     const struct traced_call *call)
{
    timeline->spans[timeline->count++] = (struct span){.track = track,
                                                       .name = call->function,
                                                       .category = category_of(call->record),
                                                       .start = since(recording->start, call->record->start),
                                                       .duration = call->record->end - call->record->start,
                                                       .command = call->command,
                                                       .status = call->record->status};
    if (compile_duration(call->command))
        timeline->spans[timeline->count++] =
            (struct span){.track = track,
                          .name = command_name(call->command),
                          .category = "build",
                          .start = since(recording->start, call->command->compile->start),
                          .duration = compile_duration(call->command)};
}

static void add_calls(struct timeline *timeline, const struct recording *recording)
{
    struct list calls = calls_by_thread(recording);
    const struct track *track = NULL;
    const struct origin *previous = NULL;
    FOR_EACH (const struct traced_call, call, calls) {
        const struct origin *origin = &call->origin;
        if (!previous || order_by_thread(previous, origin) != 0)
            track = new_track(timeline, origin->process,
                              string_format("Thread %u of %s", origin->thread, origin->process->name));
        add_call(timeline, recording, track, call);
        previous = origin;
    }
    free(calls.items);
}

static void add_rehearsals(struct timeline *timeline, const struct recording *recording)
{
    FOR_EACH (const struct traced_process, process, recording->processes) {
        const struct track *track =
            process->rehearsals.count ? new_track(timeline, process, string_format("The profiler")) : NULL;
        FOR_EACH (const struct launch_counts, counts, process->rehearsals)
            timeline->spans[timeline->count++] = (struct span){.track = track,
                                                               .name = "counting for the roofline",
                                                               .category = "call",
                                                               .start = since(recording->start, counts->start),
                                                               .duration = counts->end - counts->start};
    }
}

/* A span comes before those that it holds. */
static int compare_spans(const void *left, const void *right)
{
    const struct span *a = left, *b = right;
    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(b->duration, a->duration);
}

struct timeline timeline_make(const struct recording *recording)
{
    size_t most = 2 * recording->calls.count + recording->commands.count + 1;
    FOR_EACH (const struct traced_process, process, recording->processes)
        most += process->rehearsals.count;
    struct timeline timeline = {.spans = allocate(most, sizeof(struct span))};
    add_calls(&timeline, recording);
    add_rehearsals(&timeline, recording);
    struct queue_layout *queues = allocate(recording->objects.count + 1, sizeof *queues);
    find_offsets(recording, queues);
    FOR_EACH (const struct traced_command, command, recording->commands)
        if (is_placed(command))
            timeline.spans[timeline.count++] =
                (struct span){.name = command_name(command),
                              .category = command->record->kind == COMMAND_KERNEL ? "kernel" : "transfer",
                              .start = since(recording->start,
                                             command->timing->start + (uint64_t)queues[command->queue->number].offset),
                              .duration = command_duration(command),
                              .command = command};
    qsort(timeline.spans, timeline.count, sizeof(struct span), compare_spans);
    for (struct span *span = timeline.spans; span < timeline.spans + timeline.count; span++)
        if (!span->track)
            span->track = queue_track(&timeline, &queues[span->command->queue->number].tracks, span);
    for (size_t i = 0; i < recording->objects.count; i++)
        free(queues[i].tracks.items);
    free(queues);
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    FOR_EACH (struct track, track, timeline->tracks)
        free(track->name);
    list_free_all(&timeline->tracks);
    free(timeline->spans);
}

char *span_details(const struct span *span)
{
    char *text = string_format("%s", span->status ? error_name((int)span->status) : "");
    const struct command_record *command = span->command ? span->command->record : NULL;
    if (command && command->dimensions) {
        string_append(&text, "%s%s, global %s", *text ? ": " : "", command_name(span->command),
                      range_words(command->global, command->dimensions).text);
        if (command->local[0])
            string_append(&text, ", local %s", range_words(command->local, command->dimensions).text);
    } else if (command && command->bytes) {
        string_append(&text, "%s%s", *text ? ": " : "", size_words(command->bytes).text);
    }
    return text;
}
