/* Images and samplers as kernels see them. Both C and OpenCL C include this header. */
#ifndef CLARION_ABI_IMAGE_H
#define CLARION_ABI_IMAGE_H

/* A format word holds a cl_channel_order and a cl_channel_type. */
#define IMAGE_FORMAT(order, type) ((unsigned)(order) << 16 | (unsigned)(type))
#define IMAGE_FORMAT_ORDER(format) ((format) >> 16)
#define IMAGE_FORMAT_TYPE(format) ((format) & 0xffffu)

/* In compiled code an image is a 64-bit handle: its format word above its descriptor's offset in the argument block.
 * A variant that knows the format thus has a constant handle, and the builtins' choice of format folds away. */
#define IMAGE_HANDLE_FORMAT_SHIFT 32

struct image_descriptor {
    unsigned long address;
    unsigned long row_pitch;
    unsigned long slice_pitch; /* between the planes of a 3D image, or the layers of a 1D or 2D array */
    int width, height, depth;  /* 1 where the image has no such dimension */
    int layers;                /* 1 unless it is an array */
    unsigned format;
};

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
};

#endif
