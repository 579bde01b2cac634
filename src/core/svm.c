#include "core/svm.h"

#include "core/event.h"
#include "core/process.h"
#include "core/storage.h"
#include "os/tree.h"
#include "util/numbers.h"

#include <stdlib.h>

struct allocation {
    uintptr_t start, end;
    struct storage storage;
    cl_device_id gpu; /* which gave the storage its block, or NULL */
    struct svm_purpose purpose;
};

/* Ranges that overlap are equal, so that any byte finds its allocation. */
static int compare_ranges(const void *left, const void *right)
{
    const struct allocation *a = left, *b = right;
    return (a->start >= b->end) - (a->end <= b->start);
}

static void free_allocation(void *node)
{
    struct allocation *allocation = node;
    if (allocation->gpu)
        gpu_operations(allocation->gpu)->release(allocation->gpu->backend, allocation->storage.block);
    else
        storage_free(&allocation->storage);
    if (allocation->purpose.device)
        object_drop(allocation->purpose.device);
    free(allocation);
}

static void *allocate_bytes(struct allocation *allocation, cl_context context, size_t size, size_t alignment)
{
    cl_device_id gpu = allocation->gpu = context->svm_gpu;
    if (!gpu)
        return storage_allocate(&allocation->storage, size, alignment, context_memory_size(context));
    size_t before = context->has_cpu ? LEAST_SLACK : 0, after = context->has_cpu ? storage_slack(size) : 0;
    bool is_shared = allocation->purpose.type != CL_MEM_TYPE_DEVICE_INTEL || context->device_count > 1;
    void *block = allocation->storage.block =
        gpu_operations(gpu)->allocate(gpu->backend, before + size + after + alignment - MEMORY_ALIGNMENT, is_shared);
    return block ? (void *)round_up((uintptr_t)block + before, alignment) : NULL;
}

void *svm_allocate(cl_context context, size_t size, size_t alignment, struct svm_purpose purpose)
{
    struct allocation *allocation = malloc(sizeof *allocation);
    if (allocation)
        allocation->purpose = purpose;
    void *bytes = allocation ? allocate_bytes(allocation, context, size, alignment) : NULL;
    if (!bytes) {
        free(allocation);
        return NULL;
    }
    allocation->start = (uintptr_t)bytes;
    allocation->end = allocation->start + size;
    if (purpose.device)
        object_hold(purpose.device);
    process_lock();
    bool added = tree_add(&context->shared_allocations, allocation, compare_ranges);
    process_unlock();
    if (added)
        return bytes;
    free_allocation(allocation);
    return NULL;
}

static struct allocation *find_allocation(cl_context context, const void *pointer)
{
    struct allocation key = {.start = (uintptr_t)pointer, .end = (uintptr_t)pointer + 1};
    return tree_find(&context->shared_allocations, &key, compare_ranges);
}

bool svm_free(cl_context context, void *pointer, enum svm_owner owner)
{
    process_lock();
    struct allocation *allocation = find_allocation(context, pointer);
    bool found = allocation && allocation->start == (uintptr_t)pointer && allocation->purpose.owner == owner;
    if (found)
        tree_remove(&context->shared_allocations, allocation, compare_ranges);
    process_unlock();
    if (found)
        free_allocation(allocation);
    return found;
}

void svm_free_all(cl_context context)
{
    tree_free(context->shared_allocations, free_allocation);
}

struct svm_allocation svm_find(cl_context context, const void *pointer)
{
    struct svm_allocation found = {0};
    process_lock();
    const struct allocation *allocation = find_allocation(context, pointer);
    if (allocation)
        found = (struct svm_allocation){(void *)allocation->start, allocation->end - allocation->start,
                                        allocation->purpose};
    process_unlock();
    return found;
}

struct memory_range work_shared_memory(const struct work *work, const void *address)
{
    struct svm_allocation allocation = svm_find(command_of(work)->context, address);
    return (struct memory_range){allocation.start, allocation.size, .is_read_only = allocation.purpose.is_read_only};
}

size_t svm_bytes_from(cl_context context, const void *pointer)
{
    struct svm_allocation allocation = svm_find(context, pointer);
    return allocation.start ? allocation.size - ((uintptr_t)pointer - (uintptr_t)allocation.start) : 0;
}
