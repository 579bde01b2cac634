#include "device/gpu/staging.h"

#include "device/cpu/transfer.h"
#include "device/gpu/backoff.h"
#include "device/gpu/copies.h"
#include "device/gpu/memory.h"
#include "os/machine.h"

#include <stdlib.h>

#define SLOT_COUNT 32
#define RING_LENGTH 4
#define LEAST_PIECE (256 * KIB)
#define LARGEST_PIECE (4 * MIB)
#define USUAL_PIECE_COUNT 8

/* One core copies about a fifth of what a bus carries. */
#define MOST_COPYING_THREADS 8

/* What one copy needs to itself. */
struct channel {
    struct channel *next;
    void *timeline;
    void *piece_copied[RING_LENGTH];
    char *ring;
    size_t piece_capacity;
};

struct staging {
    struct pool *pool;
    struct lock lock;
    struct channel *idle_channels;
    char *slots;
    uint32_t taken_slots;
};

struct staging *staging_create(void)
{
    struct staging *staging = calloc(1, sizeof *staging);
    if (!staging)
        return NULL;
    struct allowance allowance = os_allowance();
    staging->pool =
        pool_create((unsigned)min_size(allowance.core_count, MOST_COPYING_THREADS), &allowance.cores, false, NULL);
    if (staging->pool)
        return staging;
    free(staging);
    return NULL;
}

enum route route_of(const struct gpu *gpu, const struct copy_work *copy, bool follows_work)
{
    enum memory_kind to = memory_kind_of(gpu, &copy->to, &copy->region);
    enum memory_kind from = memory_kind_of(gpu, &copy->from, &copy->region);
    if (to < MEMORY_DEVICE && from < MEMORY_DEVICE)
        return ROUTE_HOST;
    /* Staging is then a second copy, which pays only if it spares a wait for the GPU. */
    bool host_reaches_both =
        (to == MEMORY_UNIFIED && from == MEMORY_PAGEABLE) || (to == MEMORY_PAGEABLE && from == MEMORY_UNIFIED);
    if (host_reaches_both && (!follows_work || region_size(&copy->region) > SLOT_SIZE))
        return ROUTE_HOST;
    if (from == MEMORY_PAGEABLE)
        return ROUTE_UPLOAD;
    return to == MEMORY_PAGEABLE ? ROUTE_DOWNLOAD : ROUTE_DIRECT;
}

static char *allocate_pinned(struct gpu *gpu, size_t size)
{
    void *bytes;
    return gpu->backend->allocate(gpu, MEMORY_PINNED, size, &bytes) == GPU_SUCCESS ? bytes : NULL;
}

char *slot_take(struct gpu *gpu)
{
    struct staging *staging = gpu->staging;
    char *slot = NULL;
    lock_acquire(&staging->lock);
    if (!staging->slots)
        staging->slots = allocate_pinned(gpu, SLOT_COUNT * SLOT_SIZE);
    if (staging->slots && staging->taken_slots != UINT32_MAX) {
        unsigned index = (unsigned)__builtin_ctz(~staging->taken_slots);
        staging->taken_slots |= (uint32_t)1 << index;
        slot = staging->slots + index * SLOT_SIZE;
    }
    lock_release(&staging->lock);
    return slot;
}

void slot_return(struct gpu *gpu, const char *slot)
{
    struct staging *staging = gpu->staging;
    lock_acquire(&staging->lock);
    staging->taken_slots &= ~((uint32_t)1 << (size_t)(slot - staging->slots) / SLOT_SIZE);
    lock_release(&staging->lock);
}

void copy_on_host(struct gpu *gpu, struct copy_work copy)
{
    run_copy(gpu->staging->pool, &(struct work){.details = &copy});
}

void fill_on_host(struct gpu *gpu, struct fill_work fill)
{
    run_fill(gpu->staging->pool, &(struct work){.details = &fill});
}

static void return_channel(struct staging *staging, struct channel *channel)
{
    lock_acquire(&staging->lock);
    channel->next = staging->idle_channels;
    staging->idle_channels = channel;
    lock_release(&staging->lock);
}

/* What a failure leaves missing, the next use makes. */
static gpu_result complete_channel(struct gpu *gpu, struct channel *channel)
{
    gpu_result result = channel->timeline ? GPU_SUCCESS : gpu->backend->create_timeline(gpu, &channel->timeline);
    for (size_t index = 0; index < RING_LENGTH && result == GPU_SUCCESS; index++)
        if (!channel->piece_copied[index])
            result = gpu->backend->create_fence(gpu, false, &channel->piece_copied[index]);
    return result;
}

static gpu_result take_channel(struct gpu *gpu, struct channel **taken)
{
    struct staging *staging = gpu->staging;
    lock_acquire(&staging->lock);
    struct channel *channel = staging->idle_channels;
    if (channel)
        staging->idle_channels = channel->next;
    lock_release(&staging->lock);
    if (!channel && !(channel = calloc(1, sizeof *channel)))
        return GPU_OUT_OF_MEMORY;
    gpu_result result = complete_channel(gpu, channel);
    if (result != GPU_SUCCESS)
        return_channel(staging, channel);
    *taken = channel;
    return result;
}

gpu_result gpu_await(struct gpu *gpu, void *timeline, void *fence)
{
    struct backoff backoff = {0};
    gpu_result result;
    while ((result = gpu_poll(gpu, timeline, fence)) == GPU_NOT_READY)
        backoff_pause(&backoff);
    return result;
}

/* Waits even after a failure, so that nothing is left in flight. Returns the first error. */
static gpu_result finish_channel(struct gpu *gpu, struct channel *channel, gpu_result result)
{
    gpu_result ending = gpu_await(gpu, channel->timeline, NULL);
    return_channel(gpu->staging, channel);
    return result == GPU_SUCCESS ? ending : result;
}

gpu_result issue_and_wait(struct gpu *gpu, gpu_result (*issue)(struct gpu *gpu, void *timeline, void *data), void *data)
{
    struct channel *channel;
    gpu_result result = take_channel(gpu, &channel);
    if (result != GPU_SUCCESS)
        return result;
    return finish_channel(gpu, channel, issue(gpu, channel->timeline, data));
}

/* A copy cut into boxes of one shape, each of which passes through a part of a channel's ring. */
struct pieces {
    struct copy_work whole;
    struct region shape;
    size_t across, down, count;
    const struct channel *channel;
};

static size_t fitting(size_t count, size_t room)
{
    size_t most = min_size(count, room);
    return most ? most : 1;
}

static struct pieces cut_into_pieces(struct copy_work copy, size_t size, const struct channel *channel)
{
    struct pieces pieces = {.whole = copy_simplified(copy), .channel = channel};
    struct region whole = pieces.whole.region, *shape = &pieces.shape;
    shape->row_bytes = fitting(whole.row_bytes, size);
    shape->rows = fitting(whole.rows, size / shape->row_bytes);
    shape->slices = fitting(whole.slices, size / shape->row_bytes / shape->rows);
    pieces.across = divide_up(whole.row_bytes, shape->row_bytes);
    pieces.down = divide_up(whole.rows, shape->rows);
    pieces.count = pieces.across * pieces.down * divide_up(whole.slices, shape->slices);
    return pieces;
}

/* One piece's way into the ring, or out of it. */
static struct copy_work leg_of(const struct pieces *pieces, size_t index, bool is_inward)
{
    struct copy_work leg = pieces->whole;
    size_t column = index % pieces->across * pieces->shape.row_bytes;
    size_t row = index / pieces->across % pieces->down * pieces->shape.rows;
    size_t slice = index / pieces->across / pieces->down * pieces->shape.slices;
    leg.to.start = byte_at(&leg.to, column, row, slice);
    leg.from.start = byte_at(&leg.from, column, row, slice);
    leg.region = (struct region){min_size(pieces->shape.row_bytes, leg.region.row_bytes - column),
                                 min_size(pieces->shape.rows, leg.region.rows - row),
                                 min_size(pieces->shape.slices, leg.region.slices - slice)};
    const struct channel *channel = pieces->channel;
    *(is_inward ? &leg.to : &leg.from) =
        packed(channel->ring + index % RING_LENGTH * channel->piece_capacity, leg.region);
    return leg;
}

static gpu_result start_piece(struct gpu *gpu, const struct pieces *pieces, size_t index, bool uploads)
{
    const struct channel *channel = pieces->channel;
    if (uploads)
        copy_on_host(gpu, leg_of(pieces, index, true));
    gpu_result result = gpu->backend->copy(gpu, channel->timeline, leg_of(pieces, index, !uploads));
    if (result == GPU_SUCCESS)
        result = gpu->backend->signal(gpu, channel->timeline, channel->piece_copied[index % RING_LENGTH]);
    gpu_flush(gpu, channel->timeline, true);
    return result;
}

static gpu_result finish_piece(struct gpu *gpu, const struct pieces *pieces, size_t index, bool uploads)
{
    gpu_result result = gpu_await(gpu, NULL, pieces->channel->piece_copied[index % RING_LENGTH]);
    if (result == GPU_SUCCESS && !uploads)
        copy_on_host(gpu, leg_of(pieces, index, false));
    return result;
}

/* Pinning is slow, so a program that copies little gets a small ring. */
static bool provide_ring(struct gpu *gpu, struct channel *channel, size_t piece_size)
{
    if (piece_size <= channel->piece_capacity)
        return true;
    size_t capacity = piece_size > LEAST_PIECE ? LARGEST_PIECE : LEAST_PIECE;
    char *ring = allocate_pinned(gpu, RING_LENGTH * capacity);
    if (!ring)
        return false;
    if (channel->ring)
        gpu->backend->release(gpu, MEMORY_PINNED, channel->ring);
    channel->ring = ring;
    channel->piece_capacity = capacity;
    return true;
}

static gpu_result copy_in_pieces(struct gpu *gpu, struct channel *channel, struct copy_work copy, bool uploads)
{
    size_t share = region_size(&copy.region) / USUAL_PIECE_COUNT / LEAST_PIECE * LEAST_PIECE;
    size_t size = min_size(max_size(share, LEAST_PIECE), LARGEST_PIECE);
    if (!provide_ring(gpu, channel, size))
        return GPU_OUT_OF_MEMORY;
    struct pieces pieces = cut_into_pieces(copy, size, channel);
    gpu_result result = GPU_SUCCESS;
    for (size_t index = 0; index < pieces.count + RING_LENGTH && result == GPU_SUCCESS; index++) {
        if (index >= RING_LENGTH)
            result = finish_piece(gpu, &pieces, index - RING_LENGTH, uploads);
        if (index < pieces.count && result == GPU_SUCCESS)
            result = start_piece(gpu, &pieces, index, uploads);
    }
    return result;
}

gpu_result copy_and_wait(struct gpu *gpu, struct copy_work copy)
{
    enum route route = route_of(gpu, &copy, false);
    if (route == ROUTE_HOST) {
        copy_on_host(gpu, copy);
        return GPU_SUCCESS;
    }
    struct channel *channel;
    gpu_result result = take_channel(gpu, &channel);
    if (result != GPU_SUCCESS)
        return result;
    if (route != ROUTE_DIRECT)
        return finish_channel(gpu, channel, copy_in_pieces(gpu, channel, copy, route == ROUTE_UPLOAD));
    return finish_channel(gpu, channel, gpu->backend->copy(gpu, channel->timeline, copy));
}
