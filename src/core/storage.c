#include "core/storage.h"

#include "os/memory.h"
#include "util/numbers.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#define HUGE_PAGE (2 * MIB)

/* Kernels often walk several equal buffers in step. If all began at the same offset in a page, their elements would
 * compete for one set of each cache, and loads would seem to the processor to depend on stores. */
#define STAGGER_STEP (4 * KIB + 640)
#define STAGGER_STEPS 32
#define STAGGER_FROM (32 * KIB)

/* Each mapping counts towards a limit of some 65,000 in a process. */
#define LEAST_RESERVED_MAPPING (512 * KIB)

#define SLACK_SHARE 8 /* an eighth */
#define MOST_SLACK (64 * KIB)

static _Atomic size_t total_size;

static size_t next_stagger(void)
{
    static _Atomic size_t count;
    return atomic_fetch_add(&count, 1) % STAGGER_STEPS * STAGGER_STEP;
}

static void *map_huge_pages(struct storage *storage, size_t size, unsigned wishes)
{
    void *pages = os_pages_allocate(size, HUGE_PAGE, OS_PAGES_HUGE | wishes);
    storage->mapped_size = pages ? size : 0;
    return pages;
}

size_t storage_slack(size_t size)
{
    return min_size(max_size(size / SLACK_SHARE, LEAST_SLACK), MOST_SLACK);
}

static void *allocate_block(struct storage *storage, size_t size, size_t alignment)
{
    size_t stagger = size >= STAGGER_FROM ? next_stagger() : 0, padded = size + storage_slack(size);
    size_t boundary = size >= STAGGER_FROM ? 4 * KIB : alignment;
    stagger = round_up(size >= HUGE_PAGE ? stagger : stagger % (4 * KIB), alignment);
    size_t length = LEAST_SLACK + boundary + stagger + padded;
    /* Unlike an aligned allocation and a memset, calloc leaves fresh pages untouched. */
    storage->block = size >= HUGE_PAGE ? map_huge_pages(storage, length, 0) : calloc(1, length);
    if (!storage->block)
        return NULL;
    char *earliest = (char *)storage->block + LEAST_SLACK;
    return earliest + -(uintptr_t)earliest % boundary + stagger;
}

void *storage_allocate(struct storage *storage, size_t size, size_t alignment, size_t budget)
{
    *storage = (struct storage){0};
    bool is_affordable = atomic_fetch_add(&total_size, size) + size <= budget;
    void *bytes = is_affordable ? allocate_block(storage, size, alignment) : NULL;
    if (bytes)
        storage->size = size;
    else
        atomic_fetch_sub(&total_size, size);
    return bytes;
}

void *storage_reserve(struct storage *storage, size_t size, size_t alignment)
{
    *storage = (struct storage){0};
    if (size < LEAST_RESERVED_MAPPING)
        return allocate_block(storage, size, alignment);
    return storage->block = map_huge_pages(storage, size, OS_PAGES_SPARSE);
}

void storage_free(const struct storage *storage)
{
    if (storage->mapped_size)
        os_pages_free(storage->block, storage->mapped_size);
    else
        free(storage->block);
    atomic_fetch_sub(&total_size, storage->size);
}
