/* The commands on images. */
#include "api/map.h"
#include "api/transfer.h"
#include "core/image_format.h"

#include <string.h>

/* A box of pixels in an image. */
struct box {
    struct side side;
    struct region region;
};

/* The level follows the last of the image's coordinates in an origin. Only a mipmapped image has one. */
static bool read_level(struct call *call, cl_mem image, const size_t *origin, const char *prefix, size_t corner[3],
                       size_t *level)
{
    memcpy(corner, origin, 3 * sizeof *corner);
    *level = 0;
    if (image->image.mip_levels <= 1)
        return true;
    bool is_array = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY || image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    int place = image_shrinking_dimensions(image->type) + is_array;
    *level = origin[place];
    if (place < 3)
        corner[place] = 0;
    return api_require(call, *level < image->image.mip_levels, CL_INVALID_MIP_LEVEL,
                       "%sorigin[%d] asks for level %zu, but %simage has %u levels", prefix, place, *level, prefix,
                       image->image.mip_levels);
}

static bool check_yuv_box(struct call *call, cl_image_format format, size_t left, size_t width, const char *prefix)
{
    return api_require(call, !format_is_planar(format), CL_INVALID_OPERATION,
                       "%simage is planar, so commands take an image of each of its planes", prefix) &&
           api_require(call, !format_is_yuv(format) || (left % 2 == 0 && width % 2 == 0), CL_INVALID_VALUE,
                       "%sorigin[0] %zu and region[0] %zu must be even for a packed YUV image", prefix, left, width);
}

/* The prefix is that of the names of the image and the origin. */
static bool read_box(struct call *call, cl_mem image, const size_t *origin, const size_t *region, const char *prefix,
                     struct box *box)
{
    const struct image_layout *layout = &image->image;
    size_t corner[3], extent[3], level;
    if (!api_require(call, origin, CL_INVALID_VALUE, "%sorigin is NULL", prefix) ||
        !check_pointer(call, region, "region") || !read_level(call, image, origin, prefix, corner, &level) ||
        !check_yuv_box(call, layout->format, corner[0], region[0], prefix))
        return false;
    size_t offset = image_level(image->type, layout, level, extent);
    for (int i = 0; i < 3; i++)
        if (!region[i] || corner[i] > extent[i] || region[i] > extent[i] - corner[i])
            return api_error(call, CL_INVALID_VALUE,
                             "%sorigin[%d] %zu and region[%d] %zu are not a range within %simage's %zu", prefix, i,
                             corner[i], i, region[i], prefix, extent[i]);
    struct placement placement = image_placement(image->type, layout, image->bytes + offset);
    placement.start +=
        corner[0] * layout->pixel_size + corner[1] * placement.row_pitch + corner[2] * placement.slice_pitch;
    *box = (struct box){{image, placement}, {region[0] * layout->pixel_size, region[1], region[2]}};
    return true;
}

struct host_pixels {
    const void *pointer;
    size_t row_pitch, slice_pitch;
    const char *prefix; /* of the pitches' names */
};

static bool pixels_side(struct call *call, const struct box *box, const struct host_pixels *pixels, struct side *side)
{
    cl_mem_object_type type = box->side.memory->type;
    bool is_1d_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    struct region slices = is_1d_array ? (struct region){box->region.row_bytes, 1, box->region.rows} : box->region;
    if (!host_side(call, pixels->pointer, slices, "ptr", side) ||
        !api_require(call, image_has_slices(type) || !pixels->slice_pitch, CL_INVALID_VALUE,
                     "%sslice_pitch must be 0 for a 1D or 2D image", pixels->prefix) ||
        !set_pitches(call, side, slices, pixels->row_pitch, pixels->slice_pitch, pixels->prefix))
        return false;
    if (is_1d_array)
        side->placement.row_pitch = side->placement.slice_pitch;
    return true;
}

static cl_int transfer_pixels(const char *name, struct enqueue enqueue, cl_command_type type, cl_mem image,
                              const size_t *origin, const size_t *region, struct host_pixels pixels)
{
    struct call call = {.name = name};
    struct box box;
    struct side host;
    if (check_enqueue(&call, &enqueue) && check_image(&call, image, "image") &&
        read_box(&call, image, origin, region, "", &box) && pixels_side(&call, &box, &pixels, &host))
        enqueue_host_copy(&call, &enqueue, type, box.side, host, box.region);
    return call.status;
}

cl_int CL_API_CALL clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read,
                                      const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch,
                                      void *ptr, WAIT_PARAMETERS)
{
    struct host_pixels pixels = {ptr, row_pitch, slice_pitch, ""};
    return transfer_pixels(__func__, ENQUEUE(blocking_read), CL_COMMAND_READ_IMAGE, image, origin, region, pixels);
}

cl_int CL_API_CALL clEnqueueWriteImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_write,
                                       const size_t *origin, const size_t *region, size_t input_row_pitch,
                                       size_t input_slice_pitch, const void *ptr, WAIT_PARAMETERS)
{
    struct host_pixels pixels = {ptr, input_row_pitch, input_slice_pitch, "input_"};
    return transfer_pixels(__func__, ENQUEUE(blocking_write), CL_COMMAND_WRITE_IMAGE, image, origin, region, pixels);
}

static bool check_same_format(struct call *call, cl_image_format to, cl_image_format from)
{
    bool are_same = to.image_channel_order == from.image_channel_order &&
                    to.image_channel_data_type == from.image_channel_data_type;
    return api_require(call, are_same, CL_IMAGE_FORMAT_MISMATCH, "src_image and dst_image have different formats");
}

cl_int CL_API_CALL clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image,
                                      const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                                      WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    struct box from, to;
    if (check_enqueue(&call, &enqueue) && check_image(&call, src_image, "src_image") &&
        check_image(&call, dst_image, "dst_image") &&
        check_same_format(&call, dst_image->image.format, src_image->image.format) &&
        read_box(&call, src_image, src_origin, region, "src_", &from) &&
        read_box(&call, dst_image, dst_origin, region, "dst_", &to) &&
        check_apart(&call, to.side, from.side, to.region))
        enqueue_copy(&call, &enqueue, CL_COMMAND_COPY_IMAGE, to.side, from.side, to.region);
    return call.status;
}

static bool check_unrelated(struct call *call, cl_mem image, cl_mem buffer)
{
    return api_require(call, image->type != CL_MEM_OBJECT_IMAGE1D_BUFFER || image->parent != buffer,
                       CL_INVALID_MEM_OBJECT, "the image was created from the buffer");
}

cl_int CL_API_CALL clEnqueueCopyImageToBuffer(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_buffer,
                                              const size_t *src_origin, const size_t *region, size_t dst_offset,
                                              WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    struct box from;
    struct side to;
    if (check_enqueue(&call, &enqueue) && check_image(&call, src_image, "src_image") &&
        check_buffer(&call, dst_buffer, "dst_buffer") && check_unrelated(&call, src_image, dst_buffer) &&
        read_box(&call, src_image, src_origin, region, "src_", &from) &&
        buffer_side(&call, dst_buffer, dst_offset, from.region, "dst_offset", &to))
        enqueue_copy(&call, &enqueue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, to, from.side, from.region);
    return call.status;
}

cl_int CL_API_CALL clEnqueueCopyBufferToImage(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_image,
                                              size_t src_offset, const size_t *dst_origin, const size_t *region,
                                              WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    struct side from;
    struct box to;
    if (check_enqueue(&call, &enqueue) && check_buffer(&call, src_buffer, "src_buffer") &&
        check_image(&call, dst_image, "dst_image") && check_unrelated(&call, dst_image, src_buffer) &&
        read_box(&call, dst_image, dst_origin, region, "dst_", &to) &&
        buffer_side(&call, src_buffer, src_offset, to.region, "src_offset", &from))
        enqueue_copy(&call, &enqueue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, to.side, from, to.region);
    return call.status;
}

cl_int CL_API_CALL clEnqueueFillImage(cl_command_queue command_queue, cl_mem image, const void *fill_color,
                                      const size_t *origin, const size_t *region, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    struct box box;
    if (!check_enqueue(&call, &enqueue) || !check_image(&call, image, "image") ||
        !check_pointer(&call, fill_color, "fill_color") || !read_box(&call, image, origin, region, "", &box))
        return call.status;
    char pixel[MAX_PIXEL_SIZE];
    format_pack_pixel(image->image.format, fill_color, pixel);
    enqueue_fill(&call, &enqueue, CL_COMMAND_FILL_IMAGE, box.side, box.region, pixel,
                 format_unit_size(image->image.format));
    return call.status;
}

void *CL_API_CALL clEnqueueMapImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_map,
                                    cl_map_flags map_flags, const size_t *origin, const size_t *region,
                                    size_t *image_row_pitch, size_t *image_slice_pitch, WAIT_PARAMETERS,
                                    cl_int *errcode_ret)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(blocking_map);
    struct box box;
    if (!check_enqueue(&call, &enqueue) || !check_image(&call, image, "image") ||
        !read_box(&call, image, origin, region, "", &box) || !check_host_access(&call, image, map_flags, "image") ||
        !check_pointer(&call, image_row_pitch, "image_row_pitch") ||
        (image_has_slices(image->type) && !check_pointer(&call, image_slice_pitch, "image_slice_pitch")))
        return api_result(&call, NULL, errcode_ret);
    *image_row_pitch = image->image.row_pitch;
    if (image_slice_pitch)
        *image_slice_pitch = image_has_slices(image->type) ? image->image.slice_pitch : 0;
    struct area area = {box.side.placement, box.region};
    return api_result(&call, enqueue_map(&call, &enqueue, image, map_flags, area), errcode_ret);
}
