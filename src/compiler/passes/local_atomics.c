#include "compiler/passes/passes.h"

#include "compiler/analysis/access.h"

static LLVMValueRef keep_if(LLVMBuilderRef builder, LLVMIntPredicate predicate, LLVMValueRef old, LLVMValueRef operand)
{
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, predicate, old, operand, ""), old, operand, "");
}

static LLVMValueRef build_extreme(LLVMBuilderRef builder, const char *name, LLVMValueRef old, LLVMValueRef operand)
{
    return build_intrinsic(builder, name, (LLVMTypeRef[]){LLVMTypeOf(old)}, 1, (LLVMValueRef[]){old, operand}, 2);
}

LLVMValueRef build_updated_value(LLVMBuilderRef builder, LLVMValueRef atomic, LLVMValueRef old)
{
    LLVMValueRef operand = LLVMGetOperand(atomic, 1);
    switch (LLVMGetAtomicRMWBinOp(atomic)) {
    case LLVMAtomicRMWBinOpAdd: return LLVMBuildAdd(builder, old, operand, "");
    case LLVMAtomicRMWBinOpSub: return LLVMBuildSub(builder, old, operand, "");
    case LLVMAtomicRMWBinOpAnd: return LLVMBuildAnd(builder, old, operand, "");
    case LLVMAtomicRMWBinOpOr: return LLVMBuildOr(builder, old, operand, "");
    case LLVMAtomicRMWBinOpXor: return LLVMBuildXor(builder, old, operand, "");
    case LLVMAtomicRMWBinOpMax: return keep_if(builder, LLVMIntSGT, old, operand);
    case LLVMAtomicRMWBinOpMin: return keep_if(builder, LLVMIntSLT, old, operand);
    case LLVMAtomicRMWBinOpUMax: return keep_if(builder, LLVMIntUGT, old, operand);
    case LLVMAtomicRMWBinOpUMin: return keep_if(builder, LLVMIntULT, old, operand);
    case LLVMAtomicRMWBinOpFAdd: return LLVMBuildFAdd(builder, old, operand, "");
    case LLVMAtomicRMWBinOpFSub: return LLVMBuildFSub(builder, old, operand, "");
    case LLVMAtomicRMWBinOpFMax: return build_extreme(builder, "llvm.maxnum", old, operand);
    case LLVMAtomicRMWBinOpFMin: return build_extreme(builder, "llvm.minnum", old, operand);
    default: return operand;
    }
}

static bool is_supported(LLVMValueRef atomic)
{
    return !LLVMIsAAtomicRMWInst(atomic) || (LLVMGetAtomicRMWBinOp(atomic) <= LLVMAtomicRMWBinOpFMin &&
                                             LLVMGetAtomicRMWBinOp(atomic) != LLVMAtomicRMWBinOpNand);
}

static void make_plain(LLVMBuilderRef builder, LLVMValueRef atomic)
{
    LLVMValueRef pointer = address_of(atomic), old = LLVMBuildLoad2(builder, accessed_type(atomic), pointer, "");
    if (LLVMIsAAtomicRMWInst(atomic)) {
        LLVMBuildStore(builder, build_updated_value(builder, atomic, old), pointer);
        replace_instruction(atomic, old);
        return;
    }
    LLVMValueRef matches = LLVMBuildICmp(builder, LLVMIntEQ, old, LLVMGetOperand(atomic, 1), "");
    LLVMBuildStore(builder, LLVMBuildSelect(builder, matches, LLVMGetOperand(atomic, 2), old, ""), pointer);
    LLVMValueRef result = LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(atomic)), old, 0, "");
    replace_instruction(atomic, LLVMBuildInsertValue(builder, result, matches, 1, ""));
}

void make_local_atomics_plain(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (item, instructions) {
        LLVMValueRef atomic = *item;
        if (!is_atomic(atomic) || space_reached_by(address_of(atomic)) != SPACE_LOCAL || !is_supported(atomic))
            continue;
        if (LLVMIsALoadInst(atomic) || LLVMIsAStoreInst(atomic)) {
            LLVMSetOrdering(atomic, LLVMAtomicOrderingNotAtomic);
            LLVMSetAtomicSingleThread(atomic, false); /* a plain access may name no scope */
            continue;
        }
        LLVMBuilderRef builder = builder_before(atomic);
        make_plain(builder, atomic);
        LLVMDisposeBuilder(builder);
    }
}
