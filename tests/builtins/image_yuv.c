/* Reading Intel's YUV images in kernels. */
#include "support/objects.h"

#include <CL/cl_ext.h>
#include <math.h>

enum { WIDTH = 36, HEIGHT = 8, PITCH = 78, BYTES = PITCH * HEIGHT * 3 / 2 };

/* More than a kernel has variants for. */
enum { ORDINARY_FORMATS = 14 };

static const struct layout {
    cl_channel_order order;
    const char *pair; /* the bytes of two pixels, or NULL for planes */
} layouts[] = {{CL_YUYV_INTEL, "YUYV"},
               {CL_UYVY_INTEL, "UYVY"},
               {CL_YVYU_INTEL, "YVYU"},
               {CL_VYUY_INTEL, "VYUY"},
               {CL_NV12_INTEL, NULL}};

static double component_at(const struct layout *layout, const unsigned char *bytes, int x, int y, int component)
{
    if (component == 3)
        return 1;
    char channel = "VYU"[component];
    x = x < WIDTH ? x : WIDTH - 1;
    long index = channel == 'Y' ? y * PITCH + x : (HEIGHT + y / 2) * PITCH + x / 2 * 2 + (channel == 'V');
    if (layout->pair)
        index = y * PITCH + x / 2 * 4 + ((x % 2 ? strrchr : strchr)(layout->pair, channel) - layout->pair);
    return bytes[index] / 255.0;
}

static void check_layout(struct fixture *cl, cl_kernel kernel, const struct layout *layout)
{
    unsigned char *bytes = numbered_bytes(cl, BYTES);
    cl_mem frame = own_memory(
        cl, clCreateImage2D(cl->context, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_USE_HOST_PTR,
                            &(cl_image_format){layout->order, CL_UNORM_INT8}, WIDTH, HEIGHT, PITCH, bytes, NULL));
    cl_float found[HEIGHT * WIDTH][2][4];
    LAUNCH(cl, kernel, GLOBAL(WIDTH, HEIGHT), VALUE(frame), OUT(found));
    for (int i = 0; i < HEIGHT * WIDTH * 4; i++) {
        int component = i % 4, x = i / 4 % WIDTH, y = i / 4 / WIDTH;
        double own = component_at(layout, bytes, x, y, component),
               next = component_at(layout, bytes, x + 1, y, component);
        cl_float plain = found[i / 4][0][component], blended = found[i / 4][1][component];
        if (!(fabs(plain - own) < 1e-6 && fabs(blended - (0.75 * own + 0.25 * next)) < 1e-6))
            FAIL("order %#x, pixel (%d, %d), component %d: %g and %g, from %g and %g", layout->order, x, y, component,
                 plain, blended, own, next);
    }
}

TEST(every_layout_reads_as_v_y_and_u)
{
    const char *source = "constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;"
                         "kernel void k(image2d_t frame, global float8 *out) {"
                         "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
                         "    out[at.y * get_image_width(frame) + at.x] = (float8)(read_imagef(frame, at),"
                         "        read_imagef(frame, linear, convert_float2(at) + (float2)(0.75f, 0.5f)));"
                         "}";
    cl_kernel kernel = build_kernel(cl, source, "");
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        check_layout(cl, kernel, &layouts[i]);
}

TEST(a_general_variant_made_for_other_formats_is_not_used)
{
    const char *source = "kernel void k(image2d_t image, global float4 *out) { *out = read_imagef(image, (int2)0); }";
    cl_kernel kernel = build_kernel(cl, source, "");
    cl_image_format formats[128];
    ASSERT_SUCCESS(clGetSupportedImageFormats(cl->context, 0, CL_MEM_OBJECT_IMAGE2D, COUNT_OF(formats), formats, NULL));
    formats[ORDINARY_FORMATS] = (cl_image_format){CL_UYVY_INTEL, CL_UNORM_INT8};
    cl_uchar bytes[32] = {0, 255, 0};
    cl_float found[4];
    for (int i = 0; i <= ORDINARY_FORMATS; i++) {
        cl_mem image =
            clCreateImage2D(cl->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &formats[i], 2, 1, 0, bytes, NULL);
        LAUNCH(cl, kernel, GLOBAL(1), VALUE(own_memory(cl, image)), OUT(found));
    }
    ASSERT_ELEMENTS(found, 0, 1, 0, 1);
}

TEST(what_is_written_to_planes_is_read_from_the_whole)
{
    listen_to_errors(cl);
    const char *source =
        "kernel void paint(write_only image2d_t y, write_only image2d_t uv) {"
        "    write_imageui(y, (int2)(3, 2), 51); write_imageui(uv, (int2)(1, 1), (uint4)(0, 255, 0, 0));"
        "}"
        "kernel void look(image2d_t frame, global int4 *out) {"
        "    *out = convert_int4_rte(255 * read_imagef(frame, (int2)(3, 2)));"
        "}"
        "kernel void change(read_write image2d_t frame) {}";
    cl_program program = build_program(cl, source, "-cl-std=CL3.0");
    const cl_image_format nv12 = {CL_NV12_INTEL, CL_UNORM_INT8};
    cl_mem_flags flags = CL_MEM_HOST_NO_ACCESS | CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL;
    cl_mem frame = own_memory(cl, clCreateImage2D(cl->context, flags | CL_MEM_READ_ONLY, &nv12, 4, 4, 0, NULL, NULL)),
           planes[2];
    for (size_t i = 0; i < 2; i++)
        planes[i] = own_memory(
            cl,
            clCreateImage(cl->context, CL_MEM_WRITE_ONLY, &(cl_image_format){i ? CL_RG : CL_R, CL_UNSIGNED_INT8},
                          &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .image_depth = i, .mem_object = frame}, NULL, NULL));
    cl_int found[4];
    cl_kernel look = create_kernel(cl, program, "look");
    LAUNCH(cl, create_kernel(cl, program, "paint"), GLOBAL(1), VALUE(planes[0]), VALUE(planes[1]));
    LAUNCH(cl, look, GLOBAL(1), VALUE(frame), OUT(found));
    ASSERT_ELEMENTS(found, 255, 51, 0, 255);

    cl_mem closed =
        own_memory(cl, clCreateImage2D(cl->context, flags | CL_MEM_NO_ACCESS_INTEL, &nv12, 4, 4, 0, NULL, NULL));
    ASSERT_REFUSED(CL_INVALID_ARG_VALUE, "CL_MEM_NO_ACCESS_INTEL", clSetKernelArg, look, 0, sizeof(cl_mem),
                   (void *)&closed);
    ASSERT_REFUSED(CL_INVALID_ARG_VALUE, "is written", clSetKernelArg, create_kernel(cl, program, "change"), 0,
                   sizeof(cl_mem), (void *)&frame);
}
