/* The image queries. */
#include "builtins/image/image.h"

#define DEFINE_QUERY(result, name, image_type, access, answer)                                                         \
    BUILTIN result name(access image_type image)                                                                       \
    {                                                                                                                  \
        return answer;                                                                                                 \
    }

#define FIELD(name) descriptor_of(__clarion_handle(image))->name

#define DEFINE_COMMON_QUERIES(...)                                                                                     \
    DEFINE_QUERY(int, get_image_width, __VA_ARGS__, FIELD(width))                                                      \
    DEFINE_QUERY(int, get_image_num_mip_levels, __VA_ARGS__, FIELD(levels))                                            \
    DEFINE_QUERY(int, get_image_channel_order, __VA_ARGS__, channel_order_of(__clarion_handle(image)))                 \
    DEFINE_QUERY(int, get_image_channel_data_type, __VA_ARGS__, channel_type_of(__clarion_handle(image)))

#define DEFINE_PLANE_QUERIES(...)                                                                                      \
    DEFINE_QUERY(int, get_image_height, __VA_ARGS__, FIELD(height))                                                    \
    DEFINE_QUERY(int2, get_image_dim, __VA_ARGS__, (int2)(FIELD(width), FIELD(height)))

#define DEFINE_VOLUME_QUERIES(...)                                                                                     \
    DEFINE_QUERY(int, get_image_height, __VA_ARGS__, FIELD(height))                                                    \
    DEFINE_QUERY(int, get_image_depth, __VA_ARGS__, FIELD(depth))                                                      \
    DEFINE_QUERY(int4, get_image_dim, __VA_ARGS__, (int4)(FIELD(width), FIELD(height), FIELD(depth), 0))

#define DEFINE_ARRAY_QUERIES(...) DEFINE_QUERY(size_t, get_image_array_size, __VA_ARGS__, FIELD(layers))

#define DEFINE_FOR_ACCESS(access)                                                                                      \
    FOR_ALL_IMAGE_TYPES(DEFINE_COMMON_QUERIES, access)                                                                 \
    DEFINE_PLANE_QUERIES(image2d_t, access)                                                                            \
    DEFINE_PLANE_QUERIES(image2d_array_t, access)                                                                      \
    DEFINE_PLANE_QUERIES(image2d_depth_t, access)                                                                      \
    DEFINE_PLANE_QUERIES(image2d_array_depth_t, access)                                                                \
    DEFINE_VOLUME_QUERIES(image3d_t, access)                                                                           \
    DEFINE_ARRAY_QUERIES(image1d_array_t, access)                                                                      \
    DEFINE_ARRAY_QUERIES(image2d_array_t, access)                                                                      \
    DEFINE_ARRAY_QUERIES(image2d_array_depth_t, access)

DEFINE_FOR_ACCESS(read_only)
DEFINE_FOR_ACCESS(write_only)
DEFINE_FOR_ACCESS(read_write)
