/* A load cannot move up past a test or a barrier, so a loop with those waits for memory in every round. A prefetch may
 * go anywhere, and cannot fault, though one beyond an allocation is very slow. */
#include "compiler/gpu/nvptx/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/foresight.h"

enum { ROUNDS_AHEAD = 4, MOST_PREFETCHES = 16 };

struct foresight {
    const struct cfg *cfg;
    const struct loop *loop;
    LLVMBuilderRef builder;
    struct map later[ROUNDS_AHEAD + 1]; /* from the loop's values to those of each round ahead */
};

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
    LLVMValueRef copy =
        is_made_in(foresight->cfg, foresight->loop, value) ? map_get(&foresight->later[rounds], value) : value;
    if (copy)
        return copy;
    bool is_counter = LLVMIsAPHINode(value);
    copy = LLVMInstructionClone(is_counter ? advance_of(foresight->cfg, foresight->loop, value) : value);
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
        !is_foreseeable(cfg, loop, LLVMGetCondition(branch)))
        return;
    value_list addresses = {0};
    struct map seen = {0};
    for (unsigned i = loop->header->index; i < loop->header->subtree_end; i++) {
        const struct block *block = cfg->order.items[i];
        if (!block->ref || block->loop != loop)
            continue;
        FOR_EACH_INSTRUCTION (load, block->ref)
            if (waits_each_round(block, load) && is_made_in(cfg, loop, address_of(load)) &&
                is_foreseeable(cfg, loop, address_of(load)) && set_add(&seen, address_of(load)))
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
