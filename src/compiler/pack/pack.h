/* The stages of clarion-pack, which builds the builtin library. */
#ifndef CLARION_COMPILER_PACK_H
#define CLARION_COMPILER_PACK_H

#include "compiler/support/ir.h"

struct packed_module {
    const char *bitcode;
    uint32_t size;
    ARRAY(const char *) names;
};

typedef ARRAY(struct packed_module) packed_module_list;

/* Turns clang's unoptimised output into what library.h promises. Consumes the module. */
LLVMModuleRef prepare_builtins(LLVMModuleRef module);

/* Appends small modules that between them define the module's builtins. Consumes the module. */
void split_builtins(LLVMModuleRef module, packed_module_list *modules);

void read_pack(const char *path, packed_module_list *modules);
void write_pack(const char *path, packed_module_list *modules);

static inline bool is_builtin_definition(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage;
}

#endif
