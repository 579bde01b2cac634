#include "device/gpu/memory.h"

#include "device/gpu/poller.h"
#include "os/clock.h"
#include "os/tree.h"
#include "util/numbers.h"

#include <stdlib.h>

#define GRANULE 256
#define MOST_GARBAGE_BLOCKS 1024
#define GARBAGE_SHARE_OF_MEMORY 8          /* an eighth */
#define LONGEST_WAIT_FOR_MEMORY 5000000000 /* in nanoseconds */
#define NANOSECONDS_BETWEEN_TRIES 2000000

/* A range of memory, or else code. */
struct block {
    const struct gpu *gpu;
    char *start;
    size_t size;
    enum memory_kind kind;
    void *code;
    struct block *next; /* in the garbage */
};

struct garbage {
    struct lock collecting; /* so that an allocation that fails can wait for the frees under way */
    struct lock lock;
    struct block *first;
    _Atomic size_t count, bytes;
};

/* The ranges of all GPUs, which share one space of addresses. */
static struct lock known_lock;
static void *known;

/* Ranges that overlap are equal, so that any byte finds its block. */
static int compare_blocks(const void *left, const void *right)
{
    const struct block *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    return (a_start >= b_start + b->size) - (a_start + a->size <= b_start);
}

static struct block *find_locked(const void *byte)
{
    return tree_find(&known, &(struct block){.start = (char *)byte, .size = 1}, compare_blocks);
}

static struct block *find(const void *byte)
{
    lock_acquire(&known_lock);
    struct block *block = find_locked(byte);
    lock_release(&known_lock);
    return block;
}

static bool reaches(const struct gpu *gpu, const struct block *block)
{
    return block->gpu == gpu || (block->gpu->backend == gpu->backend && gpu->backend->shares_addresses);
}

enum memory_kind memory_kind_of(const struct gpu *gpu, const struct placement *placement, const struct region *region)
{
    lock_acquire(&known_lock);
    const struct block *block = find_locked(placement->start);
    bool holds_all = block && placed_size(placement, region) <= block->size - (size_t)(placement->start - block->start);
    enum memory_kind kind = holds_all && reaches(gpu, block) ? block->kind : MEMORY_PAGEABLE;
    lock_release(&known_lock);
    return kind;
}

struct memory_range device_memory_holding(const void *byte)
{
    const struct block *block = find(byte);
    return block && block->kind == MEMORY_DEVICE ? (struct memory_range){.start = block->start, .size = block->size}
                                                 : (struct memory_range){0};
}

static bool remember(struct block model)
{
    struct block *block = malloc(sizeof *block);
    if (!block)
        return false;
    *block = model;
    lock_acquire(&known_lock);
    bool is_added = tree_add(&known, block, compare_blocks) == block;
    lock_release(&known_lock);
    if (!is_added)
        free(block);
    return is_added;
}

/* Before the backend hears of it, since that may give the same address to another thread. */
static void forget(struct block *block)
{
    lock_acquire(&known_lock);
    if (block->size)
        tree_remove(&known, block, compare_blocks);
    lock_release(&known_lock);
    free(block);
}

static void give_back(struct gpu *gpu, struct block block)
{
    if (block.code)
        gpu->backend->unload(gpu, block.code);
    else
        gpu->backend->release(gpu, block.kind, block.start);
}

struct garbage *garbage_create(void)
{
    return calloc(1, sizeof(struct garbage));
}

enum garbage_amount garbage_amount(struct gpu *gpu)
{
    const struct garbage *garbage = gpu->garbage;
    if (garbage->count > MOST_GARBAGE_BLOCKS ||
        garbage->bytes > gpu->base.device.description.global_memory_size / GARBAGE_SHARE_OF_MEMORY)
        return GARBAGE_TOO_MUCH;
    return garbage->count ? GARBAGE_SOME : GARBAGE_NONE;
}

static void discard(struct gpu *gpu, struct block *block)
{
    struct garbage *garbage = gpu->garbage;
    lock_acquire(&garbage->lock);
    block->next = garbage->first;
    garbage->first = block;
    garbage->count++;
    garbage->bytes += block->size;
    lock_release(&garbage->lock);
    poller_notify(gpu, false);
}

/* A block of that size and kind, or any for NULL. */
static struct block *take_garbage(struct garbage *garbage, const struct block *like)
{
    lock_acquire(&garbage->lock);
    struct block **link = &garbage->first;
    while (*link && like && ((*link)->size != like->size || (*link)->kind != like->kind))
        link = &(*link)->next;
    struct block *block = *link;
    if (block) {
        *link = block->next;
        garbage->count--;
        garbage->bytes -= block->size;
    }
    lock_release(&garbage->lock);
    return block;
}

void garbage_collect(struct gpu *gpu)
{
    lock_acquire(&gpu->garbage->collecting);
    struct block *block;
    for (size_t left = gpu->garbage->count; left && (block = take_garbage(gpu->garbage, NULL)); left--) {
        struct block taken = *block;
        forget(block);
        give_back(gpu, taken);
    }
    lock_release(&gpu->garbage->collecting);
}

static gpu_result ask_backend(struct gpu *gpu, struct block *block)
{
    return gpu->backend->allocate(gpu, block->kind, block->size, (void **)&block->start);
}

/* Commands in flight may hold objects that the application has released. A stream looks idle a moment before its last
 * commands let go of them, so it gets a last turn. */
static gpu_result ask_while_work_ends(struct gpu *gpu, struct block *block)
{
    uint64_t deadline = clock_nanoseconds() + LONGEST_WAIT_FOR_MEMORY;
    for (bool is_busy = true;;) {
        garbage_collect(gpu);
        gpu_result result = ask_backend(gpu, block);
        if (result != GPU_OUT_OF_MEMORY || !is_busy || clock_nanoseconds() > deadline)
            return result;
        is_busy = poller_hurry_all(gpu);
        clock_sleep(NANOSECONDS_BETWEEN_TRIES);
    }
}

void *gpu_allocate_kind(struct gpu *gpu, enum memory_kind kind, size_t size)
{
    if (gpu->base.fault)
        return NULL;
    struct block block = {.gpu = gpu, .size = round_up(size, GRANULE), .kind = kind};
    const struct block *used = take_garbage(gpu->garbage, &block);
    if (used)
        return used->start;
    gpu_result result = ask_backend(gpu, &block);
    if (result == GPU_OUT_OF_MEMORY)
        result = ask_while_work_ends(gpu, &block);
    if (result != GPU_SUCCESS) {
        gpu_poll(gpu, gpu->idle_timeline, NULL); /* the cause may be a fault that nobody has seen yet */
        return NULL;
    }
    if (remember(block))
        return block.start;
    give_back(gpu, block);
    return NULL;
}

void *gpu_allocate(struct device *device, size_t size, bool is_shared)
{
    struct gpu *gpu = gpu_of(device);
    enum memory_kind shared_kind = gpu->manages_memory ? MEMORY_MANAGED : MEMORY_PINNED;
    if (gpu->base.description.shares_memory)
        shared_kind = MEMORY_UNIFIED;
    return gpu_allocate_kind(gpu, is_shared ? shared_kind : MEMORY_DEVICE, size);
}

void gpu_release(struct device *device, void *bytes)
{
    if (!gpus_are_forked())
        discard(gpu_of(device), find(bytes));
}

void gpu_release_code(struct gpu *gpu, void *code)
{
    if (gpus_are_forked())
        return;
    struct block model = {.code = code}, *block = malloc(sizeof *block);
    if (!block) {
        give_back(gpu, model);
        return;
    }
    *block = model;
    discard(gpu, block);
}

bool gpu_pin(struct device *device, void *bytes, size_t size)
{
    struct gpu *gpu = gpu_of(device);
    if (gpu->base.fault)
        return false;
    enum memory_kind kind = gpu->base.description.shares_memory ? MEMORY_UNIFIED : MEMORY_PINNED;
    bool is_pinned = gpu->backend->pin(gpu, bytes, size) == GPU_SUCCESS;
    bool is_known = is_pinned && remember((struct block){.gpu = gpu, .start = bytes, .size = size, .kind = kind});
    if (is_pinned && !is_known)
        gpu->backend->unpin(gpu, bytes);
    return is_known;
}

void gpu_unpin(struct device *device, void *bytes)
{
    if (gpus_are_forked())
        return;
    forget(find(bytes));
    gpu_of(device)->backend->unpin(gpu_of(device), bytes);
}
