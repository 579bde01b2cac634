/* Asking about images and their formats. */
#include "api/image_layout.h"
#include "api/info.h"

cl_int CL_API_CALL clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type image_type,
                                              cl_uint num_entries, cl_image_format *image_formats,
                                              cl_uint *num_image_formats)
{
    struct call call = API_CALL;
    if (!check_context(&call, context) || !check_memory_flags(&call, flags, CREATION_FLAGS) ||
        !api_require(&call, find_image_kind(image_type), CL_INVALID_VALUE, "image_type 0x%x is not a type of image",
                     image_type) ||
        !api_require(&call, num_entries || !image_formats, CL_INVALID_VALUE,
                     "num_entries is 0, but image_formats is not NULL"))
        return call.status;
    cl_uint count = list_formats(image_type, flags, image_formats, image_formats ? num_entries : 0);
    if (num_image_formats)
        *num_image_formats = count;
    return CL_SUCCESS;
}

/* An image as the queries describe it, with 0 for what it does not have. */
struct image_summary {
    struct image_layout layout;
    size_t sizes[LAYERS + 1];
    cl_mem buffer;
};

#define SUMMARY_FIELD(query, type, member) INFO_FIELD(query, struct image_summary, type, member)

static const struct info_row image_info[] = {
    SUMMARY_FIELD(CL_IMAGE_FORMAT, cl_image_format, layout.format),
    SUMMARY_FIELD(CL_IMAGE_ELEMENT_SIZE, size_t, layout.pixel_size),
    SUMMARY_FIELD(CL_IMAGE_ROW_PITCH, size_t, layout.row_pitch),
    SUMMARY_FIELD(CL_IMAGE_SLICE_PITCH, size_t, layout.slice_pitch),
    SUMMARY_FIELD(CL_IMAGE_WIDTH, size_t, sizes[WIDTH]),
    SUMMARY_FIELD(CL_IMAGE_HEIGHT, size_t, sizes[HEIGHT]),
    SUMMARY_FIELD(CL_IMAGE_DEPTH, size_t, sizes[DEPTH]),
    SUMMARY_FIELD(CL_IMAGE_ARRAY_SIZE, size_t, sizes[LAYERS]),
    SUMMARY_FIELD(CL_IMAGE_BUFFER, cl_mem, buffer),
    SUMMARY_FIELD(CL_IMAGE_NUM_MIP_LEVELS, cl_uint, layout.mip_levels),
    INFO_CONSTANT(CL_IMAGE_NUM_SAMPLES, cl_uint, 0),
    {0},
};

cl_int CL_API_CALL clGetImageInfo(cl_mem image, cl_image_info param_name, size_t param_value_size, void *param_value,
                                  size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_image(&call, image, "image"))
        return call.status;
    struct image_summary summary = {.layout = image->image};
    for (int i = 0; i < 3; i++)
        summary.sizes[find_image_kind(image->type)->dimensions[i]] = image->image.extent[i];
    if (!image_has_slices(image->type))
        summary.layout.slice_pitch = 0;
    if (image->parent && !memory_is_image(image->parent))
        summary.buffer = image->parent;
    return info_answer(&call, image_info, &summary, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}
