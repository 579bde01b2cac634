/* Images of the kind that a GPU's texture units can read. A kernel compares each way to read one with another. */
#include "support/objects.h"

enum { SIDE = 32, SLICES = 3, PIXELS = SIDE * SIDE, MOST_BYTES = 16 * PIXELS * SLICES };

/* Weights may have only 8 bits. */
#define FILTER_ERROR 0x1p-6F

static cl_mem create_image(struct fixture *cl, cl_image_format format, size_t slices, void *bytes)
{
    cl_image_desc description = {slices > 1 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D, SIDE, SIDE,
                                 .image_depth = slices};
    cl_int status;
    cl_mem image = clCreateImage(cl->context, CL_MEM_COPY_HOST_PTR, &format, &description, bytes, &status);
    ASSERT_SUCCESS(status);
    return own_memory(cl, image);
}

TEST(each_order_and_type_is_read_as_it_is_stored)
{
    static const cl_image_format formats[] = {
        {CL_RGBA, CL_UNORM_INT8},  {CL_BGRA, CL_SNORM_INT8},       {CL_ARGB, CL_UNORM_INT8}, {CL_RGBA, CL_HALF_FLOAT},
        {CL_RGBA, CL_SNORM_INT16}, {CL_LUMINANCE, CL_UNORM_INT16}, {CL_A, CL_UNORM_INT8},    {CL_RG, CL_FLOAT}};
    const char *source = "constant sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;"
                         "constant sampler_t linear = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;"
                         "float most(float4 v) { v = fabs(v); return max(max(v.x, v.y), max(v.z, v.w)); }"
                         "kernel void k(image2d_t image, read_write image2d_t twin, global float2 *errors) {"
                         "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
                         "    float4 own, left;"
                         "    for (int x = at.x - 1; x <= at.x; x++)"
                         "        left = own, own = read_imagef(image, nearest, (int2)(x, at.y));"
                         "    float4 blend = read_imagef(image, linear, convert_float2(at) + (float2)(0.25f, 0.5f));"
                         "    errors[at.y * 32 + at.x] = (float2)(most(own - read_imagef(twin, at)),"
                         "                                        most(blend - mix(own, left, 0.25f))); }";
    cl_kernel kernel = build_kernel(cl, source, "-cl-std=CL3.0");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        unsigned char *bytes = numbered_bytes(cl, MOST_BYTES);
        cl_channel_type type = formats[i].image_channel_data_type;
        for (size_t at = 1; at < MOST_BYTES && (type == CL_HALF_FLOAT || type == CL_FLOAT); at += 2)
            bytes[at] = type == CL_FLOAT ? 0x3e : (bytes[at] & 0x87) | 0x30;
        cl_float errors[PIXELS][2];
        LAUNCH(cl, kernel, GLOBAL(SIDE, SIDE), VALUE(create_image(cl, formats[i], 1, bytes)),
               VALUE(create_image(cl, formats[i], 1, bytes)), OUT(errors));
        for (size_t at = 0; at < PIXELS; at++)
            if (!(errors[at][0] <= 0x1p-23F && errors[at][1] <= FILTER_ERROR))
                FAIL("format %zu, pixel %zu: errors of %g and %g", i, at, errors[at][0], errors[at][1]);
    }
}

TEST(a_filter_sees_each_change_to_a_volume)
{
    cl_program program = build_program(
        cl,
        "constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;"
        "kernel void look(image3d_t image, global float *out)"
        "{ out[get_global_id(0)] = read_imagef(image, linear, (float4)(9, 9, get_global_id(0) + 1, 0)).x; }"
        "kernel void paint(write_only image3d_t image)"
        "{ write_imagef(image, (int4)(get_global_id(0), get_global_id(1), 0, 0), 8); }",
        "-cl-std=CL3.0");
    cl_kernel look = create_kernel(cl, program, "look");
    cl_mem image = create_image(cl, (cl_image_format){CL_R, CL_FLOAT}, SLICES, allocate(cl, MOST_BYTES));
    const size_t slice[] = {SIDE, SIDE, 1};
    cl_float seen[2];
    LAUNCH(cl, look, GLOBAL(2), VALUE(image), OUT(seen));
    ASSERT_ELEMENTS(seen, 0, 0);
    ASSERT_SUCCESS(clEnqueueFillImage(cl->queue, image, (float[4]){2}, (size_t[]){0, 0, 2}, slice, NO_EVENTS));
    LAUNCH(cl, look, GLOBAL(2), VALUE(image), OUT(seen));
    ASSERT_ELEMENTS(seen, 0, 1);
    LAUNCH(cl, create_kernel(cl, program, "paint"), GLOBAL(SIDE, SIDE), VALUE(image));
    LAUNCH(cl, look, GLOBAL(2), VALUE(image), OUT(seen));
    ASSERT_ELEMENTS(seen, 4, 1);
    ASSERT_SUCCESS(clEnqueueCopyImage(cl->queue, image, image, (size_t[3]){0}, (size_t[]){0, 0, 1}, slice, NO_EVENTS));
    LAUNCH(cl, look, GLOBAL(2), VALUE(image), OUT(seen));
    ASSERT_ELEMENTS(seen, 8, 5);
}
