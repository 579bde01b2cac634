/* Copies between global and local memory. The work-items share a copy out and do it at once, so an event carries
 * nothing, and waiting is a barrier. */
#include "builtins/group/group.h"

/* The loop has the same number of rounds for every work-item, which keeps it uniform and its accesses contiguous. */
#define DEFINE_COPY(type, unit, to_space, from_space, to_stride, from_stride)                                          \
    BUILTIN event_t async_work_group_strided_copy(to_space type *to, const from_space type *from, size_t count,        \
                                                  size_t stride, event_t event)                                        \
    {                                                                                                                  \
        for (size_t first = 0; first < count; first += items_in_group()) {                                             \
            size_t index = first + get_local_linear_id();                                                              \
            if (index < count)                                                                                         \
                ((to_space unit *)to)[index * to_stride] = ((const from_space unit *)from)[index * from_stride];       \
        }                                                                                                              \
        return event;                                                                                                  \
    }                                                                                                                  \
    BUILTIN event_t async_work_group_copy(to_space type *to, const from_space type *from, size_t count, event_t event) \
    {                                                                                                                  \
        return async_work_group_strided_copy(to, from, count, 1, event);                                               \
    }

/* The specification has 3-component vectors copied as if they had 4. Prefetching is left to the hardware, which
 * follows the runs of addresses that prefetch can describe. */
#define DEFINE_COPIES(width, type, unit_width)                                                                         \
    DEFINE_COPY(type##width, type##unit_width, local, global, 1, stride)                                               \
    DEFINE_COPY(type##width, type##unit_width, global, local, stride, 1)                                               \
    BUILTIN void prefetch(const global type##width *address, size_t count)                                             \
    {                                                                                                                  \
    }

#define DEFINE_FOR_TYPE(type)                                                                                          \
    DEFINE_COPIES(, type, )                                                                                            \
    DEFINE_COPIES(2, type, 2)                                                                                          \
    DEFINE_COPIES(3, type, 4)                                                                                          \
    DEFINE_COPIES(4, type, 4)                                                                                          \
    DEFINE_COPIES(8, type, 8)                                                                                          \
    DEFINE_COPIES(16, type, 16)

FOR_ALL_TYPES(DEFINE_FOR_TYPE)

#define DEFINE_WAIT(space)                                                                                             \
    BUILTIN void wait_group_events(int count, space event_t *events)                                                   \
    {                                                                                                                  \
        __clarion_barrier();                                                                                           \
    }

DEFINE_WAIT(private)
DEFINE_WAIT(generic)

/* cl_khr_extended_async_copies. Offsets, lengths and areas count elements. */
#define DEFINE_BOX_COPIES(to_space, from_space)                                                                        \
    BUILTIN event_t async_work_group_copy_3D3D(to_space void *to, size_t to_offset, const from_space void *from,       \
                                               size_t from_offset, size_t element_size, size_t length, size_t lines,   \
                                               size_t planes, size_t from_line, size_t from_plane, size_t to_line,     \
                                               size_t to_plane, event_t event)                                         \
    {                                                                                                                  \
        for (size_t plane = 0; plane < planes; plane++)                                                                \
            for (size_t line = 0; line < lines; line++)                                                                \
                async_work_group_copy((to_space uchar *)to +                                                           \
                                          (to_offset + plane * to_plane + line * to_line) * element_size,              \
                                      (const from_space uchar *)from +                                                 \
                                          (from_offset + plane * from_plane + line * from_line) * element_size,        \
                                      length * element_size, event);                                                   \
        return event;                                                                                                  \
    }                                                                                                                  \
    BUILTIN event_t async_work_group_copy_2D2D(to_space void *to, size_t to_offset, const from_space void *from,       \
                                               size_t from_offset, size_t element_size, size_t length, size_t lines,   \
                                               size_t from_line, size_t to_line, event_t event)                        \
    {                                                                                                                  \
        return async_work_group_copy_3D3D(to, to_offset, from, from_offset, element_size, length, lines, 1, from_line, \
                                          0, to_line, 0, event);                                                       \
    }

DEFINE_BOX_COPIES(local, global)
DEFINE_BOX_COPIES(global, local)
