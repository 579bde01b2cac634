/* The lanes of a sub-group run one after another. They wait for each other at barriers of their own,
 * and pass values through the group's scratch memory. The group always resumes the earliest of these that any work-item
 * waits at, so lanes that have diverged meet again just where the lanes of a packet would. */
#include "compiler/passes/lanes_in_turn.h"

#include "compiler/analysis/cfg.h"
#include "compiler/passes/passes.h"

#include <string.h>

struct lanes {
    LLVMBuilderRef builder;
    LLVMValueRef scratch, barrier;
    unsigned count;
    LLVMValueRef self, first, items; /* local linear ids, and how many the group has */
};

static LLVMValueRef build_slot(const struct lanes *lanes, LLVMValueRef item)
{
    return LLVMBuildGEP2(lanes->builder, LLVMInt64Type(), lanes->scratch, &item, 1, "");
}

/* An absent lane's slot lies in the padding of the scratch memory. */
static LLVMValueRef build_value_of(const struct lanes *lanes, LLVMValueRef lane)
{
    return LLVMBuildLoad2(lanes->builder, LLVMInt64Type(),
                          build_slot(lanes, LLVMBuildAdd(lanes->builder, lanes->first, lane, "")), "");
}

static LLVMValueRef build_votes(const struct lanes *lanes, LLVMValueRef yes)
{
    LLVMBuilderRef builder = lanes->builder;
    LLVMValueRef votes = const_i32(0), present = LLVMBuildSub(builder, lanes->items, lanes->first, "");
    for (unsigned lane = 0; lane < lanes->count; lane++) {
        LLVMValueRef agrees =
            LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntEQ, build_value_of(lanes, const_i32(lane)), yes, ""),
                         LLVMBuildICmp(builder, LLVMIntULT, const_i32(lane), present, ""), "");
        votes =
            LLVMBuildOr(builder, votes, LLVMBuildSelect(builder, agrees, const_i32(1u << lane), const_i32(0), ""), "");
    }
    return votes;
}

/* Lanes that are elsewhere have no vote, whatever they left in their slots. So each ballot has its own word for yes. */
static LLVMValueRef build_ballot(const struct lanes *lanes, LLVMValueRef call)
{
    static uint64_t word = 0x9e3779b97f4a7c15;
    LLVMBuilderRef builder = lanes->builder;
    LLVMValueRef yes = const_i64(word++), agrees = LLVMBuildIsNotNull(builder, LLVMGetOperand(call, 0), "");
    LLVMBuildStore(builder, LLVMBuildSelect(builder, agrees, yes, const_i64(0), ""), build_slot(lanes, lanes->self));
    build_call(builder, lanes->barrier, NULL, 0);
    LLVMValueRef votes = build_votes(lanes, yes);
    build_call(builder, lanes->barrier, NULL, 0);
    LLVMBuildStore(builder, const_i64(0), build_slot(lanes, lanes->self));
    return votes;
}

static LLVMValueRef build_exchange(const struct lanes *lanes, LLVMValueRef call)
{
    LLVMBuilderRef builder = lanes->builder;
    LLVMBuildStore(builder, LLVMBuildZExt(builder, LLVMGetOperand(call, 0), LLVMInt64Type(), ""),
                   build_slot(lanes, lanes->self));
    build_call(builder, lanes->barrier, NULL, 0);
    LLVMValueRef lane = LLVMBuildAnd(builder, LLVMGetOperand(call, 1), const_i32(lanes->count - 1), "");
    return LLVMBuildTrunc(builder, build_value_of(lanes, lane), LLVMTypeOf(call), "");
}

/* Returns whether the instruction was one in which lanes meet. */
static bool lower_meeting(const struct lanes *lanes, LLVMValueRef call)
{
    bool exchanges = calls(call, "__clarion_shuffle_"), votes = calls(call, "__clarion_ballot");
    if (!exchanges && !votes && !calls(call, "__clarion_sub_group_barrier"))
        return false;
    LLVMPositionBuilderBefore(lanes->builder, call);
    if (exchanges || votes)
        LLVMReplaceAllUsesWith(call, (votes ? build_ballot : build_exchange)(lanes, call));
    if (!votes)
        build_call(lanes->builder, lanes->barrier, NULL, 0);
    LLVMInstructionEraseFromParent(call);
    return true;
}

/* Otherwise a lane could go round, and start an earlier region without the others. */
static void wait_at_end_of_loops(const struct lanes *lanes, struct loop *loop, struct map *done)
{
    for (; loop && set_add(done, loop); loop = loop->parent) {
        FOR_EACH (latch, loop->header->predecessors) {
            if (loop_contains(loop, *latch)) {
                LLVMPositionBuilderBefore(lanes->builder, LLVMGetBasicBlockTerminator((*latch)->ref));
                build_call(lanes->builder, lanes->barrier, NULL, 0);
            }
        }
    }
}

static bool gives_up_core(LLVMValueRef function)
{
    return !strcmp(name_of(function), "sched_yield");
}

/* Where a loop that waits gives up its core, it lets the group's other sub-groups run too. */
static bool add_pauses(const struct item *item, LLVMBuilderRef builder)
{
    LLVMModuleRef module = item->kernel->module;
    if (!calls_to(module, "sched_yield").count)
        return false;
    inline_calls(item->function, gives_up_core);
    LLVMValueRef pause = LLVMAddFunction(module, LANE_PAUSE, LLVMFunctionType(LLVMVoidType(), NULL, 0, false));
    value_list yields = calls_to(module, "sched_yield");
    FOR_EACH (yield, yields) {
        if (function_of(*yield) == item->function) {
            LLVMPositionBuilderBefore(builder, *yield);
            build_call(builder, pause, NULL, 0);
        }
    }
    return LLVMGetFirstUse(pause);
}

void run_lanes_in_turn(struct item *item, unsigned lane_count)
{
    LLVMValueRef function = item->function;
    struct lanes lanes = {LLVMCreateBuilder(), LLVMGetParam(function, ITEM_GROUP_SCRATCH), .count = lane_count};
    lanes.barrier =
        LLVMAddFunction(item->kernel->module, LANE_BARRIER, LLVMFunctionType(LLVMVoidType(), NULL, 0, false));
    item->has_barriers |= add_pauses(item, lanes.builder);
    LLVMPositionBuilderBefore(lanes.builder, gather_variables(function));
    LLVMSetCurrentDebugLocation2(lanes.builder, NULL);
    lanes.self = build_local_linear_id(item, lanes.builder);
    lanes.first = LLVMBuildAnd(lanes.builder, lanes.self, const_i32(~(lane_count - 1)), "");
    lanes.items = const_i32(1);
    for (unsigned i = 0; i < 3; i++)
        lanes.items = LLVMBuildMul(lanes.builder, lanes.items, LLVMGetParam(function, ITEM_LOCAL_SIZE + i), "");
    LLVMReplaceAllUsesWith(LLVMGetParam(function, ITEM_LANE), LLVMBuildSub(lanes.builder, lanes.self, lanes.first, ""));
    LLVMReplaceAllUsesWith(LLVMGetParam(function, ITEM_PACKET),
                           LLVMBuildUDiv(lanes.builder, lanes.self, const_i32(lane_count), ""));

    struct cfg *cfg = build_cfg(function);
    struct map waiting_loops = {0};
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions) {
        struct block *block = block_holding(cfg, *instruction);
        if (lower_meeting(&lanes, *instruction) && block)
            wait_at_end_of_loops(&lanes, block->loop, &waiting_loops);
    }
    FOR_EACH (block, cfg->order) /* Regions are numbered as their barriers are laid out. */
        if ((*block)->ref && (*block)->index)
            LLVMMoveBasicBlockAfter((*block)->ref, LLVMGetLastBasicBlock(function));
    item->has_barriers |= LLVMGetFirstUse(lanes.barrier) != NULL;
    item->uses_group_scratch = true;
    LLVMDisposeBuilder(lanes.builder);
}
