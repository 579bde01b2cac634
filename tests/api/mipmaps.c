/* Mipmapped images as the host sees them. */
#include "support/mipmaps.h"

#include <CL/cl_ext.h>
#include <math.h>

TEST(levels_are_apart_and_are_copied_one_by_one)
{
    for (const struct mipmap *mipmap = mipmaps; mipmap < mipmaps + COUNT_OF(mipmaps); mipmap++) {
        cl_mem first = numbered_mipmap(cl, mipmap), second = blank_mipmap(cl, mipmap), third = blank_mipmap(cl, mipmap);
        cl_mem buffer = create_buffer(cl, NULL, MOST_PIXELS * sizeof(cl_float4));
        assert_int_equal(QUERY(cl_uint, clGetImageInfo, first, CL_IMAGE_NUM_MIP_LEVELS), LEVELS);
        assert_int_equal(QUERY(size_t, clGetImageInfo, first, CL_IMAGE_WIDTH), mipmap->extent[0]);
        for (size_t index = 0; index < LEVELS; index++) {
            const struct whole_level *level = whole_level(cl, mipmap, index);
            const size_t *origin = level->origin, *region = level->region;
            ASSERT_SUCCESS(clEnqueueCopyImage(cl->queue, first, second, origin, origin, region, NO_EVENTS));
            ASSERT_SUCCESS(clEnqueueCopyImageToBuffer(cl->queue, second, buffer, origin, region, 0, NO_EVENTS));
            ASSERT_SUCCESS(clEnqueueCopyBufferToImage(cl->queue, buffer, third, 0, origin, region, NO_EVENTS));
        }
        for (size_t index = 0; index < LEVELS; index++)
            assert_level(cl, third, whole_level(cl, mipmap, index));
    }
}

TEST(a_level_is_filled_mapped_and_copied_to_another)
{
    cl_mem image = numbered_mipmap(cl, mipmaps);
    struct whole_level *one = whole_level(cl, mipmaps, 1), *two = whole_level(cl, mipmaps, 2);
    const cl_float colour[] = {9, 8, 7, 6};
    const size_t pixel[] = {1, 1, 1};
    ASSERT_SUCCESS(clEnqueueFillImage(cl->queue, image, colour, (size_t[]){3, 2, 1}, pixel, NO_EVENTS));
    ASSERT_SUCCESS(
        clEnqueueCopyImage(cl->queue, image, image, (size_t[]){3, 2, 1}, (size_t[]){4, 0, 2}, pixel, NO_EVENTS));
    size_t pitch;
    char *mapped = clEnqueueMapImage(cl->queue, image, CL_TRUE, CL_MAP_WRITE, one->origin, one->region, &pitch, NULL,
                                     NO_EVENTS, NULL);
    memcpy(mapped + pitch, colour, sizeof colour);
    ASSERT_SUCCESS(clEnqueueUnmapMemObject(cl->queue, image, mapped, NO_EVENTS));

    memcpy(one->pixels[2 * one->region[0] + 3], colour, sizeof colour);
    memcpy(one->pixels[one->region[0]], colour, sizeof colour);
    memcpy(two->pixels[4], colour, sizeof colour);
    assert_level(cl, image, whole_level(cl, mipmaps, 0));
    assert_level(cl, image, one);
    assert_level(cl, image, two);
}

TEST(an_image_of_an_image_has_its_levels)
{
    cl_image_desc description = mipmaps->description;
    description.mem_object = numbered_mipmap(cl, mipmaps);
    cl_mem view = own_memory(cl, clCreateImage(cl->context, 0, &four_floats, &description, NULL, NULL));
    assert_level(cl, view, whole_level(cl, mipmaps, 2));
}

TEST(samplers_keep_their_choice_of_levels)
{
    cl_sampler plain = own_sampler(cl, clCreateSampler(cl->context, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, NULL));
    assert_int_equal(QUERY(cl_filter_mode, clGetSamplerInfo, plain, CL_SAMPLER_MIP_FILTER_MODE), CL_FILTER_NEAREST);
    assert_true(QUERY(cl_float, clGetSamplerInfo, plain, CL_SAMPLER_LOD_MAX) == CL_MAXFLOAT);
    cl_sampler chosen = mip_sampler(cl, CL_FILTER_NEAREST, CL_FILTER_LINEAR, 0.3F, 2);
    assert_int_equal(QUERY(cl_filter_mode, clGetSamplerInfo, chosen, CL_SAMPLER_MIP_FILTER_MODE), CL_FILTER_LINEAR);
    assert_true(QUERY(cl_float, clGetSamplerInfo, chosen, CL_SAMPLER_LOD_MIN) == 0.3F);
}

TEST(wrong_levels_are_refused)
{
    listen_to_errors(cl);
    cl_float host[MOST_PIXELS][4];
    cl_context context = cl->context;
    cl_mem image = blank_mipmap(cl, mipmaps);
    ASSERT_REFUSED(CL_INVALID_MIP_LEVEL, "origin[2] asks for level 5", clEnqueueReadImage, cl->queue, image, CL_TRUE,
                   (size_t[]){0, 0, LEVELS}, (size_t[]){1, 1, 1}, 0, 0, host, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_VALUE, "image's 10", clEnqueueReadImage, cl->queue, image, CL_TRUE, (size_t[]){0, 0, 1},
                   (size_t[]){11, 1, 1}, 0, 0, host, NO_EVENTS);

    cl_image_desc description = mipmaps->description;
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_DESCRIPTOR, "host_ptr", clCreateImage, context, CL_MEM_COPY_HOST_PTR,
                       &four_floats, &description, host);
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_DESCRIPTOR, "YUV", clCreateImage, context, CL_MEM_READ_ONLY,
                       &(cl_image_format){CL_YUYV_INTEL, CL_UNORM_INT8}, &description, NULL);
    description.mem_object = create_buffer(cl, NULL, sizeof host);
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_DESCRIPTOR, "a buffer", clCreateImage, context, 0, &four_floats, &description,
                       NULL);
    description.mem_object = image;
    description.num_mip_levels = 0;
    ASSERT_NOT_CREATED(CL_INVALID_IMAGE_DESCRIPTOR, "num_mip_levels differs", clCreateImage, context, 0, &four_floats,
                       &description, NULL);

    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "MIP_FILTER_MODE", clCreateSamplerWithProperties, context,
                       (cl_sampler_properties[]){CL_SAMPLER_MIP_FILTER_MODE, 7, 0});
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "not a range", clCreateSamplerWithProperties, context,
                       (cl_sampler_properties[]){CL_SAMPLER_LOD_MIN, float_property(NAN), 0});
}
