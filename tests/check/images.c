/* Images in checked mode: correct uses of levels and of the built-in kernel report nothing. */
#include "check/checked.h"
#include "support/mipmaps.h"
#include "support/motion.h"

CPU_TEST(levels_are_inside_their_image)
{
    const char *source =
        "kernel void k(image2d_t from, write_only image2d_t to, sampler_t sampler, global float *out) {"
        "    int level = get_global_id(0);"
        "    float4 colour = read_imagef(from, sampler, (float2)1, level);"
        "    write_imagef(to, (int2)0, level, colour);"
        "    out[level] = colour.w;"
        "}";
    cl_kernel kernel = build_kernel(cl, source, "");
    cl_mem from = numbered_mipmap(cl, mipmaps), to = blank_mipmap(cl, mipmaps);
    cl_sampler sampler = mip_sampler(cl, CL_FILTER_LINEAR, CL_FILTER_LINEAR, 0, CL_MAXFLOAT);
    cl_float found[LEVELS];
    assert_string_equal(REPORT_OF(cl, kernel, GLOBAL(LEVELS), VALUE(from), VALUE(to), VALUE(sampler), OUT(found)), "");
    ASSERT_ELEMENTS(found, 0, 1, 2, 3, 4);
    ASSERT_CONTAINS(REPORT_OF(cl, kernel, GLOBAL(LEVELS + 1), VALUE(from), VALUE(to), VALUE(sampler), OUT(found)),
                    "write out of bounds");
}

CPU_TEST(the_built_in_kernel_has_no_fault)
{
    struct frames *frames = draw_frames(cl);
    cl_accelerator_intel accelerator = create_accelerator(
        cl, (cl_motion_estimation_desc_intel){CL_ME_MB_TYPE_8x8_INTEL, CL_ME_SUBPIXEL_MODE_QPEL_INTEL, 0,
                                              CL_ME_SEARCH_PATH_RADIUS_16_12_INTEL});
    cl_short vectors[4][2];
    cl_ushort residuals[4];
    assert_string_equal(REPORT_OF(cl, motion_kernel(cl), RANGE(.global = {16, 16}, .offset = {2, 4}),
                                  VALUE(accelerator), VALUE(frames->source_image), VALUE(frames->reference_image),
                                  VALUE((cl_mem)NULL), OUT(vectors), OUT(residuals)),
                        "");
    ASSERT_SUCCESS(FETCH(cl, clReleaseAcceleratorINTEL)(accelerator));
    ASSERT_ELEMENTS(vectors[3], 4 * MOTION_X, 4 * MOTION_Y);
}
