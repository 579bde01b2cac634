/* The half_ and native_ functions, but for native trigonometry. Most are the accurate functions: a version that
 * still met the half_ functions' special cases would save only a few operations. */
#include "builtins/template/template.h"

#define SCALAR float

#define DEFINE_APPROXIMATE(prefix)                                                                                     \
    UNARY(T, prefix##_exp, exp(x))                                                                                     \
    UNARY(T, prefix##_exp2, exp2(x))                                                                                   \
    UNARY(T, prefix##_exp10, exp10(x))                                                                                 \
    UNARY(T, prefix##_log, log(x))                                                                                     \
    UNARY(T, prefix##_log2, log2(x))                                                                                   \
    UNARY(T, prefix##_log10, log10(x))                                                                                 \
    UNARY(T, prefix##_sqrt, sqrt(x))                                                                                   \
    UNARY(T, prefix##_rsqrt, rsqrt(x))                                                                                 \
    UNARY(T, prefix##_recip, 1 / x)                                                                                    \
    BINARY(T, prefix##_divide, x / y)                                                                                  \
    BINARY(T, prefix##_powr, exp2(log2(x) * y))
DEFINE_APPROXIMATE(half)
DEFINE_APPROXIMATE(native)

UNARY(T, half_sin, sin(x))
UNARY(T, half_cos, cos(x))
UNARY(T, half_tan, tan(x))
