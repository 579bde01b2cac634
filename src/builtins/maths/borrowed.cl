/* The scalar functions that are libclc's. clarion-pack gives libclc_NAME the body of libclc's NAME. */
#include "builtins/types.h"

#define BORROW_UNARY(type, name)                                                                                       \
    BUILTIN type libclc_##name(type x);                                                                                \
    BUILTIN type name(type x)                                                                                          \
    {                                                                                                                  \
        return libclc_##name(x);                                                                                       \
    }

BORROW_UNARY(float, acos)
BORROW_UNARY(float, sinh)
