/* The overloads of read_image and write_image. Each only translates its coordinates and its colour. */
#include "builtins/image/image.h"

/* From a coordinate to x, y and z. */
#define LINE(coordinate) coordinate, 0, 0
#define LINE_ARRAY(coordinate) coordinate.x, 0, coordinate.y
#define PLANE(coordinate) coordinate.x, coordinate.y, 0
#define VOLUME(coordinate) coordinate.x, coordinate.y, coordinate.z

/* From a colour to the type that a builtin returns, and back. */
#define TO_float4 as_float4
#define TO_int4 as_int4
#define TO_uint4 as_uint4
#define TO_half4(colour) __builtin_convertvector(as_float4(colour), half4)
#define TO_float(colour) as_float((colour).x)
#define FROM_float4 as_uint4
#define FROM_int4 as_uint4
#define FROM_uint4 as_uint4
#define FROM_half4(colour) as_uint4(__builtin_convertvector(colour, float4))
#define FROM_float(depth) (uint4) as_uint(depth)

#define DEFINE_READ(access, suffix, type, image_type, width, POSITION)                                                 \
    BUILTIN type read_image##suffix(access image_type image, int##width coordinate)                                    \
    {                                                                                                                  \
        return TO_##type(__image_fetch(__clarion_handle(image), false, POSITION(coordinate)));                         \
    }

#define DEFINE_WRITE(access, suffix, type, image_type, width, POSITION)                                                \
    BUILTIN void write_image##suffix(access image_type image, int##width coordinate, type colour)                      \
    {                                                                                                                  \
        __image_store(__clarion_handle(image), POSITION(coordinate), FROM_##type(colour));                             \
    }

#define DEFINE_WITHOUT_SAMPLER(...)                                                                                    \
    DEFINE_READ(read_only, __VA_ARGS__)                                                                                \
    DEFINE_READ(read_write, __VA_ARGS__)                                                                               \
    DEFINE_WRITE(write_only, __VA_ARGS__)                                                                              \
    DEFINE_WRITE(read_write, __VA_ARGS__)

#define DEFINE_SAMPLED_READ(coordinate_type, sample, suffix, type, image_type, width, POSITION, dimensions)            \
    BUILTIN type read_image##suffix(read_only image_type image, sampler_t sampler, coordinate_type##width coordinate)  \
    {                                                                                                                  \
        coordinate_type##3 position = (coordinate_type##3)(POSITION(coordinate));                                      \
        return TO_##type(sample(__clarion_handle(image), __clarion_handle(sampler), dimensions, position));            \
    }

/* From a gradient with that many dimensions to three components. */
#define GRADIENT_1 float
#define GRADIENT_2 float2
#define GRADIENT_3 float4
#define STEP_1(gradient) (float3)(LINE(gradient))
#define STEP_2(gradient) (float3)(PLANE(gradient))
#define STEP_3(gradient) gradient.xyz

#define DEFINE_DETAIL_READS(suffix, type, image_type, width, POSITION, dimensions)                                     \
    BUILTIN type read_image##suffix(read_only image_type image, sampler_t sampler, float##width coordinate, float lod) \
    {                                                                                                                  \
        float3 position = (float3)(POSITION(coordinate));                                                              \
        return TO_##type(                                                                                              \
            __image_sample_detail(__clarion_handle(image), __clarion_handle(sampler), dimensions, position, lod));     \
    }                                                                                                                  \
    BUILTIN type read_image##suffix(read_only image_type image, sampler_t sampler, float##width coordinate,            \
                                    GRADIENT_##dimensions x, GRADIENT_##dimensions y)                                  \
    {                                                                                                                  \
        float lod = __image_detail_for(__clarion_handle(image), STEP_##dimensions(x), STEP_##dimensions(y));           \
        return read_image##suffix(image, sampler, coordinate, lod);                                                    \
    }

/* Only SPIR-V reads a level without a sampler. */
#define DEFINE_LEVEL_READ(access, suffix, type, image_type, width, POSITION)                                           \
    BUILTIN type read_image##suffix(access image_type image, int##width coordinate, int level)                         \
    {                                                                                                                  \
        return TO_##type(__image_fetch_level(__clarion_handle(image), level, false, POSITION(coordinate)));            \
    }

#define DEFINE_LEVEL_WRITE(access, suffix, type, image_type, width, POSITION)                                          \
    BUILTIN void write_image##suffix(access image_type image, int##width coordinate, int level, type colour)           \
    {                                                                                                                  \
        __image_store_level(__clarion_handle(image), level, POSITION(coordinate), FROM_##type(colour));                \
    }

#define DEFINE_ALL(suffix, type, image_type, width, POSITION, dimensions)                                              \
    DEFINE_WITHOUT_SAMPLER(suffix, type, image_type, width, POSITION)                                                  \
    DEFINE_SAMPLED_READ(float, __image_sample, suffix, type, image_type, width, POSITION, dimensions)                  \
    DEFINE_SAMPLED_READ(int, __image_sample_at, suffix, type, image_type, width, POSITION, dimensions)                 \
    DEFINE_DETAIL_READS(suffix, type, image_type, width, POSITION, dimensions)                                         \
    DEFINE_LEVEL_READ(read_only, suffix, type, image_type, width, POSITION)                                            \
    DEFINE_LEVEL_READ(read_write, suffix, type, image_type, width, POSITION)                                           \
    DEFINE_LEVEL_WRITE(write_only, suffix, type, image_type, width, POSITION)                                          \
    DEFINE_LEVEL_WRITE(read_write, suffix, type, image_type, width, POSITION)

#define FOR_COLOUR_TYPES(DEFINE, ...)                                                                                  \
    DEFINE(f, float4, __VA_ARGS__)                                                                                     \
    DEFINE(h, half4, __VA_ARGS__)                                                                                      \
    DEFINE(i, int4, __VA_ARGS__)                                                                                       \
    DEFINE(ui, uint4, __VA_ARGS__)

FOR_COLOUR_TYPES(DEFINE_WITHOUT_SAMPLER, image1d_buffer_t, , LINE)
FOR_COLOUR_TYPES(DEFINE_ALL, image1d_t, , LINE, 1)
FOR_COLOUR_TYPES(DEFINE_ALL, image1d_array_t, 2, LINE_ARRAY, 1)
FOR_COLOUR_TYPES(DEFINE_ALL, image2d_t, 2, PLANE, 2)
FOR_COLOUR_TYPES(DEFINE_ALL, image2d_array_t, 4, VOLUME, 2)
FOR_COLOUR_TYPES(DEFINE_ALL, image3d_t, 4, VOLUME, 3)
DEFINE_ALL(f, float, image2d_depth_t, 2, PLANE, 2)
DEFINE_ALL(f, float, image2d_array_depth_t, 4, VOLUME, 2)
