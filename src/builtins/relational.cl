/* The relational functions. Like the operators, they give 1 for a true scalar and -1 for a true component. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/relational.cl"

#define TRUTH __typeof__((T)0 == (T)0)

#define REDUCTION(name, operator)                                                                                      \
    BUILTIN int name(T x)                                                                                              \
    {                                                                                                                  \
        __private SCALAR *components = (__private SCALAR *)&x;                                                         \
        SCALAR combined = components[0];                                                                               \
        for (int i = 1; i < WIDTH + 0; i++)                                                                            \
            combined = combined operator components[i];                                                                \
        return combined < 0;                                                                                           \
    }

#include "builtins/template/each_floating.h"
#include "builtins/template/each_integer.h"
#else

BUILTIN T bitselect(T if_clear, T if_set, T mask)
{
    return AS(T, (U)(AS(U, if_clear) ^ ((AS(U, if_clear) ^ AS(U, if_set)) & AS(U, mask))));
}

BUILTIN T select(T if_false, T if_true, S condition)
{
    return condition ? if_true : if_false;
}

BUILTIN T select(T if_false, T if_true, U condition)
{
    return AS(S, condition) ? if_true : if_false;
}

#if IS_FLOATING
UNARY(TRUTH, isfinite, ABS(x) < (T)INFINITY)
UNARY(TRUTH, isinf, ABS(x) == (T)INFINITY)
UNARY(TRUTH, isnan, x != x)
UNARY(TRUTH, isnormal, (ABS(x) >= SMALLEST_NORMAL) & (ABS(x) < (T)INFINITY))
UNARY(TRUTH, signbit, AS(S, x) < (S)0)

BINARY(TRUTH, isequal, x == y)
BINARY(TRUTH, isnotequal, x != y)
BINARY(TRUTH, isgreater, x > y)
BINARY(TRUTH, isgreaterequal, x >= y)
BINARY(TRUTH, isless, x < y)
BINARY(TRUTH, islessequal, x <= y)
BINARY(TRUTH, islessgreater, (x < y) | (x > y))
BINARY(TRUTH, isordered, (x == x) & (y == y))
BINARY(TRUTH, isunordered, (x != x) | (y != y))
#elif IS_SIGNED_INTEGER
REDUCTION(any, |)
REDUCTION(all, &)
#endif

#endif
