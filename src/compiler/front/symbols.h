/* The mangled names of overloaded functions. */
#ifndef CLARION_COMPILER_SYMBOLS_H
#define CLARION_COMPILER_SYMBOLS_H

/* "_Z3dotDv4_fS_" gives "dot". A name that is not mangled gives itself. */
const char *source_name(const char *symbol);

/* "_Z3dotDv4_fS_" gives "dot(float4, float4)". A name that it cannot read gives itself. */
const char *demangle(const char *symbol);

#endif
