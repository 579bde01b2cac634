/* Images and samplers as kernels see them. Both C and OpenCL C include this header. */
#ifndef CLARION_ABI_IMAGE_H
#define CLARION_ABI_IMAGE_H

#include "abi/words.h"

/* A format word holds a cl_channel_order and a cl_channel_type. */
#define IMAGE_FORMAT(order, type) ((unsigned)(order) << 16 | (unsigned)(type))
#define IMAGE_FORMAT_ORDER(format) ((format) >> 16)
#define IMAGE_FORMAT_TYPE(format) ((format) & 0xffffu)

/* In compiled code an image is a 64-bit handle: its format word above its descriptor's offset in the argument block.
 * A variant that knows the format thus has a constant handle, and the builtins' choice of format folds away. */
#define IMAGE_HANDLE_FORMAT_SHIFT 32

struct image_descriptor {
    uint64_t address;
    uint64_t row_pitch;
    uint64_t slice_pitch;     /* between the planes of a 3D image, or the layers of a 1D or 2D array */
    int width, height, depth; /* 1 where the image has no such dimension */
    int layers;               /* 1 unless it is an array */
    unsigned format;
    int levels; /* 1 unless it is mipmapped */
};

/* All levels of a mipmapped image have the same pitches. In each slice, the smaller ones stand side by side below level
 * 0, so work-items that want different levels need no table. These give a level's first pixel from the size of level 0.
 */
#define MIP_LEVEL_X(width, level) ((level) ? (width) - ((width) >> ((level) - 1)) + (level) - 1 : 0)
#define MIP_LEVEL_Y(height, level) ((level) ? (height) : 0)

/* The channel orders of Intel's YUV images, which OpenCL C has no names for. */
enum yuv_order {
    ORDER_YUYV = 0x4076,
    ORDER_UYVY = 0x4077,
    ORDER_YVYU = 0x4078,
    ORDER_VYUY = 0x4079,
    ORDER_NV12 = 0x410e
};
#define ORDER_IS_YUV(order) ((order) >= ORDER_YUYV)

/* These take much code, so a variant that does not know its images' formats has them only if a launch needs them. */
enum { ORDER_SRGBA = 0x10c1 };
#define ORDER_IS_RARE(order) ((order) == ORDER_SRGBA || ORDER_IS_YUV(order))

/* In compiled code a sampler is a 64-bit integer of these bits, which equal OpenCL C's CLK_ constants. */
enum sampler_bits {
    SAMPLER_NORMALIZED = 0x1,
    SAMPLER_ADDRESS_NONE = 0x0,
    SAMPLER_ADDRESS_CLAMP_TO_EDGE = 0x2,
    SAMPLER_ADDRESS_CLAMP = 0x4,
    SAMPLER_ADDRESS_REPEAT = 0x6,
    SAMPLER_ADDRESS_MIRRORED_REPEAT = 0x8,
    SAMPLER_ADDRESS_MASK = 0xe,
    SAMPLER_FILTER_NEAREST = 0x10,
    SAMPLER_FILTER_LINEAR = 0x20,
    SAMPLER_BLENDS_LEVELS = 0x40, /* only a sampler from the host has this, and the two fields below */
};

/* The limits on the level of detail, in 256ths of a level. The upper one is stored inverted, so zeros limit nothing. */
enum { LOD_STEPS = 256, LOD_FIELD = 0xfff, SAMPLER_LOD_MIN_SHIFT = 8, SAMPLER_LOD_MAX_SHIFT = 20 };

#endif
