#include "device/cpu/children.h"

#include "device/children/family.h"
#include "device/cpu/launch.h"
#include "device/cpu/loader.h"
#include "device/cpu/stack.h"

/* A kernel calls these four: see abi/enqueue.h. A constructor of program-scope variables has no family. */

__attribute__((used)) SYSTEM_V int64_t clarion_enqueue(const struct child_request *request)
{
    return running_launch()->family ? enqueue_child(running_launch(), request) : CLK_ENQUEUE_FAILURE;
}

__attribute__((used)) SYSTEM_V uint64_t clarion_default_queue(void)
{
    return running_launch()->default_queue;
}

__attribute__((used)) SYSTEM_V unsigned clarion_query_block(enum block_query query, uint64_t block,
                                                            const struct child_range *range)
{
    return running_launch()->family ? query_block(running_launch()->family, query, block, range) : 0;
}

__attribute__((used)) SYSTEM_V uint64_t clarion_act_on_event(enum event_action action, uint64_t event, int status,
                                                             uint64_t *times)
{
    return running_launch()->family ? act_on_event(running_launch()->family, action, event, status, times) : 0;
}

struct batch {
    struct pool *pool;
    const struct work *work;
    struct family *family;
    struct child *children[MAX_BATCH];
};

static cl_int run_child(void *data, const struct launch_work *launch)
{
    const struct batch *batch = data;
    return cpu_run_alone(batch->pool, batch->work, launch);
}

static void run_children(void *data, size_t first, size_t end)
{
    struct batch *batch = data;
    for (size_t index = first; index < end; index++)
        family_run(batch->family, batch->children[index], run_child, batch);
}

static void store_times(void *data, uint64_t *place, const uint64_t times[2])
{
    (void)data;
    __builtin_memcpy((char *)place, times, 2 * sizeof *times);
}

cl_int run_with_children(struct pool *pool, struct work *work, struct launch_work root)
{
    const struct cpu_variant *variant = root.code;
    struct batch batch = {
        .pool = pool,
        .work = work,
        .family = family_open(work, &root, variant->base.request.module, (struct time_store){store_times, NULL})};
    if (!batch.family)
        return CL_OUT_OF_HOST_MEMORY;
    root.family = batch.family;
    cl_int status = cpu_run_alone(pool, work, &root);
    if (work->kind == WORK_LAUNCH)
        work_awaits_children(work);
    for (size_t count; status == CL_COMPLETE && (count = family_take(batch.family, batch.children));)
        pool_run(pool, work, count, 1, run_children, &batch);
    cl_int status_of_children = family_close(batch.family);
    return status == CL_COMPLETE ? status_of_children : status;
}
