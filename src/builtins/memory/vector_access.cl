/* vloadn and vstoren, whose addresses are aligned only for one component. */
#include "builtins/types.h"

#define DEFINE_UNALIGNED(width, type)                                                                                  \
    typedef type##width __attribute__((aligned(sizeof(type)))) unaligned_##type##width;

#define DEFINE_LOAD(width, type, space)                                                                                \
    BUILTIN type##width vload##width(size_t offset, const space type *base)                                            \
    {                                                                                                                  \
        return ((const space unaligned_##type##width *)base)[offset];                                                  \
    }

#define DEFINE_STORE(width, type, space)                                                                               \
    BUILTIN void vstore##width(type##width value, size_t offset, space type *base)                                     \
    {                                                                                                                  \
        ((space unaligned_##type##width *)base)[offset] = value;                                                       \
    }

#define FOR_POWER_OF_TWO_WIDTHS(DEFINE, ...)                                                                           \
    DEFINE(2, __VA_ARGS__) DEFINE(4, __VA_ARGS__) DEFINE(8, __VA_ARGS__) DEFINE(16, __VA_ARGS__)

/* clang makes an access to a 3-component vector one to 4 components, so those go component by component. */
#define DEFINE_LOADS(space, type)                                                                                      \
    FOR_POWER_OF_TWO_WIDTHS(DEFINE_LOAD, type, space)                                                                  \
    BUILTIN type##3 vload3(size_t offset, const space type *base)                                                      \
    {                                                                                                                  \
        const space type *first = base + 3 * offset;                                                                   \
        return (type##3)(first[0], first[1], first[2]);                                                                \
    }

#define DEFINE_STORES(space, type)                                                                                     \
    FOR_POWER_OF_TWO_WIDTHS(DEFINE_STORE, type, space)                                                                 \
    BUILTIN void vstore3(type##3 value, size_t offset, space type *base)                                               \
    {                                                                                                                  \
        space type *first = base + 3 * offset;                                                                         \
        first[0] = value.x;                                                                                            \
        first[1] = value.y;                                                                                            \
        first[2] = value.z;                                                                                            \
    }

#define DEFINE_FOR_TYPE(type)                                                                                          \
    FOR_POWER_OF_TWO_WIDTHS(DEFINE_UNALIGNED, type)                                                                    \
    FOR_WRITABLE_SPACES(DEFINE_LOADS, type)                                                                            \
    DEFINE_LOADS(constant, type)                                                                                       \
    FOR_WRITABLE_SPACES(DEFINE_STORES, type)

FOR_ALL_TYPES(DEFINE_FOR_TYPE)
