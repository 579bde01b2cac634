#include "compiler/cpu/late.h"

#include "util/numbers.h"

/* A float has over twice a half's digits, so rounding its result again changes none of these. */
static const char *const operations[] = {"llvm.sqrt", "llvm.floor",     "llvm.ceil",     "llvm.trunc",
                                         "llvm.rint", "llvm.nearbyint", "llvm.roundeven"};

static const char *operation_of(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind || LLVMGetElementType(type) != LLVMHalfType())
        return NULL;
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (calls(instruction, arena_format("%s.", operations[i])))
            return operations[i];
    return NULL;
}

void compute_halves_as_floats(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (call, instructions) {
        const char *operation = operation_of(*call);
        if (!operation)
            continue;
        LLVMBuilderRef builder = builder_before(*call);
        LLVMTypeRef floats = LLVMVectorType(LLVMFloatType(), LLVMGetVectorSize(LLVMTypeOf(*call)));
        LLVMValueRef operand = LLVMBuildFPExt(builder, LLVMGetOperand(*call, 0), floats, "");
        LLVMValueRef result = build_intrinsic(builder, operation, &floats, 1, &operand, 1);
        replace_instruction(*call, LLVMBuildFPTrunc(builder, result, LLVMTypeOf(*call), ""));
        LLVMDisposeBuilder(builder);
    }
}
