/* Logarithms, and the inverse hyperbolic functions. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/logarithm.cl"

#include "builtins/maths/coefficients.h"
#include "builtins/maths/maths.h"

#define LOG10_E_LOW BY_PRECISION(-0x1.5b235ep-27, 0x1.95355baaafad3p-57)
/* From here up, 1 is lost beside a number, whose square may overflow. */
#define LARGE ((T)0x1p60)

/* ln(1 + f) - f */
HELPER float log_tail(float f)
{
    float series = SERIES(f, LOG_HIGHER_TERMS);
    return f * f * multiply_add(series, f, LOG_SQUARE_TERM);
}

/* A double would need some twenty terms in f. Instead ln(1 + f) = 2 atanh(s), and 2s = f - f^2/2 + s f^2/2. */
HELPER double log_tail(double f)
{
    double s = f / (2 + f), square = s * s, parabola = 0.5 * f * f;
    double series = SERIES(square, 0x1.5555555555592p-1, 0x1.999999997ff1ap-2, 0x1.24924941e13e1p-2,
                           0x1.c71c52146a611p-3, 0x1.74663ce7295bdp-3, 0x1.39a1e980c62b3p-3, 0x1.2f03b242ab984p-3);
    return multiply_add(s, multiply_add(series, square, parabola), -parabola);
}

#include "builtins/template/float_and_double.h"
#else

#include "builtins/maths/logarithm.h"

BUILTIN T log(T x)
{
    T exponent, f = split(x, &exponent);
    return multiply_add(exponent, (T)M_LN2, f + log_tail(f));
}

BUILTIN T log2(T x)
{
    T exponent, f = split(x, &exponent);
    return exponent + multiply_add(f, (T)M_LOG2E, log_tail(f) * (T)M_LOG2E);
}

BUILTIN T log10(T x)
{
    T exponent, f = split(x, &exponent);
    T small_terms = multiply_add(log_tail(f), (T)M_LOG10E, multiply_add(f, LOG10_E_LOW, exponent * LOG10_2_LOW));
    return multiply_add(exponent, LOG10_2_HIGH, multiply_add(f, (T)M_LOG10E, small_terms));
}

/* ln(1 + x) + doublings * ln(2), for a finite x above -1. The rounded sum gives only the exponent, and 1 and x are
 * scaled apart. */
HELPER T log_of_sum(T x, T doublings)
{
    const U field = AS(U, (T)INFINITY), one = AS(U, (T)1);
    U bits = (AS(U, 1 + x) + (one - AS(U, (T)M_SQRT1_2))) & field;
    T f = AS(T, AS(U, x) + one - bits) + multiply_add(AS(T, AS(U, (T)4) + one - bits), (T)0.25, (T)-1);
    T exponent = top_fields(bits, EXPONENT_BIAS) + doublings;
    return multiply_add(exponent, LN2_HIGH, f + multiply_add(exponent, LN2_LOW, log_tail(f)));
}

BUILTIN T log1p(T x)
{
    T special = choose(x < -1, (T)NAN, x * INFINITY);
    return COPYSIGN(choose((x > -1) & (x < INFINITY), log_of_sum(x, (T)-0.0), special), x);
}

BUILTIN T asinh(T x)
{
    T size = ABS(x), square = size * size, excess = square / (1 + SQRT(1 + square));
    T result = log_of_sum(size + choose(size < LARGE, excess, (T)0), choose(size < LARGE, (T)0, (T)1));
    return COPYSIGN(choose(size < INFINITY, result, size), x);
}

BUILTIN T acosh(T x)
{
    T excess = x - 1, root = SQRT(multiply_add(excess, excess, 2 * excess));
    T result = log_of_sum(excess + choose(x < LARGE, root, (T)0), choose(x < LARGE, (T)0, (T)1));
    return choose(x >= 1, choose(x < INFINITY, result, x), (T)NAN);
}

BUILTIN T atanh(T x)
{
    T size = ABS(x), result = log_of_sum(2 * size / (1 - size), (T)-0.0) / 2;
    return COPYSIGN(choose(size < 1, result, choose(size == 1, (T)INFINITY, (T)NAN)), x);
}

#endif
