/* LLVM unrolls only a loop whose rounds it can count, and one that strides by the size of the range is none. Here such
 * a loop gets a twin in front of it. That runs several rounds at once, loads first, for as long as a look at the loop's
 * counters shows that yet another follows. */
#include "compiler/gpu/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/cfg.h"

enum { MOST_ROUNDS = 8, LEAST_ROUNDS = 2, MOST_COPIED_SIZE = 640, MOST_BYTES_IN_FLIGHT = 128 };
enum { ENOUGH_BYTES_IN_LARGE_RANGE = 16 }; /* whose threads then hide the latency */

struct rounds {
    LLVMBasicBlockRef body;
    LLVMBuilderRef builder;
    struct map copies[MOST_ROUNDS + 1]; /* from the body's values to those of each round */
};

static bool is_in(LLVMBasicBlockRef block, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == block;
}

/* Of a phi in a loop of one block, which has a preheader. */
static unsigned back_edge_of(LLVMValueRef phi)
{
    return LLVMGetIncomingBlock(phi, 1) == LLVMGetInstructionParent(phi);
}

/* Whether the value of a round can be had without running the rounds before it. A division could do harm in one that
 * never comes. */
static bool is_known_early(LLVMBasicBlockRef body, LLVMValueRef value, bool surely_comes, struct map *seen)
{
    if (!is_in(body, value) || !set_add(seen, value))
        return true;
    bool is_arithmetic = (LLVMIsABinaryOperator(value) && (surely_comes || !is_integer_division(value))) ||
                         LLVMIsACastInst(value) || LLVMIsACmpInst(value) || LLVMIsASelectInst(value) ||
                         LLVMIsAGetElementPtrInst(value) || LLVMIsAFreezeInst(value) || LLVMIsAPHINode(value);
    for (unsigned i = 0; is_arithmetic && i < operand_count(value); i++)
        is_arithmetic = is_known_early(body, LLVMGetOperand(value, i), surely_comes, seen);
    return is_arithmetic;
}

static bool can_load_early(LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) && get_metadata(instruction, "invariant.load") &&
           is_known_early(LLVMGetInstructionParent(instruction), address_of(instruction), true, &(struct map){0});
}

/* Copies it, and what it needs, unless that has been done. */
static LLVMValueRef value_in_round(struct rounds *rounds, unsigned round, LLVMValueRef value)
{
    if (!is_in(rounds->body, value))
        return value;
    LLVMValueRef copy = map_get(&rounds->copies[round], value);
    if (copy)
        return copy;
    if (LLVMIsAPHINode(value)) {
        copy = value_in_round(rounds, round - 1, LLVMGetIncomingValue(value, back_edge_of(value)));
    } else {
        copy = LLVMInstructionClone(value);
        for (unsigned i = 0; i < operand_count(value); i++)
            LLVMSetOperand(copy, i, value_in_round(rounds, round, LLVMGetOperand(value, i)));
        LLVMInsertIntoBuilder(rounds->builder, copy);
    }
    map_put(&rounds->copies[round], value, copy);
    return copy;
}

/* A condition means nothing once an earlier one has ended the loop, and a select ignores it then. */
static LLVMValueRef build_goes_on(struct rounds *rounds, unsigned count)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(rounds->body), goes_on = LLVMConstAllOnes(LLVMInt1Type());
    for (unsigned round = 0; round < count; round++) {
        LLVMValueRef condition = value_in_round(rounds, round, LLVMGetCondition(branch));
        if (LLVMGetSuccessor(branch, 0) != rounds->body)
            condition = LLVMBuildNot(rounds->builder, condition, "");
        goes_on = LLVMBuildSelect(rounds->builder, goes_on, condition, LLVMConstNull(LLVMInt1Type()), "");
    }
    return goes_on;
}

static void build_rounds(struct rounds *rounds, unsigned count)
{
    for (unsigned round = 0; round < count; round++)
        FOR_EACH_INSTRUCTION (instruction, rounds->body)
            if (can_load_early(instruction))
                value_in_round(rounds, round, instruction);
    for (unsigned round = 0; round < count; round++)
        FOR_EACH_INSTRUCTION (instruction, rounds->body)
            if (!LLVMIsATerminatorInst(instruction))
                value_in_round(rounds, round, instruction);
}

static void add_twin(LLVMBasicBlockRef body, unsigned count)
{
    LLVMValueRef first = LLVMGetFirstInstruction(body);
    LLVMBasicBlockRef preheader = LLVMGetIncomingBlock(first, !back_edge_of(first));
    struct rounds rounds = {.body = body, .builder = LLVMCreateBuilder()};
    LLVMBuilderRef builder = rounds.builder;

    /* The preheader stays the body's predecessor, and all that it did moves in front of the twin. */
    LLVMBasicBlockRef before = split_before(builder, LLVMGetBasicBlockTerminator(preheader));
    LLVMBasicBlockRef test = LLVMInsertBasicBlock(preheader, ""), twin = LLVMInsertBasicBlock(preheader, "");
    LLVMBuildBr(builder, test);
    LLVMPositionBuilderAtEnd(builder, test);
    for (LLVMValueRef phi = first; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
        LLVMValueRef copy = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
        LLVMAddIncoming(copy, (LLVMValueRef[]){LLVMGetIncomingValue(phi, !back_edge_of(phi))}, &before, 1);
        LLVMSetOperand(phi, !back_edge_of(phi), copy);
        map_put(&rounds.copies[0], phi, copy);
    }
    LLVMBuildCondBr(builder, build_goes_on(&rounds, count), twin, preheader);
    /* In a round that never comes, an `or` may be no sum, and LLVM would compute other values from it as if it were. */
    FOR_EACH_INSTRUCTION (instruction, test)
        if (LLVMGetInstructionOpcode(instruction) == LLVMOr)
            LLVMSetIsDisjoint(instruction, false);
    LLVMPositionBuilderAtEnd(builder, twin);
    build_rounds(&rounds, count);
    for (LLVMValueRef phi = first; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
        LLVMAddIncoming(map_get(&rounds.copies[0], phi), (LLVMValueRef[]){value_in_round(&rounds, count, phi)}, &twin,
                        1);
    forbid_unrolling(LLVMBuildBr(builder, test));
    forbid_unrolling(LLVMGetBasicBlockTerminator(body));
    LLVMDisposeBuilder(builder);
}

/* Only loads that nothing can change move past it. */
static bool can_be_passed(LLVMValueRef effect)
{
    return LLVMIsAAtomicRMWInst(effect) || (LLVMIsAStoreInst(effect) && !LLVMGetVolatile(effect));
}

static unsigned rounds_at_once(LLVMBasicBlockRef body, enum range_scale scale)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(body);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) || !LLVMIsAPHINode(LLVMGetFirstInstruction(body)) ||
        !is_known_early(body, LLVMGetCondition(branch), false, &(struct map){0}))
        return 0;
    uint64_t size = 0, bytes = 0;
    FOR_EACH_INSTRUCTION (instruction, body) {
        if (has_side_effects(instruction) && !can_be_passed(instruction))
            return 0;
        size++;
        bytes += can_load_early(instruction) ? accessed_bytes(instruction) : 0;
    }
    unsigned most = scale == SCALE_FILLS && bytes > 2 ? MOST_ROUNDS / 2 : MOST_ROUNDS, count = bytes ? most : 0;
    uint64_t most_bytes = scale == SCALE_LARGE ? ENOUGH_BYTES_IN_LARGE_RANGE : MOST_BYTES_IN_FLIGHT;
    while (count * size > MOST_COPIED_SIZE || count * bytes > most_bytes)
        count /= 2;
    return count;
}

void load_rounds_ahead(LLVMValueRef function, enum range_scale scale)
{
    const struct cfg *cfg = build_cfg(function);
    block_list bodies = {0};
    FOR_EACH (block, cfg->order)
        if (is_whole_loop(*block) && free_back_branch((*block)->loop))
            PUSH(bodies, (*block)->ref);
    FOR_EACH (body, bodies) {
        unsigned count = rounds_at_once(*body, scale);
        if (count >= LEAST_ROUNDS)
            add_twin(*body, count);
    }
}
