/* What the image builtins share. Every kind of image is addressed by x, y and z, where an array's layer is z.
 *
 * A colour is four 32-bit words in RGBA order: integers if the image's channels are unnormalised integers, and the bits
 * of floats otherwise. The functions declared here stay functions in the library. Their handle and sampler are mostly
 * constants by the time that they are inlined into a kernel, and all choices between formats and modes then fold. */
#ifndef CLARION_BUILTINS_IMAGE_IMAGE_H
#define CLARION_BUILTINS_IMAGE_IMAGE_H

#include "abi/image.h"
#include "abi/primitives.h"
#include "builtins/types.h"

/* The pixel that is nearest to a position, or the border colour if the position is outside and `border` is set. */
uint4 __image_fetch(ulong image, bool border, int x, int y, int z);

int __image_pixel_size(ulong image);

/* The colour at a position of one of the image's textures: see abi/primitives.h. */
uint4 __image_read_texture(ulong image, int texture, float x, float y, float z);

/* Does nothing outside the image. */
void __image_store(ulong image, int x, int y, int z, uint4 colour);

/* Only the first `dimensions` components of `position` are sampled. The third is otherwise a layer. */
uint4 __image_sample(ulong image, uint sampler, int dimensions, float3 position);
uint4 __image_sample_at(ulong image, uint sampler, int dimensions, int3 position);

/* The same for a level of a mipmapped image, apart so that other images pay nothing for levels. A level that the image
 * lacks is clamped for reading. The level of detail is as the program gave it, before the sampler's limits. */
uint4 __image_fetch_level(ulong image, int level, bool border, int x, int y, int z);
void __image_store_level(ulong image, int level, int x, int y, int z, uint4 colour);
uint4 __image_sample_detail(ulong image, uint sampler, int dimensions, float3 position, float lod);

/* The level of detail at which one pixel spans the longer of two steps in normalised coordinates. */
float __image_detail_for(ulong image, float3 gradient_x, float3 gradient_y);

/* Calls DEFINE(image type, ...). */
#define FOR_ALL_IMAGE_TYPES(DEFINE, ...)                                                                               \
    DEFINE(image1d_t, __VA_ARGS__)                                                                                     \
    DEFINE(image1d_buffer_t, __VA_ARGS__)                                                                              \
    DEFINE(image1d_array_t, __VA_ARGS__)                                                                               \
    DEFINE(image2d_t, __VA_ARGS__)                                                                                     \
    DEFINE(image2d_array_t, __VA_ARGS__)                                                                               \
    DEFINE(image2d_depth_t, __VA_ARGS__)                                                                               \
    DEFINE(image2d_array_depth_t, __VA_ARGS__)                                                                         \
    DEFINE(image3d_t, __VA_ARGS__)

/* The packer replaces these by their argument. */
#define DECLARE_HANDLE(image_type, access) BUILTIN ulong __clarion_handle(access image_type image);
FOR_ALL_IMAGE_TYPES(DECLARE_HANDLE, read_only)
FOR_ALL_IMAGE_TYPES(DECLARE_HANDLE, write_only)
FOR_ALL_IMAGE_TYPES(DECLARE_HANDLE, read_write)
BUILTIN ulong __clarion_handle(sampler_t sampler);

HELPER constant struct image_descriptor *descriptor_of(ulong image)
{
    return (constant struct image_descriptor *)(__clarion_arguments() + (uint)image);
}

HELPER uint channel_order_of(ulong image)
{
    return IMAGE_FORMAT_ORDER((uint)(image >> IMAGE_HANDLE_FORMAT_SHIFT));
}

HELPER uint channel_type_of(ulong image)
{
    return IMAGE_FORMAT_TYPE((uint)(image >> IMAGE_HANDLE_FORMAT_SHIFT));
}

/* Where a level lies in each slice, and its size. */
struct level {
    bool is_chosen; /* by the program, or else it is level 0 */
    int index, x, y, width, height, depth;
};

HELPER struct level base_level_of(ulong image)
{
    constant struct image_descriptor *descriptor = descriptor_of(image);
    return (struct level){false, 0, 0, 0, descriptor->width, descriptor->height, descriptor->depth};
}

HELPER int shrink(int size, int level)
{
    return __builtin_elementwise_max(size >> level, 1);
}

HELPER struct level level_of(ulong image, int index)
{
    struct level base = base_level_of(image);
    return (struct level){true,
                          index,
                          MIP_LEVEL_X(base.width, index),
                          MIP_LEVEL_Y(base.height, index),
                          shrink(base.width, index),
                          shrink(base.height, index),
                          shrink(base.depth, index)};
}

/* The vectoriser sees through this minimum and maximum, so that neighbouring work-items read neighbouring pixels. */
HELPER int clamp_index(int index, int last)
{
    return __builtin_elementwise_max(__builtin_elementwise_min(index, last), 0);
}

/* NaN gives `low`. Each line is one instruction on x86, which fmax and fmin are not. */
HELPER float clamp_number(float value, float low, float high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}

#endif
