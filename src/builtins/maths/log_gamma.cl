/* The logarithm of the gamma function. Near its zeros below -2, only the absolute error is small. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/log_gamma.cl"

#include "builtins/maths/maths.h"

#define STIRLING_THRESHOLD 8
/* (ln(2 pi) - 1) / 2 */
#define STIRLING_CONSTANT 0.41893853320467274178

/* lgamma(1 + t) / (t (t - 1)), for t from 0 to 7. Fit: lgamma. */
HELPER float without_zeros(float t)
{
    return POLYNOMIAL(t, 0x1.2788dp-1f, 0x1.62842p-1f, 0x1.b2a054p-3f, 0x1.e593fp-7f, 0x1.d55d94p-15f) /
           POLYNOMIAL(t, 1, 0x1.9fdcbep0f, 0x1.93c4c4p-1f, 0x1.f689a8p-4f, 0x1.203c42p-8f);
}

HELPER double without_zeros(double t)
{
    return POLYNOMIAL(t, 0x1.2788cfc6fb618p-1, 0x1.af6a4a3f83d42p0, 0x1.e8c8873fa0d57p0, 0x1.110ac77e21166p0,
                      0x1.3d33783b5a232p-2, 0x1.75a9f0fae0b67p-5, 0x1.96de21bd66203p-9, 0x1.4fa82d17a7a8fp-14,
                      0x1.014b5798a3c6cp-21) /
           POLYNOMIAL(t, 1, 0x1.ac16d39defc6ep1, 0x1.1d68ccd362004p2, 0x1.854e9f1551f6ep1, 0x1.22abb1c5e06fap0,
                      0x1.da3c74b2c7e2fp-3, 0x1.91410d13d3f57p-6, 0x1.3aa99caac8b4ap-10, 0x1.6cd26326d3a62p-16,
                      0x1.61c6b322456b9p-24);
}

/* x times what Stirling's formula leaves, given 1 / x^2. Fit: stirling. */
HELPER float stirling_series(float square)
{
    return POLYNOMIAL(square, 0x1.55553cp-4f, -0x1.69bc66p-9f);
}

HELPER double stirling_series(double square)
{
    return POLYNOMIAL(square, 0x1.5555555555516p-4, -0x1.6c16c169f2602p-9, 0x1.a019f4bc2234ep-11,
                      -0x1.380a57c3918b2p-11, 0x1.b5f2a52ea76f5p-11, -0x1.a5ca5ba3dee2ap-10);
}

#include "builtins/template/float_and_double.h"
#else

/* Below 1, gamma(x) = gamma(1 + x) / x. */
HELPER T of_positive(T x)
{
    T logarithm = log(x), inverse = 1 / x, t = choose(x < 1, x, x - 1);
    T near = multiply_add(t * (t - 1), without_zeros(t), choose(x < 1, -logarithm, (T)0));
    T series = multiply_add(stirling_series(inverse * inverse), inverse, (T)STIRLING_CONSTANT);
    return choose(x < STIRLING_THRESHOLD, near, multiply_add(x - (T)0.5, logarithm - 1, series));
}

/* gamma(x) gamma(-x) = -pi / (x sinpi(x)). Close to zero that would underflow, and the function is even. */
BUILTIN T lgamma(T x)
{
    T result = of_positive(ABS(x));
    if (x < (T)-0x1p-60)
        result = choose(x == RINT(x), (T)INFINITY, -log(ABS(x * sinpi(x)) * (T)M_1_PI) - result);
    return result;
}

BUILTIN T lgamma_r(T x, private int *sign)
{
    T below = __builtin_elementwise_floor(x);
    int by_parity = x > 0 || TRUNC(below / 2) == below / 2 ? 1 : -1;
    *sign = x > 0 || x > below ? by_parity : 0;
    return lgamma(x);
}

#endif
