#ifndef CLARION_COMPILER_CLANG_SOURCE_H
#define CLARION_COMPILER_CLANG_SOURCE_H

#include "compiler/support/ir.h"

/* Takes the inputs of JOB_COMPILE_SOURCE. Gives null if it only preprocesses, and ends the process after an error. */
LLVMModuleRef compile_source(struct bytes arguments, const struct bytes *names_and_contents, size_t file_count);

#endif
