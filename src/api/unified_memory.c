/* cl_intel_unified_shared_memory, on which SYCL's pointers rest. Each of its kinds is shared virtual memory. */
#include "api/info.h"
#include "api/map.h"
#include "api/properties.h"
#include "api/transfer.h"
#include "core/svm.h"
#include "util/numbers.h"

#include <inttypes.h>

#define PLACEMENTS (CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL)

static bool read_flags(struct call *call, const cl_mem_properties_intel *properties, struct svm_purpose *purpose)
{
    cl_properties bad = find_bad_property(properties, (cl_properties[]){CL_MEM_ALLOC_FLAGS_INTEL, 0});
    cl_bitfield flags = purpose->flags = property_value(properties, CL_MEM_ALLOC_FLAGS_INTEL, 0);
    cl_bitfield allowed =
        CL_MEM_ALLOC_WRITE_COMBINED_INTEL | (purpose->type == CL_MEM_TYPE_SHARED_INTEL ? PLACEMENTS : 0);
    return api_require(call, !bad, CL_INVALID_PROPERTY, BAD_PROPERTY, "properties", bad) &&
           api_require(call, !(flags & ~allowed) && (flags & PLACEMENTS) != PLACEMENTS, CL_INVALID_PROPERTY,
                       "properties has the flags 0x%" PRIx64 ", which this kind of allocation does not take together",
                       flags);
}

static bool check_owner(struct call *call, cl_device_id device)
{
    return check_object(call, device, OBJECT_DEVICE, "device") &&
           api_require(call, context_has_device(call->context, device), CL_INVALID_DEVICE,
                       "device is not one of the context's") &&
           api_require(call, device && device_capabilities(device)->unified_memory, CL_INVALID_OPERATION,
                       "device has no unified memory");
}

static void *allocate(struct call *call, cl_context context, cl_unified_shared_memory_type_intel type,
                      cl_device_id device, const cl_mem_properties_intel *properties, size_t size, cl_uint alignment)
{
    struct svm_purpose purpose = {.owner = SVM_UNIFIED, .type = type, .device = device};
    bool is_valid = check_context(call, context) && check_context_svm(call) &&
                    ((!device && type != CL_MEM_TYPE_DEVICE_INTEL) || check_owner(call, device)) &&
                    api_require(call, !alignment || (is_power_of_two(alignment) && alignment <= MAX_STORAGE_ALIGNMENT),
                                CL_INVALID_VALUE, "alignment %u is not a power of two up to %d", alignment,
                                MAX_STORAGE_ALIGNMENT) &&
                    read_flags(call, properties, &purpose) && check_allocation_size(call, size);
    if (!is_valid)
        return NULL;
    void *bytes = svm_allocate(context, size, max_size(alignment, MEMORY_ALIGNMENT), purpose);
    if (!bytes)
        api_error(call, CL_OUT_OF_RESOURCES, "there is no memory left for %zu bytes", size);
    return bytes;
}

void *CL_API_CALL clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties, size_t size,
                                      cl_uint alignment, cl_int *errcode_ret)
{
    struct call call = API_CALL;
    return api_result(&call, allocate(&call, context, CL_MEM_TYPE_HOST_INTEL, NULL, properties, size, alignment),
                      errcode_ret);
}

void *CL_API_CALL clDeviceMemAllocINTEL(cl_context context, cl_device_id device,
                                        const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                                        cl_int *errcode_ret)
{
    struct call call = API_CALL;
    return api_result(&call, allocate(&call, context, CL_MEM_TYPE_DEVICE_INTEL, device, properties, size, alignment),
                      errcode_ret);
}

void *CL_API_CALL clSharedMemAllocINTEL(cl_context context, cl_device_id device,
                                        const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                                        cl_int *errcode_ret)
{
    struct call call = API_CALL;
    return api_result(&call, allocate(&call, context, CL_MEM_TYPE_SHARED_INTEL, device, properties, size, alignment),
                      errcode_ret);
}

/* Zeros, and the unknown type, for any other memory. */
static struct svm_allocation find_unified(cl_context context, const void *pointer)
{
    struct svm_allocation allocation = svm_find(context, pointer);
    return allocation.purpose.owner == SVM_UNIFIED ? allocation
                                                   : (struct svm_allocation){.purpose.type = CL_MEM_TYPE_UNKNOWN_INTEL};
}

static bool check_start(struct call *call, cl_context context, const void *ptr)
{
    return check_context(call, context) &&
           api_require(call, find_unified(context, ptr).start == ptr, CL_INVALID_VALUE,
                       "ptr %p is not the start of a live allocation of unified memory in this context", ptr);
}

static void free_unified(cl_context context, void *pointer)
{
    svm_free(context, pointer, SVM_UNIFIED);
}

cl_int CL_API_CALL clMemFreeINTEL(cl_context context, void *ptr)
{
    struct call call = API_CALL;
    if (check_start(&call, context, ptr))
        free_unified(context, ptr);
    return call.status;
}

/* Any kernel may have found the pointer in memory, so every command counts as using it. */
cl_int CL_API_CALL clMemBlockingFreeINTEL(cl_context context, void *ptr)
{
    struct call call = API_CALL;
    if (check_start(&call, context, ptr) && ptr)
        check_allocated(&call, queues_finish_then(context, free_unified, ptr));
    return call.status;
}

#define ALLOCATION_FIELD(query, type, member) INFO_FIELD(query, struct svm_allocation, type, member)

static const struct info_row allocation_info[] = {
    ALLOCATION_FIELD(CL_MEM_ALLOC_TYPE_INTEL, cl_unified_shared_memory_type_intel, purpose.type),
    ALLOCATION_FIELD(CL_MEM_ALLOC_BASE_PTR_INTEL, void *, start),
    ALLOCATION_FIELD(CL_MEM_ALLOC_SIZE_INTEL, size_t, size),
    ALLOCATION_FIELD(CL_MEM_ALLOC_DEVICE_INTEL, cl_device_id, purpose.device),
    ALLOCATION_FIELD(CL_MEM_ALLOC_FLAGS_INTEL, cl_mem_alloc_flags_intel, purpose.flags),
    {0},
};

cl_int CL_API_CALL clGetMemAllocInfoINTEL(cl_context context, const void *ptr, cl_mem_info_intel param_name,
                                          size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_context(&call, context))
        return call.status;
    struct svm_allocation allocation = find_unified(context, ptr);
    return info_answer(&call, allocation_info, &allocation, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}

static cl_int fill(struct call call, struct enqueue enqueue, void *start, const void *pattern, size_t pattern_size,
                   size_t size)
{
    struct side to;
    if (check_enqueue(&call, &enqueue) && host_side(&call, start, plain_bytes(size), "dst_ptr", &to) &&
        check_pattern(&call, pattern, pattern_size, (uintptr_t)start, size))
        enqueue_fill(&call, &enqueue, CL_COMMAND_MEMFILL_INTEL, to, plain_bytes(size), pattern, pattern_size);
    return call.status;
}

cl_int CL_API_CALL clEnqueueMemFillINTEL(cl_command_queue command_queue, void *dst_ptr, const void *pattern,
                                         size_t pattern_size, size_t size, WAIT_PARAMETERS)
{
    return fill((struct call)API_CALL, ENQUEUE(false), dst_ptr, pattern, pattern_size, size);
}

cl_int CL_API_CALL clEnqueueMemsetINTEL(cl_command_queue command_queue, void *dst_ptr, cl_int value, size_t size,
                                        WAIT_PARAMETERS)
{
    return fill((struct call)API_CALL, ENQUEUE(false), dst_ptr, &(cl_uchar){(cl_uchar)value}, 1, size);
}

cl_int CL_API_CALL clEnqueueMemcpyINTEL(cl_command_queue command_queue, cl_bool blocking, void *dst_ptr,
                                        const void *src_ptr, size_t size, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(blocking);
    struct region region = plain_bytes(size);
    struct side to, from;
    if (check_enqueue(&call, &enqueue) && host_side(&call, dst_ptr, region, "dst_ptr", &to) &&
        host_side(&call, src_ptr, region, "src_ptr", &from) && check_apart(&call, to, from, region))
        enqueue_copy(&call, &enqueue, CL_COMMAND_MEMCPY_INTEL, to, from, region);
    return call.status;
}

cl_int CL_API_CALL clEnqueueMigrateMemINTEL(cl_command_queue command_queue, const void *ptr, size_t size,
                                            cl_mem_migration_flags flags, WAIT_PARAMETERS)
{
    (void)ptr, (void)size;
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    if (check_enqueue(&call, &enqueue) && check_migration_flags(&call, flags))
        enqueue_nothing(&call, &enqueue, CL_COMMAND_MIGRATEMEM_INTEL);
    return call.status;
}

cl_int CL_API_CALL clEnqueueMemAdviseINTEL(cl_command_queue command_queue, const void *ptr, size_t size,
                                           cl_mem_advice_intel advice, WAIT_PARAMETERS)
{
    (void)ptr, (void)size;
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    if (check_enqueue(&call, &enqueue) &&
        api_require(&call, !advice, CL_INVALID_VALUE, "advice is 0x%x, but the extension defines none", advice))
        enqueue_nothing(&call, &enqueue, CL_COMMAND_MEMADVISE_INTEL);
    return call.status;
}
