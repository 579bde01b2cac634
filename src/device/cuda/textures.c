#include "device/cuda/textures.h"

#include "device/gpu/images.h"
#include "device/gpu/memory.h"
#include "os/tree.h"
#include "util/numbers.h"

#include <stdlib.h>
#include <string.h>

#define MOST_TEXTURES_OF_A_BLOCK 256
#define VOLUMES_SHARE_OF_MEMORY 8 /* an eighth */

struct texture {
    struct texture *next;
    struct image_descriptor image;
    uint32_t sampler;
    uint64_t handle;
};

/* The second copy of a 3D image. */
struct volume {
    struct image_descriptor image;
    cuda_array array;
    size_t first_stale, end_stale; /* slices */
    cuda_stream stream;            /* of the last update, which ends at the event */
    cuda_event updated;
};

/* An allocation with textures. They last until CUDA has it back, and so may serve several images in turn. */
struct textured_block {
    struct memory_range range;
    struct texture *textures;
    unsigned count;
    struct volume volume; /* if it has an array */
};

static int compare_blocks(const void *left, const void *right)
{
    const struct memory_range *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    return (a_start >= b_start + b->size) - (a_start + a->size <= b_start);
}

static struct textured_block *find_block(const struct texture_store *store, uintptr_t address)
{
    return tree_find(&store->blocks, &(struct memory_range){.start = (const char *)address, .size = 1}, compare_blocks);
}

static struct cuda_gpu *owner_of(const struct launch_work *launch)
{
    return (struct cuda_gpu *)((const struct gpu_variant *)launch->code)->gpu;
}

static struct cuda_format format_of(const struct image_descriptor *image)
{
    static const enum cuda_channel_type types[TEXEL_TYPES] = {
        [TEXEL_UNORM_8] = CUDA_UNSIGNED_8, [TEXEL_SNORM_8] = CUDA_SIGNED_8, [TEXEL_UNORM_16] = CUDA_UNSIGNED_16,
        [TEXEL_SNORM_16] = CUDA_SIGNED_16, [TEXEL_HALF] = CUDA_HALF,        [TEXEL_FLOAT] = CUDA_FLOAT};
    struct texel texel = texel_of(image);
    return (struct cuda_format){types[texel.type], texel.channels};
}

static size_t row_bytes_of(const struct image_descriptor *image)
{
    return texel_of(image).bytes * (size_t)image->width;
}

static size_t size_of_volume(const struct image_descriptor *image)
{
    return row_bytes_of(image) * (size_t)image->height * (size_t)image->depth;
}

static bool suits_plane(const struct texture_limits *limits, const struct image_descriptor *image)
{
    return image->address % limits->alignment == 0 && image->row_pitch % limits->pitch_alignment == 0 &&
           (size_t)image->width <= limits->plane[0] && (size_t)image->height <= limits->plane[1] &&
           image->row_pitch <= limits->plane[2];
}

/* A kernel could change a view's pixels through their buffer, unseen. One slice has the descriptor of a 2D image. */
static bool suits_volume(const struct texture_limits *limits, const struct image_descriptor *image, bool is_view)
{
    return !is_view && image->depth > 1 && image->slice_pitch % image->row_pitch == 0 &&
           (size_t)image->width <= limits->volume[0] && (size_t)image->height <= limits->volume[1] &&
           (size_t)image->depth <= limits->volume[2];
}

bool cuda_texture_suits(struct gpu *gpu, const struct texture_candidate *candidate)
{
    const struct texture_limits *limits = &((struct cuda_gpu *)gpu)->textures.limits;
    return candidate->is_volume ? suits_volume(limits, &candidate->image, candidate->memory->is_view)
                                : suits_plane(limits, &candidate->image);
}

static void empty_block(struct texture_store *store, struct textured_block *block)
{
    for (struct texture *texture = block->textures, *next; texture; texture = next) {
        next = texture->next;
        cuda.destroy_texture(texture->handle);
        free(texture);
    }
    if (block->volume.array) {
        cuda.destroy_array(block->volume.array);
        cuda.destroy_event(block->volume.updated);
        store->volume_bytes -= size_of_volume(&block->volume.image);
    }
    *block = (struct textured_block){.range = block->range};
}

static struct textured_block *provide_block(struct texture_store *store, uintptr_t address)
{
    struct textured_block *block = find_block(store, address);
    if (block)
        return block;
    struct memory_range range = device_memory_holding((const void *)address);
    block = range.size ? calloc(1, sizeof *block) : NULL;
    if (!block)
        return NULL;
    block->range = range;
    if (tree_add(&store->blocks, block, compare_blocks))
        return block;
    free(block);
    return NULL;
}

/* The image has the whole block, so whatever else is kept there belongs to one that has been released. */
static bool provide_volume(struct cuda_gpu *gpu, struct textured_block *block, const struct image_descriptor *image)
{
    struct texture_store *store = &gpu->textures;
    if (block->volume.array && memcmp(&block->volume.image, image, sizeof *image) == 0)
        return true;
    empty_block(store, block);
    size_t most = gpu->common.base.device.description.global_memory_size / VOLUMES_SHARE_OF_MEMORY;
    struct cuda_array_shape shape = {(size_t)image->width, (size_t)image->height, (size_t)image->depth,
                                     format_of(image), 0};
    struct volume volume = {*image, .end_stale = shape.depth};
    if (store->volume_bytes + size_of_volume(image) > most || cuda.create_array(&volume.array, &shape) != CUDA_SUCCESS)
        return false;
    if (cuda.create_event(&volume.updated, CUDA_EVENT_DISABLE_TIMING) != CUDA_SUCCESS) {
        cuda.destroy_array(volume.array);
        return false;
    }
    block->volume = volume;
    store->volume_bytes += size_of_volume(image);
    return true;
}

static struct cuda_sampler translate_sampler(uint32_t bits)
{
    enum cuda_addressing addressing = CUDA_CLAMP_TO_EDGE;
    switch (bits & SAMPLER_ADDRESS_MASK) {
    case SAMPLER_ADDRESS_CLAMP: addressing = CUDA_CLAMP_TO_BORDER; break;
    case SAMPLER_ADDRESS_REPEAT: addressing = CUDA_REPEAT; break;
    case SAMPLER_ADDRESS_MIRRORED_REPEAT: addressing = CUDA_MIRROR; break;
    default: break;
    }
    return (struct cuda_sampler){{addressing, addressing, addressing},
                                 .is_linear = (bits & SAMPLER_FILTER_LINEAR) != 0,
                                 .flags = bits & SAMPLER_NORMALIZED ? CUDA_NORMALISED_COORDINATES : 0};
}

static struct texture *find_texture(const struct textured_block *block, const struct image_descriptor *image,
                                    uint32_t sampler)
{
    struct texture *texture = block->textures;
    while (texture && (texture->sampler != sampler || memcmp(&texture->image, image, sizeof *image) != 0))
        texture = texture->next;
    return texture;
}

static bool add_texture(struct textured_block *block, const struct image_descriptor *image, uint32_t bits,
                        bool is_of_volume)
{
    struct cuda_resource resource = {CUDA_RESOURCE_ARRAY, .memory = block->volume.array};
    if (!is_of_volume)
        resource = (struct cuda_resource){CUDA_RESOURCE_ROWS,    (void *)(uintptr_t)image->address,
                                          format_of(image),      (size_t)image->width,
                                          (size_t)image->height, .pitch = image->row_pitch};
    struct cuda_sampler sampler = translate_sampler(bits);
    struct texture *texture = block->count < MOST_TEXTURES_OF_A_BLOCK ? malloc(sizeof *texture) : NULL;
    if (!texture)
        return false;
    *texture = (struct texture){block->textures, *image, bits, 0};
    if (cuda.create_texture(&texture->handle, &resource, &sampler, NULL) != CUDA_SUCCESS) {
        free(texture);
        return false;
    }
    block->textures = texture;
    block->count++;
    return true;
}

static bool provide_texture(const struct launch_work *launch, struct texture_use use)
{
    struct cuda_gpu *gpu = owner_of(launch);
    const struct argument_metadata *parameter = launch_parameter(launch, use.argument);
    struct image_descriptor image = launch_image(launch, parameter);
    struct textured_block *block = provide_block(&gpu->textures, image.address);
    if (!block)
        return false;
    if (find_texture(block, &image, use.sampler))
        return true;
    cuda_enter(&gpu->common);
    bool is_made = (!is_volume(parameter) || provide_volume(gpu, block, &image)) &&
                   add_texture(block, &image, use.sampler, is_volume(parameter));
    cuda_leave(CUDA_SUCCESS);
    return is_made;
}

bool textures_provide(const struct launch_work *launch)
{
    const struct gpu_kernel *kernel = &((const struct gpu_variant *)launch->code)->kernel;
    struct texture_store *store = &owner_of(launch)->textures;
    bool has_all = !owner_of(launch)->common.base.fault;
    if (!has_all)
        return false;
    lock_acquire(&store->lock);
    for (uint32_t i = 0; i < kernel->texture_count && has_all; i++)
        has_all = provide_texture(launch, kernel->textures[i]);
    lock_release(&store->lock);
    return has_all;
}

void textures_find(const struct launch_work *launch, uint64_t handles[MAX_TEXTURES])
{
    const struct gpu_kernel *kernel = &((const struct gpu_variant *)launch->code)->kernel;
    struct texture_store *store = &owner_of(launch)->textures;
    if (!kernel->texture_count)
        return;
    lock_acquire(&store->lock);
    for (uint32_t i = 0; i < kernel->texture_count; i++) {
        struct image_descriptor image = launch_image(launch, launch_parameter(launch, kernel->textures[i].argument));
        handles[i] = find_texture(find_block(store, image.address), &image, kernel->textures[i].sampler)->handle;
    }
    lock_release(&store->lock);
}

bool has_volumes(const struct launch_work *launch)
{
    const struct kernel_metadata *kernel = ((const struct gpu_variant *)launch->code)->metadata;
    for (uint32_t index = 0; kernel && index < kernel->argument_count; index++)
        if (is_volume(launch_parameter(launch, index)))
            return true;
    return false;
}

/* Launches in other streams may read the image too, with no event between them and this one. */
static cuda_result update_volume(struct volume *volume, cuda_stream stream)
{
    cuda_result result =
        volume->stream && volume->stream != stream ? cuda.wait_for_event(stream, volume->updated, 0) : CUDA_SUCCESS;
    if (result != CUDA_SUCCESS || !volume->end_stale)
        return result;
    const struct image_descriptor *image = &volume->image;
    struct cuda_copy_3d copy = {
        .from = {.slice = volume->first_stale,
                 .memory_type = CUDA_MEMORY_DEVICE,
                 .device = (void *)(uintptr_t)image->address,
                 .pitch = image->row_pitch,
                 .rows = image->slice_pitch / image->row_pitch},
        .to = {.slice = volume->first_stale, .memory_type = CUDA_MEMORY_ARRAY, .array = volume->array},
        row_bytes_of(image),
        (size_t)image->height,
        volume->end_stale - volume->first_stale};
    result = cuda.copy_3d(&copy, stream);
    if (result == CUDA_SUCCESS)
        result = cuda.record_event(volume->updated, stream);
    if (result == CUDA_SUCCESS) {
        volume->stream = stream;
        volume->end_stale = 0;
    }
    return result;
}

static void mark_stale(struct texture_store *store, uintptr_t address, size_t size)
{
    struct textured_block *block = find_block(store, address);
    if (!block || !block->volume.array)
        return;
    struct volume *volume = &block->volume;
    size_t offset = address - volume->image.address, first = offset / volume->image.slice_pitch;
    size_t end = min_size(divide_up(offset + size, volume->image.slice_pitch), (size_t)volume->image.depth);
    if (first >= end)
        return;
    volume->first_stale = volume->end_stale ? min_size(volume->first_stale, first) : first;
    volume->end_stale = max_size(volume->end_stale, end);
}

cuda_result textures_before_launch(const struct launch_work *launch, cuda_stream stream)
{
    const struct gpu_variant *variant = launch->code;
    struct texture_store *store = &owner_of(launch)->textures;
    if (!store->volume_bytes || !has_volumes(launch))
        return CUDA_SUCCESS;
    cuda_result result = CUDA_SUCCESS;
    lock_acquire(&store->lock);
    for (uint32_t i = 0; i < variant->kernel.texture_count && result == CUDA_SUCCESS; i++) {
        const struct argument_metadata *parameter = launch_parameter(launch, variant->kernel.textures[i].argument);
        if (is_volume(parameter))
            result = update_volume(&find_block(store, launch_image(launch, parameter).address)->volume, stream);
    }
    for (uint32_t index = 0; index < variant->metadata->argument_count; index++) {
        const struct argument_metadata *parameter = launch_parameter(launch, index);
        if (is_volume(parameter) && parameter->access_qualifier != CL_KERNEL_ARG_ACCESS_READ_ONLY)
            mark_stale(store, launch_image(launch, parameter).address, launch->argument_memory[index].size);
    }
    lock_release(&store->lock);
    return result;
}

void textures_before_write(struct cuda_gpu *gpu, const struct placement *placement, const struct region *region)
{
    if (!gpu->textures.volume_bytes)
        return;
    lock_acquire(&gpu->textures.lock);
    mark_stale(&gpu->textures, (uintptr_t)placement->start, placed_size(placement, region));
    lock_release(&gpu->textures.lock);
}

void textures_before_release(struct cuda_gpu *gpu, const void *bytes)
{
    struct texture_store *store = &gpu->textures;
    lock_acquire(&store->lock);
    struct textured_block *block = find_block(store, (uintptr_t)bytes);
    if (block)
        tree_remove(&store->blocks, block, compare_blocks);
    lock_release(&store->lock);
    if (block)
        empty_block(store, block);
    free(block);
}
