/* The fake's allocations, copies and fills. */
#include "parts.h"

#include <pthread.h>
#include <stdlib.h>

#define ALIGNMENT 256
#define RUBBISH 0xd7

struct range {
    struct range *next;
    char *start;
    size_t size;
    enum fake_function origin;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct range *ranges;

static cuda_result add_range(void *start, size_t size, enum fake_function origin)
{
    struct range *range = malloc(sizeof *range);
    pthread_mutex_lock(&mutex);
    *range = (struct range){ranges, start, size, origin};
    ranges = range;
    pthread_mutex_unlock(&mutex);
    return CUDA_SUCCESS;
}

static struct range remove_range(const void *start)
{
    pthread_mutex_lock(&mutex);
    struct range **link = &ranges;
    while (*link && (*link)->start != start)
        link = &(*link)->next;
    insist(*link, "what is freed was allocated");
    struct range *range = *link, removed = *range;
    *link = range->next;
    pthread_mutex_unlock(&mutex);
    free(range);
    return removed;
}

static void check_known(const char *start, size_t size)
{
    pthread_mutex_lock(&mutex);
    const struct range *range = ranges;
    while (range && (start < range->start || start + size > range->start + range->size))
        range = range->next;
    pthread_mutex_unlock(&mutex);
    insist(size && range, "a transfer is not empty, and stays within memory that is pinned or the GPU's");
}

/* Only the start is spoiled, so that a large allocation costs nothing. */
static cuda_result allocate(void **bytes, size_t size, enum fake_function origin)
{
    cuda_result result = begin_call(origin);
    if (result != CUDA_SUCCESS)
        return result;
    if (origin == FAKE_cuMemAlloc_v2 && atomic_fetch_add(&fake.bytes_allocated, size) + size > FAKE_MEMORY_SIZE) {
        fake.bytes_allocated -= size;
        return CUDA_OUT_OF_MEMORY;
    }
    insist(size && posix_memalign(bytes, ALIGNMENT, size) == 0, "an allocation has a size");
    memset(*bytes, RUBBISH, size < 4096 ? size : 4096);
    return add_range(*bytes, size, origin);
}

cuda_result cuMemAlloc_v2(void **bytes, size_t size)
{
    return allocate(bytes, size, FAKE_cuMemAlloc_v2);
}

cuda_result cuMemAllocManaged(void **bytes, size_t size, unsigned flags)
{
    insist(flags == CUDA_ATTACH_GLOBAL && current_context()->gpu == 0, "the host can use managed memory at any time");
    return allocate(bytes, size, FAKE_cuMemAllocManaged);
}

cuda_result cuMemHostAlloc(void **bytes, size_t size, unsigned flags)
{
    (void)flags;
    return allocate(bytes, size, FAKE_cuMemHostAlloc);
}

static cuda_result release(void *bytes, enum fake_function function)
{
    struct range range = remove_range(bytes);
    insist((range.origin == FAKE_cuMemHostAlloc) == (function == FAKE_cuMemFreeHost), "memory is freed as its kind");
    FREE_ALIGNED(bytes);
    if (range.origin == FAKE_cuMemAlloc_v2)
        fake.bytes_allocated -= range.size;
    return begin_call(function);
}

cuda_result cuMemFree_v2(void *bytes)
{
    return release(bytes, FAKE_cuMemFree_v2);
}

cuda_result cuMemFreeHost(void *bytes)
{
    return release(bytes, FAKE_cuMemFreeHost);
}

cuda_result cuMemHostRegister_v2(void *bytes, size_t size, unsigned flags)
{
    BEGIN(cuMemHostRegister_v2);
    insist(flags == CUDA_PINNED_PORTABLE && ((uintptr_t)bytes | size) % 4096 == 0, "whole pages are pinned for all");
    return add_range(bytes, size, FAKE_cuMemHostRegister_v2);
}

cuda_result cuMemHostUnregister(void *bytes)
{
    remove_range(bytes);
    return begin_call(FAKE_cuMemHostUnregister);
}

static cuda_result run_copy(void *data)
{
    const struct cuda_copy_2d *copy = data;
    for (size_t row = 0; row < copy->rows; row++)
        memcpy((char *)copy->to.unified + row * copy->to.pitch, (char *)copy->from.unified + row * copy->from.pitch,
               copy->row_bytes);
    return CUDA_SUCCESS;
}

static cuda_result add_copy(const struct cuda_copy_2d *copy, cuda_stream stream)
{
    check_known(copy->to.unified, (copy->rows - 1) * copy->to.pitch + copy->row_bytes);
    check_known(copy->from.unified, (copy->rows - 1) * copy->from.pitch + copy->row_bytes);
    fake.bytes_copied += copy->row_bytes * copy->rows;
    return stream_add(stream, run_copy, copy, sizeof *copy);
}

cuda_result cuMemcpyAsync(void *to, const void *from, size_t size, cuda_stream stream)
{
    BEGIN(cuMemcpyAsync);
    return add_copy(&(struct cuda_copy_2d){{.unified = (void *)from}, {.unified = to}, size, 1}, stream);
}

cuda_result cuMemcpy2DAsync_v2(const struct cuda_copy_2d *copy, cuda_stream stream)
{
    BEGIN(cuMemcpy2DAsync_v2);
    insist(copy->to.pitch >= copy->row_bytes && copy->from.pitch >= copy->row_bytes, "a pitch holds a row");
    insist(copy->to.pitch <= 1 << 20 && copy->from.pitch <= 1 << 20, "a pitch is within the limit");
    return add_copy(copy, stream);
}

struct fill {
    char *to;
    size_t pitch, count, rows;
    unsigned value, value_size;
};

static cuda_result run_fill(void *data)
{
    const struct fill *fill = data;
    for (size_t row = 0; row < fill->rows; row++)
        for (size_t index = 0; index < fill->count; index++)
            memcpy(fill->to + row * fill->pitch + index * fill->value_size, &fill->value, fill->value_size);
    return CUDA_SUCCESS;
}

static cuda_result add_fill(enum fake_function function, struct fill fill, cuda_stream stream)
{
    insist(((uintptr_t)fill.to | fill.pitch) % fill.value_size == 0, "a fill is aligned");
    check_known(fill.to, (fill.rows - 1) * fill.pitch + fill.count * fill.value_size);
    cuda_result result = begin_call(function);
    return result == CUDA_SUCCESS ? stream_add(stream, run_fill, &fill, sizeof fill) : result;
}

cuda_result cuMemsetD8Async(void *to, unsigned char value, size_t count, cuda_stream stream)
{
    return add_fill(FAKE_cuMemsetD8Async, (struct fill){to, 0, count, 1, value, sizeof value}, stream);
}

cuda_result cuMemsetD16Async(void *to, unsigned short value, size_t count, cuda_stream stream)
{
    return add_fill(FAKE_cuMemsetD16Async, (struct fill){to, 0, count, 1, value, sizeof value}, stream);
}

cuda_result cuMemsetD32Async(void *to, unsigned value, size_t count, cuda_stream stream)
{
    return add_fill(FAKE_cuMemsetD32Async, (struct fill){to, 0, count, 1, value, sizeof value}, stream);
}

cuda_result cuMemsetD2D32Async(void *to, size_t pitch, unsigned value, size_t count, size_t rows, cuda_stream stream)
{
    return add_fill(FAKE_cuMemsetD2D32Async, (struct fill){to, pitch, count, rows, value, sizeof value}, stream);
}
