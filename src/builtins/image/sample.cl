/* Addressing modes and filters, after "Image Addressing and Filtering" in the OpenCL C specification. Its last step,
 * clamping an index or giving the border colour, is __image_fetch's, so no mode can lead outside the image. */
#include "builtins/image/image.h"

/* Beyond every image, yet an int even when 1 is added. */
#define FARTHEST 0x1p30f

/* The two pixels along an axis that a linear filter blends, and the share of the second. */
struct neighbours {
    int first, second;
    float weight;
};

HELPER uint addressing_of(uint sampler)
{
    return sampler & SAMPLER_ADDRESS_MASK;
}

HELPER float unnormalise(uint sampler, float coordinate, int size)
{
    switch (addressing_of(sampler)) {
    case SAMPLER_ADDRESS_REPEAT: return (coordinate - __builtin_elementwise_floor(coordinate)) * size;
    case SAMPLER_ADDRESS_MIRRORED_REPEAT:
        return __builtin_elementwise_abs(coordinate - 2 * __builtin_elementwise_roundeven(0.5f * coordinate)) * size;
    default: return sampler & SAMPLER_NORMALIZED ? coordinate * size : coordinate;
    }
}

HELPER int wrap(uint sampler, int index, int size)
{
    int wrapped = index < 0 ? index + size : index >= size ? index - size : index;
    return addressing_of(sampler) == SAMPLER_ADDRESS_REPEAT ? wrapped : index;
}

HELPER int nearest_index(uint sampler, float coordinate, int size)
{
    float position = clamp_number(unnormalise(sampler, coordinate, size), -FARTHEST, FARTHEST);
    return wrap(sampler, (int)__builtin_elementwise_floor(position), size);
}

HELPER struct neighbours neighbours_of(uint sampler, float coordinate, int size)
{
    float position = clamp_number(unnormalise(sampler, coordinate, size) - 0.5f, -FARTHEST, FARTHEST);
    float whole = __builtin_elementwise_floor(position);
    return (struct neighbours){wrap(sampler, (int)whole, size), wrap(sampler, (int)whole + 1, size), position - whole};
}

/* Coordinates that an image lacks are 0, so this serves for images that are not arrays too. */
HELPER int nearest_layer(ulong image, float coordinate)
{
    int layer = __builtin_elementwise_roundeven(clamp_number(coordinate, 0, FARTHEST));
    return clamp_index(layer, descriptor_of(image)->layers - 1);
}

HELPER uint4 fetch(ulong image, struct level level, uint sampler, int x, int y, int z)
{
    bool border = addressing_of(sampler) == SAMPLER_ADDRESS_CLAMP;
    return level.is_chosen ? __image_fetch_level(image, level.index, border, x, y, z)
                           : __image_fetch(image, border, x, y, z);
}

HELPER float4 blend_row(ulong image, struct level level, uint sampler, struct neighbours x, int y, int z, float weight)
{
    return (1 - x.weight) * weight * as_float4(fetch(image, level, sampler, x.first, y, z)) +
           x.weight * weight * as_float4(fetch(image, level, sampler, x.second, y, z));
}

HELPER float4 blend_plane(ulong image, struct level level, uint sampler, struct neighbours x, struct neighbours y,
                          int z, float weight)
{
    return blend_row(image, level, sampler, x, y.first, z, (1 - y.weight) * weight) +
           blend_row(image, level, sampler, x, y.second, z, y.weight * weight);
}

HELPER float4 sample_linear(ulong image, struct level level, uint sampler, int dimensions, float3 position)
{
    int layer = nearest_layer(image, position.z);
    struct neighbours x = neighbours_of(sampler, position.x, level.width);
    if (dimensions == 1)
        return blend_row(image, level, sampler, x, 0, layer, 1);
    struct neighbours y = neighbours_of(sampler, position.y, level.height);
    if (dimensions == 2)
        return blend_plane(image, level, sampler, x, y, layer, 1);
    struct neighbours z = neighbours_of(sampler, position.z, level.depth);
    return blend_plane(image, level, sampler, x, y, z.first, 1 - z.weight) +
           blend_plane(image, level, sampler, x, y, z.second, z.weight);
}

HELPER uint4 sample_nearest(ulong image, struct level level, uint sampler, int dimensions, float3 position)
{
    int x = nearest_index(sampler, position.x, level.width);
    int y = dimensions > 1 ? nearest_index(sampler, position.y, level.height) : 0;
    int z = dimensions > 2 ? nearest_index(sampler, position.z, level.depth) : nearest_layer(image, position.z);
    return fetch(image, level, sampler, x, y, z);
}

HELPER uint4 sample(ulong image, struct level level, uint sampler, int dimensions, float3 position)
{
    if (sampler & SAMPLER_FILTER_LINEAR)
        return as_uint4(sample_linear(image, level, sampler, dimensions, position));
    return sample_nearest(image, level, sampler, dimensions, position);
}

/* The nearest pixel is always chosen here, so that every device chooses the same. */
uint4 __image_sample(ulong image, uint sampler, int dimensions, float3 position)
{
    int texture = __clarion_find_texture(image, sampler & SAMPLER_FILTER_LINEAR ? sampler : 0);
    if (texture)
        return __image_read_texture(image, texture, position.x, position.y, position.z);
    return sample(image, base_level_of(image), sampler, dimensions, position);
}

uint4 __image_sample_at(ulong image, uint sampler, int dimensions, int3 position)
{
    int z = dimensions > 2 ? position.z : clamp_index(position.z, descriptor_of(image)->layers - 1);
    return fetch(image, base_level_of(image), sampler, position.x, position.y, z);
}

uint4 __image_sample_level(ulong image, uint sampler, int dimensions, float3 position, int level)
{
    return sample(image, level_of(image, level), sampler, dimensions, position);
}

/* As in OpenGL, the nearest level to one that is halfway is the larger. */
uint4 __image_sample_detail(ulong image, uint sampler, int dimensions, float3 position, float lod)
{
    float least = (int)(sampler >> SAMPLER_LOD_MIN_SHIFT & LOD_FIELD) * (1.0f / LOD_STEPS);
    float most = (int)(~sampler >> SAMPLER_LOD_MAX_SHIFT & LOD_FIELD) * (1.0f / LOD_STEPS);
    lod = clamp_number(lod, least, clamp_number(most, 0, descriptor_of(image)->levels - 1));
    bool blends = sampler & SAMPLER_BLENDS_LEVELS;
    int level = blends ? lod : __builtin_elementwise_ceil(lod - 0.5f);
    uint4 colour = __image_sample_level(image, sampler, dimensions, position, level);
    float share = lod - level;
    if (!blends || share == 0)
        return colour;
    uint4 smaller = __image_sample_level(image, sampler, dimensions, position, level + 1);
    return as_uint4((1 - share) * as_float4(colour) + share * as_float4(smaller));
}

HELPER float square_of_length(float3 step)
{
    return step.x * step.x + step.y * step.y + step.z * step.z;
}

float __image_detail_for(ulong image, float3 gradient_x, float3 gradient_y)
{
    struct level base = base_level_of(image);
    float3 size = (float3)(base.width, base.height, base.depth);
    float across = square_of_length(gradient_x * size), down = square_of_length(gradient_y * size);
    return 0.5f * log2(clamp_number(across > down ? across : down, 1, FARTHEST));
}
