/* Small things that only LLVM's C++ interface has. */
#ifndef CLARION_COMPILER_INTERNALS_H
#define CLARION_COMPILER_INTERNALS_H

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* Whether an attribute named "memory" allows no write. */
bool only_reads_memory(LLVMAttributeRef memory);

/* Whether two instructions do the same to the same operands, with the same flags. */
bool are_identical(LLVMValueRef a, LLVMValueRef b);

/* The bits of an integer, extended to 32 with its sign or cut to them, that are not known to be 0. */
uint32_t possible_bits(LLVMValueRef integer, LLVMModuleRef module);

/* With its attributes and debug information. */
LLVMValueRef clone_function(LLVMValueRef function);

/* Leaves a declaration. */
void delete_body(LLVMValueRef function);

/* Computes these, and the constants that are made of them, with instructions just before each use. */
void expand_constant_expressions(LLVMValueRef function, LLVMValueRef *expressions, unsigned count);

/* Cuts debug information down to what .file and .loc directives say. */
void keep_only_line_directives(LLVMModuleRef module);

/* Where a debugger finds the variable that a record declares. The address is null for any other kind of record. */
LLVMValueRef declared_address(LLVMDbgRecordRef record);
void set_declared_address(LLVMDbgRecordRef record, LLVMValueRef address, LLVMMetadataRef expression);

LLVM_C_EXTERN_C_END

#endif
