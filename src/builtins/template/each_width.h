/* Includes TEMPLATE for SCALAR and each of its vectors, then forgets SCALAR. */
#include "builtins/template/template.h"

#include TEMPLATE
#undef WIDTH
#define WIDTH 2
#include TEMPLATE
#undef WIDTH
#define WIDTH 3
#include TEMPLATE
#undef WIDTH
#define WIDTH 4
#include TEMPLATE
#undef WIDTH
#define WIDTH 8
#include TEMPLATE
#undef WIDTH
#define WIDTH 16
#include TEMPLATE
#undef WIDTH
#define WIDTH
#undef SCALAR
