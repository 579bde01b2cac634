#include "gl/tables.h"

#include "util/numbers.h"

#define FORMAT(order, suffix, layout, type, channel_type)                                                              \
    {                                                                                                                  \
        GL_##order##suffix, layout, GL_##type,                                                                         \
        {                                                                                                              \
            CL_##order, CL_##channel_type                                                                              \
        }                                                                                                              \
    }

#define FORMATS_OF(order, layout)                                                                                      \
    FORMAT(order, 8, layout, UNSIGNED_BYTE, UNORM_INT8), FORMAT(order, 16, layout, UNSIGNED_SHORT, UNORM_INT16),       \
        FORMAT(order, 8_SNORM, layout, BYTE, SNORM_INT8), FORMAT(order, 16_SNORM, layout, SHORT, SNORM_INT16),         \
        FORMAT(order, 16F, layout, HALF_FLOAT, HALF_FLOAT), FORMAT(order, 32F, layout, FLOAT, FLOAT),                  \
        FORMAT(order, 8I, layout##_INTEGER, BYTE, SIGNED_INT8),                                                        \
        FORMAT(order, 16I, layout##_INTEGER, SHORT, SIGNED_INT16),                                                     \
        FORMAT(order, 32I, layout##_INTEGER, INT, SIGNED_INT32),                                                       \
        FORMAT(order, 8UI, layout##_INTEGER, UNSIGNED_BYTE, UNSIGNED_INT8),                                            \
        FORMAT(order, 16UI, layout##_INTEGER, UNSIGNED_SHORT, UNSIGNED_INT16),                                         \
        FORMAT(order, 32UI, layout##_INTEGER, UNSIGNED_INT, UNSIGNED_INT32)

static const struct gl_format formats[] = {
    FORMATS_OF(R, GL_RED),
    FORMATS_OF(RG, GL_RG),
    FORMATS_OF(RGBA, GL_RGBA),
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, {CL_sRGBA, CL_UNORM_INT8}},
};

const struct gl_format *gl_find_format(GLenum internal)
{
    for (size_t i = 0; i < ARRAY_LENGTH(formats); i++)
        if (formats[i].internal == internal)
            return &formats[i];
    return NULL;
}

const struct gl_target gl_buffer_target = {
    GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER, CL_GL_OBJECT_BUFFER, CL_MEM_OBJECT_BUFFER, 1, 0};
const struct gl_target gl_renderbuffer_target = {
    GL_RENDERBUFFER, GL_RENDERBUFFER, CL_GL_OBJECT_RENDERBUFFER, CL_MEM_OBJECT_IMAGE2D, 2, 0};

#define TARGET(name, binding, shape, ...)                                                                              \
    {GL_TEXTURE_##name, GL_TEXTURE_##binding, CL_GL_OBJECT_TEXTURE##shape, CL_MEM_OBJECT_IMAGE##shape, __VA_ARGS__}

static const struct gl_target texture_targets[] = {
    TARGET(1D, 1D, 1D, 1, 1),
    TARGET(1D_ARRAY, 1D_ARRAY, 1D_ARRAY, 2, 1),
    TARGET(2D, 2D, 2D, 2, 2),
    TARGET(2D_ARRAY, 2D_ARRAY, 2D_ARRAY, 3, 2),
    TARGET(3D, 3D, 3D, 3, 3),
    TARGET(RECTANGLE, RECTANGLE, 2D, 2, 0),
    TARGET(CUBE_MAP_POSITIVE_X, CUBE_MAP, 2D, 2, 2),
    TARGET(CUBE_MAP_NEGATIVE_X, CUBE_MAP, 2D, 2, 2),
    TARGET(CUBE_MAP_POSITIVE_Y, CUBE_MAP, 2D, 2, 2),
    TARGET(CUBE_MAP_NEGATIVE_Y, CUBE_MAP, 2D, 2, 2),
    TARGET(CUBE_MAP_POSITIVE_Z, CUBE_MAP, 2D, 2, 2),
    TARGET(CUBE_MAP_NEGATIVE_Z, CUBE_MAP, 2D, 2, 2),
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER, CL_GL_OBJECT_TEXTURE_BUFFER, CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, 0},
};

const struct gl_target *gl_find_texture_target(GLenum name)
{
    for (size_t i = 0; i < ARRAY_LENGTH(texture_targets); i++)
        if (texture_targets[i].name == name)
            return &texture_targets[i];
    return NULL;
}
