/* Logarithms. Each splits its argument into 2^exponent * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2). */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/logarithm.cl"

#include "builtins/maths/maths.h"

#define LOG10_E_LOW BY_PRECISION(-0x1.5b235ep-27, 0x1.95355baaafad3p-57)

/* ln(1 + f) - f */
HELPER float log_tail(float f)
{
    return f * f *
           POLYNOMIAL(f, -0x1.fffff8p-2f, 0x1.55555p-2f, -0x1.000432p-2f, 0x1.99a416p-3f, -0x1.5425b6p-3f,
                      0x1.226e68p-3f, -0x1.0f40eep-3f, 0x1.085e32p-3f, -0x1.383886p-4f);
}

/* A double would need some twenty terms in f. Instead ln(1 + f) = 2 atanh(s), and 2s = f - f^2/2 + s f^2/2. */
HELPER double log_tail(double f)
{
    double s = f / (2 + f), square = s * s, parabola = 0.5 * f * f;
    double series = POLYNOMIAL(square, 0x1.5555555555592p-1, 0x1.999999997ff1ap-2, 0x1.24924941e13e1p-2,
                               0x1.c71c52146a611p-3, 0x1.74663ce7295bdp-3, 0x1.39a1e980c62b3p-3, 0x1.2f03b242ab984p-3);
    return multiply_add(s, multiply_add(series, square, parabola), -parabola);
}

#include "builtins/template/float_and_double.h"

/* The small terms need only a float's precision. */
double __clarion_wide_log2(float x)
{
    float exponent, f = split(x, &exponent);
    float small_terms = POLYNOMIAL(f, 0x1.277732p-2f, -0x1.ec8d86p-3f, 0x1.a615fp-3f, -0x1.6eaf1ep-3f, 0x1.45a0dcp-3f,
                                   -0x1.418576p-3f, 0x1.3d2e56p-3f, -0x1.61a53ep-4f);
    return POLYNOMIAL((double)f, with_special_cases(x, exponent), 0x1.71547652efc04p0, -0x1.7154767bd7f31p-1,
                      0x1.ec709c04bf8f6p-2, -0x1.715435b1e4c43p-2, small_terms);
}

#else

/* Returns f, which is in range whatever x is. */
HELPER T split(T x, private T *exponent)
{
    const U lowest = AS(U, (T)M_SQRT1_2), fraction_mask = ((U)1 << FRACTION_BITS) - 1;
    bool is_denormal = x < SMALLEST_NORMAL;
    U bits = AS(U, choose(is_denormal, x * (T)0x1p64, x)) - lowest;
    int upper_word = (int)(bits >> (BITS - 32));
    *exponent = (T)(upper_word >> (FRACTION_BITS + 32 - BITS)) - choose(is_denormal, (T)64, (T)0);
    return AS(T, (bits & fraction_mask) + lowest) - 1;
}

HELPER T with_special_cases(T x, T logarithm)
{
    logarithm = choose(x < INFINITY, logarithm, x);
    logarithm = choose(x < 0, (T)NAN, logarithm);
    return choose(x == 0, (T)-INFINITY, logarithm);
}

BUILTIN T log(T x)
{
    T exponent, f = split(x, &exponent);
    return with_special_cases(x, multiply_add(exponent, (T)M_LN2, f + log_tail(f)));
}

BUILTIN T log2(T x)
{
    T exponent, f = split(x, &exponent);
    return with_special_cases(x, exponent + multiply_add(f, (T)M_LOG2E, log_tail(f) * (T)M_LOG2E));
}

BUILTIN T log10(T x)
{
    T exponent, f = split(x, &exponent);
    T small_terms = multiply_add(log_tail(f), (T)M_LOG10E, multiply_add(f, LOG10_E_LOW, exponent * LOG10_2_LOW));
    return with_special_cases(x, multiply_add(exponent, LOG10_2_HIGH, multiply_add(f, (T)M_LOG10E, small_terms)));
}

BUILTIN T log1p(T x)
{
    T sum = 1 + x, lost_in_sum = x - (sum - 1);
    T exponent, f = split(sum, &exponent);
    T small_terms = log_tail(f) + multiply_add(exponent, LN2_LOW, lost_in_sum / sum);
    return choose(x == 0, x, with_special_cases(sum, multiply_add(exponent, LN2_HIGH, f + small_terms)));
}

#endif
