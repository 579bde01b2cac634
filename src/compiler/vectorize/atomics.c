/* Lanes that update one address combine their operands first, so that the packet makes one atomic operation. */
#include "compiler/vectorize/widener.h"

#include "abi/cpu_level.h"
#include "compiler/analysis/access.h"
#include "compiler/support/notes.h"

enum identity { ZERO, ALL_ONES, LOWEST, HIGHEST };

struct reduction {
    const char *intrinsic;
    LLVMAtomicRMWBinOp operation;
    enum identity identity;
};

static const struct reduction reductions[] = {
    {"llvm.vector.reduce.add", LLVMAtomicRMWBinOpAdd, ZERO},
    {"llvm.vector.reduce.add", LLVMAtomicRMWBinOpSub, ZERO},
    {"llvm.vector.reduce.or", LLVMAtomicRMWBinOpOr, ZERO},
    {"llvm.vector.reduce.xor", LLVMAtomicRMWBinOpXor, ZERO},
    {"llvm.vector.reduce.and", LLVMAtomicRMWBinOpAnd, ALL_ONES},
    {"llvm.vector.reduce.umax", LLVMAtomicRMWBinOpUMax, ZERO},
    {"llvm.vector.reduce.umin", LLVMAtomicRMWBinOpUMin, ALL_ONES},
    {"llvm.vector.reduce.smax", LLVMAtomicRMWBinOpMax, LOWEST},
    {"llvm.vector.reduce.smin", LLVMAtomicRMWBinOpMin, HIGHEST},
};

static LLVMValueRef identity_value(LLVMTypeRef type, enum identity identity)
{
    uint64_t sign = 1ull << (LLVMGetIntTypeWidth(type) - 1);
    const uint64_t values[] = {[ZERO] = 0, [ALL_ONES] = sign | (sign - 1), [LOWEST] = sign, [HIGHEST] = sign - 1};
    return LLVMConstInt(type, values[identity], false);
}

/* Each lane gets the sum of the lanes before it. */
static LLVMValueRef sum_of_earlier_lanes(struct widener *w, LLVMValueRef addends)
{
    int width = (int)w->options.width, picks[MAX_PACKET_WIDTH];
    LLVMValueRef sums = addends, zero = LLVMConstNull(LLVMTypeOf(addends));
    for (int reach = 1; reach < width; reach *= 2) {
        for (int i = 0; i < width; i++)
            picks[i] = i < reach ? width : i - reach;
        sums = LLVMBuildAdd(w->builder, sums, shuffle(w, sums, zero, picks, w->options.width), "");
    }
    return LLVMBuildSub(w->builder, sums, addends, "");
}

static const struct reduction *find_reduction(const struct widener *w, LLVMValueRef atomic)
{
    if (!LLVMIsAAtomicRMWInst(atomic) || !is_uniform(shape(w, address_of(atomic))))
        return NULL;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    if (LLVMGetFirstUse(atomic) && operation != LLVMAtomicRMWBinOpAdd && operation != LLVMAtomicRMWBinOpSub)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(reductions); i++)
        if (reductions[i].operation == operation)
            return &reductions[i];
    return NULL;
}

/* The lanes add in turn, as reals round differently in another order, but the packet makes only one exchange. */
static void add_reals_together(struct widener *w, LLVMValueRef atomic)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = LLVMTypeOf(atomic), word = LLVMIntType(8 * (unsigned)accessed_bytes(atomic));
    LLVMValueRef pointer = scalar_of(w, address_of(atomic));
    LLVMValueRef addends =
        blend(w, w->mask, vector_of(w, LLVMGetOperand(atomic, 1)), splat(w, LLVMConstReal(type, -0.0)));
    LLVMBasicBlockRef retry = new_block(w, "retry"), after = new_block(w, "");
    LLVMBuildBr(builder, retry);
    LLVMPositionBuilderAtEnd(builder, retry);
    LLVMValueRef old = build_aligned_load(builder, word, pointer, LLVMGetAlignment(atomic));
    LLVMSetOrdering(old, LLVMAtomicOrderingMonotonic);
    LLVMValueRef sum = build_intrinsic(builder, "llvm.vector.reduce.fadd", (LLVMTypeRef[]){LLVMTypeOf(addends)}, 1,
                                       (LLVMValueRef[]){LLVMBuildBitCast(builder, old, type, ""), addends}, 2);
    LLVMValueRef exchange = LLVMBuildAtomicCmpXchg(builder, pointer, old, LLVMBuildBitCast(builder, sum, word, ""),
                                                   LLVMGetOrdering(atomic), LLVMAtomicOrderingMonotonic, false);
    LLVMBuildCondBr(builder, LLVMBuildExtractValue(builder, exchange, 1, ""), after, retry);
    LLVMPositionBuilderAtEnd(builder, after);
    add_note("lanes make one atomic sum together");
}

LLVMValueRef widen_atomic(struct widener *w, LLVMValueRef atomic)
{
    if (LLVMIsAAtomicRMWInst(atomic) && LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpFAdd &&
        !LLVMGetFirstUse(atomic) && is_uniform(shape(w, address_of(atomic)))) {
        add_reals_together(w, atomic);
        return NULL;
    }
    const struct reduction *reduction = find_reduction(w, atomic);
    if (!reduction)
        return repeat_for_lanes(w, atomic);
    LLVMValueRef operand = LLVMGetOperand(atomic, 1),
                 identity = identity_value(LLVMTypeOf(operand), reduction->identity);
    LLVMValueRef operands = blend(w, w->mask, vector_of(w, operand), splat(w, identity));
    LLVMTypeRef type = LLVMTypeOf(operands);
    struct map combined = {0};
    map_put(&combined, operand, build_intrinsic(w->builder, reduction->intrinsic, &type, 1, &operands, 1));
    LLVMValueRef old = copy_instruction(w, atomic, &combined);
    if (!LLVMGetFirstUse(atomic))
        return NULL;
    LLVMOpcode step = reduction->operation == LLVMAtomicRMWBinOpSub ? LLVMSub : LLVMAdd;
    return LLVMBuildBinOp(w->builder, step, splat(w, old), sum_of_earlier_lanes(w, operands), "");
}
