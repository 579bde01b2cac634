/* cl_intel_subgroups and cl_intel_subgroups_short. In a block, component i of each lane lies i sub-groups further on in
 * a buffer, and i rows further down in an image. */
#include "builtins/group/group.h"
#include "builtins/image/image.h"

#define DEFINE_SHUFFLES(width, type)                                                                                   \
    BUILTIN type##width intel_sub_group_shuffle(type##width value, uint lane)                                          \
    {                                                                                                                  \
        return sub_group_broadcast(value, lane);                                                                       \
    }                                                                                                                  \
    BUILTIN type##width intel_sub_group_shuffle_xor(type##width value, uint mask)                                      \
    {                                                                                                                  \
        return sub_group_broadcast(value, __clarion_sub_group_lane() ^ mask);                                          \
    }                                                                                                                  \
    BUILTIN type##width intel_sub_group_shuffle_down(type##width current, type##width next, uint delta)                \
    {                                                                                                                  \
        uint lane = __clarion_sub_group_lane() + delta, size = get_max_sub_group_size();                               \
        type##width near = sub_group_broadcast(current, lane), far = sub_group_broadcast(next, lane - size);           \
        return lane < size ? near : far;                                                                               \
    }                                                                                                                  \
    BUILTIN type##width intel_sub_group_shuffle_up(type##width previous, type##width current, uint delta)              \
    {                                                                                                                  \
        return intel_sub_group_shuffle_down(previous, current, get_max_sub_group_size() - delta);                      \
    }

#define DEFINE_FOR_TYPE(type) FOR_ALL_WIDTHS(DEFINE_SHUFFLES, type)

FOR_ALL_TYPES(DEFINE_FOR_TYPE)

#define DEFINE_SHORT_BROADCAST(width, type)                                                                            \
    BUILTIN type##width intel_sub_group_broadcast(type##width value, uint lane)                                        \
    {                                                                                                                  \
        return sub_group_broadcast(value, lane);                                                                       \
    }
#define DEFINE_SHORT_COLLECTIVE(name, type)                                                                            \
    BUILTIN type intel_sub_group_##name(type value)                                                                    \
    {                                                                                                                  \
        return sub_group_##name(value);                                                                                \
    }
#define DEFINE_SHORT_FORMS(operation, type)                                                                            \
    DEFINE_SHORT_COLLECTIVE(reduce_##operation, type)                                                                  \
    DEFINE_SHORT_COLLECTIVE(scan_inclusive_##operation, type)                                                          \
    DEFINE_SHORT_COLLECTIVE(scan_exclusive_##operation, type)
#define DEFINE_FOR_SHORT(type)                                                                                         \
    FOR_ALL_WIDTHS(DEFINE_SHORT_BROADCAST, type)                                                                       \
    DEFINE_SHORT_FORMS(add, type) DEFINE_SHORT_FORMS(min, type) DEFINE_SHORT_FORMS(max, type)

DEFINE_FOR_SHORT(short)
DEFINE_FOR_SHORT(ushort)

/* Blocks see an image as rows of bytes, and its pixels have at most 4. A row's last pixel is repeated beyond its end.
 */
HELPER global uchar *row_of(ulong image, int y)
{
    return (global uchar *)(descriptor_of(image)->address + y * descriptor_of(image)->row_pitch);
}

HELPER uint read_bytes(ulong image, int2 start, int row, int size)
{
    constant struct image_descriptor *descriptor = descriptor_of(image);
    int pixel = __image_pixel_size(image), first = start.x + __clarion_sub_group_lane() * size;
    global uchar *bytes = row_of(image, clamp_index(start.y + row, descriptor->height - 1));
    uint value = 0;
    for (int x = first + size - 1; x >= first; x--)
        value = value << 8 | bytes[clamp_index(x & -pixel, (descriptor->width - 1) * pixel) + (x & (pixel - 1))];
    return value;
}

HELPER void write_bytes(ulong image, int2 start, int row, int size, uint value)
{
    constant struct image_descriptor *descriptor = descriptor_of(image);
    int first = start.x + __clarion_sub_group_lane() * size;
    for (int i = 0; i < size; i++)
        if ((uint)(first + i) < (uint)(descriptor->width * __image_pixel_size(image)) &&
            (uint)(start.y + row) < (uint)descriptor->height)
            row_of(image, start.y + row)[first + i] = value >> 8 * i;
}

#define EACH_PART(type, value, statement)                                                                              \
    for (int i = 0; i < (int)(sizeof value / sizeof(type)); i++) {                                                     \
      private                                                                                                          \
        type *part = (private type *)&value + i;                                                                       \
        statement;                                                                                                     \
    }
#define IN_BUFFER(base) base[i * get_max_sub_group_size() + __clarion_sub_group_lane()]

#define DEFINE_READ(width, type, suffix, source, ...)                                                                  \
    BUILTIN type##width intel_sub_group_block_read##suffix##width(__VA_ARGS__)                                         \
    {                                                                                                                  \
        type##width value;                                                                                             \
        EACH_PART(type, value, *part = source)                                                                         \
        return value;                                                                                                  \
    }
#define DEFINE_WRITE(width, type, suffix, statement, ...)                                                              \
    BUILTIN void intel_sub_group_block_write##suffix##width(__VA_ARGS__, type##width value)                            \
    {                                                                                                                  \
        EACH_PART(type, value, statement)                                                                              \
    }

#define DEFINE_IMAGE_READ(width, type, suffix, access)                                                                 \
    DEFINE_READ(width, type, suffix, read_bytes(__clarion_handle(image), start, i, sizeof(type)),                      \
                access image2d_t image, int2 start)
#define DEFINE_IMAGE_WRITE(width, type, suffix, access)                                                                \
    DEFINE_WRITE(width, type, suffix, write_bytes(__clarion_handle(image), start, i, sizeof(type), *part),             \
                 access image2d_t image, int2 start)

#define DEFINE_BLOCKS(width, type, suffix)                                                                             \
    DEFINE_READ(width, type, suffix, IN_BUFFER(base), const global type *base)                                         \
    DEFINE_WRITE(width, type, suffix, IN_BUFFER(base) = *part, global type * base)                                     \
    DEFINE_IMAGE_READ(width, type, suffix, read_only)                                                                  \
    DEFINE_IMAGE_READ(width, type, suffix, read_write)                                                                 \
    DEFINE_IMAGE_WRITE(width, type, suffix, write_only)                                                                \
    DEFINE_IMAGE_WRITE(width, type, suffix, read_write)
#define DEFINE_BLOCKS_OF(type, suffix)                                                                                 \
    DEFINE_BLOCKS(, type, suffix)                                                                                      \
    DEFINE_BLOCKS(2, type, suffix) DEFINE_BLOCKS(4, type, suffix) DEFINE_BLOCKS(8, type, suffix)

DEFINE_BLOCKS_OF(uint, )
DEFINE_BLOCKS_OF(uint, _ui)
DEFINE_BLOCKS_OF(ushort, _us)
DEFINE_BLOCKS(16, ushort, _us)
