/* The linker, and then its steps in their order. */
#ifndef CLARION_COMPILER_LINK_H
#define CLARION_COMPILER_LINK_H

#include "compiler/support/ir.h"

/* Joins spir64 modules, which it consumes, into one portable program, and rejects what clang accepts but OpenCL does
 * not. A library may leave symbols undefined. The flags are of enum link_flag. */
LLVMModuleRef link_modules(module_list inputs, uint32_t flags);

/* Fails unless the module is for spir64. */
void check_target(LLVMModuleRef module);

/* Where kernels and builtins take images, samplers or events as pointers or narrow integers, makes them take i64. */
void adapt_handles(LLVMModuleRef module);
/* Gives the output of llvm-spirv the types and builtins that clang's has, and leaves any other module as it is. */
void adapt_translated_spirv(LLVMModuleRef module);

/* Makes the body of a plain `inline` function private to its file, so that it needs no external definition. */
void keep_inline_bodies(LLVMModuleRef module);
/* Where both modules define an inline function, each keeps its own. */
void separate_inline_bodies(LLVMModuleRef program, LLVMModuleRef input);
/* For when no more modules will be joined. */
void forget_inline_marks(LLVMModuleRef module);

/* Undoes the driver's renaming: see abi/source_marks.h. */
void restore_own_names(LLVMModuleRef module);
/* Keeps LLVM from taking the program's own `sqrtf`, or OpenCL's printf, for the C library's. */
void disown_c_library(LLVMModuleRef module);
/* Clang declares a builtin only while the program has no function of that name, so calls may go astray. Returns whether
 * it found one. */
bool warn_of_hidden_builtins(LLVMModuleRef module);

bool is_external_definition(LLVMValueRef symbol);

/* Fails if a kernel requires a size of sub-group that the device lacks. */
void check_sub_group_sizes(LLVMModuleRef module);

/* Fails if the two modules define the same symbol. */
void check_duplicates(LLVMModuleRef program, LLVMModuleRef input);

/* Puts zeros in place of the constants that clang found no value for. */
void replace_poison(LLVMValueRef function);

/* Whether a value is an asm statement that holds only blanks and comments. */
bool is_empty_assembly(LLVMValueRef value);
/* Passes the operands of each such statement through. One that clobbers memory stays, without them. */
void simplify_empty_assembly(LLVMValueRef function);

/* Turns tail calls into loops, and copies calls whose depth is known. Returns the module to use from now on, in which
 * any cycles that are left have the shape that the source gave them. */
LLVMModuleRef remove_recursion(LLVMModuleRef module);

/* Lists all that would keep a kernel from running, and fails if there is any. Needs: unreachable code removed. */
void check_program(LLVMModuleRef module, bool allows_ptx);

/* Turns calls to printf into calls to the library's functions that fill the buffer of abi/printf.h. */
void lower_printf(LLVMModuleRef module);

/* Adds a function of this name that runs the constructors of program-scope variables, if there are any. */
#define CONSTRUCTORS_FUNCTION "__clarion_construct"
void gather_constructors(LLVMModuleRef module);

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
void write_metadata(LLVMModuleRef module);

#endif
