#include "device/children/state.h"
#include "os/clock.h"
#include "util/numbers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What a command takes of its queue, apart from its arguments and its wait list. */
#define COMMAND_BYTES 64

/* A batch has at most one child for each so many bytes of a queue, which leaves room for what they enqueue. */
#define QUEUE_BYTES_PER_BATCH_MEMBER (16 * KIB)

static struct queue_use *find_queue(struct family *family, uint64_t handle)
{
    for (uint32_t index = 0; index < family->queue_count; index++)
        if (family->queues[index].handle == handle)
            return &family->queues[index];
    return NULL;
}

static void add_queue(struct family *family, uint64_t handle)
{
    if (handle && !find_queue(family, handle))
        family->queues[family->queue_count++].handle = handle;
}

struct family *family_open(const struct work *work, const struct launch_work *root, const struct module *module,
                           struct time_store times)
{
    const struct kernel_metadata *kernel = &module_kernels(module)[root->kernel_index];
    const struct argument_metadata *parameters = metadata_at(module, kernel->arguments);
    struct family *family = calloc(1, sizeof *family + (kernel->argument_count + 1) * sizeof *family->queues);
    if (!family)
        return NULL;
    *family = (struct family){.work = work, .root = root, .module = module, .times = times};
    add_queue(family, root->default_queue);
    for (uint32_t index = 0; index < kernel->argument_count; index++) {
        uint64_t handle = 0;
        if (parameters[index].is_queue)
            memcpy(&handle, root->arguments + parameters[index].offset, sizeof handle);
        add_queue(family, handle);
    }
    return family;
}

void note_refusal(struct family *family, const char *reason)
{
    if (!family->refusal_count++)
        family->first_refusal = reason;
}

void unblock(struct family *family, struct child *child)
{
    if (--child->blockers)
        return;
    child->older = family->newest;
    *(family->newest ? &family->newest->newer : &family->oldest) = child;
    family->newest = child;
}

static struct refusal check_wait_list(const struct family *family, const struct child_request *request)
{
    if (!request->wait_list != !request->wait_count || (!request->range && !request->wait_count))
        return REFUSAL(CLK_INVALID_EVENT_WAIT_LIST, "the wait list is NULL, or its length is 0");
    for (unsigned index = 0; index < request->wait_count; index++)
        if (!find_event(family, request->wait_list[index]))
            return REFUSAL(CLK_INVALID_EVENT_WAIT_LIST, "an event of the wait list is not valid");
    return (struct refusal){0};
}

static void wait_for(struct child *child, struct child_event *event, struct wait *wait)
{
    if (!event->unfinished) {
        child->is_doomed |= event->status < 0;
        return;
    }
    *wait = (struct wait){event->waits, child};
    event->waits = wait;
    child->blockers++;
}

static struct refusal admit(const struct launch_work *parent, const struct child_request *request, struct child *child)
{
    struct family *family = parent->family;
    struct refusal refusal = check_wait_list(family, request);
    if (refusal.error)
        return refusal;
    if (child->queue->bytes + child->queue_bytes > device_queue_size(child->queue->handle))
        return REFUSAL(CLK_DEVICE_QUEUE_FULL, "the queue is full; CL_QUEUE_SIZE sets its size");
    child->owns_event = request->wants_event;
    child->event = child->owns_event ? create_event(family, parent->event) : parent->event;
    if (child->owns_event && !child->event)
        return REFUSAL(CLK_EVENT_ALLOCATION_FAILURE, "too many events are in use; release_event frees them");
    if (parent->event)
        parent->event->unfinished++;
    child->queue->bytes += child->queue_bytes;
    family->child_count++;
    for (unsigned index = 0; index < request->wait_count; index++)
        wait_for(child, find_event(family, request->wait_list[index]), &child->waits[index]);
    unblock(family, child);
    return refusal;
}

static struct refusal create_child(const struct launch_work *parent, const struct child_request *request,
                                   struct child **result)
{
    struct queue_use *queue = find_queue(parent->family, request->queue);
    if (!queue && request->queue)
        return REFUSAL(CLK_INVALID_QUEUE, "the queue is neither the default one nor an argument of the host's launch");
    if (!queue)
        return REFUSAL(CLK_INVALID_QUEUE, "the queue is null; the host makes one with CL_QUEUE_ON_DEVICE_DEFAULT");
    size_t wait_count = request->wait_list ? request->wait_count : 0;
    size_t argument_bytes = request->range ? block_metadata(parent->family, request->block)->argument_block_size : 0;
    struct child *child = *result = malloc(sizeof *child + wait_count * sizeof *child->waits + argument_bytes);
    if (!child)
        return REFUSAL(CLK_OUT_OF_RESOURCES, "the host is out of memory");
    *child = (struct child){.blockers = 1,
                            .queue = queue,
                            .queue_bytes = COMMAND_BYTES + wait_count * sizeof(uint64_t) + argument_bytes,
                            .arguments = (char *)(child->waits + wait_count)};
    return request->range ? describe_child(parent, request, child) : (struct refusal){0};
}

int64_t enqueue_child(const struct launch_work *parent, const struct child_request *request)
{
    struct family *family = parent->family;
    struct child *child = NULL;
    struct refusal refusal = create_child(parent, request, &child);
    lock_acquire(&family->lock);
    if (!refusal.error)
        refusal = admit(parent, request, child);
    if (refusal.error)
        note_refusal(family, refusal.reason);
    lock_release(&family->lock);
    if (!refusal.error)
        return child->owns_event ? (int64_t)child->event->handle : 0;
    free(child);
    return family->module->flags & MODULE_FOR_DEBUGGING ? refusal.error : CLK_ENQUEUE_FAILURE;
}

static struct child *take_child(struct family *family, bool takes_newest)
{
    struct child *child = takes_newest ? family->newest : family->oldest;
    *(child->older ? &child->older->newer : &family->oldest) = child->newer;
    *(child->newer ? &child->newer->older : &family->newest) = child->older;
    child->queue->bytes -= child->queue_bytes;
    family->child_count--;
    return child;
}

/* The oldest go first, until a queue is half full. Then the newest do, so that a tree needs room for its depth and not
 * for its breadth; unless those only put themselves back, as when they wait for an older one. */
size_t family_take(struct family *family, struct child *batch[MAX_BATCH])
{
    size_t most = MAX_BATCH, count = 0;
    bool is_crowded = false;
    for (uint32_t index = 0; index < family->queue_count; index++) {
        const struct queue_use *queue = &family->queues[index];
        most = min_size(most, max_size(device_queue_size(queue->handle) / QUEUE_BYTES_PER_BATCH_MEMBER, 1));
        is_crowded |= queue->bytes > device_queue_size(queue->handle) / 2;
    }
    bool takes_newest = is_crowded && family->child_count != family->child_count_before;
    family->child_count_before = family->child_count;
    while (count < most && family->oldest && !family->is_abandoned)
        batch[count++] = take_child(family, takes_newest);
    return count;
}

static cl_int launch_child(struct family *family, const struct child *child,
                           cl_int (*run)(void *data, const struct launch_work *launch), void *data)
{
    struct launch_work launch;
    struct text log = {0};
    void *memory = make_launch(family, child, &launch);
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    if (memory && launch.device->operations->prepare_launch(launch.device, &launch, &log)) {
        if (child->owns_event)
            child->event->start = clock_nanoseconds();
        status = run(data, &launch);
        if (child->owns_event)
            child->event->end = clock_nanoseconds();
    } else if (log.size && !log.failed && !atomic_exchange(&family->is_abandoned, true)) {
        work_report(family->work, "a command failed: CL_OUT_OF_RESOURCES: %.*s", (int)strcspn(log.data, "\n"),
                    log.data);
    }
    status = log.size && status < 0 ? CL_OUT_OF_RESOURCES : status;
    text_free(&log);
    free(memory);
    if (status < 0)
        family->is_abandoned = true;
    return status;
}

void family_run(struct family *family, struct child *child, cl_int (*run)(void *data, const struct launch_work *launch),
                void *data)
{
    cl_int status = child->is_doomed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE;
    if (child->block && !child->is_doomed && !family->is_abandoned)
        status = launch_child(family, child, run, data);
    lock_acquire(&family->lock);
    if (family->status == CL_COMPLETE)
        family->status = status;
    end_part(family, child->event, status);
    lock_release(&family->lock);
    free(child);
}

cl_int family_close(struct family *family)
{
    const char *name = metadata_at(family->module, module_kernels(family->module)[family->root->kernel_index].name);
    cl_int status = family->status;
    if (family->refusal_count)
        work_report(family->work, "kernel %s and its children had %" PRIu64 " of their calls refused; the first: %s",
                    name, family->refusal_count, family->first_refusal);
    if (status == CL_COMPLETE && family->child_count && !family->oldest) {
        work_report(family->work,
                    "a command failed: %" PRIu64 " of kernel %s's children wait for an event that never ends",
                    family->child_count, name);
        status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    for (struct child *child = family->oldest, *next; child; child = next) {
        next = child->newer;
        free(child);
    }
    free_events(family);
    free(family);
    return status;
}
