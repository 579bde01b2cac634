/* Telling the builtins' instructions from the program's own, after inlining too. */
#ifndef CLARION_COMPILER_BUILTIN_CODE_H
#define CLARION_COMPILER_BUILTIN_CODE_H

#include "compiler/support/edit.h"

/* Needs: no inlining yet, and the program's debug information, if it has any. */
void tag_builtins(LLVMModuleRef module);
bool is_in_builtin(LLVMValueRef instruction);

#endif
