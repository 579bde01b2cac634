#include "api/transfer.h"

#include "api/map.h"
#include "util/numbers.h"

#include <string.h>

bool host_side(struct call *call, const void *pointer, struct region region, const char *argument, struct side *side)
{
    *side = (struct side){NULL, packed(pointer, region)};
    return check_pointer(call, pointer, argument);
}

bool buffer_side(struct call *call, cl_mem buffer, size_t offset, struct region region, const char *argument,
                 struct side *side)
{
    size_t size = region_size(&region);
    if (offset > buffer->size || size > buffer->size - offset)
        return api_error(call, CL_INVALID_VALUE, "%s %zu and a size of %zu reach beyond the buffer's %zu bytes",
                         argument, offset, size, buffer->size);
    *side = (struct side){buffer, packed(buffer->bytes + offset, region)};
    return true;
}

bool set_pitches(struct call *call, struct side *side, struct region region, size_t row_pitch, size_t slice_pitch,
                 const char *prefix)
{
    if (!row_pitch)
        row_pitch = region.row_bytes;
    size_t slice_bytes = saturating_multiply(row_pitch, region.rows);
    if (!slice_pitch)
        slice_pitch = slice_bytes;
    side->placement.row_pitch = row_pitch;
    side->placement.slice_pitch = slice_pitch;
    return api_require(call, row_pitch >= region.row_bytes, CL_INVALID_VALUE,
                       "%srow_pitch %zu is less than a row's %zu bytes", prefix, row_pitch, region.row_bytes) &&
           api_require(call, slice_pitch >= slice_bytes, CL_INVALID_VALUE,
                       "%sslice_pitch %zu is less than a slice's %zu bytes", prefix, slice_pitch, slice_bytes);
}

bool check_apart(struct call *call, struct side to, struct side from, struct region region)
{
    return api_require(call, !areas_overlap((struct area){to.placement, region}, (struct area){from.placement, region}),
                       CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
}

bool check_pattern(struct call *call, const void *pattern, size_t pattern_size, size_t start, size_t size)
{
    return check_pointer(call, pattern, "pattern") &&
           api_require(call, is_power_of_two(pattern_size) && pattern_size <= MAX_PATTERN_SIZE, CL_INVALID_VALUE,
                       "pattern_size %zu is not a power of two up to %d", pattern_size, MAX_PATTERN_SIZE) &&
           api_require(call, start % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE,
                       "pattern_size %zu does not divide both the start %zu and the size %zu", pattern_size, start,
                       size);
}

static void use_side(cl_event command, struct side side, struct region region, unsigned flags)
{
    if (side.memory)
        command_use(command, use_of_area(side.memory, (struct area){side.placement, region}, flags));
}

bool enqueue_copy(struct call *call, const struct enqueue *enqueue, cl_command_type type, struct side to,
                  struct side from, struct region region)
{
    struct copy_work copy = {to.placement, from.placement, region};
    if (!check_mutable(call, to.memory) || !place_on_device(call, enqueue->queue, to.memory, &copy.to.start) ||
        !place_on_device(call, enqueue->queue, from.memory, &copy.from.start))
        return false;
    cl_event command = enqueue_prepare(call, enqueue, (struct command_shape){type, WORK_COPY, sizeof copy, 2});
    if (!command)
        return false;
    *(struct copy_work *)command->work.details = copy;
    use_side(command, from, region, USE_READS);
    use_side(command, to, region, USE_WRITES);
    return enqueue_submit(call, enqueue, command);
}

bool enqueue_fill(struct call *call, const struct enqueue *enqueue, cl_command_type type, struct side to,
                  struct region region, const void *pattern, size_t pattern_size)
{
    struct fill_work fill = {.to = to.placement, .region = region, .pattern_size = pattern_size};
    memcpy(fill.pattern, pattern, pattern_size);
    if (!check_mutable(call, to.memory) || !place_on_device(call, enqueue->queue, to.memory, &fill.to.start))
        return false;
    cl_event command = enqueue_prepare(call, enqueue, (struct command_shape){type, WORK_FILL, sizeof fill, 1});
    if (!command)
        return false;
    *(struct fill_work *)command->work.details = fill;
    use_side(command, to, region, USE_WRITES);
    return enqueue_submit(call, enqueue, command);
}

bool enqueue_host_copy(struct call *call, const struct enqueue *enqueue, cl_command_type type, struct side object,
                       struct side host, struct region region)
{
    bool reads = type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_READ_BUFFER_RECT || type == CL_COMMAND_READ_IMAGE;
    return check_host_access(call, object.memory, reads ? CL_MAP_READ : CL_MAP_WRITE,
                             memory_is_image(object.memory) ? "image" : "buffer") &&
           enqueue_copy(call, enqueue, type, reads ? host : object, reads ? object : host, region);
}
