/* The images among a launch's arguments, and which of them may be read as textures. */
#ifndef CLARION_DEVICE_GPU_IMAGES_H
#define CLARION_DEVICE_GPU_IMAGES_H

#include "abi/image.h"
#include "device/gpu/program.h"

/* Of the launch's code. */
const struct argument_metadata *launch_parameter(const struct launch_work *launch, uint32_t index);

struct image_descriptor launch_image(const struct launch_work *launch, const struct argument_metadata *parameter);

static inline bool is_volume(const struct argument_metadata *parameter)
{
    return parameter->kind == ARGUMENT_IMAGE && parameter->image_type == CL_MEM_OBJECT_IMAGE3D;
}

enum texel_type { TEXEL_UNORM_8, TEXEL_SNORM_8, TEXEL_UNORM_16, TEXEL_SNORM_16, TEXEL_HALF, TEXEL_FLOAT, TEXEL_TYPES };

/* A pixel, with its channels in the order of memory. */
struct texel {
    enum texel_type type;
    unsigned channels, bytes;
};

/* Zeros for a format whose channels are not read as floats, or need more than a new order. */
struct texel texel_of(const struct image_descriptor *image);

/* Gives a launch's textured_images. */
uint64_t offer_textures(struct gpu *gpu, const struct variant_set *set, const struct launch_work *launch);

#endif
