/* Shared virtual memory. */
#include "core/svm.h"
#include "api/map.h"
#include "api/transfer.h"
#include "util/numbers.h"

#include <string.h>

void *CL_API_CALL clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    struct call call = API_CALL;
    bool is_valid =
        check_context(&call, context) && check_context_svm(&call) &&
        check_memory_flags(&call, flags, KERNEL_ACCESS_FLAGS | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS) &&
        api_require(&call, !(flags & CL_MEM_SVM_ATOMICS) || flags & CL_MEM_SVM_FINE_GRAIN_BUFFER, CL_INVALID_VALUE,
                    "flags has CL_MEM_SVM_ATOMICS without CL_MEM_SVM_FINE_GRAIN_BUFFER") &&
        api_require(&call, !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) || !context->svm_gpu, CL_INVALID_VALUE,
                    "flags has CL_MEM_SVM_FINE_GRAIN_BUFFER, but the context has a GPU, which shares only coarsely") &&
        check_allocation_size(&call, size) &&
        api_require(&call, !alignment || (is_power_of_two(alignment) && alignment <= MAX_STORAGE_ALIGNMENT),
                    CL_INVALID_VALUE, "alignment %u is not a power of two up to %d", alignment, MAX_STORAGE_ALIGNMENT);
    if (!is_valid)
        return NULL;
    void *bytes =
        svm_allocate(context, size, max_size(alignment, MEMORY_ALIGNMENT),
                     (struct svm_purpose){.owner = SVM_OF_APPLICATION, .is_read_only = flags & CL_MEM_READ_ONLY});
    check_memory_created(&call, bytes, size);
    return bytes;
}

static void free_pointer(struct call *call, void *pointer)
{
    if (pointer && !svm_free(call->context, pointer, SVM_OF_APPLICATION))
        api_error(call, CL_INVALID_VALUE, "svm_pointer %p is not a live result of clSVMAlloc in this context", pointer);
}

void CL_API_CALL clSVMFree(cl_context context, void *svm_pointer)
{
    struct call call = API_CALL;
    if (check_context(&call, context))
        free_pointer(&call, svm_pointer);
}

static bool check_svm_enqueue(struct call *call, const struct enqueue *enqueue)
{
    return check_enqueue(call, enqueue) &&
           api_require(call, device_capabilities(enqueue->queue->device)->svm, CL_INVALID_OPERATION,
                       "command_queue's device has no shared virtual memory");
}

typedef void CL_CALLBACK svm_freer(cl_command_queue queue, cl_uint count, void *pointers[], void *user_data);

struct free_work {
    struct errand_work errand;
    cl_command_queue queue;
    svm_freer *freer;
    void *user_data;
    cl_uint count;
    void *pointers[];
};

static cl_int run_free(struct errand_work *details)
{
    struct free_work *work = (struct free_work *)details;
    struct call call = {.name = "clEnqueueSVMFree", .context = work->queue->context};
    if (work->freer)
        work->freer(work->queue, work->count, work->pointers, work->user_data);
    else
        for (cl_uint i = 0; i < work->count; i++)
            free_pointer(&call, work->pointers[i]);
    return CL_COMPLETE;
}

cl_int CL_API_CALL clEnqueueSVMFree(cl_command_queue command_queue, cl_uint num_svm_pointers, void *svm_pointers[],
                                    svm_freer *pfn_free_func, void *user_data, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    if (!check_svm_enqueue(&call, &enqueue) ||
        !check_optional_list(&call, svm_pointers, num_svm_pointers, "svm_pointers"))
        return call.status;
    size_t size = sizeof(struct free_work) + num_svm_pointers * sizeof(void *);
    cl_event command =
        enqueue_prepare(&call, &enqueue, (struct command_shape){CL_COMMAND_SVM_FREE, WORK_ERRAND, size, 0});
    if (!command)
        return call.status;
    struct free_work *work = command->work.details;
    *work = (struct free_work){{.function = run_free}, command_queue, pfn_free_func, user_data, num_svm_pointers};
    if (svm_pointers)
        memcpy(work->pointers, svm_pointers, num_svm_pointers * sizeof(void *));
    enqueue_submit(&call, &enqueue, command);
    return call.status;
}

cl_int CL_API_CALL clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr,
                                      const void *src_ptr, size_t size, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(blocking_copy);
    struct region region = plain_bytes(size);
    struct side to, from;
    if (check_svm_enqueue(&call, &enqueue) && host_side(&call, dst_ptr, region, "dst_ptr", &to) &&
        host_side(&call, src_ptr, region, "src_ptr", &from) && check_apart(&call, to, from, region))
        enqueue_copy(&call, &enqueue, CL_COMMAND_SVM_MEMCPY, to, from, region);
    return call.status;
}

cl_int CL_API_CALL clEnqueueSVMMemFill(cl_command_queue command_queue, void *svm_ptr, const void *pattern,
                                       size_t pattern_size, size_t size, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    struct side to;
    if (check_svm_enqueue(&call, &enqueue) && host_side(&call, svm_ptr, plain_bytes(size), "svm_ptr", &to) &&
        check_pattern(&call, pattern, pattern_size, (uintptr_t)svm_ptr, size))
        enqueue_fill(&call, &enqueue, CL_COMMAND_SVM_MEMFILL, to, plain_bytes(size), pattern, pattern_size);
    return call.status;
}

cl_int CL_API_CALL clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags,
                                   void *svm_ptr, size_t size, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(blocking_map);
    if (check_svm_enqueue(&call, &enqueue) && check_pointer(&call, svm_ptr, "svm_ptr") &&
        api_require(&call, size, CL_INVALID_VALUE, "size is 0") && check_map_flags(&call, flags))
        enqueue_nothing(&call, &enqueue, CL_COMMAND_SVM_MAP);
    return call.status;
}

cl_int CL_API_CALL clEnqueueSVMUnmap(cl_command_queue command_queue, void *svm_ptr, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    if (check_svm_enqueue(&call, &enqueue) && check_pointer(&call, svm_ptr, "svm_ptr"))
        enqueue_nothing(&call, &enqueue, CL_COMMAND_SVM_UNMAP);
    return call.status;
}

static bool check_ranges(struct call *call, const void **pointers, const size_t *sizes, cl_uint count)
{
    for (cl_uint i = 0; i < count; i++) {
        if (!pointers[i])
            return api_error(call, CL_INVALID_VALUE, "svm_pointers[%u] is NULL", i);
        if (sizes && sizes[i] > svm_bytes_from(call->context, pointers[i]))
            return api_error(call, CL_INVALID_VALUE,
                             "svm_pointers[%u] and sizes[%u] are not within a result of clSVMAlloc", i, i);
    }
    return true;
}

cl_int CL_API_CALL clEnqueueSVMMigrateMem(cl_command_queue command_queue, cl_uint num_svm_pointers,
                                          const void **svm_pointers, const size_t *sizes, cl_mem_migration_flags flags,
                                          WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    if (check_svm_enqueue(&call, &enqueue) && check_list(&call, svm_pointers, num_svm_pointers, "svm_pointers") &&
        check_migration_flags(&call, flags) && check_ranges(&call, svm_pointers, sizes, num_svm_pointers))
        enqueue_nothing(&call, &enqueue, CL_COMMAND_SVM_MIGRATE_MEM);
    return call.status;
}
