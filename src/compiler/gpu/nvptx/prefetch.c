/* A load cannot move up past a test or a barrier, so a loop with those waits for memory in every round. A prefetch may
 * go anywhere, and cannot fault, though one beyond an allocation is very slow. */
#include "compiler/gpu/nvptx/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/gpu/other_rounds.h"

enum { ROUNDS_AHEAD = 4, MOST_PREFETCHES = 16 };

static bool has_barrier(LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block)
        if (is_thread_barrier(instruction))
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
static LLVMValueRef build_goes_on(const struct other_round *ahead)
{
    LLVMValueRef goes_on = LLVMConstAllOnes(LLVMInt1Type());
    for (int distance = 0; distance < ahead->distance; distance++) {
        struct other_round round = {ahead->cfg, ahead->loop, ahead->builder, .distance = distance};
        goes_on = LLVMBuildAnd(round.builder, goes_on,
                               build_is_taken(&round, back_branch_of(round.loop), round.loop->header->ref), "");
    }
    return goes_on;
}

static void prefetch_in(const struct cfg *cfg, const struct loop *loop)
{
    if (!is_foreseeable_branch(cfg, loop, back_branch_of(loop)))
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
    struct other_round ahead = {cfg, loop, LLVMCreateBuilder(), .distance = ROUNDS_AHEAD};
    position_after(ahead.builder, LLVMGetFirstInstruction(loop->header->ref));
    LLVMValueRef arguments[] = {NULL, build_goes_on(&ahead)};
    for (unsigned i = 0; i < smaller(MOST_PREFETCHES, addresses.count); i++) {
        arguments[0] = LLVMBuildFreeze(ahead.builder, value_in_other_round(&ahead, addresses.items[i]), "");
        build_assembly(ahead.builder, "@$1 prefetch.global.L2 [$0];", "l,b,~{memory}",
                       LLVMFunctionType(LLVMVoidType(), parameters, 2, false), arguments);
    }
    LLVMDisposeBuilder(ahead.builder);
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
