/* Image types, addressing modes, filters and queries. The images are single floats in host memory, with padding around
 * every row and slice, where no kernel may read or write. */
#include "support/objects.h"

#include <math.h>

enum { WIDTH = 5, HEIGHT = 4, DEPTH = 3, ROW = 8, SLICE = ROW * (HEIGHT + 1), MARGIN = 2 * SLICE };
enum { FLOATS = MARGIN + DEPTH * SLICE + MARGIN, PADDING = -1000, SAMPLES = 150 };

/* A kernel's coordinate is `swizzle` of x, y and z, where z is an array's layer. */
static const struct shape {
    const char *name, *swizzle;
    cl_mem_object_type type;
    int dimensions;
    int size[3];
} shapes[] = {
    {"image1d_t", "x", CL_MEM_OBJECT_IMAGE1D, 1, {WIDTH, 1, 1}},
    {"image1d_array_t", "xz", CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, {WIDTH, 1, DEPTH}},
    {"image2d_t", "xy", CL_MEM_OBJECT_IMAGE2D, 2, {WIDTH, HEIGHT, 1}},
    {"image2d_array_t", "xyzw", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, {WIDTH, HEIGHT, DEPTH}},
    {"image3d_t", "xyzw", CL_MEM_OBJECT_IMAGE3D, 3, {WIDTH, HEIGHT, DEPTH}},
};

static const cl_image_format single_float = {CL_R, CL_FLOAT};

static bool is_inside(const struct shape *shape, const int at[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (at[axis] < 0 || at[axis] >= shape->size[axis])
            return false;
    return true;
}

/* Outside, this is the border colour. */
static float pixel_at(const struct shape *shape, const int at[3])
{
    return is_inside(shape, at) ? (float)(1 + (at[0] * 7 + at[1] * 23 + at[2] * 41) % 59) : 0;
}

static float *create_pixels(struct fixture *cl, const struct shape *shape, float scale)
{
    float *memory = allocate(cl, FLOATS * sizeof *memory);
    for (int i = 0; i < FLOATS; i++) {
        int offset = i - MARGIN, at[] = {offset % ROW, offset % SLICE / ROW, offset / SLICE};
        memory[i] = is_inside(shape, at) ? scale * pixel_at(shape, at) : PADDING;
    }
    return memory;
}

static cl_mem create_image(struct fixture *cl, const struct shape *shape, float *memory)
{
    cl_image_desc description = {.image_type = shape->type,
                                 .image_width = WIDTH,
                                 .image_height = HEIGHT,
                                 .image_depth = DEPTH,
                                 .image_array_size = DEPTH,
                                 .image_row_pitch = ROW * sizeof(float),
                                 .image_slice_pitch = shape->size[2] > 1 ? SLICE * sizeof(float) : 0};
    cl_int status;
    cl_mem image =
        clCreateImage(cl->context, CL_MEM_USE_HOST_PTR, &single_float, &description, memory + MARGIN, &status);
    ASSERT_SUCCESS(status);
    return own_memory(cl, image);
}

/* Joins a kernel's text, in which EACH(PART) repeats PART(index, image type, swizzle) for all the shapes. */
static cl_kernel build_for_shapes(struct fixture *cl, const char *source)
{
    const char *each = "#define EACH(PART)";
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        each = format_text(cl, "%s PART(%zu, %s, %s)", each, i, shapes[i].name, shapes[i].swizzle);
    return build_kernel(cl, format_text(cl, "%s\n%s", each, source), "-cl-std=CL3.0");
}

#define ALL_OF(images) VALUE(images[0]), VALUE(images[1]), VALUE(images[2]), VALUE(images[3]), VALUE(images[4])

struct mode {
    bool is_normalised;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

static int address(cl_addressing_mode addressing, int index, int size)
{
    int period = addressing == CL_ADDRESS_REPEAT ? size : 2 * size, folded = (index % period + period) % period;
    switch (addressing) {
    case CL_ADDRESS_CLAMP: return index;
    case CL_ADDRESS_REPEAT: return folded;
    case CL_ADDRESS_MIRRORED_REPEAT: return folded < size ? folded : period - 1 - folded;
    default: return (int)fmin(fmax(index, 0), size - 1);
    }
}

/* Sums over the corners of a cube, along whose unfiltered axes the second corner has no weight. */
static double expected_sample(const struct shape *shape, struct mode mode, const float *coordinate)
{
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        double weight = 1;
        int at[3];
        for (int axis = 0; axis < 3; axis++) {
            int size = shape->size[axis], step = corner >> axis & 1;
            bool is_sampled = axis < shape->dimensions, is_filtered = is_sampled && mode.filter == CL_FILTER_LINEAR;
            double position = (double)coordinate[axis] * (mode.is_normalised ? size : 1) - (is_filtered ? 0.5 : 0);
            double fraction = is_filtered ? position - floor(position) : 0;
            weight *= step ? fraction : 1 - fraction;
            at[axis] = is_sampled ? address(mode.addressing, (int)floor(position) + step, size)
                                  : address(CL_ADDRESS_CLAMP_TO_EDGE, (int)rintf(coordinate[axis]), size);
        }
        sum += weight * pixel_at(shape, at);
    }
    return sum;
}

struct sampling {
    cl_kernel kernel;
    cl_mem images[COUNT_OF(shapes)];
    float coordinates[SAMPLES][4];
    float results[SAMPLES][COUNT_OF(shapes)];
};

static struct sampling *prepare_sampling(struct fixture *cl, const char *conversion)
{
    struct sampling *sampling = allocate(cl, sizeof *sampling);
    sampling->kernel = build_for_shapes(
        cl, format_text(cl,
                        "#define PARAMETER(i, type, swizzle) type image##i,\n"
                        "#define READ(i, type, swizzle) *out++ = read_imagef(image##i, sampler, at.swizzle).x;\n"
                        "#define at %s(in[get_global_id(0)])\n"
                        "kernel void k(EACH(PARAMETER) sampler_t sampler, global float4 *in, global float *out) {"
                        "    out += 5 * get_global_id(0);"
                        "    EACH(READ)"
                        "}",
                        conversion));
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        sampling->images[i] = create_image(cl, &shapes[i], create_pixels(cl, &shapes[i], 1));
    return sampling;
}

static void sample(struct fixture *cl, struct sampling *sampling, struct mode mode)
{
    cl_int status;
    cl_sampler sampler = clCreateSampler(cl->context, mode.is_normalised, mode.addressing, mode.filter, &status);
    ASSERT_SUCCESS(status);
    LAUNCH(cl, sampling->kernel, GLOBAL(SAMPLES), ALL_OF(sampling->images), VALUE(own_sampler(cl, sampler)),
           IN(sampling->coordinates), OUT(sampling->results));
}

/* The coordinates are `offset` from multiples of `step`, and reach beyond both sides of the images. */
static void check_samples(struct fixture *cl, struct sampling *sampling, struct mode mode, float step, float offset)
{
    const int periods[] = {SAMPLES, 61, 37};
    for (int i = 0; i < SAMPLES; i++)
        for (int axis = 0; axis < 3; axis++)
            sampling->coordinates[i][axis] =
                floorf((float)(i * 7 % periods[axis]) / (float)periods[axis] * 9 / step - 2 / step) * step + offset;
    sample(cl, sampling, mode);
    /* A texture unit's weights have 8 bits, and pixels differ by up to 59. */
    bool may_round = mode.filter == CL_FILTER_LINEAR &&
                     QUERY(cl_device_type, clGetDeviceInfo, cl->device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
    for (int i = 0; i < SAMPLES; i++) {
        for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
            const float *at = sampling->coordinates[i];
            double expected = expected_sample(&shapes[shape], mode, at), actual = sampling->results[i][shape];
            if (!(fabs(actual - expected) < (may_round ? 59.0 / 128 : 1e-4)))
                FAIL("%s, sampler %d %#x %#x at (%g, %g, %g): %g, not %g", shapes[shape].name, mode.is_normalised,
                     mode.addressing, mode.filter, at[0], at[1], at[2], actual, expected);
        }
    }
}

/* Whatever the position, the result is a blend of pixels and the border, and owes nothing to the padding. */
static void check_wild_samples(struct fixture *cl, struct sampling *sampling, struct mode mode)
{
    const float wild[] = {NAN, INFINITY, -INFINITY, 0x1p31f, -0x1.1p31f, 1e30f, -1e-30f, -1, WIDTH};
    for (size_t i = 0; i < SAMPLES; i++) {
        sampling->coordinates[i][0] = wild[i % COUNT_OF(wild)];
        sampling->coordinates[i][1] = wild[i / 4 % COUNT_OF(wild)];
        sampling->coordinates[i][2] = wild[i / 16 % COUNT_OF(wild)];
    }
    sample(cl, sampling, mode);
    for (size_t i = 0; i < SAMPLES; i++)
        for (size_t shape = 0; shape < COUNT_OF(shapes); shape++)
            assert_true(sampling->results[i][shape] >= 0 && sampling->results[i][shape] < 60);
}

TEST(samplers_follow_the_formulas_and_stay_inside)
{
    struct sampling *sampling = prepare_sampling(cl, "");
    for (cl_addressing_mode addressing = CL_ADDRESS_NONE; addressing <= CL_ADDRESS_MIRRORED_REPEAT; addressing++) {
        for (int choice = addressing >= CL_ADDRESS_REPEAT ? 2 : 0; choice < 4; choice++) {
            struct mode mode = {choice & 2, addressing, choice & 1 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST};
            if (addressing != CL_ADDRESS_NONE)
                check_samples(cl, sampling, mode, 0x1p-4f, mode.is_normalised ? 0x1p-8f : 0);
            check_wild_samples(cl, sampling, mode);
        }
    }
}

TEST(integer_coordinates_clamp)
{
    struct sampling *sampling = prepare_sampling(cl, "convert_int4");
    check_samples(cl, sampling, (struct mode){false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST}, 1, 0);
    check_samples(cl, sampling, (struct mode){false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST}, 1, 0);
}

/* The range reaches beyond the images on every side. Coordinates that an image lacks must be 0, or work-items race. */
TEST(writes_outside_an_image_are_dropped)
{
    cl_kernel kernel = build_for_shapes(
        cl, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
            "#define PARAMETER(i, type, swizzle) read_write type image##i,\n"
            "#define SCALE(i, type, swizzle) { int4 used = 0; used.swizzle = at.swizzle; if (all(used == at))"
            "    write_imageh(image##i, at.swizzle, (half)factor * read_imageh(image##i, at.swizzle)); }\n"
            "kernel void k(EACH(PARAMETER) float factor) {"
            "    int4 at = (int4)(get_global_id(0) - 2, get_global_id(1) - 1, get_global_id(2) - 1, 0);"
            "    EACH(SCALE)"
            "}");
    float *memory[COUNT_OF(shapes)];
    cl_mem images[COUNT_OF(shapes)];
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        images[i] = create_image(cl, &shapes[i], memory[i] = create_pixels(cl, &shapes[i], 1));
    LAUNCH(cl, kernel, GLOBAL(WIDTH + 4, HEIGHT + 2, DEPTH + 2), ALL_OF(images), VALUE(2.0f));
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        size_t region[] = {WIDTH, shapes[i].size[1], 1}, row_pitch, slice_pitch;
        region[shapes[i].dimensions == 1 ? 1 : 2] = shapes[i].size[2];
        cl_int status;
        void *mapped = clEnqueueMapImage(cl->queue, images[i], CL_TRUE, CL_MAP_READ, (size_t[3]){0}, region, &row_pitch,
                                         &slice_pitch, 0, NULL, NULL, &status);
        ASSERT_SUCCESS(status);
        ASSERT_ARRAYS_EQUAL(memory[i], create_pixels(cl, &shapes[i], 2), FLOATS);
        ASSERT_SUCCESS(clEnqueueUnmapMemObject(cl->queue, images[i], mapped, 0, NULL, NULL));
    }
}

TEST(queries_describe_each_type)
{
    cl_kernel kernel = build_for_shapes(
        cl, "#define PARAMETER(i, type, swizzle) type image##i,\n"
            "kernel void k(EACH(PARAMETER) global int16 *out) {"
            "    *out = (int16)(get_image_width(image0), get_image_array_size(image1), get_image_dim(image2),"
            "                   get_image_dim(image3), get_image_array_size(image3), get_image_height(image3),"
            "                   get_image_dim(image4), get_image_height(image4), get_image_depth(image4),"
            "                   get_image_channel_order(image1), get_image_channel_data_type(image4));"
            "}");
    cl_mem images[COUNT_OF(shapes)];
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        images[i] = create_image(cl, &shapes[i], create_pixels(cl, &shapes[i], 1));
    cl_int out[16];
    LAUNCH(cl, kernel, GLOBAL(1), ALL_OF(images), OUT(out));
    ASSERT_ELEMENTS(out, WIDTH, DEPTH, WIDTH, HEIGHT, WIDTH, HEIGHT, DEPTH, HEIGHT, WIDTH, HEIGHT, DEPTH, 0, HEIGHT,
                    DEPTH, CL_R, CL_FLOAT);
}

TEST(a_buffer_image_shares_its_buffer)
{
    const char *source = "kernel void k(read_write image1d_buffer_t image) {"
                         "    int x = get_global_id(0);"
                         "    write_imagef(image, x, read_imagef(image, x) + get_image_width(image));"
                         "}";
    float pixels[] = {1, 2, 3, 4};
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER,
                                 .image_width = 3,
                                 .buffer = create_buffer(cl, pixels, sizeof pixels)};
    cl_int status;
    cl_mem image = clCreateImage(cl->context, CL_MEM_READ_WRITE, &single_float, &description, NULL, &status);
    ASSERT_SUCCESS(status);
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), GLOBAL(4), VALUE(own_memory(cl, image)));
    read_buffer(cl, description.buffer, pixels, sizeof pixels);
    ASSERT_ELEMENTS(pixels, 4, 5, 6, 4);
}
