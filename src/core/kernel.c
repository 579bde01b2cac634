#include "core/kernel.h"

#include "device/groups.h"

#include <stdlib.h>
#include <string.h>

static void destroy_kernel(void *object)
{
    cl_kernel kernel = object;
    for (cl_uint slot = 0; slot < kernel->program->slot_count; slot++)
        build_release(kernel->builds[slot].build);
    program_detach_kernel(kernel->program);
    object_release(kernel->program);
    free(kernel->arguments);
    free(kernel->block);
    free(kernel);
}

static bool has_same_arguments(cl_kernel kernel, const struct kernel_build *other)
{
    if (!other->metadata || other->metadata->argument_count != kernel->metadata->argument_count)
        return false;
    const struct argument_metadata *theirs = metadata_at(&other->build->module, other->metadata->arguments);
    for (uint32_t index = 0; index < kernel->metadata->argument_count; index++) {
        const struct argument_metadata *ours = &kernel->parameters[index];
        if (ours->kind != theirs[index].kind || ours->offset != theirs[index].offset ||
            ours->size != theirs[index].size || ours->image_type != theirs[index].image_type ||
            strcmp(metadata_at(kernel->module, ours->type_name),
                   metadata_at(&other->build->module, theirs[index].type_name)) != 0)
            return false;
    }
    return true;
}

static cl_int find_definitions(cl_kernel kernel, const char *name)
{
    cl_int status = CL_INVALID_PROGRAM_EXECUTABLE;
    for (cl_uint slot = 0; slot < kernel->program->slot_count; slot++) {
        struct build *build = program_latest_build(kernel->program, slot);
        if (!build->code) {
            build_release(build);
            continue;
        }
        status = CL_INVALID_KERNEL_NAME;
        kernel->builds[slot] = (struct kernel_build){build, build_find_kernel(build, name)};
        if (!kernel->metadata && kernel->builds[slot].metadata) {
            kernel->module = &build->module;
            kernel->metadata = kernel->builds[slot].metadata;
            kernel->parameters = metadata_at(kernel->module, kernel->metadata->arguments);
        }
    }
    if (!kernel->metadata)
        return status;
    for (cl_uint slot = 0; slot < kernel->program->slot_count; slot++)
        if (kernel->builds[slot].build && !has_same_arguments(kernel, &kernel->builds[slot]))
            return CL_INVALID_KERNEL_DEFINITION;
    return CL_SUCCESS;
}

static cl_int allocate_arguments(cl_kernel kernel)
{
    kernel->arguments = calloc(kernel->metadata->argument_count + 1, sizeof *kernel->arguments);
    kernel->block = calloc(kernel->metadata->argument_block_size + 1, 1);
    return kernel->arguments && kernel->block ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

cl_kernel kernel_create(cl_program program, const char *name, cl_int *status)
{
    cl_kernel kernel = calloc(1, sizeof *kernel + program->slot_count * sizeof *kernel->builds);
    if (!kernel || !program_attach_kernel(program)) {
        *status = kernel ? CL_INVALID_PROGRAM_EXECUTABLE : CL_OUT_OF_HOST_MEMORY;
        free(kernel);
        return NULL;
    }
    object_init(&kernel->object, OBJECT_KERNEL, destroy_kernel);
    kernel->context = program->context;
    kernel->program = program;
    object_retain(program);
    *status = find_definitions(kernel, name);
    if (*status == CL_SUCCESS)
        *status = allocate_arguments(kernel);
    if (*status == CL_SUCCESS)
        return kernel;
    object_release(kernel);
    return NULL;
}

cl_kernel kernel_clone(cl_kernel source)
{
    cl_int status;
    cl_kernel kernel = kernel_create(source->program, kernel_name(source), &status);
    if (kernel) {
        memcpy(kernel->arguments, source->arguments, source->metadata->argument_count * sizeof *source->arguments);
        memcpy(kernel->block, source->block, source->metadata->argument_block_size);
        kernel->follows_pointers = source->follows_pointers;
        kernel->needs_host_memory = source->needs_host_memory;
    }
    return kernel;
}

const struct kernel_build *kernel_build_for(cl_kernel kernel, cl_device_id device)
{
    for (; device; device = device->parent) {
        int slot = program_find_slot(kernel->program, device);
        if (slot >= 0 && kernel->builds[slot].build)
            return &kernel->builds[slot];
    }
    return NULL;
}

void kernel_set_argument(cl_kernel kernel, cl_uint index, const void *value, struct kernel_argument argument)
{
    memcpy(kernel->block + kernel->parameters[index].offset, value, kernel->parameters[index].size);
    kernel->arguments[index] = argument;
    kernel->arguments[index].is_set = true;
}

uint64_t kernel_local_argument_bytes(cl_kernel kernel)
{
    uint64_t total = 0;
    for (uint32_t index = 0; index < kernel->metadata->argument_count; index++) {
        if (kernel->parameters[index].kind != ARGUMENT_LOCAL)
            continue;
        uint64_t size;
        memcpy(&size, kernel->block + kernel->parameters[index].offset, sizeof size);
        if (__builtin_add_overflow(total, size, &total))
            return UINT64_MAX;
    }
    return total;
}

static bool overlaps_another_argument(cl_kernel kernel, uint32_t index)
{
    cl_mem memory = kernel->arguments[index].memory;
    for (uint32_t other_index = 0; memory && other_index < kernel->metadata->argument_count; other_index++) {
        cl_mem other = kernel->arguments[other_index].memory;
        if (other && other_index != index && memory->bytes < other->bytes + other->size &&
            other->bytes < memory->bytes + memory->size)
            return true;
    }
    return false;
}

uint64_t kernel_distinct_arguments(cl_kernel kernel)
{
    uint64_t distinct = 0;
    for (uint32_t index = 0; index < kernel->metadata->argument_count; index++) {
        if (kernel->follows_pointers || kernel->arguments[index].is_shared)
            return 0;
        if (index < MAX_SPECIALISED_ARGUMENTS && kernel->parameters[index].kind == ARGUMENT_BUFFER &&
            !overlaps_another_argument(kernel, index))
            distinct |= (uint64_t)1 << index;
    }
    return distinct;
}

bool kernel_has_short_buffers(cl_kernel kernel)
{
    for (uint32_t index = 0; index < kernel->metadata->argument_count; index++) {
        const struct kernel_argument *argument = &kernel->arguments[index];
        if (argument->is_shared || (argument->memory && argument->memory->size > INT32_MAX - SHORT_BUFFER_MARGIN))
            return false;
    }
    return true;
}

struct group_limits kernel_group_limits(const struct kernel_build *built)
{
    return group_limits_of(built->build->device->backend, &built->build->module, built->metadata);
}
