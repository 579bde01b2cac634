/* Inline PTX: that of programs written for NVIDIA's driver, and our own. */
#include "compiler/gpu/nvptx/passes.h"

#include <string.h>

static char register_class_of(LLVMTypeRef type)
{
    if (type == LLVMFloatType() || type == LLVMDoubleType())
        return type == LLVMFloatType() ? 'f' : 'd';
    if (type == LLVMInt64Type() || LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return 'l';
    return type == LLVMInt32Type() ? 'r' : 'h';
}

static void restore_in_call(LLVMValueRef call)
{
    LLVMValueRef code = LLVMGetCalledValue(call);
    size_t text_length, length;
    const char *text = LLVMGetInlineAsmAsmString(code, &text_length);
    const char *given = LLVMGetInlineAsmConstraintString(code, &length);
    char *constraints = arena_format("%.*s", (int)length, given);
    LLVMTypeRef results = LLVMTypeOf(call);
    bool has_several = LLVMGetTypeKind(results) == LLVMStructTypeKind;
    unsigned output = 0;
    for (char *at = strchr(constraints, '='); at; at = strchr(at + 1, '='), output++) {
        char *letter = at + 1 + (at[1] == '&');
        if (*letter == 'r')
            *letter = register_class_of(has_several ? LLVMStructGetTypeAtIndex(results, output) : results);
    }
    LLVMSetOperand(call, operand_count(call) - 1,
                   LLVMGetInlineAsm(LLVMGetInlineAsmFunctionType(code), text, text_length, constraints, length,
                                    LLVMGetInlineAsmHasSideEffects(code), false, LLVMInlineAsmDialectATT, false));
}

void restore_register_classes(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        if (is_assembly(instruction))
            restore_in_call(instruction);
}

LLVMValueRef build_assembly(LLVMBuilderRef builder, const char *text, const char *constraints, LLVMTypeRef type,
                            LLVMValueRef *arguments)
{
    bool has_effects = strstr(constraints, "~{memory}");
    LLVMValueRef code = LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), has_effects, false,
                                         LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(builder, type, code, arguments, LLVMCountParamTypes(type), "");
    if (!has_effects) {
        add_attribute(call, WHOLE_FUNCTION, "memory", 0);
        add_attribute(call, WHOLE_FUNCTION, "nounwind", 0);
    }
    return call;
}
