/* Advice on how the host program uses the API. */
#include "cli/profile/advice.h"
#include "cli/profile/summary.h"
#include "cli/profile/words.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_WAITS = 10, NOTABLE_PERCENTAGE = 5, SMALLEST_COPY = 64 * KIB, FEWEST_COPIED_BYTES = 4 * MIB };

static int order_by_thread(const struct origin *a, const struct origin *b)
{
    return a->process != b->process ? ORDER(a->process->stream, b->process->stream) : ORDER(a->thread, b->thread);
}

static int compare_by_thread(const void *left, const void *right)
{
    const struct traced_call *a = *(void *const *)left, *b = *(void *const *)right;
    int order = order_by_thread(&a->origin, &b->origin);
    return order ? order : ORDER(a->record->start, b->record->start);
}

static bool is_launch(const struct traced_call *call)
{
    return call->command && call->command->record->kind == COMMAND_KERNEL && !call->record->status;
}

struct lockstep {
    size_t launches, waited;
    uint64_t busy, idle;
    const char *wait;
};

/* How long the device had nothing to do before `command`, since the end of `previous`. */
static uint64_t gap(const struct traced_command *previous, const struct traced_command *command)
{
    if (!previous || previous->queue != command->queue || !command_was_timed(previous) || !command_was_timed(command))
        return 0;
    return command->timing->start > previous->timing->end ? command->timing->start - previous->timing->end : 0;
}

static struct lockstep measure_lockstep(struct list calls)
{
    struct lockstep lockstep = {0};
    const struct traced_call *previous = NULL;
    const struct traced_command *last_command = NULL;
    bool launched = false;
    FOR_EACH (const struct traced_call, call, calls) {
        if (previous && order_by_thread(&previous->origin, &call->origin) != 0)
            launched = false;
        if (call->record->activity == ACTIVITY_BUILD) /* That pause is no wait's doing. */
            last_command = NULL;
        if (call->command && command_was_timed(call->command)) {
            lockstep.busy += command_duration(call->command);
            lockstep.idle += lockstep.launches ? gap(last_command, call->command) : 0;
            last_command = call->command;
        }
        if (is_launch(call)) {
            lockstep.launches++;
            launched = true;
        } else if (launched && call->record->activity == ACTIVITY_WAIT) {
            lockstep.waited++;
            lockstep.wait = call->function;
            launched = false;
        }
        previous = call;
    }
    return lockstep;
}

static void advise_on_waits(json_t *list, const struct recording *recording)
{
    struct list calls = {0};
    FOR_EACH (struct traced_call, call, recording->calls)
        list_add(&calls, call);
    list_sort(&calls, compare_by_thread);
    struct lockstep lockstep = measure_lockstep(calls);
    free(calls.items);
    double idle = percentage(lockstep.idle, lockstep.idle + lockstep.busy);
    if (lockstep.waited < FEWEST_WAITS || percentage(lockstep.waited, lockstep.launches) < 80 ||
        (lockstep.busy && idle < NOTABLE_PERCENTAGE))
        return;
    json_t *advice =
        advice_add(list, "wait-after-launch", json_text("The program waits after every launch"),
                   json_text("An in-order queue already runs commands one after another. Enqueue them all, "
                             "with reads and writes that do not block, and wait once, when the host needs a result."));
    advice_evidence(advice, "%zu of %zu launches are followed by a wait, such as %s, before the next is enqueued.",
                    lockstep.waited, lockstep.launches, lockstep.wait);
    if (lockstep.busy)
        advice_evidence(advice, "The device sat idle for %s between commands, %.0f%% of that time.",
                        duration_words(lockstep.idle).text, idle);
}

static bool could_be_mapped(const struct traced_command *command)
{
    const struct command_record *record = command->record;
    return (record->kind == COMMAND_READ || record->kind == COMMAND_WRITE) && record->bytes >= SMALLEST_COPY &&
           !strstr(command->function, "Image") && command_was_accepted(command) && command->device &&
           command->device->record->shares_host_memory;
}

static void advise_on_copies(json_t *list, const struct recording *recording)
{
    size_t count = 0;
    uint64_t bytes = 0, time = 0, device_time = 0;
    const struct traced_device *device = NULL;
    FOR_EACH (const struct traced_command, command, recording->commands) {
        device_time += command_duration(command);
        if (!could_be_mapped(command))
            continue;
        count++;
        bytes += command->record->bytes;
        time += command_duration(command);
        device = command->device;
    }
    if (bytes < FEWEST_COPIED_BYTES || (time && percentage(time, device_time) < NOTABLE_PERCENTAGE))
        return;
    json_t *advice =
        advice_add(list, "zero-copy", json_text("Copies to and from the device could be avoided"),
                   json_text("Create the buffers with CL_MEM_ALLOC_HOST_PTR, or with CL_MEM_USE_HOST_PTR on "
                             "memory aligned to 4096 bytes. Fill and read them in place, between "
                             "clEnqueueMapBuffer and clEnqueueUnmapMemObject."));
    advice_evidence(advice, "%s shares the host's memory, yet %zu read%s or write%s copied %s.", device_name(device),
                    count, plural(count), plural(count), size_words(bytes).text);
    if (time)
        advice_evidence(advice, "That took %s, %.0f%% of the device's time.", duration_words(time).text,
                        percentage(time, device_time));
}

static int order_by_content(const struct traced_build *a, const struct traced_build *b)
{
    if (a->origin.process != b->origin.process)
        return ORDER(a->origin.process->stream, b->origin.process->stream);
    if (a->record->content != b->record->content)
        return ORDER(a->record->content, b->record->content);
    return a->record->device != b->record->device ? ORDER(a->record->device, b->record->device)
                                                  : strcmp(a->options, b->options);
}

static int compare_builds(const void *left, const void *right)
{
    const struct traced_build *a = *(void *const *)left, *b = *(void *const *)right;
    int order = order_by_content(a, b);
    return order ? order : ORDER(a->record->start, b->record->start);
}

static void advise_on_rebuilds(json_t *list, const struct recording *recording)
{
    enum { MOST_NAMED = 5 };
    struct list builds = {0};
    FOR_EACH (struct traced_build, build, recording->builds)
        if (build->record->content && !build->record->status)
            list_add(&builds, build);
    list_sort(&builds, compare_builds);
    json_t *advice = NULL;
    for (size_t first = 0, end, named = 0; first < builds.count && named < MOST_NAMED; first = end) {
        const struct traced_build *original = builds.items[first];
        uint64_t wasted = 0;
        for (end = first + 1; end < builds.count && order_by_content(original, builds.items[end]) == 0; end++) {
            const struct traced_build *repeat = builds.items[end];
            wasted += repeat->record->end - repeat->record->start;
        }
        if (end - first < 2)
            continue;
        if (!named++)
            advice = advice_add(list, "rebuilt-program", json_text("The same program is built more than once"),
                                json_text("Build it once, and keep the cl_program for as long as its context. Creating "
                                          "more kernels from it is cheap."));
        char *label = program_label(original->program);
        advice_evidence(
            advice,
            "The %s was built %zu times from the same code, with the same options, for the same device. The repeats took %s.",
            label, end - first, duration_words(wasted).text);
        free(label);
    }
    free(builds.items);
}

static int compare_by_queue(const void *left, const void *right)
{
    const struct traced_call *a = *(void *const *)left, *b = *(void *const *)right;
    return a->queue != b->queue ? ORDER((uintptr_t)a->queue, (uintptr_t)b->queue)
                                : ORDER(a->record->start, b->record->start);
}

/* Adds the origin unless its thread is there already. */
static void add_thread(struct list *threads, const struct origin *origin)
{
    FOR_EACH (const struct origin, known, *threads)
        if (order_by_thread(known, origin) == 0)
            return;
    list_add(threads, (void *)origin);
}

/* The calls are those on one queue, in order of time. */
static void advise_on_queue(json_t *list, struct list calls)
{
    struct list threads = {0};
    const struct traced_call *latest = calls.items[0];
    uint64_t total = 0, overlap = 0;
    FOR_EACH (const struct traced_call, call, calls) {
        const struct call_record *record = call->record;
        if (call->command)
            add_thread(&threads, &call->origin);
        total += call_duration(call);
        if (latest->origin.thread != call->origin.thread && latest->record->end > record->start)
            overlap += (latest->record->end < record->end ? latest->record->end : record->end) - record->start;
        if (record->end > latest->record->end)
            latest = call;
    }
    if (threads.count > 1 && percentage(overlap, total) >= NOTABLE_PERCENTAGE)
        advice_evidence(advice_add(list, "shared-queue", json_text("Threads contend for one command queue"),
                                   json_text("Give each thread its own queue and its own cl_kernel objects, in the one "
                                             "context. A thread then waits for its own commands alone.")),
                        "%zu threads enqueue on one queue of %s. Of the %s that calls on it took, %s (%.0f%%) was "
                        "while another thread was in one too.",
                        threads.count, device_name(latest->queue->device), duration_words(total).text,
                        duration_words(overlap).text, percentage(overlap, total));
    free(threads.items);
}

static void advise_on_queues(json_t *list, const struct recording *recording)
{
    struct list calls = {0};
    FOR_EACH (struct traced_call, call, recording->calls)
        if (call->queue)
            list_add(&calls, call);
    list_sort(&calls, compare_by_queue);
    size_t first = 0;
    FOR_EACH (const struct traced_call, call, calls) {
        const struct traced_call *following = call_index + 1 < calls.count ? calls.items[call_index + 1] : NULL;
        if (following && following->queue == call->queue)
            continue;
        advise_on_queue(list, (struct list){calls.items + first, call_index + 1 - first});
        first = call_index + 1;
    }
    free(calls.items);
}

static void advise_on_contexts(json_t *list, const struct recording *recording, const struct traced_device *device)
{
    struct list threads = {0};
    FOR_EACH (const struct traced_object, object, recording->objects)
        if (object->record->kind == OBJECT_CONTEXT && object->device == device)
            add_thread(&threads, &object->origin);
    free(threads.items);
    if (threads.count < 2)
        return;
    size_t builds = 0;
    uint64_t time = 0;
    FOR_EACH (const struct traced_build, build, recording->builds) {
        builds += build->device == device;
        time += build->device == device ? build->record->end - build->record->start : 0;
    }
    advice_evidence(advice_add(list, "context-per-thread", json_text("Threads each create their own context"),
                               json_text("Create one context and build each program once; both are safe to share. Give "
                                         "each thread only its own queue and cl_kernel objects.")),
                    "%zu threads created contexts for %s. Contexts share no programs or buffers: there were %zu "
                    "build%s, which took %s.",
                    threads.count, device->name, builds, plural(builds), duration_words(time).text);
}

void advise_on_host(json_t *list, const struct recording *recording)
{
    advise_on_waits(list, recording);
    advise_on_copies(list, recording);
    advise_on_rebuilds(list, recording);
    advise_on_queues(list, recording);
    FOR_EACH (const struct traced_device, device, recording->devices)
        advise_on_contexts(list, recording, device);
}
