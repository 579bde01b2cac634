/* One pixel's way between memory and a colour. A pixel is one access of up to four words. Those are split into
 * channels, which are converted according to the channel type, and arranged according to the channel order. */
#include "builtins/image/image.h"

/* Host memory that is used in place need not be aligned for a whole pixel. */
typedef uint __attribute__((aligned(2))) two_pixels;
typedef uint2 __attribute__((aligned(4))) two_words;
typedef uint4 __attribute__((aligned(4))) four_words;

HELPER int bytes_per_channel(uint type)
{
    if (type == CLK_SNORM_INT8 || type == CLK_UNORM_INT8 || type == CLK_SIGNED_INT8 || type == CLK_UNSIGNED_INT8)
        return 1;
    return type == CLK_SIGNED_INT32 || type == CLK_UNSIGNED_INT32 || type == CLK_FLOAT ? 4 : 2;
}

HELPER int channels_per_pixel(uint order)
{
    if (order == CLK_RGBA || order == CLK_BGRA || order == CLK_ARGB || order == CLK_sRGBA)
        return 4;
    return order == CLK_RG ? 2 : 1;
}

HELPER int bytes_per_pixel(ulong image)
{
    return bytes_per_channel(channel_type_of(image)) * channels_per_pixel(channel_order_of(image));
}

int __image_pixel_size(ulong image)
{
    uint order = channel_order_of(image);
    return ORDER_IS_YUV(order) && order != ORDER_NV12 ? 2 : bytes_per_pixel(image);
}

HELPER bool is_integer(uint type)
{
    return type >= CLK_SIGNED_INT8 && type <= CLK_UNSIGNED_INT32;
}

HELPER global uchar *row_address(ulong image, struct level level, int y, int z)
{
    constant struct image_descriptor *descriptor = descriptor_of(image);
    return (global uchar *)descriptor->address + z * descriptor->slice_pitch + (level.y + y) * descriptor->row_pitch +
           level.x * bytes_per_pixel(image);
}

HELPER int3 last_position_of(ulong image, struct level level)
{
    return (int3)(level.width - 1, level.height - 1, level.depth * descriptor_of(image)->layers - 1);
}

HELPER uint4 load_words(const global uchar *row, int x, int bytes)
{
    switch (bytes) {
    case 1: return (uint4)(row[x], 0, 0, 0);
    case 2: return (uint4)(((const global ushort *)row)[x], 0, 0, 0);
    case 4: return (uint4)(((const global uint *)row)[x], 0, 0, 0);
    case 8: return (uint4)(((const global two_words *)row)[x], 0, 0);
    default: return ((const global four_words *)row)[x];
    }
}

HELPER void store_words(global uchar *row, int x, int bytes, uint4 words)
{
    switch (bytes) {
    case 1: row[x] = words.x; break;
    case 2: ((global ushort *)row)[x] = words.x; break;
    case 4: ((global uint *)row)[x] = words.x; break;
    case 8: ((global two_words *)row)[x] = words.xy; break;
    default: ((global four_words *)row)[x] = words;
    }
}

HELPER uint4 split_words(uint4 words, int channel_bytes)
{
    switch (channel_bytes) {
    case 1: return (uint4)(words.x & 0xff, words.x >> 8 & 0xff, words.x >> 16 & 0xff, words.x >> 24);
    case 2: return (uint4)(words.x & 0xffff, words.x >> 16, words.y & 0xffff, words.y >> 16);
    default: return words;
    }
}

HELPER uint4 join_channels(uint4 channels, int channel_bytes)
{
    uint4 bytes = channels & 0xff, shorts = channels & 0xffff;
    switch (channel_bytes) {
    case 1: return (uint4)(bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24, 0, 0, 0);
    case 2: return (uint4)(shorts.x | shorts.y << 16, shorts.z | shorts.w << 16, 0, 0);
    default: return channels;
    }
}

/* Programs multiply by the maximum and round down to get the integer back. A product with the reciprocal allows that
 * only for unsigned bytes. For the other three maxima, the sum below is the correctly rounded quotient of every value.
 */
HELPER uint normalise(int value, float maximum)
{
    float power = 1 / (maximum + 1);
    return as_uint(maximum == UCHAR_MAX ? value * (1 / maximum) : value * power + value * (power / maximum));
}

uint __image_decode(uint type, uint channel)
{
    switch (type) {
    case CLK_UNORM_INT8: return normalise(channel, UCHAR_MAX);
    case CLK_UNORM_INT16: return normalise(channel, USHRT_MAX);
    case CLK_SNORM_INT8: return normalise(__builtin_elementwise_max((int)(char)channel, -CHAR_MAX), CHAR_MAX);
    case CLK_SNORM_INT16: return normalise(__builtin_elementwise_max((int)(short)channel, -SHRT_MAX), SHRT_MAX);
    case CLK_SIGNED_INT8: return (char)channel;
    case CLK_SIGNED_INT16: return (short)channel;
    case CLK_HALF_FLOAT: return as_uint((float)as_half((ushort)channel));
    default: return channel;
    }
}

/* Adding 1.5 * 2^23 rounds to the nearest even integer, and leaves that in the low bits. NaN gives 0. */
HELPER uint quantise(float value, float minimum, float maximum)
{
    float number = minimum < 0 && value != value ? 0 : value;
    return as_uint(clamp_number(number * maximum, minimum, maximum) + 0x1.8p23f);
}

HELPER int saturate(int value, int minimum, int maximum)
{
    return __builtin_elementwise_max(__builtin_elementwise_min(value, maximum), minimum);
}

/* The result's bits beyond the channel's size mean nothing. */
uint __image_encode(uint type, uint component)
{
    switch (type) {
    case CLK_UNORM_INT8: return quantise(as_float(component), 0, UCHAR_MAX);
    case CLK_UNORM_INT16: return quantise(as_float(component), 0, USHRT_MAX);
    case CLK_SNORM_INT8: return quantise(as_float(component), CHAR_MIN, CHAR_MAX);
    case CLK_SNORM_INT16: return quantise(as_float(component), SHRT_MIN, SHRT_MAX);
    case CLK_SIGNED_INT8: return saturate(component, CHAR_MIN, CHAR_MAX);
    case CLK_SIGNED_INT16: return saturate(component, SHRT_MIN, SHRT_MAX);
    case CLK_UNSIGNED_INT8: return __builtin_elementwise_min(component, (uint)UCHAR_MAX);
    case CLK_UNSIGNED_INT16: return __builtin_elementwise_min(component, (uint)USHRT_MAX);
    case CLK_HALF_FLOAT: return as_ushort((half)as_float(component));
    default: return component;
    }
}

/* base^2.4 is base^2 * root^1.6, where root is base's fourth root. The polynomial interpolates (root^1.6 - 1) / (root -
 * 1) at Chebyshev nodes, which leaves a relative error under 1e-7 and makes white exactly 1. */
uint __image_linear_from_srgb(uint component)
{
    float encoded = as_float(component);
    float base = 1 + (encoded - 1) * (1 / 1.055f);
    float step = __builtin_elementwise_sqrt(__builtin_elementwise_sqrt(base)) - 1;
    float slope = 0.0167909822f * step - 0.00414159531f;
    slope = slope * step + 0.0240963637f;
    slope = slope * step - 0.0638115556f;
    slope = slope * step + 0.480007467f;
    slope = slope * step + 1.60000005f;
    float curved = base * base * (1 + step * slope);
    return as_uint(encoded <= 0.04045f ? encoded * (1 / 12.92f) : curved);
}

/* The polynomial in the fourth root interpolates the curve at Chebyshev nodes, and is within 1/400 of a byte's step. */
uint __image_srgb_from_linear(uint component)
{
    float linear = clamp_number(as_float(component), 0, 1);
    float root = __builtin_elementwise_sqrt(__builtin_elementwise_sqrt(linear));
    float curved = -0.0627589915f * root + 0.272752244f;
    curved = curved * root - 0.557555649f;
    curved = curved * root + 1.244214f;
    curved = curved * root + 0.164974f;
    curved = curved * root - 0.0616297056f;
    return as_uint(linear < 0.0031308f ? linear * 12.92f : curved);
}

#define CONVERT_RGB(convert, rgba)                                                                                     \
    (__clarion_has_rare_formats() ? (uint4)(convert(rgba.x), convert(rgba.y), convert(rgba.z), rgba.w) : rgba)

HELPER uint4 colour_from_channels(uint order, uint4 channels, uint one)
{
    switch (order) {
    case CLK_RGBA: return channels;
    case CLK_BGRA: return channels.zyxw;
    case CLK_ARGB: return channels.yzwx;
    case CLK_sRGBA: return CONVERT_RGB(__image_linear_from_srgb, channels);
    case CLK_RG: return (uint4)(channels.xy, 0, one);
    case CLK_A: return (uint4)(0, 0, 0, channels.x);
    case CLK_INTENSITY: return channels.xxxx;
    case CLK_LUMINANCE: return (uint4)(channels.xxx, one);
    default: return (uint4)(channels.x, 0, 0, one);
    }
}

HELPER uint4 channels_from_colour(uint order, uint4 colour)
{
    switch (order) {
    case CLK_BGRA: return colour.zyxw;
    case CLK_ARGB: return colour.wxyz;
    case CLK_A: return colour.wwww;
    case CLK_sRGBA: return CONVERT_RGB(__image_srgb_from_linear, colour);
    default: return colour;
    }
}

HELPER uint4 colour_from_yuv(uint y, uint u, uint v)
{
    return as_uint4((float4)((float3)((int)(v & 0xff), (int)(y & 0xff), (int)(u & 0xff)) * (1.0f / UCHAR_MAX), 1));
}

/* Neighbours share their U and V. The position is inside the image. */
uint4 __image_read_yuv(ulong image, int x, int y)
{
    constant struct image_descriptor *descriptor = descriptor_of(image);
    const global uchar *start = (const global uchar *)descriptor->address, *row = start + y * descriptor->row_pitch;
    uint order = channel_order_of(image);
    if (order == ORDER_NV12) {
        uint chroma =
            ((const global ushort *)(start + (descriptor->height + (y >> 1)) * descriptor->row_pitch))[x >> 1];
        return colour_from_yuv(row[x], chroma, chroma >> 8);
    }
    uint pair = ((const global two_pixels *)row)[x >> 1];
    bool starts_with_y = order == ORDER_YUYV || order == ORDER_YVYU;
    bool has_u_first = order == ORDER_YUYV || order == ORDER_UYVY;
    uint luma = starts_with_y ? pair : pair >> 8, chroma = starts_with_y ? pair >> 8 : pair;
    return colour_from_yuv(x & 1 ? luma >> 16 : luma, has_u_first ? chroma : chroma >> 16,
                           has_u_first ? chroma >> 16 : chroma);
}

HELPER bool is_inside(int x, int y, int z, int3 last)
{
    return ((uint)x <= (uint)last.x) & ((uint)y <= (uint)last.y) & ((uint)z <= (uint)last.z);
}

#define CONVERT_COMPONENT(index, convert, vector) convert(type, vector[index])

HELPER uint4 fetch(ulong image, struct level level, bool border, int x, int y, int z)
{
    uint type = channel_type_of(image);
    int3 last = last_position_of(image, level);
    if (__clarion_has_rare_formats() && ORDER_IS_YUV(channel_order_of(image)))
        return __image_read_yuv(image, clamp_index(x, last.x), clamp_index(y, last.y));
    global uchar *row = row_address(image, level, clamp_index(y, last.y), clamp_index(z, last.z));
    uint4 words = load_words(row, clamp_index(x, last.x), bytes_per_pixel(image));

    /* In every format, a pixel of zero bits has the border colour. */
    words = border && !is_inside(x, y, z, last) ? (uint4)0 : words;

    uint4 stored = split_words(words, bytes_per_channel(type));
    uint4 channels = (uint4)(COMPONENTS(4, CONVERT_COMPONENT, __image_decode, stored));
    return colour_from_channels(channel_order_of(image), channels, is_integer(type) ? 1 : as_uint(1.0f));
}

HELPER void store(ulong image, struct level level, int x, int y, int z, uint4 colour)
{
    uint type = channel_type_of(image);
    uint4 channels = channels_from_colour(channel_order_of(image), colour);
    uint4 stored = (uint4)(COMPONENTS(4, CONVERT_COMPONENT, __image_encode, channels));
    uint4 words = join_channels(stored, bytes_per_channel(type));
    global uchar *row = row_address(image, level, y, z);
    if (is_inside(x, y, z, last_position_of(image, level)))
        store_words(row, x, bytes_per_pixel(image), words);
}

uint4 __image_read_texture(ulong image, int texture, float x, float y, float z)
{
    uint4 channels = as_uint4(__clarion_read_texture(texture, x, y, z));
    return colour_from_channels(channel_order_of(image), channels, as_uint(1.0f));
}

uint4 __image_fetch(ulong image, bool border, int x, int y, int z)
{
    uint addressing = border ? SAMPLER_ADDRESS_CLAMP : SAMPLER_ADDRESS_CLAMP_TO_EDGE;
    int texture = __clarion_find_texture(image, SAMPLER_FILTER_NEAREST | addressing);
    if (texture)
        return __image_read_texture(image, texture, x, y, z);
    return fetch(image, base_level_of(image), border, x, y, z);
}

void __image_store(ulong image, int x, int y, int z, uint4 colour)
{
    store(image, base_level_of(image), x, y, z, colour);
}

uint4 __image_fetch_level(ulong image, int level, bool border, int x, int y, int z)
{
    return fetch(image, level_of(image, clamp_index(level, descriptor_of(image)->levels - 1)), border, x, y, z);
}

void __image_store_level(ulong image, int level, int x, int y, int z, uint4 colour)
{
    if ((uint)level < (uint)descriptor_of(image)->levels)
        store(image, level_of(image, level), x, y, z, colour);
}
