/* Sets up a checked launch, and connects its kernel's calls to the thread that runs them. */
#include "device/cpu/check/check.h"
#include "device/cpu/check/state.h"
#include "device/cpu/in_order.h"
#include "device/cpu/loader.h"
#include "device/cpu/stack.h"
#include "os/memory.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <stdlib.h>
#include <string.h>

/* A thread's share is at least this many work-items, which pays for its state. */
#define GRAIN_ITEMS 1024

static _Thread_local struct checked_thread *this_thread;

static SYSTEM_V uint64_t examine(const struct check_site *site, uint32_t item, uint32_t bits, const void *value,
                                 uint64_t bytes, uint64_t offset, uint64_t size, uint32_t origin)
{
    return examine_access(this_thread, &(struct access){site, item, bits, value, bytes, {offset, size, origin}});
}

/* A missing barrier shows first as this, and only later as a race, which tells more. So where the value steers nothing,
 * the group may finish first. */
static SYSTEM_V uint32_t use_unwritten(const struct check_site *site, uint32_t item, uint32_t use, uint32_t mark)
{
    struct checked_thread *thread = this_thread;
    if (!thread->checked->reports_unwritten)
        return true;
    if (!thread->unwritten.site)
        thread->unwritten = (struct unwritten_use){site, item, mark, use};
    if (use != USE_AS_RESULT)
        report_unwritten(thread);
    return use == USE_AS_RESULT;
}

static SYSTEM_V void synchronise(const struct check_site *site, uint32_t item, uint32_t kind)
{
    note_synchronisation(this_thread, site, item, kind);
}

static SYSTEM_V void declare_local(uint64_t address, uint64_t size, uint32_t origin)
{
    declare_local_object(this_thread, (struct span){address, size, origin});
}

static SYSTEM_V void remember(uint64_t slot, uint64_t pointer, uint64_t offset, uint64_t size, uint32_t origin)
{
    remember_pointer(this_thread, (struct remembered_pointer){slot, pointer, {offset, size, origin}});
}

static SYSTEM_V void recall(uint64_t slot, uint64_t pointer, struct bounds *bounds)
{
    *bounds = recall_pointer(this_thread, slot, pointer);
}

void find_group(const struct launch *range, uint64_t number, uint64_t group[3], uint64_t size[3])
{
    for (int dimension = 0; dimension < 3; dimension++) {
        uint64_t full = range->local_size[dimension];
        group[dimension] = number % range->group_count[dimension];
        size[dimension] = min_size(full, range->global_size[dimension] - group[dimension] * full);
        number /= range->group_count[dimension];
    }
}

static void run_one_group(struct checked_thread *thread, uint64_t number)
{
    struct checked_launch *checked = thread->checked;
    thread->group_number = number;
    find_group(&checked->launch.range, number, thread->group, thread->group_size);
    start_group(thread);
    if (!run_groups(checked->kernel, &checked->launch, number, number + 1))
        stop_launch(checked, CL_OUT_OF_RESOURCES);
    if (thread->unwritten.site)
        report_unwritten(thread);
}

static void run_chunk(void *data, size_t first, size_t end)
{
    struct checked_launch *checked = data;
    size_t items = size_product(checked->launch.range.local_size);
    struct checked_thread *thread = calloc(1, sizeof *thread + 2 * items * sizeof(uint64_t));
    if (!thread) {
        stop_launch(checked, CL_OUT_OF_HOST_MEMORY);
        return;
    }
    thread->checked = checked;
    thread->last_atomics = (uint64_t *)(thread + 1);
    thread->last_sub_group_barriers = thread->last_atomics + items;
    this_thread = thread;
    for (size_t number = first; number < end && !checked->checker.has_stopped; number++)
        run_one_group(thread, number);
    this_thread = NULL;
    free_local_objects(thread);
    free(thread);
}

static struct bounds bounds_of_argument(const struct checked_launch *checked, const struct argument_metadata *argument,
                                        uint32_t index)
{
    if (argument->kind != ARGUMENT_BUFFER && argument->kind != ARGUMENT_LOCAL)
        return (struct bounds){0};
    uint64_t slot;
    memcpy(&slot, checked->launch.arguments + argument->offset, sizeof slot);
    if (argument->kind == ARGUMENT_LOCAL)
        return (struct bounds){0, slot, index | ORIGIN_LOCAL};
    if (!slot)
        return (struct bounds){0, 0, index | ORIGIN_NULL};
    struct memory_range memory = checked->launch.argument_memory[index];
    if (memory.start)
        return (struct bounds){slot - (uintptr_t)memory.start, memory.size,
                               index | (memory.is_read_only ? ORIGIN_READ_ONLY : 0)};
    struct bounds bounds = bounds_in_span(shared_span_at(checked, slot), slot);
    bounds.origin = (bounds.origin & ~(uint32_t)ORIGIN_INDEX) | index;
    return bounds;
}

/* NULL when out of memory. */
static char *extend_arguments(struct checked_launch *checked)
{
    const struct kernel_metadata *metadata = checked->metadata;
    size_t offset = round_up(metadata->argument_block_size, MAX_TYPE_ALIGNMENT);
    size_t size = offset + sizeof(struct check_block) + metadata->argument_count * sizeof(struct bounds);
    char *arguments = os_aligned_allocate(MAX_TYPE_ALIGNMENT, round_up(size, MAX_TYPE_ALIGNMENT));
    if (!arguments)
        return NULL;
    memcpy(arguments, checked->launch.arguments, metadata->argument_block_size);
    struct check_block *block = (struct check_block *)(arguments + offset);
    block->checker = &checked->checker;
    for (uint32_t index = 0; index < metadata->argument_count; index++)
        block->arguments[index] = bounds_of_argument(checked, &checked->parameters[index], index);
    checked->argument_bounds = block->arguments;
    begin_watching(checked, block->arguments);
    return arguments;
}

cl_int run_checked_launch(struct pool *pool, const struct work *work, const struct launch_work *launch)
{
    const struct cpu_variant *variant = launch->code;
    const struct kernel_request *request = &variant->base.request;
    struct checked_launch checked = {
        .checker = {examine, use_unwritten, synchronise, declare_local, remember, recall, 0},
        .work = work,
        .launch = *launch,
        .kernel = variant->loaded->kernel,
        .metadata = &module_kernels(request->module)[launch->kernel_index],
        .name = request->name,
        .sub_group_size =
            sub_group_size_of(&module_kernels(request->module)[launch->kernel_index], request->target->sub_group_size),
        .variables = {(uintptr_t)launch->range.variables, module_metadata(request->module)->variable_bytes,
                      ORIGIN_NAMELESS},
        .reports_unwritten = environment_flag("CLARION_CHECK_UNWRITTEN", true),
        .status = CL_COMPLETE,
    };
    checked.parameters = metadata_at(request->module, checked.metadata->arguments);
    char *arguments = extend_arguments(&checked);
    if (!arguments)
        return CL_OUT_OF_HOST_MEMORY;
    checked.launch.arguments = arguments;
    if (checked.kernel->keeps_order)
        run_groups_in_order(pool, work, &launch->range, run_chunk, &checked);
    else
        pool_run(pool, work, size_product(launch->range.group_count),
                 divide_up(GRAIN_ITEMS, size_product(launch->range.local_size)), run_chunk, &checked);
    end_watching(&checked);
    os_aligned_free(arguments);
    return checked.status;
}
