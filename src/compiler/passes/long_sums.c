#include "compiler/passes/passes.h"

#include "compiler/support/map.h"

/* More than any address has. */
enum { MOST_TERMS = 8 };

/* LLVM multiplies a sum out, so a constant factor leaves it one. */
static bool is_scalar_sum(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    bool scales = (opcode == LLVMMul || opcode == LLVMShl) && LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
    return (opcode == LLVMAdd || opcode == LLVMSub || scales) &&
           LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMIntegerTypeKind;
}

static uintptr_t count_terms(const struct map *terms, LLVMValueRef value)
{
    uintptr_t known = (uintptr_t)map_get(terms, value);
    return known ? known : !LLVMIsConstant(value);
}

void break_long_sums(LLVMValueRef function)
{
    struct map terms = {0};
    LLVMBuilderRef builder = LLVMCreateBuilder();
    FOR_EACH_INSTRUCTION_IN (sum, function) {
        if (!is_scalar_sum(sum))
            continue;
        uintptr_t count = count_terms(&terms, LLVMGetOperand(sum, 0)) + count_terms(&terms, LLVMGetOperand(sum, 1));
        if (count <= MOST_TERMS) {
            map_put(&terms, sum, (void *)count);
            continue;
        }
        position_after(builder, sum);
        LLVMValueRef opaque = LLVMBuildFreeze(builder, sum, "");
        LLVMReplaceAllUsesWith(sum, opaque);
        LLVMSetOperand(opaque, 0, sum);
    }
    LLVMDisposeBuilder(builder);
}
