/* The relational functions. Like the operators, they give 1 for a true scalar and -1 for a true component. */
#ifndef TEMPLATE
#define TEMPLATE "builtins/relational.cl"

#define TRUTH __typeof__((T)0 == (T)0)
#define PROPERTY(name, condition)                                                                                      \
    BUILTIN TRUTH name(T x)                                                                                            \
    {                                                                                                                  \
        return condition;                                                                                              \
    }
#define COMPARISON(name, condition)                                                                                    \
    BUILTIN TRUTH name(T x, T y)                                                                                       \
    {                                                                                                                  \
        return condition;                                                                                              \
    }

#define REDUCTION(name, operator)                                                                                      \
    BUILTIN int name(T x)                                                                                              \
    {                                                                                                                  \
      private                                                                                                          \
        SCALAR *components = (private SCALAR *)&x;                                                                     \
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
PROPERTY(isfinite, ABS(x) < (T)INFINITY)
PROPERTY(isinf, ABS(x) == (T)INFINITY)
PROPERTY(isnan, x != x)
PROPERTY(isnormal, (ABS(x) >= SMALLEST_NORMAL) & (ABS(x) < (T)INFINITY))
PROPERTY(signbit, AS(S, x) < (S)0)

COMPARISON(isequal, x == y)
COMPARISON(isnotequal, x != y)
COMPARISON(isgreater, x > y)
COMPARISON(isgreaterequal, x >= y)
COMPARISON(isless, x < y)
COMPARISON(islessequal, x <= y)
COMPARISON(islessgreater, (x < y) | (x > y))
COMPARISON(isordered, (x == x) & (y == y))
COMPARISON(isunordered, (x != x) | (y != y))
#elif IS_SIGNED_INTEGER
REDUCTION(any, |)
REDUCTION(all, &)
#endif

#endif
