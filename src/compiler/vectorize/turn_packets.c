#include "compiler/vectorize/turn_packets.h"

#include "compiler/passes/pipeline.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/profile.h"
#include "compiler/vectorize/runs.h"
#include "compiler/vectorize/turn.h"
#include "util/numbers.h"

#include <llvm-c/DebugInfo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_WIDTH = 4, MOST_COPIED_INSTRUCTIONS = 2400 };

struct packets {
    const struct turns *turns;
    unsigned width;
    LLVMBuilderRef builder;
    LLVMValueRef back_branch;
    struct map values; /* from a carried value's phi to what it is before a packet; from its struct, after one */
};

static LLVMValueRef after_turns(const struct packets *packets, const struct carried *counter, unsigned count)
{
    LLVMValueRef now = map_get(&packets->values, counter->phi);
    uint64_t distance = (uint64_t)counter->step * count;
    if (LLVMGetTypeKind(LLVMTypeOf(now)) == LLVMPointerTypeKind)
        return build_byte_offset(packets->builder, now, const_i64(distance));
    return LLVMBuildAdd(packets->builder, now, LLVMConstInt(LLVMTypeOf(now), distance, true), "");
}

static LLVMValueRef tested_in_turn(const struct packets *packets, unsigned turn)
{
    const struct turns *turns = packets->turns;
    const struct carried *counter = &turns->carried.items[turns->tested];
    bool tests_next =
        LLVMGetOperand(turns->test, 0) == counter->next || LLVMGetOperand(turns->test, 1) == counter->next;
    return after_turns(packets, counter, turn + tests_next);
}

static LLVMValueRef goes_on_after(const struct packets *packets, unsigned turn)
{
    LLVMValueRef test = packets->turns->test, sides[] = {LLVMGetOperand(test, 0), LLVMGetOperand(test, 1)};
    sides[changes_in(packets->turns, sides[1])] = tested_in_turn(packets, turn);
    LLVMValueRef holds = LLVMBuildICmp(packets->builder, LLVMGetICmpPredicate(test), sides[0], sides[1], "");
    bool stays_if_so = LLVMGetSuccessor(packets->back_branch, 0) == packets->turns->header;
    return stays_if_so ? holds : LLVMBuildNot(packets->builder, holds, "");
}

/* The test's answer changes only at the bound, and where the counter wraps. */
static LLVMValueRef has_turns_for_packet(const struct packets *packets)
{
    const struct turns *turns = packets->turns;
    LLVMBuilderRef builder = packets->builder;
    int64_t step = turns->carried.items[turns->tested].step;
    LLVMValueRef first = tested_in_turn(packets, 0);
    LLVMValueRef bound = LLVMGetOperand(turns->test, changes_in(turns, LLVMGetOperand(turns->test, 0)));
    LLVMValueRef distance =
        step > 0 ? LLVMBuildSub(builder, bound, first, "") : LLVMBuildSub(builder, first, bound, "");
    LLVMValueRef needed = LLVMConstInt(LLVMTypeOf(first), (uint64_t)llabs(step) * (packets->width - 2), false);
    LLVMValueRef is_far = LLVMBuildICmp(builder, LLVMIntUGE, distance, needed, "");
    is_far = LLVMBuildAnd(builder, is_far, goes_on_after(packets, 0), "");
    return LLVMBuildAnd(builder, is_far, goes_on_after(packets, packets->width - 2), "");
}

/* Returns its value in each turn of the packet. */
static LLVMValueRef run_sequence(struct packets *packets, const struct carried *sequence, LLVMTypeRef wide_type)
{
    LLVMValueRef now = map_get(&packets->values, sequence->phi), lanes = LLVMGetPoison(wide_type);
    for (unsigned lane = 0; lane < packets->width; lane++) {
        lanes = LLVMBuildInsertElement(packets->builder, lanes, now, const_i32(lane), "");
        struct map copies = {0};
        map_put(&copies, sequence->next, sequence->next);
        map_put(&copies, sequence->phi, now);
        FOR_EACH (operation, sequence->operations) {
            LLVMValueRef copy = LLVMInstructionClone(*operation);
            for (unsigned i = 0; i < operand_count(copy); i++)
                if (map_get(&copies, LLVMGetOperand(copy, i)))
                    LLVMSetOperand(copy, i, map_get(&copies, LLVMGetOperand(copy, i)));
            LLVMInsertIntoBuilder(packets->builder, copy);
            map_put(&copies, *operation, copy);
        }
        now = map_get(&copies, sequence->next);
    }
    map_put(&packets->values, sequence, now);
    return lanes;
}

static LLVMValueRef add_integers(const struct packets *packets, LLVMValueRef operation, LLVMValueRef sum,
                                 LLVMValueRef terms)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(operation);
    const char *name = opcode == LLVMXor ? "llvm.vector.reduce.xor" : "llvm.vector.reduce.add";
    name = opcode == LLVMOr ? "llvm.vector.reduce.or" : name;
    LLVMValueRef total = build_intrinsic(packets->builder, name, (LLVMTypeRef[]){LLVMTypeOf(terms)}, 1, &terms, 1);
    return LLVMBuildBinOp(packets->builder, opcode, sum, total, "");
}

/* Returns the number of the term after this sum's last. */
static unsigned add_terms(struct packets *packets, const struct carried *sum, LLVMValueRef terms, unsigned first)
{
    LLVMBuilderRef builder = packets->builder;
    LLVMValueRef total = map_get(&packets->values, sum->phi);
    bool is_real = LLVMGetTypeKind(LLVMTypeOf(total)) != LLVMIntegerTypeKind;
    unsigned term = first;
    for (unsigned lane = 0; lane < (is_real ? packets->width : 1); lane++) {
        term = first;
        FOR_EACH (operation, sum->operations) {
            if (!is_real) {
                total = add_integers(packets, *operation, total, LLVMBuildExtractValue(builder, terms, term++, ""));
                continue;
            }
            LLVMValueRef copy = LLVMInstructionClone(*operation);
            for (unsigned i = 0; i < arity_of(copy); i++)
                LLVMSetOperand(copy, i,
                               i == running_operand(packets->turns, *operation)
                                   ? total
                                   : LLVMBuildExtractElement(builder, LLVMBuildExtractValue(builder, terms, term++, ""),
                                                             const_i32(lane), ""));
            LLVMInsertIntoBuilder(builder, copy);
            total = copy;
        }
    }
    map_put(&packets->values, sum, total);
    return term;
}

static void run_packet(struct packets *packets, const struct turn *turn, LLVMValueRef widened)
{
    LLVMValueRef *arguments = NEW(LLVMValueRef, turn->inputs.count);
    memcpy(arguments, turn->inputs.items, turn->inputs.count * sizeof *arguments);
    unsigned count = 0;
    FOR_EACH (carried, packets->turns->carried) {
        if (carried->kind == CARRIED_SEQUENCE) {
            arguments[count] = run_sequence(packets, carried, LLVMTypeOf(LLVMGetParam(widened, count)));
        } else if (carried->kind == CARRIED_COUNTER) {
            arguments[count] = map_get(&packets->values, carried->phi);
            map_put(&packets->values, carried, after_turns(packets, carried, packets->width));
        }
        count += carried->kind != CARRIED_SUM;
    }
    LLVMValueRef terms = build_call(packets->builder, widened, arguments, turn->inputs.count);
    unsigned term = 0;
    FOR_EACH (carried, packets->turns->carried)
        if (carried->kind == CARRIED_SUM)
            term = add_terms(packets, carried, terms, term);
}

static void pass_on_results(const struct packets *packets, LLVMBasicBlockRef exit, LLVMBasicBlockRef from)
{
    FOR_EACH_PHI (phi, exit) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, 0), result = value;
        FOR_EACH (carried, packets->turns->carried)
            if (carried->next == value)
                result = map_get(&packets->values, carried);
        LLVMAddIncoming(phi, &result, &from, 1);
    }
}

/* Packets run for as long as they are full. The loop itself then runs the turns that are left, if any. */
static void put_packets_before_loop(const struct turns *turns, const struct turn *turn, LLVMValueRef widened,
                                    unsigned width)
{
    LLVMValueRef back_branch = LLVMGetBasicBlockTerminator(turns->latch);
    struct packets packets = {turns, width, LLVMCreateBuilder(), back_branch, {0}};
    LLVMBuilderRef builder = packets.builder;
    LLVMBasicBlockRef before = split_before(builder, LLVMGetBasicBlockTerminator(turns->preheader));
    LLVMBasicBlockRef check = LLVMInsertBasicBlock(turns->preheader, ""),
                      run = LLVMInsertBasicBlock(turns->preheader, "");
    LLVMBuildBr(builder, check);
    LLVMPositionBuilderAtEnd(builder, check);
    FOR_EACH (carried, turns->carried) {
        LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(carried->phi), "");
        LLVMAddIncoming(phi, (LLVMValueRef[]){incoming_from(carried->phi, turns->preheader)}, &before, 1);
        LLVMSetOperand(carried->phi, LLVMGetIncomingBlock(carried->phi, 0) != turns->preheader, phi);
        map_put(&packets.values, carried->phi, phi);
    }
    LLVMBuildCondBr(builder, has_turns_for_packet(&packets), run, turns->preheader);

    LLVMPositionBuilderAtEnd(builder, run);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(back_branch));
    run_packet(&packets, turn, widened);
    FOR_EACH (carried, turns->carried)
        LLVMAddIncoming(map_get(&packets.values, carried->phi), (LLVMValueRef[]){map_get(&packets.values, carried)},
                        &run, 1);
    LLVMBasicBlockRef exit = LLVMGetSuccessor(back_branch, LLVMGetSuccessor(back_branch, 0) == turns->header);
    pass_on_results(&packets, exit, run);
    forbid_unrolling(LLVMBuildCondBr(builder, goes_on_after(&packets, width - 1), check, exit));
    forbid_unrolling(back_branch);
    LLVMDisposeBuilder(builder);
}

/* It also makes sure at run time of what cannot be proved. */
static bool suits_llvm(const struct turns *turns)
{
    FOR_EACH (carried, turns->carried) {
        bool is_real = LLVMGetTypeKind(LLVMTypeOf(carried->phi)) != LLVMIntegerTypeKind;
        if (carried->kind == CARRIED_SEQUENCE || (carried->kind == CARRIED_SUM && is_real))
            return false;
    }
    return turns->blocks.count == 1;
}

/* In cycles for each turn. The additions take as long either way, and the rest runs beside them. */
static bool pays(const struct turns *turns, const struct profile *profile, unsigned width)
{
    const double instruction = 0.33, branch = 2, addition = 3, for_each_lane = 0.7;
    double alone = instruction * profile->instructions + branch * (turns->blocks.count - 1) / 2;
    double together = 2 * profile->cost / width, chain = 0;
    FOR_EACH (carried, turns->carried) {
        bool is_real = LLVMGetTypeKind(LLVMTypeOf(carried->phi)) != LLVMIntegerTypeKind;
        alone += instruction * carried->operations.count;
        if (carried->kind == CARRIED_SEQUENCE || is_real)
            together += for_each_lane * carried->operations.count;
        if (carried->kind == CARRIED_SUM && is_real && turns->blocks.count == 1)
            chain = fmax(chain, addition * carried->operations.count);
    }
    return fmax(together, chain) < 0.8 * fmax(alone, chain);
}

static bool widen_turns(const struct item *item, const struct turns *turns, struct widen_options options)
{
    if (turns->known_count)
        options.width = smaller(options.width, power_of_two_below(turns->known_count));
    if (options.width < LEAST_WIDTH || suits_llvm(turns))
        return false;
    struct turn turn = copy_turn(turns);
    struct divergence_options shapes = {turn.shapes, options.width, false};
    merge_runs(item, analyse_divergence(turn.function, shapes));
    struct profile profile = profile_of(analyse_divergence(turn.function, shapes));
    bool is_worth_it = pays(turns, &profile, options.width);
    if (is_worth_it)
        put_packets_before_loop(turns, &turn, widen_function(turn.function, turn.shapes, options), options.width);
    LLVMDeleteFunction(turn.function);
    return is_worth_it;
}

static bool has_plain_inner_loop(LLVMValueRef function)
{
    const struct cfg *cfg = build_cfg(function);
    FOR_EACH (block, cfg->order)
        if (is_header(*block) && is_plain_inner_loop(cfg, (*block)->loop))
            return true;
    return false;
}

static bool widen_loops(const struct item *item, struct widen_options options)
{
    const struct cfg *cfg = build_cfg(item->function);
    ARRAY(struct turns) loops = {0};
    struct turns turns;
    FOR_EACH (block, cfg->order)
        if (is_header(*block) && find_independent_turns(item, cfg, (*block)->loop, options.width, &turns))
            PUSH(loops, turns);
    unsigned copied = 0;
    FOR_EACH (loop, loops)
        if (copied < MOST_COPIED_INSTRUCTIONS && widen_turns(item, loop, options))
            copied += loop->size;
    return copied;
}

void fill_lanes_with_turns(struct item *item, struct widen_options options)
{
    if (!has_plain_inner_loop(item->function))
        return;
    /* Its own vectors must be taken apart, which would be a loss if no loop then qualifies. */
    struct item trial = *item;
    trial.function = copy_item_function(item);
    run_passes_on_function(trial.function, NULL, "scalarizer,instsimplify,adce,loop-simplify,lcssa");
    if (!widen_loops(&trial, options)) {
        LLVMDeleteFunction(trial.function);
        return;
    }
    LLVMDeleteFunction(item->function);
    item->function = trial.function;
    run_passes(item->kernel->module, NULL, "always-inline,function(sroa,instsimplify,adce,simplifycfg)," NORMALISE);
    add_note("the turns of its loops fill the lanes");
}
