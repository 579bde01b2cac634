/* Memory for buffers, images and shared allocations. */
#ifndef CLARION_CORE_STORAGE_H
#define CLARION_CORE_STORAGE_H

#include <stddef.h>

struct storage {
    void *block;
    size_t size;        /* as the budget counts it */
    size_t mapped_size; /* 0 for a block from calloc */
};

#define MAX_STORAGE_ALIGNMENT 4096

/* A kernel written for a GPU often runs a little past a buffer's ends, which is harmless there. On the CPU it would
 * crash, or damage the application's heap. So this many bytes lie spare before it, and storage_slack after it. */
#define LEAST_SLACK 256
size_t storage_slack(size_t size);

/* Returns the first byte, or NULL when out of memory or when all storage together would exceed the budget: Linux would
 * grant more than there is, and kill the process later. The alignment is a power of two.
 * The bytes are zeros. OpenCL does not promise that, but there are programs that crash otherwise. */
void *storage_allocate(struct storage *storage, size_t size, size_t alignment, size_t budget);

/* For the host's copy of what lives on a GPU, which may never be touched and so has no budget. Unless it is small, it
 * has whole pages to itself. */
void *storage_reserve(struct storage *storage, size_t size, size_t alignment);

/* Also takes a storage of zeros. */
void storage_free(const struct storage *storage);

#endif
