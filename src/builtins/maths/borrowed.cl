/* The scalar functions that are libclc's. clarion-pack gives libclc_NAME the body of libclc's NAME. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/maths/borrowed.cl"

#define BORROW(name, parameters, arguments)                                                                            \
    BUILTIN T libclc_##name parameters;                                                                                \
    BUILTIN T name parameters                                                                                          \
    {                                                                                                                  \
        return libclc_##name arguments;                                                                                \
    }
#define BORROW_UNARY(name) BORROW(name, (T x), (x))
#define BORROW_BINARY(name, y_type) BORROW(name, (T x, y_type y), (x, y))

#include "builtins/template/float_and_double.h"
#else

BORROW_UNARY(acos)
BORROW_UNARY(acosh)
BORROW_UNARY(acospi)
BORROW_UNARY(asin)
BORROW_UNARY(asinh)
BORROW_UNARY(asinpi)
BORROW_UNARY(atan)
BORROW_UNARY(atanh)
BORROW_UNARY(atanpi)
BORROW_UNARY(cbrt)
BORROW_UNARY(cospi)
BORROW_UNARY(erf)
BORROW_UNARY(erfc)
BORROW_UNARY(lgamma)
BORROW_UNARY(sinpi)
BORROW_UNARY(tanpi)
BORROW_BINARY(atan2, T)
BORROW_BINARY(atan2pi, T)
BORROW(lgamma_r, (T x, private int *sign), (x, sign))

#if BITS == 64
BORROW_BINARY(fmod, T)
BORROW_BINARY(hypot, T)
BORROW_BINARY(pow, T)
BORROW_BINARY(pown, int)
BORROW_BINARY(powr, T)
BORROW_BINARY(rootn, int)
BORROW(remquo, (T x, T y, private int *quotient), (x, y, quotient))
#endif

#endif
