/* Creating images, and asking about them. */
#include "api/info.h"
#include "api/memory.h"
#include "core/image_format.h"
#include "util/numbers.h"

#include <string.h>

enum dimension { NONE, WIDTH, HEIGHT, DEPTH, LAYERS };

static const struct image_kind {
    cl_mem_object_type type;
    enum dimension dimensions[3];
    size_t max_extent; /* but for the layers */
} image_kinds[] = {
    {CL_MEM_OBJECT_IMAGE1D, {WIDTH}, MAX_IMAGE_2D_EXTENT},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, {WIDTH}, MAX_IMAGE_BUFFER_PIXELS},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, {WIDTH, LAYERS}, MAX_IMAGE_2D_EXTENT},
    {CL_MEM_OBJECT_IMAGE2D, {WIDTH, HEIGHT}, MAX_IMAGE_2D_EXTENT},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, {WIDTH, HEIGHT, LAYERS}, MAX_IMAGE_2D_EXTENT},
    {CL_MEM_OBJECT_IMAGE3D, {WIDTH, HEIGHT, DEPTH}, MAX_IMAGE_3D_EXTENT},
};

static const struct image_kind *find_kind(cl_mem_object_type type)
{
    for (size_t i = 0; i < ARRAY_LENGTH(image_kinds); i++)
        if (image_kinds[i].type == type)
            return &image_kinds[i];
    return NULL;
}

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
           api_require(call, find_kind(description->image_type), CL_INVALID_IMAGE_DESCRIPTOR,
                       "image_desc has the image_type 0x%x, which is not a type of image", description->image_type) &&
           api_require(call, !description->num_mip_levels && !description->num_samples, CL_INVALID_IMAGE_DESCRIPTOR,
                       "image_desc must have 0 for num_mip_levels and num_samples");
}

static bool check_parent(struct call *call, const struct image_request *request)
{
    cl_mem_object_type type = request->description->image_type;
    cl_mem parent = request->description->mem_object;
    if (!parent && type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return true;
    bool suits = parent && object_is(parent, OBJECT_MEMORY) && parent->context == call->context &&
                 (memory_is_image(parent) ? type == CL_MEM_OBJECT_IMAGE2D && parent->type == type
                                          : memory_is_buffer(parent) && (type == CL_MEM_OBJECT_IMAGE2D ||
                                                                         type == CL_MEM_OBJECT_IMAGE1D_BUFFER));
    return api_require(
               call, suits, CL_INVALID_IMAGE_DESCRIPTOR,
               "image_desc's mem_object must be a buffer for a 1D image buffer, may be a buffer or a 2D image for a 2D image, and is otherwise NULL") &&
           check_view_flags(call, parent, request->flags);
}

static bool check_format(struct call *call, const struct image_request *request)
{
    const cl_image_format *format = request->format;
    cl_mem parent = request->description->mem_object;
    cl_mem_flags flags = parent && !(request->flags & KERNEL_ACCESS_FLAGS) ? parent->flags : request->flags;
    return api_require(call, format, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is NULL") &&
           api_require(call, format_is_valid(*format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                       "image_format pairs the order 0x%x with the type 0x%x, which OpenCL does not define",
                       format->image_channel_order, format->image_channel_data_type) &&
           api_require(
               call, format_is_supported(*format, request->description->image_type, flags),
               CL_IMAGE_FORMAT_NOT_SUPPORTED,
               "image_format, of order 0x%x and type 0x%x, is not supported with this type of image and these flags",
               format->image_channel_order, format->image_channel_data_type);
}

static bool read_extent(struct call *call, const cl_image_desc *description, size_t extent[3])
{
    static const char *const names[] = {"", "image_width", "image_height", "image_depth", "image_array_size"};
    const size_t sizes[] = {1, description->image_width, description->image_height, description->image_depth,
                            description->image_array_size};
    const struct image_kind *kind = find_kind(description->image_type);
    for (int i = 0; i < 3; i++) {
        enum dimension dimension = kind->dimensions[i];
        size_t limit = dimension == LAYERS ? MAX_IMAGE_LAYERS : kind->max_extent;
        extent[i] = sizes[dimension];
        if (!extent[i] || extent[i] > limit)
            return api_error(call, CL_INVALID_IMAGE_SIZE, "%s %zu is not from 1 to %zu", names[dimension], extent[i],
                             limit);
    }
    return true;
}

/* The least slice pitch for a row pitch. Each slice of a 1D array is one row. */
static size_t slice_size(const struct image_layout *layout, cl_mem_object_type type)
{
    return saturating_multiply(layout->row_pitch, type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : layout->extent[1]);
}

static size_t image_size(const struct image_layout *layout, cl_mem_object_type type)
{
    return saturating_multiply(layout->slice_pitch, layout->extent[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2]);
}

static void close_gaps(struct image_layout *layout, cl_mem_object_type type)
{
    layout->row_pitch = layout->extent[0] * layout->pixel_size;
    layout->slice_pitch = slice_size(layout, type);
}

/* Returns what is wrong with the pitches, or NULL. */
static const char *read_pitches(const struct image_request *request, struct image_layout *layout)
{
    const cl_image_desc *description = request->description;
    cl_mem_object_type type = description->image_type;
    size_t row_pitch = description->image_row_pitch;
    size_t slice_pitch = image_has_slices(type) ? description->image_slice_pitch : 0;
    close_gaps(layout, type);
    if (!request->host_ptr && !description->mem_object)
        return row_pitch || slice_pitch ? "image_row_pitch and image_slice_pitch must be 0 when host_ptr is NULL"
                                        : NULL;
    if (row_pitch && (row_pitch < layout->row_pitch || row_pitch % layout->pixel_size))
        return "image_row_pitch must hold a row, and be a multiple of a pixel's size";
    layout->row_pitch = max_size(layout->row_pitch, row_pitch);
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a row has at least one pixel */
    if (slice_pitch && (slice_pitch < slice_size(layout, type) || slice_pitch % layout->row_pitch))
        return "image_slice_pitch must hold a slice, and be a multiple of the row pitch";
    layout->slice_pitch = max_size(slice_size(layout, type), slice_pitch);
    return NULL;
}

static bool read_layout(struct call *call, const struct image_request *request, struct image_layout *layout)
{
    *layout = (struct image_layout){.format = *request->format, .pixel_size = format_pixel_size(*request->format)};
    if (!read_extent(call, request->description, layout->extent))
        return false;
    const char *fault = read_pitches(request, layout);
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
           api_require(call,
                       layout->format.image_channel_data_type == parent->format.image_channel_data_type &&
                           (order == parent_order || order == twin_order(parent_order)),
                       CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                       "image_format is not compatible with that of image_desc's mem_object");
}

static bool check_parent_buffer(struct call *call, cl_mem buffer, const struct image_layout *layout, size_t size)
{
    return api_require(call, size <= buffer->size, CL_INVALID_IMAGE_DESCRIPTOR,
                       "image_desc needs %zu bytes, but its mem_object has %zu", size, buffer->size) &&
           api_require(call, (uintptr_t)buffer->bytes % layout->pixel_size == 0, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                       "image_desc's mem_object has a host_ptr that is not aligned to a pixel's %zu bytes",
                       layout->pixel_size);
}

static cl_mem create_view(struct call *call, const struct image_request *request, struct image_layout *layout)
{
    cl_mem parent = request->description->mem_object;
    cl_mem_object_type type = request->description->image_type;
    if (memory_is_image(parent) ? !adopt_parent_image(call, &parent->image, layout)
                                : !check_parent_buffer(call, parent, layout, image_size(layout, type)))
        return NULL;
    cl_mem image = memory_create_view(parent, type, request->flags, 0, image_size(layout, type));
    check_allocated(call, image);
    return image;
}

/* As a GPU's texture units need. */
#define GPU_ROW_ALIGNMENT 32

static void align_rows(struct image_layout *layout, cl_mem_object_type type)
{
    if (find_kind(type)->dimensions[1] != HEIGHT)
        return;
    layout->row_pitch = round_up(layout->row_pitch, GPU_ROW_ALIGNMENT);
    layout->slice_pitch = slice_size(layout, type);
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
    if (!uses_host_ptr && call->context->first_gpu) {
        align_rows(layout, type);
        size = image_size(layout, type);
    }
    cl_mem image = memory_create(call->context, type, request->flags, size, uses_host_ptr ? request->host_ptr : NULL);
    if (!check_memory_created(call, image, size))
        return NULL;
    struct copy_work contents = {image_placement(type, layout, image->bytes),
                                 image_placement(type, &given, request->host_ptr),
                                 {layout->extent[0] * layout->pixel_size, layout->extent[1], layout->extent[2]}};
    return give_contents(call, image, contents);
}

static cl_mem create_image(const char *name, cl_context context, struct image_request request, cl_int *errcode_ret)
{
    struct call call = {.name = name};
    struct image_layout layout;
    if (!check_creation(&call, context, request.properties, request.flags, request.host_ptr) ||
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

cl_int CL_API_CALL clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type image_type,
                                              cl_uint num_entries, cl_image_format *image_formats,
                                              cl_uint *num_image_formats)
{
    struct call call = API_CALL;
    if (!check_context(&call, context) ||
        !check_memory_flags(&call, flags,
                            KERNEL_ACCESS_FLAGS | HOST_ACCESS_FLAGS | HOST_POINTER_FLAGS |
                                CL_MEM_KERNEL_READ_AND_WRITE) ||
        !api_require(&call, find_kind(image_type), CL_INVALID_VALUE, "image_type 0x%x is not a type of image",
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
    INFO_CONSTANT(CL_IMAGE_NUM_MIP_LEVELS, cl_uint, 0),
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
        summary.sizes[find_kind(image->type)->dimensions[i]] = image->image.extent[i];
    if (!image_has_slices(image->type))
        summary.layout.slice_pitch = 0;
    if (image->parent && !memory_is_image(image->parent))
        summary.buffer = image->parent;
    return info_answer(&call, image_info, &summary, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}
