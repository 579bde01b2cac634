/* A load cannot move up past a test or a barrier, so a loop with those waits for memory in every round. A prefetch may
 * go anywhere, and cannot fault, though one beyond an allocation is very slow. */
#include "compiler/gpu/nvptx/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/cfg.h"

enum { ROUNDS_AHEAD = 4, MOST_PREFETCHES = 16, MOST_DEPTH = 12 };

struct foresight {
    const struct cfg *cfg;
    const struct loop *loop;
    LLVMBuilderRef builder;
    struct map later[ROUNDS_AHEAD + 1]; /* from the loop's values to those of each round ahead */
};

static bool is_inside(const struct foresight *foresight, LLVMValueRef value)
{
    const struct block *block = LLVMIsAInstruction(value) ? block_holding(foresight->cfg, value) : NULL;
    return block && loop_contains(foresight->loop, block);
}

/* The instruction that moves a counter by the same step in each round, or null. */
static LLVMValueRef advance_of(const struct foresight *foresight, LLVMValueRef phi)
{
    if (LLVMGetInstructionParent(phi) != foresight->loop->header->ref || LLVMCountIncoming(phi) != 2)
        return NULL;
    LLVMValueRef next = LLVMGetIncomingValue(phi, is_inside(foresight, LLVMGetIncomingValue(phi, 1)));
    if (!is_inside(foresight, next) || operand_count(next) != 2 ||
        (LLVMGetInstructionOpcode(next) != LLVMAdd && !LLVMIsAGetElementPtrInst(next)))
        return NULL;
    unsigned own = LLVMGetOperand(next, 1) == phi;
    return LLVMGetOperand(next, own) == phi && !is_inside(foresight, LLVMGetOperand(next, !own)) ? next : NULL;
}

static bool is_foreseeable(const struct foresight *foresight, LLVMValueRef value, unsigned depth)
{
    if (!is_inside(foresight, value))
        return true;
    if (LLVMIsAPHINode(value))
        return advance_of(foresight, value);
    bool is_arithmetic = (LLVMIsABinaryOperator(value) && !is_integer_division(value)) || LLVMIsACastInst(value) ||
                         LLVMIsAGetElementPtrInst(value) || LLVMIsAICmpInst(value);
    for (unsigned i = 0; is_arithmetic && i < operand_count(value); i++)
        is_arithmetic = depth < MOST_DEPTH && is_foreseeable(foresight, LLVMGetOperand(value, i), depth + 1);
    return is_arithmetic;
}

/* What they promise need not hold for a round that never comes, and LLVM may compute other values from this one. */
static void drop_promises(LLVMValueRef copy)
{
    switch (LLVMGetInstructionOpcode(copy)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        LLVMSetNUW(copy, false);
        LLVMSetNSW(copy, false);
        break;
    case LLVMLShr:
    case LLVMAShr: LLVMSetExact(copy, false); break;
    case LLVMOr: LLVMSetIsDisjoint(copy, false); break;
    case LLVMZExt: LLVMSetNNeg(copy, false); break;
    case LLVMGetElementPtr: LLVMGEPSetNoWrapFlags(copy, 0); break;
    default: break;
    }
}

static LLVMValueRef value_ahead(struct foresight *foresight, LLVMValueRef value, unsigned rounds)
{
    LLVMValueRef copy = is_inside(foresight, value) ? map_get(&foresight->later[rounds], value) : value;
    if (copy)
        return copy;
    bool is_counter = LLVMIsAPHINode(value);
    copy = LLVMInstructionClone(is_counter ? advance_of(foresight, value) : value);
    for (unsigned i = 0; i < operand_count(copy); i++) {
        LLVMValueRef operand = LLVMGetOperand(copy, i);
        if (!is_counter)
            operand = value_ahead(foresight, operand, rounds);
        else if (operand != value)
            operand = LLVMBuildMul(foresight->builder, operand, LLVMConstInt(LLVMTypeOf(operand), rounds, false), "");
        LLVMSetOperand(copy, i, operand);
    }
    drop_promises(copy);
    LLVMInsertIntoBuilder(foresight->builder, copy);
    map_put(&foresight->later[rounds], value, copy);
    return copy;
}

static bool has_barrier(LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block)
        if (calls(instruction, "llvm.nvvm.bar"))
            return true;
    return false;
}

/* In a loop of one block, unrolling has already gathered the loads that can move. */
static bool waits_each_round(const struct block *block, LLVMValueRef load)
{
    return LLVMIsALoadInst(load) && space_of(address_of(load)) == SPACE_GLOBAL && !LLVMGetVolatile(load) &&
           (!is_whole_loop(block) || !get_metadata(load, "invariant.load") || has_barrier(block->ref));
}

/* Whether the loop gets as far as the round ahead. */
static LLVMValueRef build_goes_on(struct foresight *foresight, LLVMValueRef branch)
{
    LLVMBuilderRef builder = foresight->builder;
    LLVMValueRef goes_on = LLVMConstAllOnes(LLVMInt1Type());
    for (unsigned rounds = 0; rounds < ROUNDS_AHEAD; rounds++) {
        LLVMValueRef condition = LLVMBuildFreeze(builder, value_ahead(foresight, LLVMGetCondition(branch), rounds), "");
        if (LLVMGetSuccessor(branch, 0) != foresight->loop->header->ref)
            condition = LLVMBuildNot(builder, condition, "");
        goes_on = LLVMBuildAnd(builder, goes_on, condition, "");
    }
    return goes_on;
}

static void prefetch_in(const struct cfg *cfg, const struct loop *loop)
{
    struct foresight foresight = {cfg, loop, NULL, {{0}}};
    LLVMValueRef branch = back_branch_of(loop);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
        !is_foreseeable(&foresight, LLVMGetCondition(branch), 0))
        return;
    value_list addresses = {0};
    struct map seen = {0};
    for (unsigned i = loop->header->index; i < loop->header->subtree_end; i++) {
        const struct block *block = cfg->order.items[i];
        if (!block->ref || block->loop != loop)
            continue;
        FOR_EACH_INSTRUCTION (load, block->ref)
            if (waits_each_round(block, load) && is_inside(&foresight, address_of(load)) &&
                is_foreseeable(&foresight, address_of(load), 0) && set_add(&seen, address_of(load)))
                PUSH(addresses, address_of(load));
    }
    if (!addresses.count)
        return;
    LLVMTypeRef parameters[] = {pointer_type(SPACE_GLOBAL), LLVMInt1Type()};
    foresight.builder = LLVMCreateBuilder();
    position_after(foresight.builder, LLVMGetFirstInstruction(loop->header->ref));
    LLVMValueRef arguments[] = {NULL, build_goes_on(&foresight, branch)};
    for (unsigned i = 0; i < smaller(MOST_PREFETCHES, addresses.count); i++) {
        arguments[0] =
            LLVMBuildFreeze(foresight.builder, value_ahead(&foresight, addresses.items[i], ROUNDS_AHEAD), "");
        build_assembly(foresight.builder, "@$1 prefetch.global.L2 [$0];", "l,b,~{memory}",
                       LLVMFunctionType(LLVMVoidType(), parameters, 2, false), arguments);
    }
    LLVMDisposeBuilder(foresight.builder);
}

/* An inner loop is mostly short, and reads what the cache has. */
void prefetch_in_loops(LLVMValueRef entry, enum range_scale scale)
{
    if (!leaves_gpu_idle(scale))
        return;
    const struct cfg *cfg = build_cfg(entry);
    FOR_EACH (block, cfg->order)
        if (is_header(*block) && !(*block)->loop->parent && LLVMIsAPHINode(LLVMGetFirstInstruction((*block)->ref)))
            prefetch_in(cfg, (*block)->loop);
}
