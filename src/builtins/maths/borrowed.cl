/* The scalar functions that are libclc's. clarion-pack gives libclc_NAME the body of libclc's NAME. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/borrowed.cl"

#define BORROW(name, parameters, result)                                                                               \
    BUILTIN T libclc_##name parameters;                                                                                \
    BUILTIN T name parameters                                                                                          \
    {                                                                                                                  \
        return result;                                                                                                 \
    }
#define BORROW_UNARY(name) BORROW(name, (T x), libclc_##name(x))
#define BORROW_BINARY(name, y_type) BORROW(name, (T x, y_type y), libclc_##name(x, y))
/* These lose the sign of a zero. */
#define BORROW_ODD(name) BORROW(name, (T x), COPYSIGN(libclc_##name(x), x))

#include "builtins/template/float_and_double.h"
#else

BORROW_UNARY(acos)
BORROW_UNARY(acosh)
BORROW_UNARY(acospi)
BORROW_ODD(asin)
BORROW_UNARY(asinh)
BORROW_ODD(asinpi)
BORROW_UNARY(atanh)
BORROW_UNARY(cbrt)
BORROW_UNARY(lgamma)
BORROW_ODD(atan)
BORROW_ODD(atanpi)
BORROW_BINARY(atan2, T)
BORROW_BINARY(atan2pi, T)

/* libclc gives the poles a sign. */
BUILTIN T lgamma_r(T x, private int *sign)
{
    T below = __builtin_elementwise_floor(x);
    int by_parity = x > 0 || TRUNC(below / 2) == below / 2 ? 1 : -1;
    *sign = x > 0 || x > below ? by_parity : 0;
    return lgamma(x);
}

#if BITS == 64
BORROW_ODD(erf)
BORROW_UNARY(erfc)
BORROW_BINARY(fmod, T)
BORROW_BINARY(hypot, T)
/* libclc's product of y and the logarithm must not overflow. Any exponent this large is even, and gives 0, 1 or
 * infinity. */
#define BOUNDED(y) (ABS(y) > 0x1p64 && ABS(y) < INFINITY ? COPYSIGN(0x1p64, y) : y)
BORROW(pow, (T x, T y), libclc_pow(x, BOUNDED(y)))
BORROW_BINARY(pown, int)
BORROW(powr, (T x, T y), libclc_powr(x, BOUNDED(y)))
BORROW_BINARY(rootn, int)
BORROW(remquo, (T x, T y, private int *quotient), libclc_remquo(x, y, quotient))
#endif

#endif
