#include "compiler/support/opaque.h"

#include "compiler/support/retype.h"

static bool is_opaque(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMTargetExtTypeKind: return true;
    case LLVMArrayTypeKind: return is_opaque(LLVMGetElementType(type));
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            if (is_opaque(LLVMStructGetTypeAtIndex(type, i)))
                return true;
        return false;
    default: return false;
    }
}

static bool mentions_opaque_type(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAlloca: return is_opaque(LLVMGetAllocatedType(instruction));
    case LLVMGetElementPtr: return is_opaque(LLVMGetGEPSourceElementType(instruction));
    case LLVMStore: return is_opaque(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    default: return is_opaque(LLVMTypeOf(instruction));
    }
}

static bool has_opaque_types(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module) {
        if (is_opaque(LLVMGetReturnType(LLVMGlobalGetValueType(function))))
            return true;
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            if (is_opaque(LLVMTypeOf(LLVMGetParam(function, i))))
                return true;
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (mentions_opaque_type(instruction))
                return true;
    }
    return false;
}

static LLVMTypeRef as_integer(LLVMTypeRef type)
{
    return is_opaque(type) ? LLVMInt64Type() : type;
}

static void fold_sampler_initialisers(LLVMModuleRef module)
{
    LLVMValueRef initialiser = LLVMGetNamedFunction(module, "__translate_sampler_initializer");
    if (!initialiser)
        return;
    LLVMBuilderRef builder = LLVMCreateBuilder();
    value_list users = users_of(initialiser);
    FOR_EACH (call, users) {
        LLVMPositionBuilderBefore(builder, *call);
        LLVMValueRef bits = LLVMBuildZExt(builder, LLVMGetOperand(*call, 0), LLVMInt64Type(), "");
        if (LLVMGetTypeKind(LLVMTypeOf(*call)) == LLVMPointerTypeKind) /* as llvm-spirv has it */
            bits = LLVMBuildIntToPtr(builder, bits, LLVMTypeOf(*call), "");
        replace_instruction(*call, bits);
    }
    LLVMDisposeBuilder(builder);
    LLVMDeleteFunction(initialiser);
}

void replace_opaque_types(LLVMModuleRef module)
{
    if (has_opaque_types(module))
        retype_module(module, as_integer);
    fold_sampler_initialisers(module);
}
