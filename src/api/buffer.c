/* Buffers, and the commands on a range of their bytes. */
#include "api/map.h"
#include "api/properties.h"
#include "api/transfer.h"
#include "api/version.h"
#include "core/svm.h"

static bool check_buffer_size(struct call *call, size_t size, const void *host_ptr)
{
    size_t shared = host_ptr ? svm_bytes_from(call->context, host_ptr) : 0;
    return check_allocation_size(call, size) &&
           api_require(call, !shared || size <= shared, CL_INVALID_BUFFER_SIZE,
                       "size %zu exceeds the %zu bytes that clSVMAlloc gave host_ptr", size, shared);
}

static bool check_buffer_properties(struct call *call, const cl_mem_properties *properties)
{
    cl_properties bad = find_bad_property(properties, (cl_properties[]){CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, 0});
    return api_require(call, !bad, CL_INVALID_PROPERTY, BAD_PROPERTY, "properties", bad);
}

static bool check_fixed_bytes(struct call *call, const void *bytes)
{
    return check_context_svm(call) &&
           api_require(call, !bytes || !call->context->svm_gpu || svm_bytes_from(call->context, bytes),
                       CL_MEM_OBJECT_ALLOCATION_FAILURE,
                       "host_ptr cannot have a fixed address on a GPU, unless it is shared virtual memory");
}

static cl_mem create_buffer(struct call *call, cl_context context, const cl_mem_properties *properties,
                            cl_mem_flags flags, size_t size, void *host_ptr)
{
    if (!check_creation(call, context, NULL, flags, host_ptr, false) || !check_buffer_properties(call, properties) ||
        !check_buffer_size(call, size, host_ptr))
        return NULL;
    void *bytes = flags & CL_MEM_USE_HOST_PTR ? host_ptr : NULL;
    bool is_fixed = property_value(properties, CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_FALSE);
    if (is_fixed && !check_fixed_bytes(call, bytes))
        return NULL;
    cl_mem buffer = is_fixed ? memory_create_fixed(context, flags, size, bytes)
                             : memory_create(context, CL_MEM_OBJECT_BUFFER, flags, size, bytes);
    if (!check_memory_created(call, buffer, size))
        return NULL;
    buffer->property_count = copy_properties(buffer->properties, properties);
    struct region region = plain_bytes(size);
    return give_contents(call, buffer,
                         (struct copy_work){packed(buffer->bytes, region), packed(host_ptr, region), region});
}

cl_mem CL_API_CALL clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                                  cl_int *errcode_ret)
{
    struct call call = API_CALL;
    return api_result(&call, create_buffer(&call, context, NULL, flags, size, host_ptr), errcode_ret);
}

cl_mem CL_API_CALL clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                                cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret)
{
    struct call call = API_CALL;
    return api_result(&call, create_buffer(&call, context, properties, flags, size, host_ptr), errcode_ret);
}

static bool check_sub_region(struct call *call, cl_mem buffer, const cl_buffer_region *region)
{
    struct side side;
    return check_pointer(call, region, "buffer_create_info") &&
           api_require(call, region->size, CL_INVALID_BUFFER_SIZE, "buffer_create_info has a size of 0") &&
           buffer_side(call, buffer, region->origin, plain_bytes(region->size), "buffer_create_info's origin", &side) &&
           api_require(call, region->origin % MEMORY_ALIGNMENT == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                       "buffer_create_info's origin %zu is not a multiple of %d bytes", region->origin,
                       MEMORY_ALIGNMENT);
}

cl_mem CL_API_CALL clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type buffer_create_type,
                                     const void *buffer_create_info, cl_int *errcode_ret)
{
    struct call call = API_CALL;
    const cl_buffer_region *region = buffer_create_info;
    bool is_valid = check_buffer(&call, buffer, "buffer") &&
                    api_require(&call, !buffer->parent, CL_INVALID_MEM_OBJECT, "buffer is itself a sub-buffer") &&
                    check_view_flags(&call, buffer, flags) &&
                    api_require(&call, buffer_create_type == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE,
                                "buffer_create_type 0x%x is not CL_BUFFER_CREATE_TYPE_REGION", buffer_create_type) &&
                    check_sub_region(&call, buffer, region);
    if (!is_valid)
        return api_result(&call, NULL, errcode_ret);
    cl_mem part = memory_create_view(buffer, CL_MEM_OBJECT_BUFFER, flags, region->origin, region->size);
    check_allocated(&call, part);
    return api_result(&call, part, errcode_ret);
}

static cl_int transfer_range(const char *name, struct enqueue enqueue, cl_command_type type, cl_mem buffer,
                             size_t offset, size_t size, const void *pointer)
{
    struct call call = {.name = name};
    struct region region = plain_bytes(size);
    struct side object, host;
    if (check_enqueue(&call, &enqueue) && check_buffer(&call, buffer, "buffer") &&
        buffer_side(&call, buffer, offset, region, "offset", &object) &&
        host_side(&call, pointer, region, "ptr", &host))
        enqueue_host_copy(&call, &enqueue, type, object, host, region);
    return call.status;
}

cl_int CL_API_CALL clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                                       size_t offset, size_t size, void *ptr, WAIT_PARAMETERS)
{
    return transfer_range(__func__, ENQUEUE(blocking_read), CL_COMMAND_READ_BUFFER, buffer, offset, size, ptr);
}

cl_int CL_API_CALL clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                                        size_t offset, size_t size, const void *ptr, WAIT_PARAMETERS)
{
    return transfer_range(__func__, ENQUEUE(blocking_write), CL_COMMAND_WRITE_BUFFER, buffer, offset, size, ptr);
}

cl_int CL_API_CALL clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                                       size_t src_offset, size_t dst_offset, size_t size, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    struct region region = plain_bytes(size);
    struct side from, to;
    if (check_enqueue(&call, &enqueue) && check_buffer(&call, src_buffer, "src_buffer") &&
        check_buffer(&call, dst_buffer, "dst_buffer") &&
        buffer_side(&call, src_buffer, src_offset, region, "src_offset", &from) &&
        buffer_side(&call, dst_buffer, dst_offset, region, "dst_offset", &to) && check_apart(&call, to, from, region))
        enqueue_copy(&call, &enqueue, CL_COMMAND_COPY_BUFFER, to, from, region);
    return call.status;
}

cl_int CL_API_CALL clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern,
                                       size_t pattern_size, size_t offset, size_t size, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    struct side to;
    if (check_enqueue(&call, &enqueue) && check_buffer(&call, buffer, "buffer") &&
        buffer_side(&call, buffer, offset, plain_bytes(size), "offset", &to) &&
        check_pattern(&call, pattern, pattern_size, offset, size))
        enqueue_fill(&call, &enqueue, CL_COMMAND_FILL_BUFFER, to, plain_bytes(size), pattern, pattern_size);
    return call.status;
}

void *CL_API_CALL clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                                     cl_map_flags map_flags, size_t offset, size_t size, WAIT_PARAMETERS,
                                     cl_int *errcode_ret)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(blocking_map);
    struct side side;
    if (!check_enqueue(&call, &enqueue) || !check_buffer(&call, buffer, "buffer") ||
        !api_require(&call, size, CL_INVALID_VALUE, "size is 0") ||
        !buffer_side(&call, buffer, offset, plain_bytes(size), "offset", &side))
        return api_result(&call, NULL, errcode_ret);
    struct area area = {side.placement, plain_bytes(size)};
    return api_result(&call, enqueue_map(&call, &enqueue, buffer, map_flags, area), errcode_ret);
}
