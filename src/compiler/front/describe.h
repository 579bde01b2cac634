/* What a kernel of a linked program needs from its launches. Linking and extraction both ask here, so they agree. */
#ifndef CLARION_COMPILER_DESCRIBE_H
#define CLARION_COMPILER_DESCRIBE_H

#include "abi/metadata.h"
#include "compiler/front/usage.h"

#define UNIFORM_GROUPS_ATTRIBUTE "uniform-work-group-size"

/* Fills in all but the metadata_offsets, and returns the arguments. The builtins must not have been linked yet. */
struct argument_metadata *describe_kernel(struct known_usage *known, LLVMValueRef kernel,
                                          struct kernel_metadata *metadata);

void annotate_kernel(LLVMValueRef kernel, const char *kind, LLVMValueRef *values, unsigned count);
/* The operands of the metadata node of that name on a kernel; none if it has no such node. */
value_list kernel_annotation(LLVMValueRef kernel, const char *name);
/* One argument's entry in a list of strings such as kernel_arg_type; "" if there is none. */
const char *argument_annotation(LLVMValueRef kernel, const char *name, unsigned index);

#endif
