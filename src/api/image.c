/* Creating images. */
#include "api/image_layout.h"
#include "util/numbers.h"

#include <string.h>

struct image_request {
    const cl_mem_properties *properties;
    cl_mem_flags flags;
    const cl_image_format *format;
    const cl_image_desc *description;
    void *host_ptr;
    bool is_old_call; /* clCreateImage2D or clCreateImage3D */
};

static bool check_description(struct call *call, const cl_image_desc *description)
{
    return api_require(call, description, CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is NULL") &&
           api_require(call, find_image_kind(description->image_type), CL_INVALID_IMAGE_DESCRIPTOR,
                       "image_desc has the image_type 0x%x, which is not a type of image", description->image_type) &&
           api_require(call, !description->num_samples, CL_INVALID_IMAGE_DESCRIPTOR,
                       "image_desc must have 0 for num_samples");
}

static bool check_parent(struct call *call, const struct image_request *request)
{
    cl_mem_object_type type = request->description->image_type;
    cl_mem parent = request->description->mem_object;
    if (!parent && type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return true;
    bool suits = parent && object_is(parent, OBJECT_MEMORY) && parent->context == call->context &&
                 (memory_is_buffer(parent) || (type == CL_MEM_OBJECT_IMAGE2D && parent->type == type));
    return api_require(call, suits, CL_INVALID_IMAGE_DESCRIPTOR,
                       "image_desc's mem_object must be a buffer of this context, or for a 2D image may be another") &&
           check_view_flags(call, parent, request->flags) &&
           api_require(call, !(parent->flags & ~request->flags & CL_MEM_IMMUTABLE_EXT), CL_INVALID_VALUE,
                       "flags must have CL_MEM_IMMUTABLE_EXT, as image_desc's mem_object does");
}

static bool check_format(struct call *call, const struct image_request *request)
{
    const cl_image_format *format = request->format;
    cl_mem parent = request->description->mem_object;
    cl_mem_flags flags = request->flags;
    if (parent && !(flags & DEVICE_ACCESS_FLAGS))
        flags |= memory_binding_flags(parent) & DEVICE_ACCESS_FLAGS;
    return check_format_is_valid(call, format) &&
           api_require(call, !format_is_planar(*format) || request->flags & CL_MEM_HOST_NO_ACCESS, CL_INVALID_VALUE,
                       "flags must have CL_MEM_HOST_NO_ACCESS for a planar image") &&
           api_require(
               call, format_is_supported(*format, request->description->image_type, flags),
               CL_IMAGE_FORMAT_NOT_SUPPORTED,
               "image_format, of order 0x%x and type 0x%x, is not supported with this type of image and these flags",
               format->image_channel_order, format->image_channel_data_type);
}

/* Returns what keeps the image from having levels, or NULL. */
static const char *obstacle_to_levels(const struct image_request *request)
{
    cl_mem parent = request->description->mem_object;
    if (request->host_ptr)
        return "a host_ptr";
    if (parent && !memory_is_image(parent))
        return "a buffer as its mem_object";
    if (format_is_yuv(*request->format))
        return "a YUV format";
    return NULL;
}

static bool check_levels(struct call *call, const struct image_request *request)
{
    cl_uint levels = request->description->num_mip_levels;
    const char *obstacle = levels > 1 ? obstacle_to_levels(request) : NULL;
    return api_require(call, levels <= MAX_MIP_LEVELS, CL_INVALID_IMAGE_DESCRIPTOR,
                       "num_mip_levels is %u, but the most is %d", levels, MAX_MIP_LEVELS) &&
           api_require(call, !obstacle, CL_INVALID_IMAGE_DESCRIPTOR,
                       "num_mip_levels is %u, but a mipmapped image cannot have %s", levels, obstacle);
}

static const char *read_request_pitches(const struct image_request *request, struct image_layout *layout)
{
    const cl_image_desc *description = request->description;
    if (request->host_ptr || description->mem_object)
        return read_pitches(description, request->host_ptr, layout);
    if (description->image_row_pitch || (image_has_slices(description->image_type) && description->image_slice_pitch))
        return "image_row_pitch and image_slice_pitch must be 0 when host_ptr is NULL";
    return NULL;
}

static bool is_plane(const cl_image_desc *description)
{
    return description->mem_object && format_is_planar(description->mem_object->image.format);
}

/* The description's depth chooses the plane, and its other sizes mean nothing. */
static bool read_plane(struct call *call, const struct image_request *request, struct image_layout *layout)
{
    const struct image_layout *whole = &request->description->mem_object->image;
    cl_image_format format = *request->format;
    size_t plane = request->description->image_depth;
    if (!api_require(call, plane <= 1, CL_INVALID_IMAGE_DESCRIPTOR, "image_depth is %zu, but the planes are 0 and 1",
                     plane))
        return false;
    size_t width = whole->extent[0] >> plane, height = whole->extent[1] >> plane;
    *layout = (struct image_layout){format,           format_pixel_size(format), {width, height, 1},
                                    whole->row_pitch, whole->row_pitch * height, 0};
    return api_require(call, request->description->num_mip_levels <= 1, CL_INVALID_IMAGE_DESCRIPTOR,
                       "num_mip_levels must be 0 for a plane") &&
           api_require(call,
                       format.image_channel_order == (plane ? CL_RG : CL_R) &&
                           (format.image_channel_data_type == CL_UNORM_INT8 ||
                            format.image_channel_data_type == CL_UNSIGNED_INT8),
                       CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                       "image_format must be %s, of CL_UNORM_INT8 or CL_UNSIGNED_INT8, for plane %zu",
                       plane ? "CL_RG" : "CL_R", plane);
}

static bool read_layout(struct call *call, const struct image_request *request, struct image_layout *layout)
{
    if (is_plane(request->description))
        return read_plane(call, request, layout);
    if (!check_levels(call, request) || !read_extent(call, *request->format, request->description, false, layout))
        return false;
    const char *fault = read_request_pitches(request, layout);
    if (request->description->mem_object && !pitches_are_aligned(request->description, *request->format))
        return api_error(call, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                         "image_format needs pitches that are multiples of %zu bytes",
                         format_alignment(*request->format));
    if (request->is_old_call)
        return api_require(call, !fault, CL_INVALID_IMAGE_SIZE, "%s", fault) &&
               api_require(call, request->description->image_depth != 1, CL_INVALID_IMAGE_SIZE,
                           "image_depth must exceed 1");
    return api_require(call, !fault, CL_INVALID_IMAGE_DESCRIPTOR, "%s", fault);
}

/* The order that differs from this one only in the meaning of its channels. */
static cl_channel_order twin_order(cl_channel_order order)
{
    switch (order) {
    case CL_RGBA: return CL_sRGBA;
    case CL_sRGBA: return CL_RGBA;
    case CL_R: return CL_DEPTH;
    case CL_DEPTH: return CL_R;
    default: return order;
    }
}

static bool adopt_parent_image(struct call *call, const struct image_layout *parent, struct image_layout *layout)
{
    cl_channel_order order = layout->format.image_channel_order, parent_order = parent->format.image_channel_order;
    layout->row_pitch = parent->row_pitch;
    layout->slice_pitch = parent->slice_pitch;
    return api_require(call, !memcmp(layout->extent, parent->extent, sizeof layout->extent),
                       CL_INVALID_IMAGE_DESCRIPTOR, "image_desc's size differs from that of its mem_object") &&
           api_require(call, max_size(layout->mip_levels, 1) == max_size(parent->mip_levels, 1),
                       CL_INVALID_IMAGE_DESCRIPTOR,
                       "image_desc's num_mip_levels differs from that of its mem_object") &&
           api_require(call,
                       layout->format.image_channel_data_type == parent->format.image_channel_data_type &&
                           (order == parent_order || order == twin_order(parent_order)),
                       CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                       "image_format is not compatible with that of image_desc's mem_object");
}

static bool check_parent_buffer(struct call *call, cl_mem buffer, const struct image_layout *layout, size_t size)
{
    size_t alignment = format_alignment(layout->format);
    return api_require(call, size <= buffer->size, CL_INVALID_IMAGE_SIZE,
                       "image_desc needs %zu bytes, but its mem_object has %zu", size, buffer->size) &&
           api_require(call, (uintptr_t)buffer->bytes % alignment == 0, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                       "image_desc's mem_object has a host_ptr that is not aligned to %zu bytes", alignment);
}

static cl_mem create_view(struct call *call, const struct image_request *request, struct image_layout *layout)
{
    cl_mem parent = request->description->mem_object;
    cl_mem_object_type type = request->description->image_type;
    size_t offset = 0;
    if (is_plane(request->description))
        offset = request->description->image_depth * parent->image.extent[1] * layout->row_pitch;
    else if (memory_is_image(parent) ? !adopt_parent_image(call, &parent->image, layout)
                                     : !check_parent_buffer(call, parent, layout, image_size(layout, type)))
        return NULL;
    cl_mem image = memory_create_view(parent, type, request->flags, offset, image_size(layout, type));
    check_allocated(call, image);
    return image;
}

static cl_mem create_whole(struct call *call, const struct image_request *request, struct image_layout *layout)
{
    cl_mem_object_type type = request->description->image_type;
    struct image_layout given = *layout;
    bool uses_host_ptr = request->flags & CL_MEM_USE_HOST_PTR;
    if (!uses_host_ptr)
        close_gaps(layout, type);
    size_t size = image_size(layout, type), limit = context_max_allocation(call->context);
    if (!api_require(call, size <= limit, CL_INVALID_IMAGE_SIZE,
                     "the image takes %zu bytes, beyond CL_DEVICE_MAX_MEM_ALLOC_SIZE, %zu", size, limit))
        return NULL;
    if (!uses_host_ptr) {
        make_room(layout, type);
        size = image_size(layout, type);
    }
    cl_mem image = memory_create(call->context, type, request->flags, size, uses_host_ptr ? request->host_ptr : NULL);
    if (!check_memory_created(call, image, size))
        return NULL;
    size_t rows = format_is_planar(layout->format) ? rows_in_slice(layout, type) : layout->extent[1];
    struct copy_work contents = {image_placement(type, layout, image->bytes),
                                 image_placement(type, &given, request->host_ptr),
                                 {layout->extent[0] * layout->pixel_size, rows, layout->extent[2]}};
    return give_contents(call, image, contents);
}

static cl_mem create_image(const char *name, cl_context context, struct image_request request, cl_int *errcode_ret)
{
    struct call call = {.name = name};
    struct image_layout layout;
    if (!check_creation(&call, context, request.properties, request.flags, request.host_ptr,
                        request.description && request.description->mem_object) ||
        !check_description(&call, request.description) || !check_parent(&call, &request) ||
        !check_format(&call, &request) || !read_layout(&call, &request, &layout))
        return api_result(&call, NULL, errcode_ret);
    cl_mem image = (request.description->mem_object ? create_view : create_whole)(&call, &request, &layout);
    if (image) {
        image->image = layout;
        image->property_count = request.properties != NULL;
    }
    return api_result(&call, image, errcode_ret);
}

cl_mem CL_API_CALL clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                               cl_mem_flags flags, const cl_image_format *image_format,
                                               const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    struct image_request request = {properties, flags, image_format, image_desc, host_ptr, false};
    return create_image(__func__, context, request, errcode_ret);
}

cl_mem CL_API_CALL clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                                 const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    struct image_request request = {NULL, flags, image_format, image_desc, host_ptr, false};
    return create_image(__func__, context, request, errcode_ret);
}

cl_mem CL_API_CALL clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                                   size_t image_width, size_t image_height, size_t image_row_pitch, void *host_ptr,
                                   cl_int *errcode_ret)
{
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, image_width, image_height, .image_row_pitch = image_row_pitch};
    struct image_request request = {NULL, flags, image_format, &description, host_ptr, true};
    return create_image(__func__, context, request, errcode_ret);
}

cl_mem CL_API_CALL clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                                   size_t image_width, size_t image_height, size_t image_depth, size_t image_row_pitch,
                                   size_t image_slice_pitch, void *host_ptr, cl_int *errcode_ret)
{
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE3D,
                                 image_width,
                                 image_height,
                                 image_depth,
                                 .image_row_pitch = image_row_pitch,
                                 .image_slice_pitch = image_slice_pitch};
    struct image_request request = {NULL, flags, image_format, &description, host_ptr, true};
    return create_image(__func__, context, request, errcode_ret);
}
