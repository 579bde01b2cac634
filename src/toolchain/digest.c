#include "toolchain/digest.h"

#define XXH_INLINE_ALL /* One library fewer to load into every application. */
#include <xxhash.h>

void digest_add(struct digest *digest, const void *data, size_t size)
{
    XXH128_hash_t piece = XXH3_128bits(data, size);
    uint64_t chain[] = {digest->low, digest->high, piece.low64, piece.high64};
    XXH128_hash_t sum = XXH3_128bits(chain, sizeof chain);
    *digest = (struct digest){sum.low64, sum.high64};
}
