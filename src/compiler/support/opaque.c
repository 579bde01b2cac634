#include "compiler/support/opaque.h"

#include <string.h>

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

/* LLVM cannot change a value's type, so this edits the module's text. No string constant can hold the pattern, since
 * quotes inside strings are printed as escapes. */
static LLVMModuleRef rewrite_text(LLVMModuleRef module)
{
    static const char pattern[] = "target(\"spirv.";
    char *text = LLVMPrintModuleToString(module);
    LLVMDisposeModule(module);
    for (char *type = strstr(text, pattern); type; type = strstr(type, pattern)) {
        char *end = strchr(type, ')') + 1;
        memset(type, ' ', (size_t)(end - type));
        type = mempcpy(type, "i64", 3);
    }
    return reparse_module(text);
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

LLVMModuleRef replace_opaque_types(LLVMModuleRef module)
{
    if (has_opaque_types(module))
        module = rewrite_text(module);
    fold_sampler_initialisers(module);
    return module;
}
