#include "compiler/support/ir.h"

#include "compiler/support/fail.h"
#include "compiler/support/pass_runner.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <string.h>

value_list instructions_of(LLVMValueRef function)
{
    value_list list = {0};
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        PUSH(list, instruction);
    return list;
}

value_list users_of(LLVMValueRef value)
{
    value_list list = {0};
    FOR_EACH_USE (use, value)
        PUSH(list, LLVMGetUser(use));
    return list;
}

value_list calls_to(LLVMModuleRef module, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return function ? users_of(function) : (value_list){0};
}

const char *name_of(LLVMValueRef value)
{
    size_t length;
    return LLVMGetValueName2(value, &length);
}

void set_name(LLVMValueRef value, const char *name)
{
    LLVMSetValueName2(value, name, strlen(name));
}

bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

unsigned operand_count(LLVMValueRef user)
{
    return (unsigned)LLVMGetNumOperands(user);
}

unsigned space_of(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

bool is_kernel(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv && !LLVMIsDeclaration(function);
}

void set_calling_convention(LLVMValueRef function, LLVMCallConv convention)
{
    LLVMSetFunctionCallConv(function, convention);
    FOR_EACH_USE (use, function)
        if (callee_of(LLVMGetUser(use)) == function)
            LLVMSetInstructionCallConv(LLVMGetUser(use), convention);
}

LLVMValueRef callee_of(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool is_assembly(LLVMValueRef value)
{
    return LLVMIsACallInst(value) && LLVMIsAInlineAsm(LLVMGetCalledValue(value));
}

bool calls(LLVMValueRef value, const char *prefix)
{
    LLVMValueRef callee = callee_of(value);
    return callee && starts_with(name_of(callee), prefix);
}

LLVMValueRef const_i32(uint64_t value)
{
    return LLVMConstInt(LLVMInt32Type(), value, false);
}

LLVMValueRef const_i64(uint64_t value)
{
    return LLVMConstInt(LLVMInt64Type(), value, false);
}

LLVMTypeRef pointer_type(unsigned address_space)
{
    return LLVMPointerTypeInContext(LLVMGetGlobalContext(), address_space);
}

uint64_t size_of(LLVMModuleRef module, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type);
}

uint64_t align_up(uint64_t size, uint64_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

unsigned smaller(unsigned a, uint64_t b)
{
    return b < a ? (unsigned)b : a;
}

LLVMValueRef declare_function(LLVMModuleRef module, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return function ? function : LLVMAddFunction(module, name, type);
}

LLVMValueRef build_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef call = LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

LLVMValueRef build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef *overloads, unsigned overload_count,
                             LLVMValueRef *arguments, unsigned count)
{
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    if (!id)
        fail("LLVM has no intrinsic %s", name);
    return build_call(builder, LLVMGetIntrinsicDeclaration(module, id, overloads, overload_count), arguments, count);
}

LLVMValueRef build_byte_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef offset)
{
    return LLVMBuildGEP2(builder, LLVMInt8Type(), pointer, &offset, 1, "");
}

LLVMValueRef build_variable(LLVMBuilderRef builder, LLVMTypeRef type)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMBuilderRef head = LLVMCreateBuilder();
    LLVMPositionBuilder(head, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef variable = LLVMBuildAlloca(head, type, "");
    LLVMDisposeBuilder(head);
    return variable;
}

void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement)
{
    LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

unsigned attribute_kind(const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    if (!kind)
        fail("LLVM has no attribute %s", name);
    return kind;
}

void add_attribute(LLVMValueRef target, LLVMAttributeIndex index, const char *name, uint64_t value)
{
    LLVMAttributeRef attribute = LLVMCreateEnumAttribute(LLVMGetGlobalContext(), attribute_kind(name), value);
    (LLVMIsAFunction(target) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(target, index, attribute);
}

void remove_attribute(LLVMValueRef target, LLVMAttributeIndex index, const char *name)
{
    if (LLVMIsAFunction(target))
        LLVMRemoveEnumAttributeAtIndex(target, index, attribute_kind(name));
    else
        LLVMRemoveCallSiteEnumAttribute(target, index, attribute_kind(name));
}

LLVMAttributeRef find_attribute(LLVMValueRef target, LLVMAttributeIndex index, const char *name)
{
    return LLVMIsAFunction(target) ? LLVMGetEnumAttributeAtIndex(target, index, attribute_kind(name))
                                   : LLVMGetCallSiteEnumAttribute(target, index, attribute_kind(name));
}

static void expect_success(LLVMErrorRef error, const char *pipeline)
{
    if (error)
        fail("LLVM refused the passes %s: %s", pipeline, LLVMGetErrorMessage(error));
}

void run_passes(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *pipeline)
{
    expect_success(run_pipeline(module, machine, pipeline), pipeline);
}

void run_passes_on_function(LLVMValueRef function, LLVMTargetMachineRef machine, const char *pipeline)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    expect_success(LLVMRunPassesOnFunction(function, pipeline, machine, options), pipeline);
    LLVMDisposePassBuilderOptions(options);
}

void verify_module(LLVMModuleRef module, const char *stage)
{
    char *message;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        fail("malformed code after %s: %s", stage, message);
    LLVMDisposeMessage(message);
}

static LLVMModuleRef read_with(LLVMBool (*read)(LLVMMemoryBufferRef, LLVMModuleRef *), struct bytes bitcode)
{
    LLVMModuleRef module;
    if (read(LLVMCreateMemoryBufferWithMemoryRange(bitcode.data, bitcode.size, "", false), &module))
        fail("the program is not LLVM bitcode");
    return module;
}

LLVMModuleRef parse_bitcode(struct bytes bitcode)
{
    return read_with(LLVMParseBitcode2, bitcode);
}

LLVMModuleRef open_bitcode(struct bytes bitcode)
{
    return read_with(LLVMGetBitcodeModule2, bitcode);
}
