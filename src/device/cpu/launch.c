/* Running a launch on the pool. */
#include "device/cpu/launch.h"

#include "device/cpu/check/check.h"
#include "device/cpu/children.h"
#include "device/cpu/cpu.h"
#include "device/cpu/in_order.h"
#include "device/cpu/loader.h"
#include "device/cpu/private_sums.h"
#include "device/cpu/profile/counting.h"
#include "device/cpu/profile/sampling.h"
#include "device/cpu/stack.h"
#include "device/observer.h"
#include "device/printf.h"
#include "os/clock.h"
#include "os/memory.h"
#include "os/sampler.h"
#include "util/numbers.h"

#include <string.h>

/* Less work than this is not worth handing to another thread. */
#define GRAIN_PICOSECONDS 5000000

struct run {
    const struct launch_work *launch;
    struct loaded_kernel *code;
    struct private_sums *sums;
    uint64_t groups_done; /* before the pool was asked */
    _Atomic bool lacked_stack;
};

static void run_range(struct run *run, uint64_t first, uint64_t end)
{
    bool is_sampled = run->launch->command && run->code->samples;
    if (is_sampled)
        line_samples_begin(run->code->samples);
    if (!(run->sums ? run_groups_privately(run->sums, first, end)
                    : run_groups(run->code->kernel, run->launch, first, end)))
        run->lacked_stack = true;
    if (is_sampled)
        os_sampling_end();
}

static void run_and_gauge(struct run *run, uint64_t first, uint64_t end)
{
    uint64_t start = clock_nanoseconds();
    run_range(run, first, end);
    uint64_t items = (end - first) * size_product(run->launch->range.local_size);
    atomic_store_explicit(&run->code->picoseconds_per_item, (clock_nanoseconds() - start) * 1000 / items + 1,
                          memory_order_relaxed);
}

static void run_chunk(void *data, size_t first, size_t end)
{
    struct run *run = data;
    if (first == 0 && run->groups_done == 0)
        run_and_gauge(run, first, end);
    else
        run_range(run, run->groups_done + first, run->groups_done + end);
}

static uint64_t groups_per_grain(const struct run *run)
{
    uint64_t per_item = atomic_load_explicit(&run->code->picoseconds_per_item, memory_order_relaxed);
    return per_item ? max_size(GRAIN_PICOSECONDS / per_item / size_product(run->launch->range.local_size), 1) : 1;
}

static void share_groups(struct pool *pool, const struct work *work, struct run *run, uint64_t count)
{
    uint64_t grain = groups_per_grain(run);
    /* It looks too small to share, but other arguments may have made it long: one group will tell. */
    if (count <= grain) {
        run_and_gauge(run, 0, 1);
        run->groups_done = 1;
        grain = groups_per_grain(run);
    }
    pool_run(pool, work, count - run->groups_done, grain, run_chunk, run);
}

static cl_int complete_run(struct pool *pool, const struct work *work, const struct launch_work *launch,
                           size_t block_bytes)
{
    uint64_t count = size_product(launch->range.group_count);
    const struct cpu_variant *variant = launch->code;
    struct run *run = &(struct run){.launch = launch, .code = variant->loaded};
    run->sums = private_sums_open(run->code->kernel, launch, block_bytes, pool_size(pool));
    if (count == 1)
        run_range(run, 0, 1);
    else if (run->code->kernel->keeps_order)
        run_groups_in_order(pool, work, &run->launch->range, run_chunk, run);
    else
        share_groups(pool, work, run, count);
    if (run->sums)
        private_sums_close(run->sums);
    if (run->launch->command && run->code->samples)
        line_samples_report(run->code->samples, run->launch->command);
    return run->lacked_stack ? CL_OUT_OF_RESOURCES : CL_COMPLETE;
}

static cl_int run_with_tables(struct pool *pool, const struct work *work, struct launch_work launch, size_t block_bytes)
{
    const struct cpu_variant *variant = launch.code;
    const struct cpu_kernel *kernel = variant->loaded->kernel;
    char *block = os_aligned_allocate(MAX_TYPE_ALIGNMENT, round_up(kernel->table_end, MAX_TYPE_ALIGNMENT));
    if (!block)
        return CL_OUT_OF_HOST_MEMORY;
    launch.arguments = block_bytes ? memcpy(block, launch.arguments, block_bytes) : block;
    cl_int status = run_groups(&(struct cpu_kernel){.entry = kernel->fill_tables}, &launch, 0, 0)
                        ? complete_run(pool, work, &launch, kernel->table_end)
                        : CL_OUT_OF_RESOURCES;
    os_aligned_free(block);
    return status;
}

static cl_int run_all_groups(struct pool *pool, const struct work *work, const struct launch_work *launch)
{
    const struct cpu_variant *variant = launch->code;
    if (variant->base.request.variant.check)
        return run_checked_launch(pool, work, launch);
    size_t block_bytes = module_kernels(variant->base.request.module)[launch->kernel_index].argument_block_size;
    return variant->loaded->kernel->fill_tables ? run_with_tables(pool, work, *launch, block_bytes)
                                                : complete_run(pool, work, launch, block_bytes);
}

static cl_int run_and_print(struct pool *pool, const struct work *work, struct launch_work launch)
{
    const struct cpu_variant *variant = launch.code;
    struct printf_output output;
    if (!printf_output_open(&output, cpu_printf_room()))
        return CL_OUT_OF_HOST_MEMORY;
    launch.range.printf_buffer = output.buffer;
    cl_int status = run_all_groups(pool, work, &launch);
    printf_output_close(&output, variant->base.request.name);
    return status;
}

cl_int cpu_run_alone(struct pool *pool, const struct work *work, const struct launch_work *launch)
{
    return launch->prints ? run_and_print(pool, work, *launch) : run_all_groups(pool, work, launch);
}

cl_int cpu_run_started_launch(struct pool *pool, struct work *work)
{
    const struct launch_work *launch = work->details;
    return launch->enqueues ? run_with_children(pool, work, *launch) : cpu_run_alone(pool, work, launch);
}

static cl_int run_observed_launch(struct pool *pool, struct work *work)
{
    counting_before_launch(work->details);
    work_started(work);
    if (observer->lacks_data)
        return CL_COMPLETE;
    uint64_t start = clock_nanoseconds();
    cl_int status = cpu_run_started_launch(pool, work);
    counting_after_launch(work->details, clock_nanoseconds() - start);
    return status;
}

cl_int cpu_run_launch(struct pool *pool, struct work *work)
{
    if (((const struct launch_work *)work->details)->command && observer->counting_nanoseconds)
        return run_observed_launch(pool, work);
    work_started(work);
    return cpu_run_started_launch(pool, work);
}
