/* The builtin library, which is part of this program. */
#ifndef CLARION_COMPILER_LIBRARY_H
#define CLARION_COMPILER_LIBRARY_H

#include "compiler/support/ir.h"

/* `name` is a symbol, so mangled for an overloaded function. */
bool library_defines(const char *name);

/* Defines each builtin that a spir64 module declares, and those that they call in turn, with linkonce_odr linkage.
 * Inlines nothing. Builtins use the C calling convention, and take images, samplers and events as i64. */
void library_link(LLVMModuleRef module);

#endif
