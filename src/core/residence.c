/* A range counts as valid on a GPU from the moment that the command which writes it is in a stream. Whatever may read
 * it depends on that command, and so is either behind it in that stream or waits for its end. Copies between places
 * have no such order to lean on, since two queues may read the same bytes, so they finish under the object's lock. */
#include "core/residence.h"

#include "core/spans.h"
#include "device/second_copy.h"
#include "util/lock.h"
#include "util/numbers.h"

#include <stdlib.h>
#include <string.h>

/* A set of places has a bit for each GPU and this one. Bytes that were never written are valid nowhere. */
#define HOST ((uint32_t)1 << MAX_GPUS)

struct residence {
    cl_mem whole;
    struct lock lock;
    struct spans valid;
    _Atomic unsigned large_maps;
    void *pinned;        /* the host's pages, if the context's first GPU has pinned them */
    void *shared;        /* that GPU's allocation, if the host's bytes are in one */
    cl_device_id sharer; /* that GPU, if it works in the host's bytes */
    struct gpu_copy {
        struct device *device;
        char *_Atomic bytes;
    } copies[MAX_GPUS];
    struct second_copies second_copies;
};

/* The CPU gets what core/storage.h promises it. */
static bool allocate_shared(cl_mem memory, cl_device_id gpu)
{
    bool has_cpu = memory->context->has_cpu;
    size_t before = has_cpu ? LEAST_SLACK : 0,
           size = before + memory->size + (has_cpu ? storage_slack(memory->size) : 0);
    char *block = memory->residence->shared = gpu_operations(gpu)->allocate(gpu->backend, size, true);
    if (block && has_cpu)
        memset(block, 0, size);
    memory->bytes = block ? block + before : NULL;
    return block != NULL;
}

/* Bytes that kernels only read may lie in read-only pages, which some drivers accept and then fail on. */
static bool adopt_host_bytes(cl_mem memory, cl_device_id gpu)
{
    if (memory_is_read_only(memory) || !gpu_operations(gpu)->pin(gpu->backend, memory->bytes, memory->size))
        return false;
    memory->residence->pinned = memory->bytes;
    return true;
}

bool residence_create(cl_mem memory)
{
    struct residence *residence = calloc(1, sizeof *residence);
    if (!residence || !spans_init(&residence->valid, memory->size, memory->flags & CL_MEM_USE_HOST_PTR ? HOST : 0)) {
        free(residence);
        return false;
    }
    residence->whole = memory;
    memory->residence = residence;
    cl_device_id gpu = memory->context->first_gpu;
    if (as_gpu(gpu->backend)->description.shares_memory &&
        (memory->bytes ? adopt_host_bytes : allocate_shared)(memory, gpu))
        residence->sharer = gpu;
    return true;
}

void residence_destroy(cl_mem memory)
{
    struct residence *residence = memory->residence;
    cl_device_id gpu = memory->context->first_gpu;
    second_copies_destroy(&residence->second_copies);
    if (residence->pinned)
        gpu_operations(gpu)->unpin(gpu->backend, residence->pinned);
    if (residence->shared)
        gpu_operations(gpu)->release(gpu->backend, residence->shared);
    for (const struct gpu_copy *copy = residence->copies; copy < residence->copies + MAX_GPUS; copy++)
        if (copy->bytes)
            copy->device->operations->gpu->release(copy->device, copy->bytes);
    spans_free(&residence->valid);
    free(residence);
}

char *residence_address(cl_mem memory, cl_device_id device, char *byte)
{
    struct residence *residence = memory->residence;
    if (!residence || !gpu_operations(device) || device == residence->sharer)
        return byte;
    struct gpu_copy *copy = &residence->copies[as_gpu(device->backend)->index];
    if (!copy->bytes) {
        lock_acquire(&residence->lock);
        if (!copy->bytes) {
            copy->device = device->backend;
            copy->bytes = gpu_operations(device)->allocate(device->backend, residence->whole->size, false);
        }
        lock_release(&residence->lock);
    }
    return copy->bytes ? copy->bytes + (byte - residence->whole->bytes) : NULL;
}

static uint32_t place_of(const struct residence *residence, cl_device_id device)
{
    return gpu_operations(device) && device != residence->sharer ? (uint32_t)1 << as_gpu(device->backend)->index : HOST;
}

/* Between the host and the first GPU of a set. */
static bool move(const struct residence *residence, uint32_t gpus, bool to_host, size_t first, size_t end)
{
    const struct gpu_copy *copy = &residence->copies[__builtin_ctz(gpus)];
    struct region region = {end - first, 1, 1};
    struct placement host = packed(residence->whole->bytes + first, region), gpu = packed(copy->bytes + first, region);
    return copy->device->operations->gpu->copy_now(
        copy->device, (struct copy_work){to_host ? host : gpu, to_host ? gpu : host, region});
}

/* For bytes that lie in one span. */
static cl_int claim_part(struct residence *residence, struct span *span, size_t first, size_t end, uint32_t place,
                         unsigned flags, bool may_copy)
{
    uint32_t valid = span->places, wanted = valid | place;
    if (flags & USE_READS && valid && !(valid & place)) {
        if (!may_copy)
            return CL_QUEUED;
        if ((!(valid & HOST) && !move(residence, valid, true, first, end)) ||
            (place != HOST && !move(residence, place, false, first, end)))
            return CL_OUT_OF_RESOURCES;
        wanted |= HOST;
    }
    if (flags & USE_WRITES)
        wanted &= flags & USE_KEEPS_HOST ? place | HOST : place;
    return wanted == valid || spans_set(&residence->valid, span, first, end, wanted) ? CL_COMPLETE
                                                                                     : CL_OUT_OF_HOST_MEMORY;
}

/* A context's only device may as well have all that was never written. Scattered writes then add no spans. */
static void adopt_unwritten(cl_mem whole, struct span *span, uint32_t place)
{
    if (place != HOST && whole->context->device_count == 1 && !span->places && span->end - span->first == whole->size)
        span->places = place;
}

cl_int residence_claim(const struct memory_use *use, cl_device_id device, bool may_copy)
{
    struct residence *residence = use->memory->residence;
    if (!residence || !(use->flags & (USE_READS | USE_WRITES)))
        return CL_COMPLETE;
    uint32_t place = use->flags & USE_ON_HOST ? HOST : place_of(residence, device);
    size_t first = (size_t)(use->start - residence->whole->bytes), end = first + use->size;
    cl_int status = CL_COMPLETE;
    if (use->flags & USE_WRITES && memory_is_image(residence->whole))
        residence->second_copies.writes++;
    lock_acquire(&residence->lock);
    while (first < end && status == CL_COMPLETE) {
        struct span *span = spans_find(&residence->valid, first);
        size_t part_end = min_size(span->end, end);
        adopt_unwritten(residence->whole, span, place);
        status = claim_part(residence, span, first, part_end, place, use->flags, may_copy);
        first = part_end;
    }
    lock_release(&residence->lock);
    return status;
}

/* Where a GPU works in a program's own bytes, the program gets away with changing them unannounced. */
struct second_copies *residence_second_copies(cl_mem memory)
{
    struct residence *residence = memory->residence;
    if (!residence || memory->parent || !memory_is_image(memory) ||
        (residence->sharer && memory->flags & CL_MEM_USE_HOST_PTR))
        return NULL;
    return &residence->second_copies;
}

/* Pinning touches every page and takes longer than one staged copy, so it waits for a second large mapping. */
void residence_expect_map(cl_mem memory, size_t size)
{
    struct residence *residence = memory->residence;
    if (!residence || !residence->whole->storage.mapped_size)
        return;
    cl_mem whole = residence->whole;
    bool is_asked_for = whole->flags & CL_MEM_ALLOC_HOST_PTR;
    if ((!is_asked_for && size < whole->size / 4) || atomic_fetch_add(&residence->large_maps, 1) != !is_asked_for)
        return;
    cl_device_id gpu = whole->context->first_gpu;
    lock_acquire(&residence->lock);
    if (gpu_operations(gpu)->pin(gpu->backend, whole->storage.block, whole->storage.mapped_size))
        residence->pinned = whole->storage.block;
    lock_release(&residence->lock);
}

bool memory_initialise(cl_mem memory, struct copy_work copy)
{
    struct residence *residence = memory->residence;
    bool goes_to_gpu = residence && !residence->sharer && memory->context->device_count == 1;
    cl_device_id gpu = goes_to_gpu ? memory->context->first_gpu : NULL;
    if (residence)
        spans_find(&residence->valid, 0)->places = gpu ? place_of(residence, gpu) : HOST;
    if (gpu) {
        copy.to.start = residence_address(memory, gpu, copy.to.start);
        return copy.to.start && gpu_operations(gpu)->copy_now(gpu->backend, copy);
    }
    for (size_t slice = 0; slice < copy.region.slices; slice++)
        for (size_t row = 0; row < copy.region.rows; row++)
            memcpy(byte_at(&copy.to, 0, row, slice), byte_at(&copy.from, 0, row, slice), copy.region.row_bytes);
    return true;
}
