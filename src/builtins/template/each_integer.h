/* Includes TEMPLATE for every integer type and width. */
#include "builtins/template/template.h"

#define SCALAR char
#include "builtins/template/each_width.h"
#define SCALAR uchar
#include "builtins/template/each_width.h"
#define SCALAR short
#include "builtins/template/each_width.h"
#define SCALAR ushort
#include "builtins/template/each_width.h"
#define SCALAR int
#include "builtins/template/each_width.h"
#define SCALAR uint
#include "builtins/template/each_width.h"
#define SCALAR long
#include "builtins/template/each_width.h"
#define SCALAR ulong
#include "builtins/template/each_width.h"
