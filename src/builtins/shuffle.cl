/* shuffle and shuffle2. The work is done on unsigned integers, and the other types pass their bits. */
#include "builtins/types.h"

#define FOR_RESULT_WIDTHS(DEFINE, ...)                                                                                 \
    DEFINE(2, __VA_ARGS__) DEFINE(4, __VA_ARGS__) DEFINE(8, __VA_ARGS__) DEFINE(16, __VA_ARGS__)
#define FOR_WIDTH_PAIRS(type, DEFINE)                                                                                  \
    FOR_RESULT_WIDTHS(DEFINE, 2, type)                                                                                 \
    FOR_RESULT_WIDTHS(DEFINE, 4, type) FOR_RESULT_WIDTHS(DEFINE, 8, type) FOR_RESULT_WIDTHS(DEFINE, 16, type)

#define PICK(index) source[within[index]]

#define DEFINE_UNSIGNED(width, source_width, type)                                                                     \
    BUILTIN type##width shuffle(type##source_width source, type##width mask)                                           \
    {                                                                                                                  \
        type##width within = mask & (type)(source_width - 1);                                                          \
        return (type##width)(COMPONENTS(width, PICK));                                                                 \
    }                                                                                                                  \
    BUILTIN type##width shuffle2(type##source_width low, type##source_width high, type##width mask)                    \
    {                                                                                                                  \
        return (mask & (type)source_width) == (type)0 ? shuffle(low, mask) : shuffle(high, mask);                      \
    }

#define BITS(value, type, width) __builtin_astype(value, JOIN(UNSIGNED_OF(type), width))

#define DEFINE_THROUGH_BITS(width, source_width, type)                                                                 \
    BUILTIN type##width shuffle(type##source_width source, JOIN(UNSIGNED_OF(type), width) mask)                        \
    {                                                                                                                  \
        return as_##type##width(shuffle(BITS(source, type, source_width), mask));                                      \
    }                                                                                                                  \
    BUILTIN type##width shuffle2(type##source_width low, type##source_width high, JOIN(UNSIGNED_OF(type), width) mask) \
    {                                                                                                                  \
        return as_##type##width(shuffle2(BITS(low, type, source_width), BITS(high, type, source_width), mask));        \
    }

FOR_UNSIGNED_TYPES(FOR_WIDTH_PAIRS, DEFINE_UNSIGNED)
FOR_SIGNED_TYPES(FOR_WIDTH_PAIRS, DEFINE_THROUGH_BITS)
FOR_FLOATING_TYPES(FOR_WIDTH_PAIRS, DEFINE_THROUGH_BITS)
