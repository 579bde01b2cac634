/* Reading and writing every format that the device lists. */
#include "support/harness.h"

#include <CL/cl_ext.h>
#include <CL/cl_half.h>
#include <math.h>

enum { PIXELS = 259, MAX_PIXEL_BYTES = 16, MAX_FORMATS = 256 };

/* For red, green, blue and alpha, `sources` has the stored channel, or else '.' for the default. */
static const struct order {
    cl_channel_order id;
    size_t channels;
    const char *sources;
} orders[] = {
    {CL_R, 1, "0..."},     {CL_A, 1, "...0"},     {CL_RG, 2, "01.."},        {CL_RGBA, 4, "0123"},
    {CL_BGRA, 4, "2103"},  {CL_ARGB, 4, "1230"},  {CL_INTENSITY, 1, "0000"}, {CL_LUMINANCE, 1, "000."},
    {CL_DEPTH, 1, "0..."}, {CL_sRGBA, 4, "0123"},
};

enum kind { NORMALISED, REAL, SIGNED, UNSIGNED };

static const struct type {
    cl_channel_type id;
    enum kind kind;
    size_t size;
    double lowest, highest;
} types[] = {
    {CL_UNORM_INT8, NORMALISED, 1, 0, 255},
    {CL_UNORM_INT16, NORMALISED, 2, 0, 65535},
    {CL_SNORM_INT8, NORMALISED, 1, -128, 127},
    {CL_SNORM_INT16, NORMALISED, 2, -32768, 32767},
    {CL_SIGNED_INT8, SIGNED, 1, -128, 127},
    {CL_SIGNED_INT16, SIGNED, 2, -32768, 32767},
    {CL_SIGNED_INT32, SIGNED, 4, CL_INT_MIN, CL_INT_MAX},
    {CL_UNSIGNED_INT8, UNSIGNED, 1, 0, 255},
    {CL_UNSIGNED_INT16, UNSIGNED, 2, 0, 65535},
    {CL_UNSIGNED_INT32, UNSIGNED, 4, 0, CL_UINT_MAX},
    {CL_HALF_FLOAT, REAL, 2, 0, 0},
    {CL_FLOAT, REAL, 4, 0, 0},
};

struct format {
    cl_image_format id;
    struct order order;
    struct type type;
};

static struct format describe(cl_image_format id)
{
    struct format format = {.id = id};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i].id == id.image_channel_order)
            format.order = orders[i];
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].id == id.image_channel_data_type)
            format.type = types[i];
    if (!format.order.id || !format.type.id)
        FAIL("no reference for order %#x, type %#x", id.image_channel_order, id.image_channel_data_type);
    return format;
}

static double stored_value(struct type type, const cl_uchar *pixels, size_t index)
{
    union {
        cl_uint bits;
        cl_float real;
    } channel = {0};
    memcpy(&channel, pixels + index * type.size, type.size);
    if (type.kind == REAL)
        return type.id == CL_FLOAT ? channel.real : cl_half_to_float((cl_half)channel.bits);
    return channel.bits > type.highest ? channel.bits + 2 * type.lowest : channel.bits;
}

static double expected_component(const struct format *format, const cl_uchar *pixels, size_t x, size_t component)
{
    char source = format->order.sources[component];
    if (source == '.')
        return component == 3;
    if (x >= PIXELS)
        return 0;
    double value = stored_value(format->type, pixels, x * format->order.channels + (size_t)(source - '0'));
    if (format->type.kind == NORMALISED)
        value = fmax(value / format->type.highest, -1);
    if (format->order.id == CL_sRGBA && component < 3)
        value = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    return value;
}

static double tolerance(const struct format *format, double expected)
{
    if (format->type.kind != NORMALISED || expected == 0 || fabs(expected) == 1)
        return 0;
    double ulps = format->type.id == CL_UNORM_INT8 ? 1.5 : 0.5; /* the others must survive being scaled back up */
    return format->order.id == CL_sRGBA ? 2e-6 * expected : ldexp(ulps, ilogb(expected) - 23);
}

static void check_value(const struct format *format, size_t x, double actual, double expected, double allowed)
{
    if (actual != expected && !(isnan(actual) && isnan(expected)) && !(fabs(actual - expected) <= allowed))
        FAIL("order %#x, type %#x, pixel %zu: %.9g, not %.9g", format->order.id, format->type.id, x, actual, expected);
}

static cl_mem create_row(struct fixture *cl, const struct format *format, cl_mem_flags access, cl_uchar *pixels)
{
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = PIXELS, .image_height = 1};
    cl_int status;
    cl_mem image =
        clCreateImage(cl->context, access | CL_MEM_COPY_HOST_PTR, &format->id, &description, pixels, &status);
    ASSERT_SUCCESS(status);
    return own_memory(cl, image);
}

/* The pixel after the last is the border. */
static void check_reading(struct fixture *cl, cl_kernel kernel, const struct format *format)
{
    cl_uchar pixels[PIXELS * MAX_PIXEL_BYTES];
    size_t pixel_bytes = format->order.channels * format->type.size;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (cl_uchar)(i / pixel_bytes + (i / pixel_bytes % 255 ? i % pixel_bytes * 37 : 0));
    double colours[PIXELS + 1][4];
    LAUNCH(cl, kernel, GLOBAL(PIXELS + 1), VALUE(create_row(cl, format, CL_MEM_READ_ONLY, pixels)),
           VALUE((cl_int)format->type.kind), OUT(colours));
    for (size_t x = 0; x <= PIXELS; x++) {
        for (size_t component = 0; component < (format->order.id == CL_DEPTH ? 1 : 4); component++) {
            double expected = expected_component(format, pixels, x, component);
            bool may_flush = fabs(expected) < 0x1p-126 && !keeps_denormals(cl, 32);
            check_value(format, x, colours[x][component], expected,
                        may_flush ? fabs(expected) : tolerance(format, expected));
        }
    }
}

static double colour_to_write(struct type type, size_t index)
{
    const float specials[] = {NAN, INFINITY, -INFINITY, 1, -1, 0.5f, 1e30f, 1e-6f};
    cl_uint scrambled = (cl_uint)index * 0x9e3779b9;
    switch (type.kind) {
    case SIGNED: return (cl_int)scrambled >> index % 31;
    case UNSIGNED: return scrambled >> index % 31;
    default: return index < 4 * COUNT_OF(specials) ? specials[index / 4] : (float)(cl_int)scrambled * 0x1.2p-31f;
    }
}

static double expected_channel(struct type type, double value)
{
    if (type.kind == REAL)
        return type.id == CL_FLOAT ? value : cl_half_to_float(cl_half_from_double(value, CL_HALF_RTE));
    if (type.kind == NORMALISED)
        value = isnan(value) ? 0 : rintf((float)value * (float)type.highest);
    return fmin(fmax(value, type.lowest), type.highest);
}

static double expected_srgb(double value)
{
    double linear = fmin(fmax(value, 0), 1);
    return 255 * (linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

static void check_writing(struct fixture *cl, cl_kernel kernel, const struct format *format)
{
    cl_uchar pixels[PIXELS * MAX_PIXEL_BYTES] = {0};
    double colours[PIXELS * 4];
    for (size_t i = 0; i < COUNT_OF(colours); i++)
        colours[i] = colour_to_write(format->type, i);
    cl_mem image = create_row(cl, format, CL_MEM_WRITE_ONLY, pixels);
    LAUNCH(cl, kernel, GLOBAL(PIXELS), VALUE(image), VALUE((cl_int)format->type.kind), IN(colours));
    ASSERT_SUCCESS(clEnqueueReadImage(cl->queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){PIXELS, 1, 1}, 0, 0, pixels,
                                      0, NULL, NULL));
    for (size_t index = 0; index < PIXELS * format->order.channels; index++) {
        size_t x = index / format->order.channels, channel = index % format->order.channels;
        size_t component = (size_t)(strchr(format->order.sources, '0' + (int)channel) - format->order.sources);
        double value = colours[4 * x + component];
        bool is_srgb = format->order.id == CL_sRGBA && component < 3;
        check_value(format, x, stored_value(format->type, pixels, index),
                    is_srgb ? expected_srgb(value) : expected_channel(format->type, value), is_srgb ? 0.503 : 0);
    }
}

/* The first few formats get a variant of the kernel each, and the others share the general one. */
static void for_each_format(struct fixture *cl, cl_mem_flags access, const char *source,
                            void (*check)(struct fixture *, cl_kernel, const struct format *))
{
    cl_image_format formats[MAX_FORMATS];
    cl_uint count;
    ASSERT_SUCCESS(
        clGetSupportedImageFormats(cl->context, access, CL_MEM_OBJECT_IMAGE2D, MAX_FORMATS, formats, &count));
    assert_in_range(count, 1, MAX_FORMATS);
    cl_program program = build_program(cl, source, "-cl-std=CL3.0");
    cl_kernel colour = create_kernel(cl, program, "colour"), depth = create_kernel(cl, program, "depth");
    for (cl_uint i = 0; i < count; i++) {
        if (formats[i].image_channel_order >= CL_YUYV_INTEL) /* image_yuv.c has these */
            continue;
        struct format format = describe(formats[i]);
        check(cl, format.order.id == CL_DEPTH ? depth : colour, &format);
    }
}

TEST(every_format_reads)
{
    for_each_format(cl, CL_MEM_READ_ONLY,
                    "constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;\n"
                    "#define READ(suffix) read_image##suffix(image, border, (int2)(get_global_id(0), 0))\n"
                    "kernel void colour(image2d_t image, int kind, global double4 *out) {"
                    "    out[get_global_id(0)] = kind == 2 ? convert_double4(READ(i)) :"
                    "                            kind == 3 ? convert_double4(READ(ui)) : convert_double4(READ(f));"
                    "}"
                    "kernel void depth(image2d_depth_t image, int kind, global double4 *out) {"
                    "    out[get_global_id(0)] = READ(f);"
                    "}",
                    check_reading);
}

TEST(every_format_writes)
{
    for_each_format(cl, CL_MEM_WRITE_ONLY,
                    "#define WRITE(suffix, value) write_image##suffix(image, (int2)(get_global_id(0), 0), value)\n"
                    "kernel void colour(write_only image2d_t image, int kind, global double4 *in) {"
                    "    double4 value = in[get_global_id(0)];"
                    "    if (kind == 2) WRITE(i, convert_int4(value));"
                    "    else if (kind == 3) WRITE(ui, convert_uint4(value));"
                    "    else WRITE(f, convert_float4(value));"
                    "}"
                    "kernel void depth(write_only image2d_depth_t image, int kind, global double4 *in) {"
                    "    WRITE(f, (float)in[get_global_id(0)].x);"
                    "}",
                    check_writing);
}

TEST(every_srgb_value_survives_being_read_and_written)
{
    const char *source = "kernel void k(read_write image2d_t image) {"
                         "    int2 at = (int2)(get_global_id(0), 0);"
                         "    write_imagef(image, at, read_imagef(image, at).yzxw);"
                         "}";
    struct format format = describe((cl_image_format){CL_sRGBA, CL_UNORM_INT8});
    cl_uint pixels[PIXELS], expected[PIXELS];
    for (cl_uint i = 0; i < PIXELS; i++) {
        pixels[i] = (i & 0xff) * 0x01000100;
        expected[i] = (i & 0xff) * 0x01000001;
    }
    cl_mem image = create_row(cl, &format, CL_MEM_READ_WRITE, (cl_uchar *)pixels);
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), GLOBAL(PIXELS), VALUE(image));
    ASSERT_SUCCESS(clEnqueueReadImage(cl->queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){PIXELS, 1, 1}, 0, 0, pixels,
                                      0, NULL, NULL));
    ASSERT_ARRAYS_EQUAL(pixels, expected, PIXELS);
}
