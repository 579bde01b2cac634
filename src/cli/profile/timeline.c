#include "cli/profile/timeline.h"

#include "cli/opencl/errors.h"
#include "cli/profile/words.h"
#include "cli/support/strings.h"

#include <stdlib.h>

/* What turns a queue's device times into the host's. */
struct clock_offset {
    const struct traced_object *queue;
    int64_t offset;
};

static bool is_placed(const struct traced_command *command)
{
    return command_was_timed(command) && command->queue;
}

static struct clock_offset *offset_for(struct list *offsets, const struct traced_object *queue)
{
    for (size_t i = offsets->count; i--;)
        if (((struct clock_offset *)offsets->items[i])->queue == queue)
            return offsets->items[i];
    struct clock_offset *offset = allocate(1, sizeof *offset);
    *offset = (struct clock_offset){queue, INT64_MIN};
    list_add(offsets, offset);
    return offset;
}

/* A command is queued after its call begins, so each gives a lower bound, and the greatest is the closest. */
static struct list find_offsets(const struct recording *recording)
{
    struct list offsets = {0};
    FOR_EACH (const struct traced_command, command, recording->commands) {
        if (!is_placed(command))
            continue;
        const struct timing_record *timing = command->timing;
        uint64_t queued = timing->queued && timing->queued < timing->start ? timing->queued : timing->start;
        int64_t bound = (int64_t)(command->call->record->start - queued);
        struct clock_offset *offset = offset_for(&offsets, command->queue);
        if (bound > offset->offset)
            offset->offset = bound;
    }
    return offsets;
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

static struct track *new_track(struct timeline *timeline, struct track model)
{
    size_t same_kind = 0;
    FOR_EACH (const struct track, track, timeline->tracks)
        same_kind += model.queue && track->queue == model.queue;
    struct track *track = allocate(1, sizeof *track);
    *track = model;
    track->number = timeline->tracks.count;
    if (model.queue)
        track->name = string_format("Queue %llu%s on %s", (unsigned long long)model.queue->record->id,
                                    same_kind ? " (overlap)" : "", device_name(model.queue->device));
    else
        track->name = string_format("Thread %u of %s", model.thread, model.process->name);
    list_add(&timeline->tracks, track);
    return track;
}

static const struct track *thread_track(struct timeline *timeline, const struct origin *origin)
{
    FOR_EACH (const struct track, track, timeline->tracks)
        if (track->process == origin->process && track->thread == origin->thread)
            return track;
    return new_track(timeline, (struct track){.process = origin->process, .thread = origin->thread});
}

static const struct track *queue_track(struct timeline *timeline, const struct span *span)
{
    const struct traced_object *queue = span->command->queue;
    struct track *chosen = NULL;
    FOR_EACH (struct track, track, timeline->tracks)
        if (!chosen && track->queue == queue && track->busy_until <= span->start)
            chosen = track;
    if (!chosen)
        chosen = new_track(timeline, (struct track){.process = queue->origin.process, .queue = queue});
    chosen->busy_until = span->start + span->duration;
    return chosen;
}

static int compare_spans(const void *left, const void *right)
{
    const struct span *a = left, *b = right;
    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->duration, b->duration);
}

struct timeline timeline_make(const struct recording *recording)
{
    struct timeline timeline = {
        .spans = allocate(recording->calls.count + recording->commands.count + 1, sizeof(struct span))};
    FOR_EACH (const struct traced_call, call, recording->calls)
        timeline.spans[timeline.count++] = (struct span){.track = thread_track(&timeline, &call->origin),
                                                         .name = call->function,
                                                         .category = category_of(call->record),
                                                         .start = since(recording->start, call->record->start),
                                                         .duration = call_duration(call),
                                                         .command = call->command,
                                                         .status = call->record->status};
    struct list offsets = find_offsets(recording);
    FOR_EACH (const struct traced_command, command, recording->commands)
        if (is_placed(command))
            timeline.spans[timeline.count++] = (struct span){
                .name = command_name(command),
                .category = command->record->kind == COMMAND_KERNEL ? "kernel" : "transfer",
                .start = since(recording->start,
                               command->timing->start + (uint64_t)offset_for(&offsets, command->queue)->offset),
                .duration = command_duration(command),
                .command = command};
    list_free_all(&offsets);
    qsort(timeline.spans, timeline.count, sizeof(struct span), compare_spans);
    for (struct span *span = timeline.spans; span < timeline.spans + timeline.count; span++)
        if (!span->track)
            span->track = queue_track(&timeline, span);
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
