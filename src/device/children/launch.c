/* From a kernel's request to a launch. */
#include "abi/image.h"
#include "device/children/state.h"
#include "device/groups.h"
#include "util/numbers.h"

#include <stdlib.h>
#include <string.h>

static struct group_limits limits_of(const struct family *family, const struct kernel_metadata *block)
{
    return group_limits_of(family->root->device, family->module, block);
}

static struct refusal check_local_size(const struct launch *range, struct group_limits limits)
{
    uint64_t items = 1;
    for (int dimension = 0; dimension < 3; dimension++) {
        uint64_t size = range->local_size[dimension];
        if (!size)
            return REFUSAL(CLK_INVALID_NDRANGE, "the local size is 0 in some dimensions, but not in all");
        if (size > limits.most_items / items)
            return REFUSAL(CLK_INVALID_NDRANGE, "the local size is above get_kernel_work_group_size");
        if (limits.must_divide && range->global_size[dimension] % size)
            return REFUSAL(CLK_INVALID_NDRANGE,
                           "the local size does not divide the global size, as the options demand");
        items *= size;
    }
    return (struct refusal){0};
}

/* A local size that nothing can see is not chosen. */
static struct refusal read_range(const struct family *family, const struct kernel_metadata *block,
                                 const struct child_range *given, bool is_seen, struct launch *range)
{
    if (given->work_dim < 1 || given->work_dim > 3)
        return REFUSAL(CLK_INVALID_NDRANGE, "the range does not have 1, 2 or 3 dimensions");
    *range = (struct launch){.global_size = {1, 1, 1}, .local_size = {1, 1, 1}, .work_dim = given->work_dim};
    uint64_t items = 1;
    bool has_local_size = false;
    for (unsigned dimension = 0; dimension < given->work_dim; dimension++) {
        uint64_t size = range->global_size[dimension] = given->global_size[dimension];
        range->global_offset[dimension] = given->offset[dimension];
        has_local_size |= given->local_size[dimension] != 0;
        if (given->offset[dimension] > UINT64_MAX - size || __builtin_mul_overflow(items, size, &items))
            return REFUSAL(CLK_INVALID_NDRANGE, "the range has more work-items, or larger ids, than a size_t holds");
    }
    if (has_local_size) {
        memcpy(range->local_size, given->local_size, given->work_dim * sizeof *given->local_size);
        return check_local_size(range, limits_of(family, block));
    }
    if (items && is_seen)
        choose_local_size(family->root->device, limits_of(family, block), range);
    return (struct refusal){0};
}

unsigned query_block(const struct family *family, enum block_query query, uint64_t block,
                     const struct child_range *range)
{
    const struct kernel_metadata *metadata = block_metadata(family, block);
    struct group_limits limits = limits_of(family, metadata);
    struct launch launch;
    if (range && read_range(family, metadata, range, true, &launch).error)
        return 0;
    uint64_t items = range ? size_product(launch.local_size) : limits.most_items;
    switch (query) {
    case BLOCK_GROUP_SIZE: return (unsigned)items;
    case BLOCK_SUB_GROUP_COUNT: return (unsigned)divide_up(items, limits.sub_group_size);
    default: return (unsigned)min_size(items, limits.sub_group_size);
    }
}

static struct refusal copy_arguments(const struct launch_work *parent, const struct child_request *request,
                                     struct child *child)
{
    const struct argument_metadata *parameters = metadata_at(parent->family->module, child->block->arguments);
    const uint64_t *local_size = request->local_sizes;
    uint64_t local_bytes = child->block->local_bytes,
             most = parent->family->root->device->description.local_memory_size;
    for (uint32_t index = 0; index < child->block->argument_count; index++) {
        const struct argument_metadata *parameter = &parameters[index];
        const void *source = local_size;
        if (parameter->kind != ARGUMENT_LOCAL) {
            source = (const char *)request->captures + parameter->capture_offset;
        } else if (!*local_size) {
            return REFUSAL(CLK_INVALID_ARG_SIZE, "the size of a local argument is 0");
        } else {
            local_bytes += min_size(*local_size++, most + 1);
        }
        if (parameter->kind == ARGUMENT_IMAGE) { /* The low half of a handle says where its descriptor is. */
            uint32_t offset;
            memcpy(&offset, source, sizeof offset);
            source = parent->arguments + offset;
        }
        memcpy(child->arguments + parameter->offset, source, parameter->size);
    }
    return local_bytes <= most ? (struct refusal){0}
                               : REFUSAL(CLK_OUT_OF_RESOURCES, "the block needs more local memory than the device has");
}

struct refusal describe_child(const struct launch_work *parent, const struct child_request *request,
                              struct child *child)
{
    const struct kernel_metadata *block = child->block = block_metadata(parent->family, request->block);
    struct refusal refusal =
        read_range(parent->family, block, request->range, block->flags & KERNEL_USES_GROUPS, &child->range);
    if (!refusal.error)
        refusal = copy_arguments(parent, request, child);
    if (!refusal.error && !size_product(child->range.global_size))
        child->block = NULL;
    return refusal;
}

/* The root's argument that a pointer lies in, or at the end of. -1 if there is none, or if different ones fit. */
static int root_argument_at(const struct family *family, uintptr_t address)
{
    const struct launch_work *root = family->root;
    const struct memory_range *memory = root->argument_memory;
    int found = -1;
    for (int index = 0; index < (int)module_kernels(family->module)[root->kernel_index].argument_count; index++) {
        if (!memory[index].size || address - (uintptr_t)memory[index].start > memory[index].size)
            continue;
        if (found >= 0 && (memory[index].start != memory[found].start || memory[index].size != memory[found].size))
            return -1;
        found = index;
    }
    return found;
}

/* A child has the root's promises about its buffers, as long as each of its pointers leads into one of those. */
static void trace_pointers(const struct family *family, const struct kernel_metadata *block, struct launch_work *launch,
                           struct memory_range *memory)
{
    const struct argument_metadata *parameters = metadata_at(family->module, block->arguments);
    bool knows_all = true;
    for (uint32_t index = 0; index < block->argument_count; index++) {
        uintptr_t address = 0;
        if (parameters[index].kind == ARGUMENT_BUFFER || parameters[index].kind == ARGUMENT_IMAGE)
            memcpy(&address, launch->arguments + parameters[index].offset, sizeof address);
        int origin = address ? root_argument_at(family, address) : -1;
        memory[index] = origin >= 0 ? family->root->argument_memory[origin] : (struct memory_range){0};
        knows_all &= origin >= 0 || !address;
        bool is_distinct = origin >= 0 && origin < MAX_SPECIALISED_ARGUMENTS &&
                           family->root->distinct_arguments >> origin & 1 && index < MAX_SPECIALISED_ARGUMENTS;
        for (uint32_t other = 0; origin >= 0 && other < min_size(index, MAX_SPECIALISED_ARGUMENTS); other++) {
            if (memory[other].start == memory[index].start) {
                launch->distinct_arguments &= ~((uint64_t)1 << other);
                is_distinct = false;
            }
        }
        launch->distinct_arguments |= is_distinct ? (uint64_t)1 << index : 0;
    }
    launch->distinct_arguments = knows_all ? launch->distinct_arguments : 0;
    launch->has_short_buffers = knows_all && family->root->has_short_buffers;
}

static uint64_t local_argument_bytes(const struct family *family, const struct child *child)
{
    const struct argument_metadata *parameters = metadata_at(family->module, child->block->arguments);
    uint64_t total = 0;
    for (uint32_t index = 0; index < child->block->argument_count; index++) {
        uint64_t size = 0;
        if (parameters[index].kind == ARGUMENT_LOCAL)
            memcpy(&size, child->arguments + parameters[index].offset, sizeof size);
        total += size;
    }
    return total;
}

void *make_launch(struct family *family, const struct child *child, struct launch_work *launch)
{
    const struct kernel_metadata *block = child->block;
    const struct launch_work *root = family->root;
    struct memory_range *memory =
        malloc(block->argument_count * sizeof *memory + MAX_TYPE_ALIGNMENT + block->argument_block_size);
    if (!memory)
        return NULL;
    char *arguments = (char *)round_up((uintptr_t)(memory + block->argument_count), MAX_TYPE_ALIGNMENT);
    *launch = (struct launch_work){.program = root->program,
                                   .kernel_index = (uint32_t)(block - module_kernels(family->module)),
                                   .range = child->range,
                                   .arguments = memcpy(arguments, child->arguments, block->argument_block_size),
                                   .local_argument_bytes = local_argument_bytes(family, child),
                                   .argument_memory = memory,
                                   .device = root->device,
                                   .default_queue = root->default_queue,
                                   .family = family,
                                   .event = child->event,
                                   .command = root->command};
    trace_pointers(family, block, launch, memory);
    return memory;
}
