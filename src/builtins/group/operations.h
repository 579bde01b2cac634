/* The operations that work-groups and sub-groups reduce and scan with. */
#ifndef CLARION_BUILTINS_GROUP_OPERATIONS_H
#define CLARION_BUILTINS_GROUP_OPERATIONS_H

#include "builtins/types.h"

/* Calls DEFINE(operation, type, identity). COMBINE_##operation applies the operation. */
#define FOR_GROUP_OPERATIONS(DEFINE, type, lowest, highest)                                                            \
    DEFINE(add, type, 0) DEFINE(min, type, highest) DEFINE(max, type, lowest)

/* Sums of signed integers wrap: the order of a reduction is not specified, so no partial sum may be undefined. */
#define DEFINE_INTEGER_SUM(type)                                                                                       \
    HELPER type sum(type left, type right)                                                                             \
    {                                                                                                                  \
        return (UNSIGNED_OF(type))left + (UNSIGNED_OF(type))right;                                                     \
    }
#define DEFINE_FLOATING_SUM(type)                                                                                      \
    HELPER type sum(type left, type right)                                                                             \
    {                                                                                                                  \
        return left + right;                                                                                           \
    }
FOR_INTEGER_TYPES(DEFINE_INTEGER_SUM)
FOR_FLOATING_TYPES(DEFINE_FLOATING_SUM)

#define DEFINE_INTEGER_PRODUCT(type)                                                                                   \
    HELPER type product(type left, type right)                                                                         \
    {                                                                                                                  \
        return 1U * (UNSIGNED_OF(type))left * (UNSIGNED_OF(type))right;                                                \
    }
#define DEFINE_FLOATING_PRODUCT(type)                                                                                  \
    HELPER type product(type left, type right)                                                                         \
    {                                                                                                                  \
        return left * right;                                                                                           \
    }
FOR_INTEGER_TYPES(DEFINE_INTEGER_PRODUCT)
FOR_FLOATING_TYPES(DEFINE_FLOATING_PRODUCT)

/* Calls DEFINE(operation, type, identity). */
#define FOR_BITWISE_OPERATIONS(DEFINE, type) DEFINE(and, type, ~(type)0) DEFINE(or, type, 0) DEFINE(xor, type, 0)

/* From the bitwise forms of a function, those for predicates. */
#define DEFINE_LOGICAL_FORM(operation, name, identity)                                                                 \
    BUILTIN int name##_logical_##operation(int predicate)                                                              \
    {                                                                                                                  \
        return name##_##operation(predicate != 0) & 1;                                                                 \
    }
#define DEFINE_LOGICAL_FORMS(name) FOR_BITWISE_OPERATIONS(DEFINE_LOGICAL_FORM, name)

#define COMBINE_and(left, right) ((left) & (right))
#define COMBINE_or(left, right) ((left) | (right))
#define COMBINE_xor(left, right) ((left) ^ (right))
#define COMBINE_mul product
#define COMBINE_add sum
#define COMBINE_min __builtin_elementwise_min
#define COMBINE_max __builtin_elementwise_max

/* Each calls DEFINE(type, lowest value, highest value). */
#define FOR_NARROW_GROUP_TYPES(DEFINE)                                                                                 \
    DEFINE(char, CHAR_MIN, CHAR_MAX)                                                                                   \
    DEFINE(uchar, 0, UCHAR_MAX)                                                                                        \
    DEFINE(short, SHRT_MIN, SHRT_MAX)                                                                                  \
    DEFINE(ushort, 0, USHRT_MAX)
#define FOR_GROUP_TYPES(DEFINE)                                                                                        \
    DEFINE(int, INT_MIN, INT_MAX)                                                                                      \
    DEFINE(uint, 0, UINT_MAX)                                                                                          \
    DEFINE(long, LONG_MIN, LONG_MAX)                                                                                   \
    DEFINE(ulong, 0, ULONG_MAX)                                                                                        \
    DEFINE(half, -INFINITY, INFINITY)                                                                                  \
    DEFINE(float, -INFINITY, INFINITY)                                                                                 \
    DEFINE(double, -INFINITY, INFINITY)

#endif
