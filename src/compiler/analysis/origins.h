/* Which objects a pointer may lead into. */
#ifndef CLARION_COMPILER_ORIGINS_H
#define CLARION_COMPILER_ORIGINS_H

#include "compiler/support/edit.h"

/* As origin_of, but through phis and selects too. Each appears once. */
value_list origins_of(LLVMValueRef pointer);

bool is_plain_load(LLVMValueRef value);
/* Whether the pointer, and all that is made from it, serves only plain loads and comparisons. */
bool is_only_read(LLVMValueRef pointer);
bool is_only_written(LLVMValueRef pointer);

#endif
