/* Memory for buffers, images and shared allocations. */
#ifndef CLARION_CORE_STORAGE_H
#define CLARION_CORE_STORAGE_H

#include <stddef.h>

struct storage {
    void *block;
    size_t mapped_size; /* 0 for a block from malloc */
};

/* Returns the first byte, or NULL when out of memory. The alignment is a power of two, no larger than a page. */
void *storage_allocate(struct storage *storage, size_t size, size_t alignment);

/* Also takes a storage of zeros. */
void storage_free(const struct storage *storage);

#endif
