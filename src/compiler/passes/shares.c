/* Work-items share out a tile with a loop that starts at the local id and steps by the size of the group. LLVM sees no
 * count of turns there. Unrolled as far as the longest share needs, all turns but the last are seen to run, and their
 * loads start together. */
#include "compiler/passes/passes.h"

#include "compiler/analysis/foresight.h"
#include "compiler/passes/pipeline.h"
#include "compiler/passes/work_item.h"
#include "compiler/support/internals.h"
#include "compiler/support/notes.h"
#include "util/numbers.h"

enum { MOST_TURNS = 16, MOST_UNROLLED_SIZE = 640, DEEPEST_NEST = 2 };

/* A counter that starts at a small number which is not constant, and counts up by a constant. */
static uint64_t step_of_share(LLVMValueRef counter)
{
    if (!LLVMIsAPHINode(counter) || LLVMCountIncoming(counter) != 2 ||
        LLVMGetTypeKind(LLVMTypeOf(counter)) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(LLVMTypeOf(counter)) > 64)
        return 0;
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef start = LLVMGetIncomingValue(counter, side), next = LLVMGetIncomingValue(counter, !side);
        LLVMValueRef step = LLVMGetInstructionOpcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == counter
                                ? LLVMIsAConstantInt(LLVMGetOperand(next, 1))
                                : NULL;
        if (step && LLVMConstIntGetSExtValue(step) > 1 && !LLVMIsConstant(start) &&
            possible_bits(start, module_of(counter)) < 2 * MAX_WORK_GROUP_SIZE)
            return LLVMConstIntGetZExtValue(step);
    }
    return 0;
}

static bool has_shares(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        if (step_of_share(instruction))
            return true;
    return false;
}

/* 0 if there is no bound. */
static uint64_t most_turns(const struct cfg *cfg, const struct loop *loop)
{
    LLVMValueRef branch = back_branch_of(loop);
    LLVMValueRef test = LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    LLVMValueRef end = test ? LLVMIsAConstantInt(LLVMGetOperand(test, 1)) : NULL;
    if (!end || LLVMGetSuccessor(branch, 0) != loop->header->ref ||
        (LLVMGetICmpPredicate(test) != LLVMIntULT && LLVMGetICmpPredicate(test) != LLVMIntSLT))
        return 0;
    FOR_EACH_PHI (counter, loop->header->ref) {
        uint64_t step = step_of_share(counter);
        bool tests_counter = LLVMGetOperand(test, 0) == counter;
        if (step && (tests_counter || LLVMGetOperand(test, 0) == advance_of(cfg, loop, counter)))
            return divide_up(min_size(LLVMConstIntGetZExtValue(end), UINT32_MAX), step) + tests_counter;
    }
    return 0;
}

static bool is_short_and_innermost(const struct cfg *cfg, const struct loop *loop, uint64_t turns)
{
    uint64_t size = 0;
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        if (cfg->order.items[i]->loop != loop)
            return false;
        FOR_EACH_INSTRUCTION (instruction, cfg->order.items[i]->ref)
            size += is_barrier(instruction) ? MOST_UNROLLED_SIZE : 1;
    }
    return turns <= MOST_TURNS && size * turns <= MOST_UNROLLED_SIZE;
}

static bool mark_shares(LLVMValueRef function)
{
    const struct cfg *cfg = build_cfg(function);
    bool has_any = false;
    FOR_EACH (block, cfg->order) {
        const struct loop *loop = (*block)->loop;
        uint64_t turns = is_header(*block) && free_back_branch(loop) ? most_turns(cfg, loop) : 0;
        if (turns && is_short_and_innermost(cfg, loop, turns)) {
            set_loop_property(back_branch_of(loop), "llvm.loop.unroll.count", const_i32(max_size(turns, 2)));
            has_any = true;
        }
    }
    return has_any;
}

void unroll_shares(LLVMValueRef item_function, LLVMTargetMachineRef machine)
{
    for (unsigned depth = 0; depth < DEEPEST_NEST && has_shares(item_function); depth++) {
        run_traced(LLVMGetGlobalParent(item_function), machine, "function(" HOIST "," COMBINE "," SIMPLE_LOOPS ")");
        if (!mark_shares(item_function))
            return;
        run_traced(LLVMGetGlobalParent(item_function), machine,
                   "function(loop(loop-unroll-full)," COMBINE ",simplifycfg)");
        add_note("a loop that shares out a tile is unrolled");
    }
}
