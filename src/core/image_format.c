#include "core/image_format.h"

#include "util/numbers.h"

#include <CL/cl_ext.h>
#include <CL/cl_half.h>
#include <string.h>

enum encoding { UNORM, SNORM, UNSIGNED, SIGNED, REAL };

static const struct channel_type {
    cl_channel_type type;
    enum encoding encoding;
    unsigned size;
} channel_types[] = {
    {CL_UNORM_INT8, UNORM, 1},        {CL_UNORM_INT16, UNORM, 2},      {CL_SNORM_INT8, SNORM, 1},
    {CL_SNORM_INT16, SNORM, 2},       {CL_UNSIGNED_INT8, UNSIGNED, 1}, {CL_UNSIGNED_INT16, UNSIGNED, 2},
    {CL_UNSIGNED_INT32, UNSIGNED, 4}, {CL_SIGNED_INT8, SIGNED, 1},     {CL_SIGNED_INT16, SIGNED, 2},
    {CL_SIGNED_INT32, SIGNED, 4},     {CL_HALF_FLOAT, REAL, 2},        {CL_FLOAT, REAL, 4},
};

/* Sets of channel types. */
#define TYPE(type) (1U << ((type) - CL_SNORM_INT8))
#define BYTE_TYPES (TYPE(CL_UNORM_INT8) | TYPE(CL_SNORM_INT8) | TYPE(CL_UNSIGNED_INT8) | TYPE(CL_SIGNED_INT8))
#define WIDE_FRACTION_TYPES (TYPE(CL_UNORM_INT16) | TYPE(CL_SNORM_INT16) | TYPE(CL_HALF_FLOAT) | TYPE(CL_FLOAT))
#define WIDE_INTEGER_TYPES                                                                                             \
    (TYPE(CL_UNSIGNED_INT16) | TYPE(CL_UNSIGNED_INT32) | TYPE(CL_SIGNED_INT16) | TYPE(CL_SIGNED_INT32))
#define FRACTION_TYPES (TYPE(CL_UNORM_INT8) | TYPE(CL_SNORM_INT8) | WIDE_FRACTION_TYPES)
#define PLAIN_TYPES (BYTE_TYPES | WIDE_FRACTION_TYPES | WIDE_INTEGER_TYPES)
#define PACKED_TYPES (TYPE(CL_UNORM_SHORT_565) | TYPE(CL_UNORM_SHORT_555) | TYPE(CL_UNORM_INT_101010))

static const struct channel_order {
    cl_channel_order order;
    unsigned valid_types;
    const char *channels; /* of a unit, as they lie in memory; NULL for an order that is not supported */
} channel_orders[] = {
    {CL_R, PLAIN_TYPES, "r"},
    {CL_A, PLAIN_TYPES, "a"},
    {CL_RG, PLAIN_TYPES, "rg"},
    {CL_RGBA, PLAIN_TYPES | TYPE(CL_UNORM_INT_101010_2), "rgba"},
    {CL_BGRA, BYTE_TYPES, "bgra"},
    {CL_ARGB, BYTE_TYPES, "argb"},
    {CL_INTENSITY, FRACTION_TYPES, "r"},
    {CL_LUMINANCE, FRACTION_TYPES, "r"},
    {CL_DEPTH, TYPE(CL_UNORM_INT16) | TYPE(CL_FLOAT), "r"},
    {CL_sRGBA, TYPE(CL_UNORM_INT8), "rgba"},
    {CL_YUYV_INTEL, TYPE(CL_UNORM_INT8), "gbgr"},
    {CL_UYVY_INTEL, TYPE(CL_UNORM_INT8), "bgrg"},
    {CL_YVYU_INTEL, TYPE(CL_UNORM_INT8), "grgb"},
    {CL_VYUY_INTEL, TYPE(CL_UNORM_INT8), "rgbg"},
    {CL_NV12_INTEL, TYPE(CL_UNORM_INT8), "gg"},
    {CL_RA, PLAIN_TYPES, NULL},
    {CL_Rx, PLAIN_TYPES, NULL},
    {CL_RGx, PLAIN_TYPES, NULL},
    {CL_RGB, PLAIN_TYPES | PACKED_TYPES, NULL},
    {CL_RGBx, PLAIN_TYPES | PACKED_TYPES, NULL},
    {CL_ABGR, BYTE_TYPES, NULL},
    {CL_sRGB, TYPE(CL_UNORM_INT8), NULL},
    {CL_sRGBx, TYPE(CL_UNORM_INT8), NULL},
    {CL_sBGRA, TYPE(CL_UNORM_INT8), NULL},
};

static const struct channel_type *find_type(cl_image_format format)
{
    for (size_t i = 0; i < ARRAY_LENGTH(channel_types); i++)
        if (channel_types[i].type == format.image_channel_data_type)
            return &channel_types[i];
    return NULL;
}

static const struct channel_order *find_order(cl_image_format format)
{
    for (size_t i = 0; i < ARRAY_LENGTH(channel_orders); i++)
        if (channel_orders[i].order == format.image_channel_order)
            return &channel_orders[i];
    return NULL;
}

bool format_is_valid(cl_image_format format)
{
    const struct channel_order *order = find_order(format);
    cl_channel_type type = format.image_channel_data_type;
    return order && type >= CL_SNORM_INT8 && type <= CL_UNORM_INT_101010_2 && order->valid_types & TYPE(type);
}

bool format_is_supported(cl_image_format format, cl_mem_object_type type, cl_mem_flags flags)
{
    if (!format_is_valid(format) || !find_order(format)->channels || !find_type(format))
        return false;
    if (format.image_channel_order == CL_DEPTH)
        return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    if (format_is_planar(format) && !(flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_NO_ACCESS_INTEL)))
        return false;
    return !format_is_yuv(format) ||
           (type == CL_MEM_OBJECT_IMAGE2D && flags & (CL_MEM_READ_ONLY | CL_MEM_NO_ACCESS_INTEL));
}

cl_uint list_formats(cl_mem_object_type type, cl_mem_flags flags, cl_image_format *formats, cl_uint capacity)
{
    cl_uint count = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(channel_orders); i++) {
        for (size_t j = 0; j < ARRAY_LENGTH(channel_types); j++) {
            cl_image_format format = {channel_orders[i].order, channel_types[j].type};
            if (format_is_supported(format, type, flags) && count++ < capacity)
                formats[count - 1] = format;
        }
    }
    return count;
}

size_t format_unit_size(cl_image_format format)
{
    return strlen(find_order(format)->channels) * find_type(format)->size;
}

size_t format_pixel_size(cl_image_format format)
{
    return format_unit_size(format) / (format_is_yuv(format) ? 2 : 1);
}

size_t format_alignment(cl_image_format format)
{
    return format_is_planar(format) ? format_unit_size(format) : format_pixel_size(format);
}

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    if (value < low)
        return low;
    return value > high ? high : value;
}

/* To the nearest, and a tie to the even one, whatever the thread's rounding mode. NaN gives 0. */
static int64_t quantise(float value, int64_t low, int64_t high)
{
    float scaled = value * (float)high, magnitude = scaled < 0 ? -scaled : scaled;
    if (!(magnitude > 0))
        return 0;
    int64_t whole = magnitude < (float)(high + 1) ? (int64_t)magnitude : high + 1;
    float fraction = magnitude - (float)whole;
    whole += fraction > 0.5F || (fraction == 0.5F && whole % 2);
    return clamp(scaled < 0 ? -whole : whole, low, high);
}

/* Whether a linear value reaches the point that a code of sRGB, from 0 to 1, stands for. Its curve has the exponent
 * 12 / 5, so comparing whole powers spares the driver libm. */
static bool reaches_srgb(double linear, double code)
{
    if (code <= 0.04045)
        return linear >= code / 12.92;
    double base = (code + 0.055) / 1.055, base_4 = base * base * base * base;
    return linear * linear * linear * linear * linear >= base_4 * base_4 * base_4;
}

static int64_t encode_srgb(float linear)
{
    int64_t code = 0;
    while (code < 255 && reaches_srgb(linear, ((double)code + 0.5) / 255))
        code++;
    return code;
}

union component {
    float real;
    cl_int signed_integer;
    cl_uint unsigned_integer;
};

static int64_t encode(const struct channel_type *type, union component value)
{
    int64_t unsigned_max = ((int64_t)1 << type->size * 8) - 1, signed_max = unsigned_max / 2;
    switch (type->encoding) {
    case UNORM: return quantise(value.real, 0, unsigned_max);
    case SNORM: return quantise(value.real, -signed_max - 1, signed_max);
    case UNSIGNED: return clamp(value.unsigned_integer, 0, unsigned_max);
    case SIGNED: return clamp(value.signed_integer, -signed_max - 1, signed_max);
    default: return type->size == 2 ? cl_half_from_float(value.real, CL_HALF_RTE) : value.unsigned_integer;
    }
}

void format_pack_pixel(cl_image_format format, const void *colour, void *pixel)
{
    static const char components[] = "rgba";
    const struct channel_type *type = find_type(format);
    char *next = pixel;
    for (const char *channel = find_order(format)->channels; *channel; channel++, next += type->size) {
        union component value;
        size_t index = (size_t)(strchr(components, *channel) - components);
        memcpy(&value, (const char *)colour + index * sizeof value, sizeof value);
        bool is_srgb = format.image_channel_order == CL_sRGBA && *channel != 'a';
        int64_t bits = is_srgb ? encode_srgb(value.real) : encode(type, value);
        memcpy(next, &bits, type->size); /* its low bytes, as the device is little-endian */
    }
}
