/* Shared virtual memory. Every device that has it uses the host's addresses, so a context only lists its allocations.
 */
#ifndef CLARION_CORE_SVM_H
#define CLARION_CORE_SVM_H

#include "core/context.h"

/* Who made an allocation, and so may free it. */
enum svm_owner { SVM_OF_APPLICATION, SVM_UNIFIED, SVM_OF_BUFFER };

struct svm_purpose {
    enum svm_owner owner;
    bool is_read_only; /* for kernels */

    /* For unified memory, whose kinds are all alike, except that a context's only GPU has the device's kind to itself.
     * The device is held. */
    cl_unified_shared_memory_type_intel type;
    cl_device_id device;
    cl_mem_alloc_flags_intel flags;
};

struct svm_allocation {
    void *start;
    size_t size;
    struct svm_purpose purpose;
};

/* NULL when out of memory. */
void *svm_allocate(cl_context context, size_t size, size_t alignment, struct svm_purpose purpose);

/* The one that holds this byte, or zeros. */
struct svm_allocation svm_find(cl_context context, const void *pointer);

/* False if none of that owner's allocations in the context starts there. */
bool svm_free(cl_context context, void *pointer, enum svm_owner owner);
void svm_free_all(cl_context context);

/* The bytes from the pointer to the end of the allocation that holds it, or 0 if none does. */
size_t svm_bytes_from(cl_context context, const void *pointer);

#endif
