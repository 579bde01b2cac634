/* The half_ and native_ functions, but for the trigonometric ones. Most are the accurate functions: a version that
 * still met the half_ functions' special cases would save only a few operations. */
#include "builtins/types.h"

#define UNARY(name, result)                                                                                            \
    BUILTIN float name(float x)                                                                                        \
    {                                                                                                                  \
        return result;                                                                                                 \
    }
#define BINARY(name, result)                                                                                           \
    BUILTIN float name(float x, float y)                                                                               \
    {                                                                                                                  \
        return result;                                                                                                 \
    }

#define DEFINE_APPROXIMATE(prefix)                                                                                     \
    UNARY(prefix##_exp, exp(x))                                                                                        \
    UNARY(prefix##_exp2, exp2(x))                                                                                      \
    UNARY(prefix##_exp10, exp10(x))                                                                                    \
    UNARY(prefix##_log, log(x))                                                                                        \
    UNARY(prefix##_log2, log2(x))                                                                                      \
    UNARY(prefix##_log10, log10(x))                                                                                    \
    UNARY(prefix##_sqrt, sqrt(x))                                                                                      \
    UNARY(prefix##_rsqrt, rsqrt(x))                                                                                    \
    UNARY(prefix##_recip, 1 / x)                                                                                       \
    BINARY(prefix##_divide, x / y)                                                                                     \
    BINARY(prefix##_powr, exp2(log2(x) * y))
DEFINE_APPROXIMATE(half)
DEFINE_APPROXIMATE(native)
