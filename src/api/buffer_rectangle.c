/* Commands on rectangles and boxes within buffers. */
#include "api/transfer.h"
#include "util/numbers.h"

/* One side's arguments, and the prefix of their names. */
struct rectangle {
    const char *prefix;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

static bool read_region(struct call *call, const size_t *sizes, struct region *region)
{
    if (!check_pointer(call, sizes, "region"))
        return false;
    *region = (struct region){sizes[0], sizes[1], sizes[2]};
    return api_require(call, sizes[0] && sizes[1] && sizes[2], CL_INVALID_VALUE, "region {%zu, %zu, %zu} has a zero",
                       sizes[0], sizes[1], sizes[2]);
}

static size_t offset_of(const struct placement *placement, size_t column, size_t row, size_t slice)
{
    return saturating_add(column, saturating_add(saturating_multiply(row, placement->row_pitch),
                                                 saturating_multiply(slice, placement->slice_pitch)));
}

/* Moves a side from the start of its memory, which has that capacity, to the rectangle. */
static bool place(struct call *call, struct side *side, size_t capacity, const struct rectangle *rectangle,
                  struct region region)
{
    const char *prefix = rectangle->prefix;
    const size_t *origin = rectangle->origin;
    struct placement *placement = &side->placement;
    if (!api_require(call, origin, CL_INVALID_VALUE, "%sorigin is NULL", prefix) ||
        !set_pitches(call, side, region, rectangle->row_pitch, rectangle->slice_pitch, prefix))
        return false;
    if (rectangle->slice_pitch % placement->row_pitch)
        return api_error(call, CL_INVALID_VALUE, "%sslice_pitch %zu is not a multiple of the row pitch %zu", prefix,
                         placement->slice_pitch, placement->row_pitch);
    size_t start = offset_of(placement, origin[0], origin[1], origin[2]);
    size_t end = saturating_add(start, offset_of(placement, region.row_bytes, region.rows - 1, region.slices - 1));
    if (end > capacity)
        return api_error(call, CL_INVALID_VALUE, "%sorigin and region reach byte %zu of %zu", prefix, end, capacity);
    placement->start += start;
    return true;
}

static bool place_in_buffer(struct call *call, cl_mem buffer, const struct rectangle *rectangle, struct region region,
                            struct side *side)
{
    *side = (struct side){buffer, {.start = buffer->bytes}};
    return place(call, side, buffer->size, rectangle, region);
}

static cl_int transfer_rectangle(const char *name, struct enqueue enqueue, cl_command_type type, cl_mem buffer,
                                 struct rectangle in_buffer, const void *pointer, struct rectangle in_host,
                                 const size_t *sizes)
{
    struct call call = {.name = name};
    struct region region;
    struct side object, host;
    if (check_enqueue(&call, &enqueue) && check_buffer(&call, buffer, "buffer") && read_region(&call, sizes, &region) &&
        place_in_buffer(&call, buffer, &in_buffer, region, &object) &&
        host_side(&call, pointer, region, "ptr", &host) && place(&call, &host, PTRDIFF_MAX, &in_host, region))
        enqueue_host_copy(&call, &enqueue, type, object, host, region);
    return call.status;
}

/* From the parameters whose names start with that word. */
#define RECTANGLE(side) ((struct rectangle){#side "_", side##_origin, side##_row_pitch, side##_slice_pitch})

cl_int CL_API_CALL clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                                           const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                                           size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                                           size_t host_slice_pitch, void *ptr, WAIT_PARAMETERS)
{
    return transfer_rectangle(__func__, ENQUEUE(blocking_read), CL_COMMAND_READ_BUFFER_RECT, buffer, RECTANGLE(buffer),
                              ptr, RECTANGLE(host), region);
}

cl_int CL_API_CALL clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                                            const size_t *buffer_origin, const size_t *host_origin,
                                            const size_t *region, size_t buffer_row_pitch, size_t buffer_slice_pitch,
                                            size_t host_row_pitch, size_t host_slice_pitch, const void *ptr,
                                            WAIT_PARAMETERS)
{
    return transfer_rectangle(__func__, ENQUEUE(blocking_write), CL_COMMAND_WRITE_BUFFER_RECT, buffer,
                              RECTANGLE(buffer), ptr, RECTANGLE(host), region);
}

static bool check_same_pitches(struct call *call, struct side to, struct side from)
{
    bool are_same =
        to.placement.row_pitch == from.placement.row_pitch && to.placement.slice_pitch == from.placement.slice_pitch;
    return api_require(call, to.memory != from.memory || are_same, CL_INVALID_VALUE,
                       "src_buffer is dst_buffer, but their pitches differ");
}

cl_int CL_API_CALL clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                                           const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                                           size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch,
                                           size_t dst_slice_pitch, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    struct region box;
    struct side from, to;
    if (check_enqueue(&call, &enqueue) && check_buffer(&call, src_buffer, "src_buffer") &&
        check_buffer(&call, dst_buffer, "dst_buffer") && read_region(&call, region, &box) &&
        place_in_buffer(&call, src_buffer, &RECTANGLE(src), box, &from) &&
        place_in_buffer(&call, dst_buffer, &RECTANGLE(dst), box, &to) && check_same_pitches(&call, to, from) &&
        check_apart(&call, to, from, box))
        enqueue_copy(&call, &enqueue, CL_COMMAND_COPY_BUFFER_RECT, to, from, box);
    return call.status;
}
