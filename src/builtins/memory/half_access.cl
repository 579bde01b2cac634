/* Loads and stores that convert from and to half. */
#include "builtins/types.h"

/* The aligned forms differ from the others only in that 3 components take the room of 4. */
#define ALIGNED_ADDRESS(width) (base + offset * vec_step(half##width))

#define DEFINE_SCALAR_LOAD(space)                                                                                      \
    BUILTIN float vload_half(size_t offset, const space half *base)                                                    \
    {                                                                                                                  \
        return base[offset];                                                                                           \
    }

#define DEFINE_VECTOR_LOADS(width, space)                                                                              \
    BUILTIN float##width vload_half##width(size_t offset, const space half *base)                                      \
    {                                                                                                                  \
        return __builtin_convertvector(vload##width(offset, base), float##width);                                      \
    }                                                                                                                  \
    BUILTIN float##width vloada_half##width(size_t offset, const space half *base)                                     \
    {                                                                                                                  \
        return vload_half##width(0, ALIGNED_ADDRESS(width));                                                           \
    }

#define DEFINE_LOADS(space) DEFINE_SCALAR_LOAD(space) FOR_VECTOR_WIDTHS(DEFINE_VECTOR_LOADS, space)

FOR_WRITABLE_SPACES(DEFINE_LOADS)
DEFINE_LOADS(constant)

#define DEFINE_VECTOR_STORES(width, type, rounding, space)                                                             \
    BUILTIN void vstore_half##width##rounding(type##width value, size_t offset, space half *base)                      \
    {                                                                                                                  \
        vstore##width(convert_half##width##rounding(value), offset, base);                                             \
    }                                                                                                                  \
    BUILTIN void vstorea_half##width##rounding(type##width value, size_t offset, space half *base)                     \
    {                                                                                                                  \
        vstore_half##width##rounding(value, 0, ALIGNED_ADDRESS(width));                                                \
    }

#define DEFINE_STORES(type, rounding, space)                                                                           \
    BUILTIN void vstore_half##rounding(type value, size_t offset, space half *base)                                    \
    {                                                                                                                  \
        base[offset] = convert_half##rounding(value);                                                                  \
    }                                                                                                                  \
    FOR_VECTOR_WIDTHS(DEFINE_VECTOR_STORES, type, rounding, space)

#define DEFINE_STORES_OF_TYPE(space, type)                                                                             \
    DEFINE_STORES(type, , space)                                                                                       \
    DEFINE_STORES(type, _rte, space)                                                                                   \
    DEFINE_STORES(type, _rtz, space)                                                                                   \
    DEFINE_STORES(type, _rtp, space)                                                                                   \
    DEFINE_STORES(type, _rtn, space)

FOR_WRITABLE_SPACES(DEFINE_STORES_OF_TYPE, float)
FOR_WRITABLE_SPACES(DEFINE_STORES_OF_TYPE, double)
