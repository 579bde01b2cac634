#include "device/cuda/transfer.h"

#include "device/cuda/textures.h"
#include "device/gpu/copies.h"
#include "util/numbers.h"

#include <string.h>

/* A pattern of several words takes a strided pass for each. Beyond this, copying what is there is faster. */
#define MOST_STRIDED_BYTES (256 * KIB)

static struct cuda_rectangle rectangle_of(const struct placement *placement, size_t slice)
{
    return (struct cuda_rectangle){
        .memory_type = CUDA_MEMORY_UNIFIED, .unified = byte_at(placement, 0, 0, slice), .pitch = placement->row_pitch};
}

/* CUDA reserves the right to refuse any pitch that it did not choose itself. */
static cuda_result copy_slice(const struct cuda_gpu *gpu, cuda_stream stream, const struct copy_work *copy,
                              size_t slice)
{
    const struct region *region = &copy->region;
    if (region->rows > 1 && max_size(copy->to.row_pitch, copy->from.row_pitch) <= gpu->max_pitch) {
        struct cuda_copy_2d whole = {rectangle_of(&copy->from, slice), rectangle_of(&copy->to, slice),
                                     region->row_bytes, region->rows};
        cuda_result result = cuda.copy_2d(&whole, stream);
        if (result != CUDA_INVALID_VALUE)
            return result;
    }
    cuda_result result = CUDA_SUCCESS;
    for (size_t row = 0; row < region->rows && result == CUDA_SUCCESS; row++)
        result = cuda.copy(byte_at(&copy->to, 0, row, slice), byte_at(&copy->from, 0, row, slice), region->row_bytes,
                           stream);
    return result;
}

static cuda_result issue_copy(const struct cuda_gpu *gpu, cuda_stream stream, struct copy_work copy)
{
    copy = copy_simplified(copy);
    cuda_result result = CUDA_SUCCESS;
    for (size_t slice = 0; slice < copy.region.slices && result == CUDA_SUCCESS; slice++)
        result = copy_slice(gpu, stream, &copy, slice);
    return result;
}

/* Returns through *filled how many of the bytes it has filled, which is all of them for a short pattern. */
static cuda_result start_row(cuda_stream stream, const struct fill_work *fill, size_t size, size_t *filled)
{
    size_t period = fill->pattern_size;
    while (period > 1 && memcmp(fill->pattern, fill->pattern + period / 2, period / 2) == 0)
        period /= 2;
    uint32_t words[MAX_PATTERN_SIZE / sizeof(uint32_t)];
    memcpy(words, fill->pattern, sizeof words);
    *filled = period <= sizeof *words ? size : min_size(size, MOST_STRIDED_BYTES);
    char *to = fill->to.start;
    if (period == 4 && (uintptr_t)to % period) { /* two pixels of packed YUV, aligned as one */
        *filled = period;
        cuda_result result = cuda.set_16(to, (uint16_t)words[0], 1, stream);
        return result == CUDA_SUCCESS ? cuda.set_16(to + 2, (uint16_t)(words[0] >> 16), 1, stream) : result;
    }
    switch (period) {
    case 1: return cuda.set_8(to, (uint8_t)words[0], size, stream);
    case 2: return cuda.set_16(to, (uint16_t)words[0], size / period, stream);
    case 4: return cuda.set_32(to, words[0], size / period, stream);
    default: break;
    }
    cuda_result result = CUDA_SUCCESS;
    for (size_t word = 0; word < period / sizeof *words && result == CUDA_SUCCESS; word++)
        result = cuda.set_32_2d(to + word * sizeof *words, period, words[word], 1, *filled / period, stream);
    return result;
}

/* Copies what is filled onto what follows it, doubling one side of the region until that has its whole length. */
static cuda_result spread(const struct cuda_gpu *gpu, cuda_stream stream, struct copy_work *copy, size_t *side,
                          size_t whole, size_t pitch)
{
    cuda_result result = CUDA_SUCCESS;
    for (size_t filled = *side; filled < whole && result == CUDA_SUCCESS; filled += *side) {
        *side = min_size(filled, whole - filled);
        copy->to.start = copy->from.start + filled * pitch;
        result = issue_copy(gpu, stream, *copy);
    }
    *side = whole;
    return result;
}

static cuda_result issue_fill(const struct cuda_gpu *gpu, cuda_stream stream, const struct fill_work *fill)
{
    struct copy_work copy = copy_simplified((struct copy_work){fill->to, fill->to, fill->region});
    struct region whole = copy.region, *filled = &copy.region;
    filled->rows = filled->slices = 1;
    cuda_result result = start_row(stream, fill, whole.row_bytes, &filled->row_bytes);
    if (result == CUDA_SUCCESS)
        result = spread(gpu, stream, &copy, &filled->row_bytes, whole.row_bytes, 1);
    if (result == CUDA_SUCCESS)
        result = spread(gpu, stream, &copy, &filled->rows, whole.rows, copy.to.row_pitch);
    if (result == CUDA_SUCCESS)
        result = spread(gpu, stream, &copy, &filled->slices, whole.slices, copy.to.slice_pitch);
    return result;
}

gpu_result cuda_copy(struct gpu *gpu, void *timeline, struct copy_work copy)
{
    cuda_enter(gpu);
    textures_before_write((struct cuda_gpu *)gpu, &copy.to, &copy.region);
    return cuda_leave(issue_copy((struct cuda_gpu *)gpu, timeline, copy));
}

gpu_result cuda_fill(struct gpu *gpu, void *timeline, const struct fill_work *fill)
{
    cuda_enter(gpu);
    textures_before_write((struct cuda_gpu *)gpu, &fill->to, &fill->region);
    return cuda_leave(issue_fill((struct cuda_gpu *)gpu, timeline, fill));
}
