/* One thread's own view of the process's memory. Its writes go to copies of pages, so nobody else ever sees them. It
 * notes each byte that is read or written. */
#ifndef CLARION_DEVICE_CPU_MIRROR_H
#define CLARION_DEVICE_CPU_MIRROR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MIRROR_WINDOWS = 1024 };

/* Start with zeros. */
struct mirror {
    bool lacks_data; /* The memory is never touched: each read gives harmless numbers, and writes are lost. */
    size_t copied_bytes;
    struct mirror_window *windows[MIRROR_WINDOWS]; /* a hash table */
};

/* Returns the address to use, or null if the mirror cannot hold this access. There must be some bytes. */
void *mirror_access(struct mirror *mirror, uintptr_t address, size_t bytes, bool writes);

struct touched {
    uint64_t bytes;
    uintptr_t first, end; /* around all of them */
};

/* What has been read, or written, from one address up to another. */
struct touched mirror_touched(const struct mirror *mirror, uintptr_t first, uintptr_t end, bool writes);

void mirror_close(struct mirror *mirror);

#endif
