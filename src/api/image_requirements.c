/* cl_ext_image_requirements_info: what an image needs of the buffer that it is to use. */
#include "api/image_layout.h"
#include "api/info.h"
#include "api/properties.h"

struct requirements {
    size_t alignment, size;
    cl_uint most;
};

#define REQUIREMENT(name, type, member)                                                                                \
    INFO_FIELD(CL_IMAGE_REQUIREMENTS_##name##_EXT, struct requirements, type, member)

static const struct info_row requirements_info[] = {
    REQUIREMENT(BASE_ADDRESS_ALIGNMENT, size_t, alignment),
    REQUIREMENT(ROW_PITCH_ALIGNMENT, size_t, alignment),
    REQUIREMENT(SLICE_PITCH_ALIGNMENT, size_t, alignment),
    REQUIREMENT(SIZE, size_t, size),
    REQUIREMENT(MAX_WIDTH, cl_uint, most),
    REQUIREMENT(MAX_HEIGHT, cl_uint, most),
    REQUIREMENT(MAX_DEPTH, cl_uint, most),
    REQUIREMENT(MAX_ARRAY_SIZE, cl_uint, most),
    {0},
};

static enum dimension dimension_asked(cl_image_requirements_info_ext query)
{
    switch (query) {
    case CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT: return WIDTH;
    case CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT: return HEIGHT;
    case CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT: return DEPTH;
    case CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT: return LAYERS;
    default: return NONE;
    }
}

/* Without a type, the answer holds for all. */
static bool find_most(struct call *call, enum dimension dimension, cl_mem_object_type type, cl_uint *most)
{
    const struct image_kind *kind = find_image_kind(type);
    size_t extent = kind ? kind->max_extent : MAX_IMAGE_3D_EXTENT;
    *most = (cl_uint)(dimension == LAYERS ? MAX_IMAGE_LAYERS : extent);
    bool has_dimension = !type;
    for (int i = 0; kind && i < 3; i++)
        has_dimension |= kind->dimensions[i] == dimension;
    return api_require(call, has_dimension, CL_INVALID_IMAGE_DESCRIPTOR,
                       "image_desc has the image_type 0x%x, which lacks that dimension", type);
}

static bool find_size(struct call *call, cl_image_format format, const cl_image_desc *description, size_t *size)
{
    struct image_layout layout;
    if (!api_require(call, find_image_kind(description->image_type), CL_INVALID_IMAGE_DESCRIPTOR,
                     "image_desc has the image_type 0x%x, which is not a type of image", description->image_type) ||
        !api_require(call, description->num_mip_levels <= 1 && !description->num_samples, CL_INVALID_IMAGE_DESCRIPTOR,
                     "image_desc has levels or samples, which an image of a buffer cannot") ||
        !read_extent(call, format, description, true, &layout))
        return false;
    const char *fault = read_pitches(description, false, &layout);
    *size = image_size(&layout, description->image_type);
    return api_require(call, !fault, CL_INVALID_IMAGE_DESCRIPTOR, "%s", fault);
}

static bool check_format(struct call *call, const cl_image_format *format)
{
    return check_format_is_valid(call, format) &&
           api_require(call, format_is_supported(*format, CL_MEM_OBJECT_IMAGE2D, CL_MEM_NO_ACCESS_INTEL),
                       CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                       "image_format, of order 0x%x and type 0x%x, is not supported", format->image_channel_order,
                       format->image_channel_data_type);
}

cl_int CL_API_CALL clGetImageRequirementsInfoEXT(cl_context context, const cl_mem_properties *properties,
                                                 cl_mem_flags flags, const cl_image_format *image_format,
                                                 const cl_image_desc *image_desc,
                                                 cl_image_requirements_info_ext param_name, size_t param_value_size,
                                                 void *param_value, size_t *param_value_size_ret)
{
    static const cl_image_format smallest_format = {CL_R, CL_UNORM_INT8};
    struct call call = API_CALL;
    if (!check_context(&call, context) ||
        !api_require(&call, !properties || !*properties, CL_INVALID_PROPERTY, BAD_PROPERTY, "properties",
                     *properties) ||
        !check_memory_flags(&call, flags, CREATION_FLAGS) || (image_format && !check_format(&call, image_format)) ||
        !api_require(&call, param_name != CL_IMAGE_REQUIREMENTS_SIZE_EXT || (image_format && image_desc),
                     CL_INVALID_VALUE, "image_format and image_desc must both be given for a size"))
        return call.status;
    struct requirements answer = {.alignment = image_format ? format_alignment(*image_format) : MAX_PIXEL_SIZE};
    enum dimension dimension = dimension_asked(param_name);
    if (dimension != NONE)
        find_most(&call, dimension, image_desc ? image_desc->image_type : 0, &answer.most);
    else if (image_desc)
        find_size(&call, image_format ? *image_format : smallest_format, image_desc, &answer.size);
    if (call.status != CL_SUCCESS)
        return call.status;
    return info_answer(&call, requirements_info, &answer, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}
