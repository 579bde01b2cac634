/* Enqueueing kernels. */
#include "api/enqueue.h"
#include "api/motion_estimate.h"
#include "device/groups.h"
#include "toolchain/inspection.h"
#include "util/numbers.h"

#include <inttypes.h>
#include <string.h>

/* A launch being checked. */
struct launch_request {
    cl_kernel kernel;
    const struct kernel_build *built;
    struct device *device;
    struct launch range;
    cl_uint memory_count;
    uint64_t local_argument_bytes;
};

/* A launch's details. The block of arguments follows. */
struct launch_details {
    struct launch_work work;
    struct build *build;
    struct memory_range argument_memory[];
};

/* The steps of a command buffer announce all their writes before the first starts. */
static struct memory_range range_of(cl_mem memory, cl_command_queue queue)
{
    if (!memory)
        return (struct memory_range){0};
    return (struct memory_range){memory->bytes, memory->size, memory_is_read_only(memory), memory->parent != NULL,
                                 queue->only_records ? NULL : residence_second_copies(memory)};
}

static bool check_arguments(struct call *call, struct launch_request *request)
{
    cl_kernel kernel = request->kernel;
    for (cl_uint index = 0; index < kernel->metadata->argument_count; index++) {
        const struct kernel_argument *argument = &kernel->arguments[index];
        if (!api_require(call, argument->is_set, CL_INVALID_KERNEL_ARGS, "kernel %s has no value for argument %u",
                         kernel_name(kernel), index) ||
            !api_require(call, !argument->memory || object_is(argument->memory, OBJECT_MEMORY), CL_INVALID_KERNEL_ARGS,
                         "kernel %s has a released memory object as argument %u", kernel_name(kernel), index))
            return false;
        bool needs_svm = argument->memory ? argument->memory->has_fixed_address : argument->is_shared;
        if (needs_svm && !request->device->description.capabilities->svm)
            return api_error(call, CL_INVALID_OPERATION,
                             "kernel %s has shared virtual memory as argument %u, but the queue's device has none",
                             kernel_name(kernel), index);
        request->memory_count += argument->memory != NULL;
    }
    return true;
}

/* The queue has been checked. */
static bool check_launchable(struct call *call, cl_command_queue queue, cl_kernel kernel,
                             struct launch_request *request)
{
    if (!check_kernel(call, kernel))
        return false;
    *request = (struct launch_request){kernel, kernel_build_for(kernel, queue->device), queue->device->backend,
                                       .memory_count = 0};
    return api_require(call, request->built, CL_INVALID_PROGRAM_EXECUTABLE,
                       "kernel was not built for the queue's device") &&
           api_require(call,
                       !kernel->needs_host_memory ||
                           device_capabilities(queue->device)->svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM,
                       CL_INVALID_OPERATION, "kernel asks for all of the host's memory, which a GPU cannot reach") &&
           check_arguments(call, request);
}

/* Without a global size the range is empty. */
static bool read_range(struct call *call, cl_uint work_dim, const size_t *offset, const size_t *global,
                       struct launch *range)
{
    if (!api_require(call, work_dim >= 1 && work_dim <= 3, CL_INVALID_WORK_DIMENSION, "work_dim is %u, not 1, 2 or 3",
                     work_dim))
        return false;
    *range = (struct launch){.global_size = {1, 1, 1}, .local_size = {1, 1, 1}, .work_dim = work_dim};
    uint64_t items = 1;
    for (cl_uint dimension = 0; dimension < work_dim; dimension++) {
        uint64_t size = range->global_size[dimension] = global ? global[dimension] : 0;
        range->global_offset[dimension] = offset ? offset[dimension] : 0;
        if (!api_require(call, range->global_offset[dimension] <= SIZE_MAX - size, CL_INVALID_GLOBAL_OFFSET,
                         "global_work_offset[%u] puts the last work-item beyond the largest size_t", dimension) ||
            !api_require(call, !__builtin_mul_overflow(items, size, &items), CL_INVALID_GLOBAL_WORK_SIZE,
                         "global_work_size has more work-items than a size_t can count"))
            return false;
    }
    return true;
}

static bool check_local_size(struct call *call, const struct launch_request *request)
{
    const uint64_t *local = request->range.local_size, *global = request->range.global_size;
    const uint64_t *required = request->built->metadata->required_local_size;
    struct group_limits limits = kernel_group_limits(request->built);
    uint64_t items = 1;
    int dimensions = required[0] ? 3 : (int)request->range.work_dim; /* the others have a size of 1 */
    for (int dimension = 0; dimension < dimensions; dimension++) {
        size_t most =
            dimension == 2 ? request->device->description.max_group_depth : request->device->description.max_group_size;
        if (!api_require(call, local[dimension] <= most, CL_INVALID_WORK_ITEM_SIZE,
                         "local_work_size[%d] is %" PRIu64 ", but the most is %zu", dimension, local[dimension],
                         most) ||
            !api_require(call, !required[0] || local[dimension] == required[dimension], CL_INVALID_WORK_GROUP_SIZE,
                         "local_work_size[%d] is %" PRIu64 ", but the kernel requires %" PRIu64, dimension,
                         local[dimension], required[dimension]) ||
            !api_require(call, local[dimension], CL_INVALID_WORK_GROUP_SIZE, "local_work_size[%d] is 0", dimension) ||
            !api_require(call, !limits.must_divide || global[dimension] % local[dimension] == 0,
                         CL_INVALID_WORK_GROUP_SIZE,
                         "local_work_size[%d] is %" PRIu64 ", which does not divide %" PRIu64
                         "; uneven groups need -cl-std=CL2.0 or later",
                         dimension, local[dimension], global[dimension]))
            return false;
        items *= local[dimension];
    }
    return api_require(call, items <= limits.most_items, CL_INVALID_WORK_GROUP_SIZE,
                       "local_work_size has %" PRIu64 " work-items, but this kernel takes at most %" PRIu64, items,
                       limits.most_items);
}

/* The local size is the application's, or else the kernel's, or else the device's choice, if anything can see it. */
static bool settle_local_size(struct call *call, struct launch_request *request, const size_t *local, bool is_seen)
{
    const uint64_t *required = request->built->metadata->required_local_size;
    struct launch *range = &request->range;
    if (!local && !required[0]) {
        if (is_seen)
            choose_local_size(request->device, kernel_group_limits(request->built), range);
        return true;
    }
    for (cl_uint dimension = 0; dimension < range->work_dim; dimension++)
        range->local_size[dimension] = local ? local[dimension] : required[dimension];
    return check_local_size(call, request);
}

static bool check_local_memory(struct call *call, struct launch_request *request)
{
    uint64_t most = request->device->description.local_memory_size, fixed = request->built->metadata->local_bytes;
    request->local_argument_bytes = kernel_local_argument_bytes(request->kernel);
    return api_require(call, fixed <= most && request->local_argument_bytes <= most - fixed, CL_OUT_OF_RESOURCES,
                       "kernel %s needs %" PRIu64 " + %" PRIu64 " bytes of local memory, but the device has %" PRIu64,
                       kernel_name(request->kernel), fixed, request->local_argument_bytes, most);
}

static void release_launch(void *details)
{
    build_release(((struct launch_details *)details)->build);
}

/* The command holds the build rather than the kernel, so that a released kernel never delays building anew. */
static struct launch_work *fill_command(cl_event command, const struct launch_request *request)
{
    cl_kernel kernel = request->kernel;
    struct build *build = request->built->build;
    struct launch_details *details = command->work.details;
    cl_uint count = kernel->metadata->argument_count;
    for (cl_uint index = 0; index < count; index++)
        details->argument_memory[index] = range_of(kernel->arguments[index].memory, command->queue);
    char *arguments = (char *)round_up((uintptr_t)(details->argument_memory + count), MAX_TYPE_ALIGNMENT);
    memcpy(arguments, kernel->block, kernel->metadata->argument_block_size);
    details->build = build_retain(build);
    details->work =
        (struct launch_work){.program = build->code,
                             .kernel_index = (uint32_t)(request->built->metadata - module_kernels(&build->module)),
                             .range = request->range,
                             .arguments = arguments,
                             .distinct_arguments = kernel_distinct_arguments(kernel),
                             .has_short_buffers = kernel_has_short_buffers(kernel),
                             .local_argument_bytes = request->local_argument_bytes,
                             .argument_memory = details->argument_memory,
                             .device = request->device};
    if (request->built->metadata->flags & KERNEL_ENQUEUES)
        queue_find_default(command->context, command->queue->device, &details->work.default_queue);
    command->release_details = release_launch;
    return &details->work;
}

/* Programs do write to buffers that they called read-only or constant, so those words count only if the code agrees. */
static unsigned use_flags(const struct launch_request *request, cl_uint index)
{
    const struct argument_metadata *parameter = &request->kernel->parameters[index];
    bool is_called_input = parameter->address_qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                           memory_is_read_only(request->kernel->arguments[index].memory);
    bool is_unwritten = index < 64 && request->built->metadata->unwritten_arguments >> index & 1;
    bool only_reads = parameter->kind == ARGUMENT_IMAGE ? parameter->access_qualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY
                                                        : is_called_input && is_unwritten;
    return only_reads ? USE_READS : USE_READS | USE_WRITES;
}

_Static_assert(offsetof(struct image_descriptor, address) == 0, "an image's slot starts as a buffer's does");

static bool use_arguments(struct call *call, cl_event command, const struct launch_request *request, char *arguments)
{
    cl_kernel kernel = request->kernel;
    for (cl_uint index = 0; index < kernel->metadata->argument_count; index++) {
        cl_mem memory = kernel->arguments[index].memory;
        if (!memory)
            continue;
        if (!memory->residence) {
            command_use(command, (struct memory_use){.memory = memory});
            continue;
        }
        command_use(command, use_of_whole(memory, use_flags(request, index)));
        char *address = memory->bytes;
        if (!place_on_device(call, command->queue, memory, &address))
            return false;
        const struct gpu_operations *gpu = request->device->operations->gpu;
        uint64_t location = gpu ? gpu->locate(request->device, address) : (uintptr_t)address;
        memcpy(arguments + kernel->parameters[index].offset, &location, sizeof location);
    }
    return true;
}

static void submit_launch(struct call *call, const struct enqueue *enqueue, cl_command_type type,
                          const struct launch_request *request)
{
    size_t size = sizeof(struct launch_details) +
                  request->kernel->metadata->argument_count * sizeof(struct memory_range) + MAX_TYPE_ALIGNMENT +
                  request->kernel->metadata->argument_block_size;
    cl_event command =
        enqueue_prepare(call, enqueue, (struct command_shape){type, WORK_LAUNCH, size, request->memory_count});
    if (!command)
        return;
    struct text log = {0};
    struct launch_work *launch = fill_command(command, request);
    if (!use_arguments(call, command, request, (char *)launch->arguments)) {
        object_release(command);
    } else if (request->device->operations->prepare_launch(request->device, launch, &log)) {
        enqueue_submit(call, enqueue, command);
    } else {
        object_release(command);
        if (check_allocated(call, log.size && !log.failed))
            report_log(call, CL_OUT_OF_RESOURCES, "CL_OUT_OF_RESOURCES", &log);
    }
    text_free(&log);
}

static cl_int enqueue_kernel(struct call *call, const struct enqueue *enqueue, cl_command_type type, cl_kernel kernel,
                             cl_uint work_dim, const size_t *offset, const size_t *global, const size_t *local)
{
    struct launch_request request;
    if (!check_enqueue(call, enqueue) || !check_launchable(call, enqueue->queue, kernel, &request) ||
        !read_range(call, work_dim, offset, global, &request.range) ||
        (is_built_in(kernel) && !plan_motion_estimate(call, kernel, local, &request.range)))
        return call->status;
    if (size_product(request.range.global_size) == 0)
        enqueue_nothing(call, enqueue, type);
    else if (settle_local_size(call, &request, local, request.built->metadata->flags & KERNEL_USES_GROUPS) &&
             check_local_memory(call, &request))
        submit_launch(call, enqueue, type, &request);
    return call->status;
}

cl_int CL_API_CALL clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                                          const size_t *global_work_offset, const size_t *global_work_size,
                                          const size_t *local_work_size, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    return enqueue_kernel(&call, &enqueue, CL_COMMAND_NDRANGE_KERNEL, kernel, work_dim, global_work_offset,
                          global_work_size, local_work_size);
}

cl_int CL_API_CALL clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    const size_t one = 1;
    return enqueue_kernel(&call, &enqueue, CL_COMMAND_TASK, kernel, 1, NULL, &one, &one);
}

cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSize(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                                                     const size_t *global_work_offset, const size_t *global_work_size,
                                                     size_t *suggested_local_work_size)
{
    struct call call = API_CALL;
    struct launch_request request;
    if (check_queue(&call, command_queue) && check_launchable(&call, command_queue, kernel, &request) &&
        read_range(&call, work_dim, global_work_offset, global_work_size, &request.range) &&
        api_require(&call, size_product(request.range.global_size), CL_INVALID_GLOBAL_WORK_SIZE,
                    "global_work_size is NULL or holds a 0") &&
        api_require(&call, suggested_local_work_size, CL_INVALID_VALUE, "suggested_local_work_size is NULL") &&
        settle_local_size(&call, &request, NULL, true))
        for (cl_uint dimension = 0; dimension < work_dim; dimension++)
            suggested_local_work_size[dimension] = request.range.local_size[dimension];
    return call.status;
}
