#include "api/image_layout.h"

#include "util/numbers.h"

static const struct image_kind image_kinds[] = {
    {CL_MEM_OBJECT_IMAGE1D, {WIDTH}, MAX_IMAGE_2D_EXTENT},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, {WIDTH}, MAX_IMAGE_BUFFER_PIXELS},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, {WIDTH, LAYERS}, MAX_IMAGE_2D_EXTENT},
    {CL_MEM_OBJECT_IMAGE2D, {WIDTH, HEIGHT}, MAX_IMAGE_2D_EXTENT},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, {WIDTH, HEIGHT, LAYERS}, MAX_IMAGE_2D_EXTENT},
    {CL_MEM_OBJECT_IMAGE3D, {WIDTH, HEIGHT, DEPTH}, MAX_IMAGE_3D_EXTENT},
};

const struct image_kind *find_image_kind(cl_mem_object_type type)
{
    for (size_t i = 0; i < ARRAY_LENGTH(image_kinds); i++)
        if (image_kinds[i].type == type)
            return &image_kinds[i];
    return NULL;
}

bool check_format_is_valid(struct call *call, const cl_image_format *format)
{
    return api_require(call, format, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is NULL") &&
           api_require(call, format_is_valid(*format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                       "image_format pairs the order 0x%x with the type 0x%x, which OpenCL does not define",
                       format->image_channel_order, format->image_channel_data_type);
}

static bool check_yuv_extent(struct call *call, const struct image_layout *layout)
{
    size_t width = layout->extent[0], height = layout->extent[1];
    if (format_is_planar(layout->format))
        return api_require(call, width % 4 == 0 && height % 4 == 0, CL_INVALID_IMAGE_DESCRIPTOR,
                           "image_width %zu and image_height %zu must be multiples of 4 for a planar image", width,
                           height);
    return api_require(call, !format_is_yuv(layout->format) || width % 2 == 0, CL_INVALID_IMAGE_DESCRIPTOR,
                       "image_width %zu must be even for a packed YUV image", width);
}

bool read_extent(struct call *call, cl_image_format format, const cl_image_desc *description, bool is_query,
                 struct image_layout *layout)
{
    static const char *const names[] = {"", "image_width", "image_height", "image_depth", "image_array_size"};
    const size_t sizes[] = {1, description->image_width, description->image_height, description->image_depth,
                            description->image_array_size};
    const struct image_kind *kind = find_image_kind(description->image_type);
    *layout = (struct image_layout){format, format_pixel_size(format), .mip_levels = description->num_mip_levels};
    size_t *extent = layout->extent;
    for (int i = 0; i < 3; i++) {
        enum dimension dimension = kind->dimensions[i];
        size_t limit = dimension == LAYERS ? MAX_IMAGE_LAYERS : kind->max_extent;
        extent[i] = sizes[dimension];
        if (extent[i] && extent[i] <= limit)
            continue;
        api_report(call, is_query ? CL_INVALID_IMAGE_DESCRIPTOR : CL_INVALID_IMAGE_SIZE,
                   is_query ? "CL_INVALID_IMAGE_DESCRIPTOR" : "CL_INVALID_IMAGE_SIZE", "%s %zu is not from 1 to %zu",
                   names[dimension], extent[i], limit);
        return false;
    }
    close_gaps(layout, kind->type);
    return check_yuv_extent(call, layout);
}

size_t rows_in_slice(const struct image_layout *layout, cl_mem_object_type type)
{
    size_t height = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : layout->extent[1];
    return format_is_planar(layout->format) ? height + height / 2 : height;
}

/* The least slice pitch for a row pitch. */
static size_t slice_size(const struct image_layout *layout, cl_mem_object_type type)
{
    return saturating_multiply(layout->row_pitch, rows_in_slice(layout, type));
}

size_t image_size(const struct image_layout *layout, cl_mem_object_type type)
{
    return saturating_multiply(layout->slice_pitch, layout->extent[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2]);
}

void close_gaps(struct image_layout *layout, cl_mem_object_type type)
{
    layout->row_pitch = layout->extent[0] * layout->pixel_size;
    layout->slice_pitch = slice_size(layout, type);
}

static size_t given_slice_pitch(const cl_image_desc *description)
{
    return image_has_slices(description->image_type) ? description->image_slice_pitch : 0;
}

bool pitches_are_aligned(const cl_image_desc *description, cl_image_format format)
{
    return (description->image_row_pitch | given_slice_pitch(description)) % format_alignment(format) == 0;
}

const char *read_pitches(const cl_image_desc *description, bool is_for_host, struct image_layout *layout)
{
    cl_mem_object_type type = description->image_type;
    size_t row_pitch = description->image_row_pitch, slice_pitch = given_slice_pitch(description);
    if (!pitches_are_aligned(description, layout->format))
        return "image_row_pitch and image_slice_pitch must be multiples of a pixel's size, and even for NV12";
    if (row_pitch && row_pitch < layout->row_pitch)
        return "image_row_pitch must hold a row";
    layout->row_pitch = max_size(layout->row_pitch, row_pitch);
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a row has at least one pixel */
    if (slice_pitch && (slice_pitch < slice_size(layout, type) || (is_for_host && slice_pitch % layout->row_pitch)))
        return "image_slice_pitch must hold a slice, and for a host_ptr be a multiple of the row pitch";
    layout->slice_pitch = max_size(slice_size(layout, type), slice_pitch);
    return NULL;
}

void make_room(struct image_layout *layout, cl_mem_object_type type)
{
    size_t width = layout->extent[0], rows = rows_in_slice(layout, type);
    if (layout->mip_levels > 1) {
        size_t last = layout->mip_levels - 1;
        width = max_size(width, MIP_LEVEL_X(width, last) + max_size(width >> last, 1));
        rows += max_size(rows / 2, 1);
    }
    layout->row_pitch = width * layout->pixel_size;
    layout->slice_pitch = saturating_multiply(layout->row_pitch, rows);
}
