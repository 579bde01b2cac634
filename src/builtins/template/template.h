/* A template is a file that includes itself once for each type:
 *
 *     #ifndef TEMPLATE
 *     #define TEMPLATE "builtins/this_file.cl"
 *     #include "builtins/template/each_integer.h"
 *     #else
 *     BUILTIN T twice(T x) { return x + x; }
 *     #endif
 *
 * Each time, SCALAR is the type of a component, and the names below follow from it. */
#ifndef CLARION_BUILTINS_TEMPLATE_H
#define CLARION_BUILTINS_TEMPLATE_H

#include "builtins/types.h"

#define WIDTH
#define IS_VECTOR (WIDTH + 0 > 0)

/* The type itself, and the signed and unsigned integer types of its shape. */
#define T VECTOR_OF(SCALAR)
#define S VECTOR_OF(SIGNED_OF(SCALAR))
#define U VECTOR_OF(UNSIGNED_OF(SCALAR))
#define VECTOR_OF(type) JOIN(type, WIDTH)

/* Unlike BITS_OF, these serve in #if too. */
#define BITS JOIN(BITS_IN_, SIGNED_OF(SCALAR))
#define BITS_IN_char 8
#define BITS_IN_short 16
#define BITS_IN_int 32
#define BITS_IN_long 64
#define IS_SIGNED_INTEGER (JOIN(BITS_IN_, SCALAR) > 0)
#define IS_FLOATING (FRACTION_BITS > 0)
#define FRACTION_BITS JOIN(FRACTION_BITS_IN_, SCALAR)
#define FRACTION_BITS_IN_half 10
#define FRACTION_BITS_IN_float 23
#define FRACTION_BITS_IN_double 52

#define EXPONENT_BIAS ((1 << (BITS - FRACTION_BITS - 2)) - 1)
#define SMALLEST_NORMAL AS(T, (U)((UNSIGNED_OF(SCALAR))1 << FRACTION_BITS))

/* The range of an integer type. */
#define IS_SIGNED(type) ((type)(-1) < 0)
#define MAX_OF(type) ((type)(ULONG_MAX >> (64 - BITS_OF(type) + IS_SIGNED(type))))
#define MIN_OF(type) ((type)~MAX_OF(type))

/* The same bits, or the same values, as another type of this width. */
#define AS(type, x) __builtin_astype((x), type)
#define CAST(type, x) JOIN(CAST_, WIDTH)(x, type)
#define CAST_(x, type) ((type)(x))
#define CAST_2 __builtin_convertvector
#define CAST_3 __builtin_convertvector
#define CAST_4 __builtin_convertvector
#define CAST_8 __builtin_convertvector
#define CAST_16 __builtin_convertvector

/* LLVM's own operations, which need no call to another builtin. Scalars narrower than int are promoted. */
#define ABS __builtin_elementwise_abs
#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max
#define COPYSIGN __builtin_elementwise_copysign
#define SQRT __builtin_elementwise_sqrt
#define TRUNC __builtin_elementwise_trunc

/* Each defines a function of T x, or of T x and T y, as one expression. */
#define UNARY(result_type, name, result)                                                                               \
    BUILTIN result_type name(T x)                                                                                      \
    {                                                                                                                  \
        return result;                                                                                                 \
    }
#define BINARY(result_type, name, result)                                                                              \
    BUILTIN result_type name(T x, T y)                                                                                 \
    {                                                                                                                  \
        return result;                                                                                                 \
    }

/* Each defines a vector overload as calls to the scalar one. The types are those of a component. */
#define UNARY_BY_COMPONENT(result_type, name)                                                                          \
    UNARY(VECTOR_OF(result_type), name, (VECTOR_OF(result_type))(COMPONENTS(WIDTH, CALL_UNARY, name)))
#define BINARY_BY_COMPONENT(name, y_type)                                                                              \
    BUILTIN T name(T x, VECTOR_OF(y_type) y)                                                                           \
    {                                                                                                                  \
        return (T)(COMPONENTS(WIDTH, CALL_BINARY, name));                                                              \
    }
#define CALL_UNARY(i, name) name(x[i])
#define CALL_BINARY(i, name) name(x[i], y[i])

#endif
