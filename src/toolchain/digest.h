/* Hashes for cache keys and checksums. They detect accidents, not attacks. */
#ifndef CLARION_TOOLCHAIN_DIGEST_H
#define CLARION_TOOLCHAIN_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts as zeros. */
struct digest {
    uint64_t low, high;
};

/* The boundaries between pieces count, as well as their bytes. */
void digest_add(struct digest *digest, const void *data, size_t size);

static inline bool digest_equal(struct digest a, struct digest b)
{
    return a.low == b.low && a.high == b.high;
}

#endif
