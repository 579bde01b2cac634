/* The half_ and native_ functions, but for rsqrt and native trigonometry. Programs are tuned on GPUs, so the native_
 * ones keep about the 20 bits that those give. The half_ ones need only 11. */
#include "builtins/maths/maths.h"

#define SCALAR float
#include "builtins/maths/exponential.h"
#include "builtins/maths/logarithm.h"

#define LOG2_10 ((float)(M_LN10 / M_LN2))
#define LOG10_2 ((float)(M_LN2 / M_LN10))

/* Fit: rough_exp2. */
#define DEFINE_EXPONENTIALS(prefix, ...)                                                                               \
    BUILTIN T prefix##_exp2(T x)                                                                                       \
    {                                                                                                                  \
        x = limit(x, (T) - LARGEST_POWER, (T)LARGEST_POWER);                                                           \
        T rounded = x + BIASED_ROUNDER;                                                                                \
        return scale(SERIES(x - (rounded - BIASED_ROUNDER), __VA_ARGS__), rounded);                                    \
    }                                                                                                                  \
    UNARY(T, prefix##_exp, prefix##_exp2(x *M_LOG2E_F))                                                                \
    UNARY(T, prefix##_exp10, prefix##_exp2(x *LOG2_10))
DEFINE_EXPONENTIALS(native, 0x1p0f, 0x1.62e42ap-1f, 0x1.ebf9bcp-3f, 0x1.c6b6a2p-5f, 0x1.3cea66p-7f, 0x1.5bf8c6p-10f)
DEFINE_EXPONENTIALS(half, 0x1p0f, 0x1.62f5fcp-1f, 0x1.f00c4ep-3f, 0x1.c2a1d6p-5f)

/* Fit: rough_log2. */
#define DEFINE_LOGARITHMS(prefix, ...)                                                                                 \
    BUILTIN T prefix##_log2(T x)                                                                                       \
    {                                                                                                                  \
        T exponent, f = split(x, &exponent);                                                                           \
        return multiply_add(f, SERIES(f, __VA_ARGS__), exponent);                                                      \
    }                                                                                                                  \
    UNARY(T, prefix##_log, prefix##_log2(x) * M_LN2_F)                                                                 \
    UNARY(T, prefix##_log10, prefix##_log2(x) * LOG10_2)
DEFINE_LOGARITHMS(native, 0x1.71548ep0f, -0x1.71569p-1f, 0x1.ec294ep-2f, -0x1.6fff84p-2f, 0x1.2ece6ap-2f,
                  -0x1.13c512p-2f, 0x1.5f5d24p-3f)
DEFINE_LOGARITHMS(half, 0x1.7138a6p0f, -0x1.72d7a2p-1f, 0x1.05c4aap-1f, -0x1.4f9304p-2f)

#define DEFINE_OTHERS(prefix)                                                                                          \
    UNARY(T, prefix##_sqrt, SQRT(x))                                                                                   \
    UNARY(T, prefix##_recip, 1 / x)                                                                                    \
    BINARY(T, prefix##_divide, x / y)                                                                                  \
    BINARY(T, prefix##_powr, prefix##_exp2(native_log2(x) * y))
DEFINE_OTHERS(native)
DEFINE_OTHERS(half)

UNARY(T, half_sin, sin(x))
UNARY(T, half_cos, cos(x))
UNARY(T, half_tan, tan(x))
