/* Advice on how the program enqueues commands, and waits for them. */
#include "cli/profile/advice.h"
#include "cli/profile/words.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_WAITS = 10, NOTABLE_PERCENTAGE = 5, SMALLEST_COPY = 64 * KIB, FEWEST_COPIED_BYTES = 4 * MIB };
enum { HANDOVER_NANOSECONDS = 10000 };

static bool is_launch(const struct traced_call *call)
{
    return call->command && call->command->record->kind == COMMAND_KERNEL && !call->record->status;
}

struct lockstep {
    size_t launches, needless_waits;
    uint64_t waiting, idle; /* In those waits, and on the device after them. */
    uint64_t lost;
    const char *wait;
};

/* How long the device had nothing to do before `command`, since the end of `previous`. */
static uint64_t gap(const struct traced_command *previous, const struct traced_command *command)
{
    if (previous->queue != command->queue || !command_was_timed(previous) || !command_was_timed(command))
        return 0;
    uint64_t ready = previous->timing->end + (command->counts ? command->counts->end - command->counts->start : 0);
    return command->timing->start > ready ? command->timing->start - ready : 0;
}

/* Without the wait, the host and the device would work at once, which hides the shorter of their pauses. But on
 * Clarion's CPU a thread that waits runs the launch itself, which is quicker than handing a small one to another. */
static uint64_t time_lost(const struct traced_command *launch, uint64_t waiting, uint64_t idle)
{
    uint64_t lost = waiting < idle ? waiting : idle, handing_over = ran_on_own_cpu(launch) ? HANDOVER_NANOSECONDS : 0;
    return lost > handing_over ? lost - handing_over : 0;
}

static bool gives_host_a_result(const struct traced_call *call)
{
    return call->command && (call->command->record->kind == COMMAND_READ || call->command->record->kind == COMMAND_MAP);
}

/* A wait between two launches is needless if the host reads nothing there. */
static struct lockstep measure_lockstep(struct list calls)
{
    struct lockstep lockstep = {0};
    const struct traced_call *launch = NULL, *wait = NULL;
    FOR_EACH (const struct traced_call, call, calls) {
        if (gives_host_a_result(call) || call->record->activity == ACTIVITY_BUILD || compile_duration(call->command) ||
            (launch && order_by_thread(&launch->origin, &call->origin) != 0))
            launch = wait = NULL;
        if (is_launch(call)) {
            lockstep.launches++;
            if (wait) {
                lockstep.needless_waits++;
                lockstep.waiting += call_duration(wait);
                lockstep.idle += gap(launch->command, call->command);
                lockstep.lost += time_lost(launch->command, call_duration(wait), gap(launch->command, call->command));
                lockstep.wait = wait->function;
            }
            launch = call;
            wait = NULL;
        } else if (launch && !wait && call->record->activity == ACTIVITY_WAIT) {
            wait = call;
        }
    }
    return lockstep;
}

static void advise_on_waits(json_t *list, const struct recording *recording)
{
    struct list calls = calls_by_thread(recording);
    struct lockstep lockstep = measure_lockstep(calls);
    free(calls.items);
    if (lockstep.needless_waits < FEWEST_WAITS || percentage(lockstep.needless_waits, lockstep.launches) < 50)
        return;
    json_t *advice =
        advice_add(list, "wait-after-launch", lockstep.lost, json_text("The program waits between launches"),
                   json_text("An in-order queue already runs commands one after another. Enqueue them all, "
                             "with reads and writes that do not block, and wait once, when the host needs a result."));
    advice_evidence(
        advice,
        "%zu of %zu launches are followed by a wait, such as %s, and then by the next launch, with nothing read in between.",
        lockstep.needless_waits, lockstep.launches, lockstep.wait);
    advice_evidence(advice, "Those waits took %s, and the device sat idle for %s after them.",
                    duration_words(lockstep.waiting).text, duration_words(lockstep.idle).text);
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
    if (bytes < FEWEST_COPIED_BYTES)
        return;
    json_t *advice =
        advice_add(list, "zero-copy", time, json_text("Copies to and from the device could be avoided"),
                   json_text("Create the buffers with CL_MEM_ALLOC_HOST_PTR, or with CL_MEM_USE_HOST_PTR on "
                             "memory aligned to 4096 bytes. Fill and read them in place, between "
                             "clEnqueueMapBuffer and clEnqueueUnmapMemObject."));
    advice_evidence(advice, "%s shares the host's memory, yet %zu read%s or write%s copied %s.", device_name(device),
                    count, plural(count), plural(count), size_words(bytes).text);
    advice_evidence(advice, "That took %s, %.0f%% of the device's time.", duration_words(time).text,
                    percentage(time, device_time));
}

static int compare_by_queue(const void *left, const void *right)
{
    const struct traced_call *a = *(void *const *)left, *b = *(void *const *)right;
    return a->queue != b->queue ? ORDER((uintptr_t)a->queue, (uintptr_t)b->queue)
                                : ORDER(a->record->start, b->record->start);
}

static int compare_origins(const void *left, const void *right)
{
    return order_by_thread(*(void *const *)left, *(void *const *)right);
}

static size_t count_threads(struct list *origins)
{
    list_sort(origins, compare_origins);
    size_t count = 0;
    FOR_EACH (const struct origin, origin, *origins)
        count += !origin_index || order_by_thread(origins->items[origin_index - 1], origin) != 0;
    return count;
}

/* The calls are those on one queue, in order of time. */
static void advise_on_queue(json_t *list, struct list calls)
{
    struct list origins = {0};
    const struct traced_call *latest = calls.items[0];
    uint64_t total = 0, overlap = 0;
    FOR_EACH (const struct traced_call, call, calls) {
        const struct call_record *record = call->record;
        if (call->command)
            list_add(&origins, (void *)&call->origin);
        total += call_duration(call);
        if (latest->origin.thread != call->origin.thread && latest->record->end > record->start) {
            uint64_t end = latest->record->end < record->end ? latest->record->end : record->end;
            overlap += end - record->start - counting_between(call->origin.process, record->start, end);
        }
        if (record->end > latest->record->end)
            latest = call;
    }
    size_t threads = count_threads(&origins);
    if (threads > 1 && percentage(overlap, total) >= NOTABLE_PERCENTAGE)
        advice_evidence(advice_add(list, "shared-queue", overlap, json_text("Threads contend for one command queue"),
                                   json_text("Give each thread its own queue and its own cl_kernel objects, in the one "
                                             "context. A thread then waits for its own commands alone.")),
                        "%zu threads enqueue on one queue of %s. Of the %s that calls on it took, %s (%.0f%%) was "
                        "while another thread was in one too.",
                        threads, device_name(latest->queue->device), duration_words(total).text,
                        duration_words(overlap).text, percentage(overlap, total));
    free(origins.items);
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

void advise_on_commands(json_t *list, const struct recording *recording)
{
    advise_on_waits(list, recording);
    advise_on_copies(list, recording);
    advise_on_queues(list, recording);
}
