#include "compiler/cpu/late.h"

static bool may_merge_bits(LLVMValueRef value)
{
    while (LLVMIsABitCastInst(value) || LLVMIsAFreezeInst(value))
        value = LLVMGetOperand(value, 0);
    return is_bitwise_logic(value) || calls(value, "llvm.copysign");
}

/* Null for lanes of other sizes, for which the instruction has no masked form. */
static LLVMTypeRef real_type_like(LLVMTypeRef lane)
{
    if (lane == LLVMInt32Type() || lane == LLVMFloatType())
        return LLVMFloatType();
    return lane == LLVMInt64Type() || lane == LLVMDoubleType() ? LLVMDoubleType() : NULL;
}

/* The fence takes only floating-point types, and costs at most a move between registers. */
static void fence_operand(LLVMValueRef blend, unsigned operand)
{
    LLVMValueRef value = LLVMGetOperand(blend, operand);
    LLVMTypeRef type = LLVMTypeOf(value), real = real_type_like(LLVMGetElementType(type));
    if (!real || LLVMIsConstant(value))
        return;
    LLVMBuilderRef builder = builder_before(blend);
    LLVMTypeRef reals = LLVMVectorType(real, LLVMGetVectorSize(type));
    value = LLVMBuildBitCast(builder, value, reals, "");
    value = build_intrinsic(builder, "llvm.arithmetic.fence", &reals, 1, &value, 1);
    LLVMSetOperand(blend, operand, LLVMBuildBitCast(builder, value, type, ""));
    LLVMDisposeBuilder(builder);
}

void separate_blends_from_merges(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (blend, function) {
        if (!(LLVMIsASelectInst(blend) || LLVMIsAShuffleVectorInst(blend)) ||
            LLVMGetTypeKind(LLVMTypeOf(blend)) != LLVMVectorTypeKind)
            continue;
        unsigned first = LLVMIsASelectInst(blend) ? 1 : 0, second = first + 1;
        bool first_merges = may_merge_bits(LLVMGetOperand(blend, first));
        if (may_merge_bits(LLVMGetOperand(blend, second)))
            fence_operand(blend, first);
        if (first_merges)
            fence_operand(blend, second);
    }
}
