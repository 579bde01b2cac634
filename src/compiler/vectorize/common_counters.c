/* Each turn is taken only by the lanes whose counter is furthest from the end. The others pass it by, unchanged. */
#include "compiler/vectorize/common_counters.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/foresight.h"
#include "compiler/analysis/pattern.h"
#include "compiler/support/notes.h"

/* The step, if that is 1 or -1, and the loop's only exit compares this counter with a uniform bound. Otherwise 0. */
static int step_to_common_end(const struct divergence *divergence, const struct loop *loop, LLVMValueRef counter)
{
    LLVMValueRef next = advance_of(divergence->cfg, loop, counter), branch = back_branch_of(loop);
    LLVMValueRef test = LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    LLVMTypeRef type = LLVMTypeOf(counter);
    if (!next || !test || (type != LLVMInt32Type() && type != LLVMInt64Type()) ||
        shape_of(divergence, counter).kind != SHAPE_VARYING)
        return 0;
    unsigned own = is_made_in(divergence->cfg, loop, LLVMGetOperand(test, 1));
    LLVMValueRef tested = LLVMGetOperand(test, own), step = LLVMGetOperand(next, 1);
    if ((tested != counter && tested != next) || !is_uniform(shape_of(divergence, LLVMGetOperand(test, !own))))
        return 0;
    return (step == LLVMConstInt(type, 1, false)) - (step == LLVMConstAllOnes(type));
}

static bool has_one_exit_and_no_barrier(const struct cfg *cfg, const struct loop *loop)
{
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        const struct block *block = cfg->order.items[i];
        if (!block->ref)
            continue;
        FOR_EACH (to, block->successors)
            if (block != latch_of(loop) && !loop_contains(loop, *to))
                return false;
        FOR_EACH_INSTRUCTION (instruction, block->ref)
            if (is_barrier(instruction))
                return false;
    }
    return true;
}

static unsigned count_scattered(const struct divergence *divergence)
{
    unsigned count = 0;
    FOR_EACH_INSTRUCTION_IN (access, divergence->cfg->function)
        count += address_of(access) && pattern_of(divergence, access) == PATTERN_SCATTERED;
    return count;
}

/* It starts the loop's header, and stands for the counter in all that follows. Its second operand is a guess. */
static LLVMValueRef add_leading_counter(LLVMValueRef counter, int step)
{
    LLVMTypeRef type = LLVMTypeOf(counter);
    const char *name = arena_format(LEADING_COUNTER "%s.i%u", step > 0 ? "up" : "down", LLVMGetIntTypeWidth(type));
    LLVMValueRef function =
        declare_function(module_of(counter), name, LLVMFunctionType(type, (LLVMTypeRef[]){type, type}, 2, false));
    add_attribute(function, WHOLE_FUNCTION, "memory", 0);
    add_attribute(function, WHOLE_FUNCTION, "convergent", 0);
    LLVMBuilderRef builder = LLVMCreateBuilder();
    position_after(builder, counter);
    LLVMValueRef leader = build_call(builder, function, (LLVMValueRef[]){LLVMGetPoison(type), LLVMGetPoison(type)}, 2);
    LLVMDisposeBuilder(builder);
    LLVMReplaceAllUsesWith(counter, leader);
    LLVMSetOperand(leader, 0, counter);
    return leader;
}

/* The value that is furthest from the end. */
static LLVMValueRef first_of_all(LLVMTypeRef type, bool counts_up)
{
    return LLVMConstInt(type, ((uint64_t)1 << (LLVMGetIntTypeWidth(type) - 1)) - !counts_up, false);
}

/* Each phi of the old header moves to a new one, from which lanes that are not yet due go straight to a new latch. */
static void let_lanes_wait(const struct loop *loop, LLVMValueRef leader, int step)
{
    LLVMBasicBlockRef body = loop->header->ref, before = loop->header->parent->ref;
    LLVMValueRef back_branch = back_branch_of(loop);
    LLVMTypeRef type = LLVMTypeOf(leader);
    LLVMBuilderRef builder = builder_before(leader);
    LLVMBasicBlockRef header = split_before(builder, LLVMGetNextInstruction(leader));
    LLVMBasicBlockRef latch = LLVMAppendBasicBlock(function_of(leader), "");
    LLVMBasicBlockRef ways[] = {LLVMGetInstructionParent(back_branch), header};
    LLVMValueRef guess =
        LLVMBuildAdd(builder, leader, step > 0 ? LLVMConstInt(type, 1, false) : LLVMConstAllOnes(type), "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, LLVMGetOperand(leader, 0), leader, ""), body, latch);
    LLVMSetSuccessor(back_branch, LLVMGetSuccessor(back_branch, 0) != header, latch);

    value_list phis = {0};
    FOR_EACH_PHI (phi, header)
        PUSH(phis, phi);
    FOR_EACH (phi, phis) {
        LLVMPositionBuilderAtEnd(builder, latch);
        LLVMValueRef next = LLVMBuildPhi(builder, LLVMTypeOf(*phi), "");
        LLVMAddIncoming(next, (LLVMValueRef[]){incoming_from(*phi, ways[0]), *phi}, ways, 2);
        LLVMPositionBuilderBefore(builder, leader);
        LLVMValueRef carried = LLVMBuildPhi(builder, LLVMTypeOf(*phi), "");
        LLVMAddIncoming(carried, (LLVMValueRef[]){incoming_from(*phi, before), next},
                        (LLVMBasicBlockRef[]){before, latch}, 2);
        replace_instruction(*phi, carried);
    }
    LLVMPositionBuilderBefore(builder, leader);
    LLVMSetOperand(leader, 1, LLVMBuildPhi(builder, type, ""));
    LLVMAddIncoming(LLVMGetOperand(leader, 1), (LLVMValueRef[]){first_of_all(type, step > 0), guess},
                    (LLVMBasicBlockRef[]){before, latch}, 2);
    LLVMPositionBuilderAtEnd(builder, latch);
    LLVMBuildBr(builder, header);
    LLVMDisposeBuilder(builder);
}

static bool share_counter_of(const struct item *item, const struct divergence *divergence, const struct loop *loop,
                             unsigned dimension)
{
    FOR_EACH_PHI (counter, loop->header->ref) {
        int step = step_to_common_end(divergence, loop, counter);
        if (!step || !has_one_exit_and_no_barrier(divergence->cfg, loop))
            continue;
        unsigned scattered = count_scattered(divergence);
        LLVMValueRef leader = add_leading_counter(counter, step);
        if (count_scattered(analyse_along(item, dimension, divergence->options.width, false)) < scattered) {
            let_lanes_wait(loop, leader, step);
            return true;
        }
        replace_instruction(leader, counter);
    }
    return false;
}

bool share_counters(const struct item *item, unsigned dimension, unsigned width)
{
    enum { MOST_LOOPS = 8 };
    if (uses_sub_groups(item) || item->waiting != WAITS_NEVER)
        return false;
    unsigned count = 0;
    for (bool found = true; found && count < MOST_LOOPS; count += found) {
        const struct divergence *divergence = analyse_along(item, dimension, width, false);
        found = false;
        FOR_EACH (block, divergence->cfg->order)
            found = found || ((*block)->ref && is_header(*block) &&
                              share_counter_of(item, divergence, (*block)->loop, dimension));
    }
    return count;
}

void forget_shared_counters(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (call, instructions)
        if (calls(*call, LEADING_COUNTER))
            replace_instruction(*call, LLVMGetOperand(*call, 0));
}

static LLVMValueRef find_leader(struct widener *w, LLVMValueRef counters, bool counts_up)
{
    LLVMTypeRef type = LLVMTypeOf(counters);
    counters = blend(w, w->mask, counters, splat(w, first_of_all(element_type(type), !counts_up)));
    return build_intrinsic(w->builder, counts_up ? "llvm.vector.reduce.smin" : "llvm.vector.reduce.smax", &type, 1,
                           &counters, 1);
}

/* Any active lane's counter would be right. The guess spares the search in all turns but the first. */
LLVMValueRef widen_leading_counter(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef counters = vector_of(w, LLVMGetOperand(call, 0)), guess = LLVMGetOperand(call, 1);
    bool counts_up = calls(call, LEADING_COUNTER "up");
    add_note("lanes start a loop late, so as to share its counter");
    if (!is_uniform(shape(w, guess)))
        return find_leader(w, counters, counts_up);
    LLVMValueRef are_due = LLVMBuildICmp(w->builder, LLVMIntEQ, counters, vector_of(w, guess), "");
    struct fork fork = begin_fork(w, any_lane(w, active_and(w, are_due)), true);
    take_other_way(w, &fork, scalar_of(w, guess));
    return end_fork(w, &fork, find_leader(w, counters, counts_up));
}
