/* The formats and sizes of images, and how a colour becomes a pixel. */
#ifndef CLARION_CORE_IMAGE_FORMAT_H
#define CLARION_CORE_IMAGE_FORMAT_H

#include "abi/image.h"
#include "core/device.h"

#define MAX_IMAGE_2D_EXTENT 32768
#define MAX_IMAGE_3D_EXTENT 2048
#define MAX_IMAGE_LAYERS 2048
#define MAX_IMAGE_BUFFER_PIXELS ((size_t)1 << 27)
#define MAX_MIP_LEVELS 16
#define MAX_PIXEL_SIZE 16

static inline bool format_is_yuv(cl_image_format format)
{
    return ORDER_IS_YUV(format.image_channel_order);
}

static inline bool format_is_planar(cl_image_format format)
{
    return format.image_channel_order == ORDER_NV12;
}

/* Whether OpenCL defines the format, supported or not. */
bool format_is_valid(cl_image_format format);

/* Whether an image of that type and with those flags can have the format. */
bool format_is_supported(cl_image_format format, cl_mem_object_type type, cl_mem_flags flags);

/* Writes as many of the supported formats as fit, and returns how many there are. */
cl_uint list_formats(cl_mem_object_type type, cl_mem_flags flags, cl_image_format *formats, cl_uint capacity);

/* For a supported format. */
size_t format_pixel_size(cl_image_format format);

/* Of an image's address and pitches. */
size_t format_alignment(cl_image_format format);

/* The bytes of a row that belong together: a pixel, or two that share their U and V. */
size_t format_unit_size(cl_image_format format);

/* Makes a unit of a format that is not planar. The colour is four floats, ints or uints, as the format's type demands;
 * or one float, for a depth. */
void format_pack_pixel(cl_image_format format, const void *colour, void *pixel);

#endif
