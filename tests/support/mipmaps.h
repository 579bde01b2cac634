/* Small mipmapped images of every type, in which each pixel holds its own position and level. */
#ifndef CLARION_TESTS_MIPMAPS_H
#define CLARION_TESTS_MIPMAPS_H

#include "support/objects.h"

enum { LEVELS = 5, MOST_PIXELS = 21 * 6 * 3 };

static const cl_image_format four_floats = {CL_RGBA, CL_FLOAT};

static const struct mipmap {
    const char *type_name;
    cl_image_desc description;
    size_t extent[3];
    int shrinking, coordinates; /* how many dimensions halve, and how many there are with the layers */
} mipmaps[] = {
    {"image2d_t", {CL_MEM_OBJECT_IMAGE2D, 21, 6, .num_mip_levels = LEVELS}, {21, 6, 1}, 2, 2},
    {"image2d_t", {CL_MEM_OBJECT_IMAGE2D, 2, 19, .num_mip_levels = LEVELS}, {2, 19, 1}, 2, 2},
    {"image1d_t", {CL_MEM_OBJECT_IMAGE1D, 21, .num_mip_levels = LEVELS}, {21, 1, 1}, 1, 1},
    {"image1d_array_t",
     {CL_MEM_OBJECT_IMAGE1D_ARRAY, 21, .image_array_size = 3, .num_mip_levels = LEVELS},
     {21, 3, 1},
     1,
     2},
    {"image2d_array_t",
     {CL_MEM_OBJECT_IMAGE2D_ARRAY, 21, 6, .image_array_size = 3, .num_mip_levels = LEVELS},
     {21, 6, 3},
     2,
     3},
    {"image3d_t", {CL_MEM_OBJECT_IMAGE3D, 5, 4, 17, .num_mip_levels = LEVELS}, {5, 4, 17}, 3, 3},
};

struct whole_level {
    size_t origin[4], region[3], count;
    cl_float pixels[MOST_PIXELS][4];
};

static inline struct whole_level *whole_level(struct fixture *cl, const struct mipmap *mipmap, size_t index)
{
    struct whole_level *level = allocate(cl, sizeof *level);
    level->origin[mipmap->coordinates] = index;
    for (int i = 0; i < 3; i++) {
        size_t size = mipmap->extent[i] >> (i < mipmap->shrinking ? index : 0);
        level->region[i] = size ? size : 1;
    }
    for (size_t z = 0; z < level->region[2]; z++)
        for (size_t y = 0; y < level->region[1]; y++)
            for (size_t x = 0; x < level->region[0]; x++)
                memcpy(level->pixels[level->count++], (cl_float[]){(float)x, (float)y, (float)z, (float)index},
                       sizeof *level->pixels);
    return level;
}

static inline cl_mem blank_mipmap(struct fixture *cl, const struct mipmap *mipmap)
{
    return own_memory(cl, clCreateImage(cl->context, 0, &four_floats, &mipmap->description, NULL, NULL));
}

static inline cl_mem numbered_mipmap(struct fixture *cl, const struct mipmap *mipmap)
{
    cl_mem image = blank_mipmap(cl, mipmap);
    for (size_t index = 0; index < LEVELS; index++) {
        const struct whole_level *level = whole_level(cl, mipmap, index);
        ASSERT_SUCCESS(clEnqueueWriteImage(cl->queue, image, CL_TRUE, level->origin, level->region, 0, 0, level->pixels,
                                           NO_EVENTS));
    }
    return image;
}

static inline void assert_level(struct fixture *cl, cl_mem image, const struct whole_level *level)
{
    cl_float *found = allocate(cl, sizeof level->pixels);
    ASSERT_SUCCESS(clEnqueueReadImage(cl->queue, image, CL_TRUE, level->origin, level->region, 0, 0, found, NO_EVENTS));
    ASSERT_ARRAYS_EQUAL(found, (const cl_float *)level->pixels, 4 * level->count);
}

static inline cl_sampler_properties float_property(cl_float value)
{
    cl_uint bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline cl_sampler mip_sampler(struct fixture *cl, cl_filter_mode filter, cl_filter_mode mip_filter,
                                     cl_float least, cl_float most)
{
    const cl_sampler_properties list[] = {CL_SAMPLER_ADDRESSING_MODE,
                                          CL_ADDRESS_CLAMP_TO_EDGE,
                                          CL_SAMPLER_FILTER_MODE,
                                          filter,
                                          CL_SAMPLER_MIP_FILTER_MODE,
                                          mip_filter,
                                          CL_SAMPLER_LOD_MIN,
                                          float_property(least),
                                          CL_SAMPLER_LOD_MAX,
                                          float_property(most),
                                          0};
    return own_sampler(cl, clCreateSamplerWithProperties(cl->context, list, NULL));
}

#endif
