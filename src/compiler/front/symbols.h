/* The mangled names of overloaded functions. */
#ifndef CLARION_COMPILER_SYMBOLS_H
#define CLARION_COMPILER_SYMBOLS_H

#include "compiler/support/arena.h"

typedef ARRAY(const char *) text_list;

/* "_Z3dotDv4_fS_" gives "dot". A name that is not mangled gives itself. */
const char *source_name(const char *symbol);

/* "_Z3dotDv4_fS_" gives "float4" twice. A name that it cannot read gives nothing. */
text_list parameter_types(const char *symbol);

/* "_Z3dotDv4_fS_" gives "dot(float4, float4)". A name that it cannot read gives itself. */
const char *demangle(const char *symbol);

/* "dot", and "Dv4_f" twice, give "_Z3dotDv4_fS_". */
const char *mangle(const char *name, text_list types);

#endif
