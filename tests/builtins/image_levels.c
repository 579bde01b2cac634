/* Mipmapped images in kernels. Neighbouring work-items ask for different levels. */
#include "support/mipmaps.h"

#include <math.h>

enum { SAMPLES = 101 };

/* Of a vector with four components, those that an image with that many dimensions takes. */
static const char *const parts[] = {"", "x", "xy", "xyzw"};

static cl_program build_for(struct fixture *cl, const struct mipmap *mipmap)
{
    const char *source =
        "kernel void by_lod(IMAGE image, sampler_t sampler, global float4 *at, global float4 *out) {"
        "    size_t i = get_global_id(0);"
        "    out[i] = read_imagef(image, sampler, at[i].POSITION, at[i].w);"
        "}"
        "kernel void by_gradients(IMAGE image, sampler_t sampler, global float4 *at, global float4 *out, float4 x, float4 y) {"
        "    size_t i = get_global_id(0);"
        "    out[i] = read_imagef(image, sampler, at[i].POSITION, x.STEP * exp2(at[i].w), y.STEP * exp2(at[i].w));"
        "}"
        "kernel void number(write_only IMAGE image) {"
        "    int4 at = (int4)(get_global_id(0) / 7, get_global_id(1), get_global_id(2), get_global_id(0) % 7 - 1);"
        "    write_imagef(image, at.POSITION, at.w, convert_float4(at) * get_image_num_mip_levels(image) / 5);"
        "}";
    return build_program(cl, source,
                         format_text(cl, "-cl-fp32-correctly-rounded-divide-sqrt -DIMAGE=%s -DPOSITION=%s -DSTEP=%s",
                                     mipmap->type_name, parts[mipmap->coordinates], parts[mipmap->shrinking]));
}

struct choice {
    cl_filter_mode filter, mip_filter;
    cl_float least, most;
};

/* A pixel holds its position, so a linear filter gives the position that it was asked for. */
static double sample_level(const struct mipmap *mipmap, cl_filter_mode filter, const cl_float at[4], int level,
                           int component)
{
    if (component == 3)
        return level;
    if (component >= mipmap->shrinking)
        return at[component];
    double size = fmax(floor(ldexp((double)mipmap->extent[component], -level)), 1), position = at[component] * size;
    return fmin(fmax(filter == CL_FILTER_LINEAR ? position - 0.5 : floor(position), 0), size - 1);
}

static double sample(const struct mipmap *mipmap, struct choice choice, const cl_float at[4], int component)
{
    double lod = fmin(fmin(fmax(at[3], choice.least), choice.most), LEVELS - 1);
    if (choice.mip_filter == CL_FILTER_NEAREST)
        return sample_level(mipmap, choice.filter, at, (int)ceil(lod - 0.5), component);
    double share = lod - floor(lod);
    return (1 - share) * sample_level(mipmap, choice.filter, at, (int)lod, component) +
           share * sample_level(mipmap, choice.filter, at, (int)lod + 1, component);
}

static void choose_positions(const struct mipmap *mipmap, cl_float at[SAMPLES][4])
{
    for (int i = 0; i < SAMPLES; i++) {
        for (int axis = 0; axis < 3; axis++)
            at[i][axis] = axis < mipmap->shrinking ? (float)(i * (37 + 10 * axis) % 139 - 5) / 128
                                                   : (float)((size_t)i % mipmap->extent[axis]);
        at[i][3] = (float)(i * 7 % 29 - 4) / 4;
    }
}

static void compare(const struct mipmap *mipmap, struct choice choice, cl_float at[SAMPLES][4],
                    cl_float found[SAMPLES][4])
{
    for (int i = 0; i < SAMPLES; i++) {
        for (int component = 0; component < 4; component++) {
            double expected = sample(mipmap, choice, at[i], component);
            if (!(fabs(found[i][component] - expected) < 1e-4))
                FAIL("%s at (%g, %g, %g), lod %g: component %d is %g, not %g", mipmap->type_name, at[i][0], at[i][1],
                     at[i][2], at[i][3], component, found[i][component], expected);
        }
    }
}

static void check_lod(struct fixture *cl, const struct mipmap *mipmap, cl_kernel kernel, struct choice choice)
{
    cl_float at[SAMPLES][4], found[SAMPLES][4];
    choose_positions(mipmap, at);
    at[0][3] = NAN;
    at[1][3] = INFINITY;
    cl_sampler sampler = mip_sampler(cl, choice.filter, choice.mip_filter, choice.least, choice.most);
    LAUNCH(cl, kernel, GLOBAL(SAMPLES), VALUE(numbered_mipmap(cl, mipmap)), VALUE(sampler), IN(at), OUT(found));
    compare(mipmap, choice, at, found);
}

/* The longer step spans one pixel of level 0, slanting if it can. */
static void check_gradients(struct fixture *cl, const struct mipmap *mipmap, cl_kernel kernel)
{
    struct choice choice = {CL_FILTER_NEAREST, CL_FILTER_LINEAR, 0, CL_MAXFLOAT};
    cl_float at[SAMPLES][4], found[SAMPLES][4];
    choose_positions(mipmap, at);
    cl_float4 longer = {0}, shorter = {{0.5F / (float)mipmap->extent[0]}};
    for (int axis = 0; axis < mipmap->shrinking; axis++)
        longer.s[axis] = -1 / sqrtf((float)mipmap->shrinking) / (float)mipmap->extent[axis];
    cl_sampler sampler = mip_sampler(cl, choice.filter, choice.mip_filter, choice.least, choice.most);
    cl_mem image = numbered_mipmap(cl, mipmap);
    LAUNCH(cl, kernel, GLOBAL(SAMPLES), VALUE(image), VALUE(sampler), IN(at), OUT(found), VALUE(longer),
           VALUE(shorter));
    compare(mipmap, choice, at, found);
    LAUNCH(cl, kernel, GLOBAL(SAMPLES), VALUE(image), VALUE(sampler), IN(at), OUT(found), VALUE(shorter),
           VALUE(longer));
    compare(mipmap, choice, at, found);
}

/* Most of the work-items are outside their level, or have one that does not exist. */
static void check_writes(struct fixture *cl, const struct mipmap *mipmap, cl_kernel kernel)
{
    cl_mem image = blank_mipmap(cl, mipmap);
    LAUNCH(cl, kernel, GLOBAL(7 * mipmap->extent[0], mipmap->extent[1], mipmap->extent[2]), VALUE(image));
    for (size_t index = 0; index < LEVELS; index++)
        assert_level(cl, image, whole_level(cl, mipmap, index));
}

TEST(every_type_is_read_and_written_by_level)
{
    for (const struct mipmap *mipmap = mipmaps; mipmap < mipmaps + COUNT_OF(mipmaps); mipmap++) {
        cl_program program = build_for(cl, mipmap);
        check_lod(cl, mipmap, create_kernel(cl, program, "by_lod"),
                  (struct choice){CL_FILTER_LINEAR, CL_FILTER_NEAREST, 0, CL_MAXFLOAT});
        check_gradients(cl, mipmap, create_kernel(cl, program, "by_gradients"));
        check_writes(cl, mipmap, create_kernel(cl, program, "number"));
    }
}

TEST_AT_WIDTHS(a_sampler_blends_and_limits_levels, 0, 1)
{
    cl_kernel kernel = create_kernel(cl, build_for(cl, mipmaps), "by_lod");
    check_lod(cl, mipmaps, kernel, (struct choice){CL_FILTER_LINEAR, CL_FILTER_LINEAR, 0.75F, 2.5F});
    check_lod(cl, mipmaps, kernel, (struct choice){CL_FILTER_NEAREST, CL_FILTER_NEAREST, 9, 20});
}

TEST(without_a_level_it_is_the_first_and_an_ordinary_image_has_one)
{
    const char *source =
        "constant sampler_t nearest = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;"
        "kernel void k(image2d_t image, global float4 *out) {"
        "    out[0] = read_imagef(image, nearest, (float2)(1.5f, 0.5f));"
        "    out[1] = read_imagef(image, nearest, (float2)(1.5f, 0.5f), 1);"
        "    out[2] = get_image_num_mip_levels(image);"
        "}";
    cl_kernel kernel = build_kernel(cl, source, "");
    cl_float found[12];
    LAUNCH(cl, kernel, GLOBAL(1), VALUE(numbered_mipmap(cl, mipmaps)), OUT(found));
    ASSERT_ELEMENTS(found, 10, 3, 0, 0, 5, 1, 0, 1, LEVELS);
    cl_mem ordinary = own_memory(cl, clCreateImage2D(cl->context, CL_MEM_COPY_HOST_PTR, &four_floats, 21, 6, 0,
                                                     whole_level(cl, mipmaps, 0)->pixels, NULL));
    LAUNCH(cl, kernel, GLOBAL(1), VALUE(ordinary), OUT(found));
    ASSERT_ELEMENTS(found, 10, 3, 0, 0, 10, 3, 0, 0, 1);
}

TEST(a_depth_image_has_levels_too)
{
    const char *source = "kernel void put(write_only image2d_depth_t image) { write_imagef(image, (int2)0, 2, 0.5f); }"
                         "kernel void get(image2d_depth_t image, sampler_t sampler, global float *out) {"
                         "    *out = read_imagef(image, sampler, (float2)0, 2);"
                         "}";
    cl_program program = build_program(cl, source, "");
    const cl_image_format depth = {CL_DEPTH, CL_FLOAT};
    cl_mem image = own_memory(cl, clCreateImage(cl->context, 0, &depth, &mipmaps->description, NULL, NULL));
    cl_sampler sampler = mip_sampler(cl, CL_FILTER_NEAREST, CL_FILTER_NEAREST, 0, CL_MAXFLOAT);
    cl_float found[1];
    LAUNCH(cl, create_kernel(cl, program, "put"), GLOBAL(1), VALUE(image));
    LAUNCH(cl, create_kernel(cl, program, "get"), GLOBAL(1), VALUE(image), VALUE(sampler), OUT(found));
    ASSERT_ELEMENTS(found, 0.5F);
}
