/* Short forms of what every pass does with LLVM-C. All modules live in LLVM's global context. */
#ifndef CLARION_COMPILER_IR_H
#define CLARION_COMPILER_IR_H

#include "compiler/support/arena.h"
#include "compiler/support/files.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>
#include <stdint.h>

typedef ARRAY(LLVMValueRef) value_list;
typedef ARRAY(LLVMBasicBlockRef) block_list;
typedef ARRAY(LLVMModuleRef) module_list;

#define SPIR_TARGET "spir64-unknown-unknown"
#define SPIR_DATA_LAYOUT "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

enum address_space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC };

/* None of these loops survives the removal of its current item: collect first, as instructions_of does. */
#define FOR_EACH_FUNCTION(function, module)                                                                            \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
#define FOR_EACH_GLOBAL(global, module)                                                                                \
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
#define FOR_EACH_BLOCK(block, function)                                                                                \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
#define FOR_EACH_PHI(phi, block)                                                                                       \
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
#define FOR_EACH_INSTRUCTION(instruction, block)                                                                       \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;                                       \
         instruction = LLVMGetNextInstruction(instruction))
#define FOR_EACH_INSTRUCTION_IN(instruction, function)                                                                 \
    FOR_EACH_BLOCK (block_of_##instruction, function)                                                                  \
        FOR_EACH_INSTRUCTION (instruction, block_of_##instruction)
#define FOR_EACH_USE(use, value) for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))

value_list instructions_of(LLVMValueRef function);
/* A user appears once for each of its uses. */
value_list users_of(LLVMValueRef value);
/* Empty if the module has no function of that name. */
value_list calls_to(LLVMModuleRef module, const char *name);

const char *name_of(LLVMValueRef value);
void set_name(LLVMValueRef value, const char *name);
bool starts_with(const char *text, const char *prefix);
LLVMValueRef function_of(LLVMValueRef instruction);
unsigned operand_count(LLVMValueRef user);
/* The address space of a pointer value. */
unsigned space_of(LLVMValueRef pointer);
/* Whether a function is an OpenCL kernel, in a module that still has SPIR's calling conventions. */
bool is_kernel(LLVMValueRef function);
/* Of a function and its calls. */
void set_calling_convention(LLVMValueRef function, LLVMCallConv convention);

/* The function that a value calls, or null if it is no direct call. */
LLVMValueRef callee_of(LLVMValueRef value);
bool is_assembly(LLVMValueRef value);
/* Whether a value calls a function whose name starts with the prefix. */
bool calls(LLVMValueRef value, const char *prefix);

LLVMValueRef const_i32(uint64_t value);
LLVMValueRef const_i64(uint64_t value);
LLVMTypeRef pointer_type(unsigned address_space);
uint64_t size_of(LLVMModuleRef module, LLVMTypeRef type);
uint64_t align_up(uint64_t size, uint64_t alignment);
unsigned smaller(unsigned a, uint64_t b);

/* The module's function of that name, declared first if need be. */
LLVMValueRef declare_function(LLVMModuleRef module, const char *name, LLVMTypeRef type);
LLVMValueRef build_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments, unsigned count);
LLVMValueRef build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef *overloads, unsigned overload_count,
                             LLVMValueRef *arguments, unsigned count);
LLVMValueRef build_byte_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef offset);
/* An alloca at the head of the function that the builder is in. */
LLVMValueRef build_variable(LLVMBuilderRef builder, LLVMTypeRef type);
void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement);

/* A name that LLVM does not know ends the process, here and for an intrinsic. */
unsigned attribute_kind(const char *name);
/* `target` is a function or a call. `index` is LLVMAttributeFunctionIndex, or a parameter's number counted from 1. */
void add_attribute(LLVMValueRef target, LLVMAttributeIndex index, const char *name, uint64_t value);
void remove_attribute(LLVMValueRef target, LLVMAttributeIndex index, const char *name);
LLVMAttributeRef find_attribute(LLVMValueRef target, LLVMAttributeIndex index, const char *name);
#define WHOLE_FUNCTION ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

/* Runs a pipeline in the syntax of `opt -passes`. The machine may be null. */
void run_passes(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *pipeline);
/* The same for passes of LLVM's own that act on a function. */
void run_passes_on_function(LLVMValueRef function, LLVMTargetMachineRef machine, const char *pipeline);
/* Ends the process, naming the stage, if the module is malformed. */
void verify_module(LLVMModuleRef module, const char *stage);
/* The second reads a function only when the linker needs it. */
LLVMModuleRef parse_bitcode(struct bytes bitcode);
LLVMModuleRef open_bitcode(struct bytes bitcode);

#endif
