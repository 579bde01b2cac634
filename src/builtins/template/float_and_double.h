/* Includes TEMPLATE for the scalars float and double. */
#include "builtins/template/template.h"

#define SCALAR float
#include TEMPLATE
#undef SCALAR
#define SCALAR double
#include TEMPLATE
#undef SCALAR
