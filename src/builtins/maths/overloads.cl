/* The overloads that follow from a scalar function whose pointer, if any, is private: for half by way of float, for
 * vectors a component at a time, and for the other address spaces. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/overloads.cl"

/* clang-format off */
#define FOR_UNARY(F)                                                                                                   \
    F(acos) F(acosh) F(acospi) F(asin) F(asinh) F(asinpi) F(atan) F(atanh) F(atanpi) F(cbrt) F(cos) F(cosh) F(cospi)   \
    F(erf) F(erfc) F(exp) F(exp2) F(exp10) F(expm1) F(lgamma) F(log) F(log2) F(log10) F(log1p) F(logb) F(sin) F(sinh)  \
    F(sinpi) F(rsqrt) F(tan) F(tanh) F(tanpi) F(tgamma)
#define FOR_BINARY(F)                                                                                                  \
    F(atan2, SCALAR) F(atan2pi, SCALAR) F(fmod, SCALAR) F(hypot, SCALAR) F(pow, SCALAR) F(powr, SCALAR)                \
    F(remainder, SCALAR) F(ldexp, int) F(pown, int) F(rootn, int)
#define FOR_APPROXIMATE(prefix)                                                                                        \
    VECTOR_UNARY(prefix##_cos) VECTOR_UNARY(prefix##_sin) VECTOR_UNARY(prefix##_tan) VECTOR_UNARY(prefix##_exp)        \
    VECTOR_UNARY(prefix##_exp2) VECTOR_UNARY(prefix##_exp10) VECTOR_UNARY(prefix##_log) VECTOR_UNARY(prefix##_log2)    \
    VECTOR_UNARY(prefix##_log10) VECTOR_UNARY(prefix##_recip) VECTOR_UNARY(prefix##_rsqrt) VECTOR_UNARY(prefix##_sqrt) \
    BINARY_BY_COMPONENT(prefix##_divide, float) BINARY_BY_COMPONENT(prefix##_powr, float)
/* Each row: the name, the scalar type of the second result, and the other arguments. */
#define FOR_TWO_RESULTS(F, ...)                                                                                        \
    F(fract, SCALAR, ONE, ##__VA_ARGS__) F(modf, SCALAR, ONE, ##__VA_ARGS__) F(sincos, SCALAR, ONE, ##__VA_ARGS__)     \
    F(frexp, int, ONE, ##__VA_ARGS__) F(lgamma_r, int, ONE, ##__VA_ARGS__) F(remquo, int, TWO, ##__VA_ARGS__)
/* clang-format on */

#define ONE_PARAMETERS T x
#define TWO_PARAMETERS T x, T y
#define ONE_ARGUMENTS(subscript) x subscript
#define TWO_ARGUMENTS(subscript) x subscript, y subscript

#define VECTOR_UNARY(name) UNARY_BY_COMPONENT(SCALAR, name)

#define HALF_UNARY(name) UNARY(half, name, (half)name((float)x))
#define HALF_BINARY(name, y_type)                                                                                      \
    BUILTIN half name(half x, y_type y)                                                                                \
    {                                                                                                                  \
        return (half)name((float)x, _Generic(y, half: (float)y, default: y));                                          \
    }

#define CALL_TWO_RESULTS(i, name, arity) name(arity##_ARGUMENTS([i]), &seconds[i])
#define SECOND_RESULT(i, ...) seconds[i]
#define VECTOR_TWO_RESULTS(name, second_type, arity)                                                                   \
    BUILTIN T name(arity##_PARAMETERS, private VECTOR_OF(second_type) * second)                                        \
    {                                                                                                                  \
        second_type seconds[WIDTH];                                                                                    \
        T first = (T)(COMPONENTS(WIDTH, CALL_TWO_RESULTS, name, arity));                                               \
        *second = (VECTOR_OF(second_type))(COMPONENTS(WIDTH, SECOND_RESULT));                                          \
        return first;                                                                                                  \
    }

#define IN_SPACE(name, second_type, arity, space)                                                                      \
    BUILTIN T name(arity##_PARAMETERS, space VECTOR_OF(second_type) * second)                                          \
    {                                                                                                                  \
        VECTOR_OF(second_type) value;                                                                                  \
        T first = name(arity##_ARGUMENTS(), &value);                                                                   \
        *second = value;                                                                                               \
        return first;                                                                                                  \
    }

#include "builtins/template/each_floating.h"
#else

FOR_TWO_RESULTS(IN_SPACE, global)
FOR_TWO_RESULTS(IN_SPACE, local)
FOR_TWO_RESULTS(IN_SPACE, generic)

#if IS_VECTOR
FOR_UNARY(VECTOR_UNARY)
FOR_BINARY(BINARY_BY_COMPONENT)
FOR_TWO_RESULTS(VECTOR_TWO_RESULTS)
UNARY_BY_COMPONENT(int, ilogb)

BUILTIN T ldexp(T x, int n)
{
    return ldexp(x, (VECTOR_OF(int))n);
}

#if BITS == 32
FOR_APPROXIMATE(half)
FOR_APPROXIMATE(native)
#endif

#elif BITS == 16
FOR_UNARY(HALF_UNARY)
FOR_BINARY(HALF_BINARY)

BUILTIN int ilogb(half x)
{
    return ilogb((float)x);
}

BUILTIN half sincos(half x, private half *cosine)
{
    float wide_cosine, sine = sincos((float)x, &wide_cosine);
    *cosine = (half)wide_cosine;
    return (half)sine;
}

BUILTIN half frexp(half x, private int *exponent)
{
    return (half)frexp((float)x, exponent);
}

BUILTIN half lgamma_r(half x, private int *sign)
{
    return (half)lgamma_r((float)x, sign);
}

BUILTIN half remquo(half x, half y, private int *quotient)
{
    return (half)remquo((float)x, (float)y, quotient);
}
#endif

#endif
