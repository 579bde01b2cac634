/* Shared virtual memory. Every device uses the host's addresses, so a context only lists its allocations. */
#ifndef CLARION_CORE_SVM_H
#define CLARION_CORE_SVM_H

#include "core/context.h"

/* NULL when out of memory. */
void *svm_allocate(cl_context context, size_t size, size_t alignment, bool is_read_only);

/* False if no allocation of the context starts there. */
bool svm_free(cl_context context, void *pointer);
void svm_free_all(cl_context context);

/* The bytes from the pointer to the end of the allocation that holds it, or 0 if none does. */
size_t svm_bytes_from(cl_context context, const void *pointer);

#endif
