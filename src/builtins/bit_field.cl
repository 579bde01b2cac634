/* cl_khr_extended_bit_ops. */
#include "builtins/types.h"

/* A field may be empty, or fill its type. */
HELPER ulong field_mask(uint count)
{
    return count == 0 ? 0 : ULONG_MAX >> (64 - count);
}

#define DEFINE_FIELDS(width, type, signed_type, unsigned_type)                                                         \
    BUILTIN type##width bitfield_insert(type##width base, type##width insert, uint offset, uint count)                 \
    {                                                                                                                  \
        type mask = field_mask(count) << offset;                                                                       \
        return (base & (type)~mask) | ((insert << (type)offset) & mask);                                               \
    }                                                                                                                  \
    BUILTIN unsigned_type##width bitfield_extract_unsigned(type##width base, uint offset, uint count)                  \
    {                                                                                                                  \
        return (as_##unsigned_type##width(base) >> (unsigned_type)offset) & (unsigned_type)field_mask(count);          \
    }                                                                                                                  \
    BUILTIN signed_type##width bitfield_extract_signed(type##width base, uint offset, uint count)                      \
    {                                                                                                                  \
        unsigned_type sign = field_mask(count) ^ (field_mask(count) >> 1);                                             \
        unsigned_type##width extended = (bitfield_extract_unsigned(base, offset, count) ^ sign) - sign;                \
        return as_##signed_type##width(extended);                                                                      \
    }

#define DEFINE_VECTOR_REVERSE(width, type)                                                                             \
    BUILTIN type##width bit_reverse(type##width base)                                                                  \
    {                                                                                                                  \
        return __builtin_elementwise_bitreverse(base);                                                                 \
    }

/* A narrow scalar would be promoted to int before its bits were reversed, and a vector is not. */
#define DEFINE_FOR_TYPE(type, signed_type, unsigned_type)                                                              \
    FOR_ALL_WIDTHS(DEFINE_FIELDS, type, signed_type, unsigned_type)                                                    \
    FOR_VECTOR_WIDTHS(DEFINE_VECTOR_REVERSE, type)                                                                     \
    BUILTIN type bit_reverse(type base)                                                                                \
    {                                                                                                                  \
        return __builtin_elementwise_bitreverse((type##2)base).x;                                                      \
    }

#define DEFINE_FOR_SIZE(type) DEFINE_FOR_TYPE(type, type, u##type) DEFINE_FOR_TYPE(u##type, type, u##type)

FOR_SIGNED_TYPES(DEFINE_FOR_SIZE)
