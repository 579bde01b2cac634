/* Quoting a program's source, for reports that are made when it runs. */
#ifndef CLARION_COMPILER_SOURCE_TEXT_H
#define CLARION_COMPILER_SOURCE_TEXT_H

#include "compiler/support/ir.h"
#include "compiler/support/map.h"

/* Empty unless the source is embedded, and its lines are known to have these numbers. The map keeps each file's lines
 * for the next call. */
const char *source_line(struct map *files, LLVMMetadataRef file, unsigned number);

/* Each returns a new variable of the module, which holds the value. */
LLVMValueRef add_constant(LLVMModuleRef module, LLVMValueRef value);
LLVMValueRef add_text(LLVMModuleRef module, const char *text);

#endif
