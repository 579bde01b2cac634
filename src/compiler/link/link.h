/* The steps of `clarion-cc link`, in their order. */
#ifndef CLARION_COMPILER_LINK_H
#define CLARION_COMPILER_LINK_H

#include "compiler/support/ir.h"

/* Gives the output of llvm-spirv the types and builtins that clang's has, and leaves any other module as it is. */
void adapt_translated_spirv(LLVMModuleRef module);

/* Fails if the two modules define the same symbol. */
void check_duplicates(LLVMModuleRef program, LLVMModuleRef input);

/* Puts zeros in place of the constants that clang found no value for. */
void replace_poison(LLVMValueRef function);

/* Lists all that would keep a kernel from running, and fails if there is any. Needs: unreachable code removed. */
void check_program(LLVMModuleRef module, bool allows_ptx);

/* Turns calls to printf into calls to the library's functions that fill the buffer of abi/printf.h. */
void lower_printf(LLVMModuleRef module);

/* Moves program-scope variables into the block behind __clarion_variables(), and adds the kernel that initialises it.
 */
void lower_variables(LLVMModuleRef module);
/* The size of that block, in a module that has been lowered. */
uint64_t variable_bytes(LLVMModuleRef module);

struct program_variable {
    const char *name;
    uint64_t size;
    LLVMValueRef stand_in; /* or null: see add_stand_in */
};

/* The variable whose address an instruction finds in that block. The name is null for any other instruction. */
struct program_variable program_variable_at(LLVMValueRef instruction);

/* Writes the block of abi/metadata.h. */
void write_metadata(LLVMModuleRef module, const char *path);

#endif
