/* Includes TEMPLATE for every floating-point type and width. */
#include "builtins/template/template.h"

#define SCALAR half
#include "builtins/template/each_width.h"
#define SCALAR float
#include "builtins/template/each_width.h"
#define SCALAR double
#include "builtins/template/each_width.h"
