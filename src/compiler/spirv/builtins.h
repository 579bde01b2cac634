/* Calls to OpenCL C's builtins, under the names that clang gives them. */
#ifndef CLARION_COMPILER_SPIRV_BUILTINS_H
#define CLARION_COMPILER_SPIRV_BUILTINS_H

#include "compiler/spirv/reader.h"

struct argument {
    LLVMValueRef value;
    const char *type; /* as the Itanium ABI mangles it, without substitutions */
};

/* A number, or a vector of them. */
struct argument number_argument(struct reader *r, LLVMValueRef value, bool is_signed);
struct argument unsigned_argument(struct reader *r, LLVMValueRef value);
/* A pointer to such. The qualifiers are "" or "K", for const. */
struct argument pointer_argument(struct reader *r, LLVMValueRef pointer, const char *qualifiers, LLVMTypeRef target,
                                 bool is_signed);

enum effects { NO_EFFECTS, HAS_EFFECTS };

/* The builtin library is trusted to return `result`, so that must not come unchecked from the module. */
LLVMValueRef call_builtin(struct reader *r, enum effects effects, LLVMTypeRef result, const char *name,
                          const struct argument *arguments, unsigned count);
#define CALL_BUILTIN(r, effects, result, name, ...)                                                                    \
    call_builtin(r, effects, result, name, (struct argument[]){__VA_ARGS__},                                           \
                 COUNT_OF(((struct argument[]){__VA_ARGS__})))

/* For a builtin whose first arguments and result are scalars of one type: calls it for each component of the first
 * `varying` arguments, which may also be booleans. */
LLVMValueRef call_by_component(struct reader *r, const char *name, bool is_signed, const struct argument *arguments,
                               unsigned varying, unsigned count);

/* Of a symbol that is not mangled. */
LLVMValueRef declare_builtin(struct reader *r, const char *symbol, LLVMTypeRef type);

LLVMValueRef component_of(struct reader *r, LLVMValueRef value, unsigned index);
/* Starts with null. Both treat a scalar as a vector of one. */
LLVMValueRef with_component(struct reader *r, LLVMTypeRef type, LLVMValueRef value, unsigned index, LLVMValueRef part);

#endif
