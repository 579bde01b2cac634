#include "compiler/passes/rows.h"

#include "compiler/analysis/access.h"
#include "compiler/passes/outline.h"
#include "compiler/passes/work_item.h"
#include "compiler/support/map.h"

enum { SHORT_PERIOD = 16 };

/* A value that differs between rows. */
struct row_value {
    bool is_data; /* it comes from memory, and not from the position alone */
    LLVMValueRef *copies;
};

struct joining {
    struct rows rows;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    struct map values;
    LLVMBasicBlockRef bail;
};

/* As a row's parity does, where a test of the position would seldom tell neighbours apart. */
static bool repeats_soon(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMTrunc)
        return LLVMTypeOf(instruction) == LLVMInt1Type();
    bool is_remainder = opcode == LLVMAnd || opcode == LLVMURem || opcode == LLVMSRem;
    LLVMValueRef period = is_remainder ? LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)) : NULL;
    return period && LLVMGetIntTypeWidth(LLVMTypeOf(period)) <= 64 && LLVMConstIntGetZExtValue(period) < SHORT_PERIOD;
}

static void mark(struct joining *joining, LLVMValueRef value, bool is_data)
{
    struct row_value *known = map_get(&joining->values, value);
    if (known && known->is_data >= is_data)
        return;
    if (!known) {
        known = NEW(struct row_value, 1);
        known->copies = NEW(LLVMValueRef, joining->rows.count);
        known->copies[0] = value;
        map_put(&joining->values, value, known);
    }
    known->is_data = is_data;
    FOR_EACH_USE (use, value)
        mark(joining, LLVMGetUser(use),
             is_data || repeats_soon(LLVMGetUser(use)) || address_of(LLVMGetUser(use)) ||
                 calls(LLVMGetUser(use), "llvm.masked."));
}

static LLVMValueRef in_row(const struct joining *joining, LLVMValueRef value, unsigned row)
{
    const struct row_value *known = map_get(&joining->values, value);
    return known ? known->copies[row] : value;
}

static bool is_bail(LLVMBasicBlockRef block)
{
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    return LLVMIsAReturnInst(first) && LLVMGetOperand(first, 0) == const_i32(PACKET_BAILED);
}

static void mark_reachable(struct map *reached, LLVMBasicBlockRef block)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (set_add(reached, terminator))
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
            mark_reachable(reached, LLVMGetSuccessor(terminator, i));
}

static bool can_reach_itself(LLVMValueRef branch)
{
    struct map reached = {0};
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        mark_reachable(&reached, LLVMGetSuccessor(branch, i));
    return map_get(&reached, branch);
}

/* A branch on the row's position nearly always goes one way for neighbours, unless it ends a loop. */
static bool can_speculate(const struct joining *joining, LLVMValueRef terminator, const struct map *after_side_effect)
{
    const struct row_value *value = map_get(&joining->values, terminator);
    if (!joining->rows.may_bail || !LLVMIsABranchInst(terminator) || map_get(after_side_effect, terminator))
        return false;
    if (is_bail(LLVMGetSuccessor(terminator, 1)))
        return true;
    return !value->is_data && !can_reach_itself(terminator);
}

/* Gathers the branches that depend on the row. Returns the first that cannot be speculated, if any. */
static LLVMValueRef find_branches(const struct joining *joining, value_list *branches)
{
    struct map after_side_effect = {0};
    FOR_EACH_INSTRUCTION_IN (instruction, joining->function)
        if (has_side_effects(instruction))
            mark_reachable(&after_side_effect, LLVMGetInstructionParent(instruction));
    FOR_EACH_BLOCK (block, joining->function) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (!map_get(&joining->values, terminator))
            continue;
        if (!can_speculate(joining, terminator, &after_side_effect))
            return terminator;
        PUSH(*branches, terminator);
    }
    return NULL;
}

static void repeat_parameter(struct joining *joining, unsigned parameter, unsigned step)
{
    LLVMValueRef value = LLVMGetParam(joining->function, parameter);
    struct row_value *known = map_get(&joining->values, value);
    LLVMPositionBuilderBefore(joining->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(joining->function)));
    for (unsigned row = 1; row < joining->rows.count; row++)
        known->copies[row] =
            LLVMBuildNSWAdd(joining->builder, value, LLVMConstInt(LLVMTypeOf(value), (uint64_t)row * step, false), "");
}

static void repeat_instructions(struct joining *joining, value_list repeated)
{
    FOR_EACH (instruction, repeated) {
        struct row_value *known = map_get(&joining->values, *instruction);
        LLVMPositionBuilderBefore(joining->builder, LLVMGetNextInstruction(*instruction));
        for (unsigned row = 1; row < joining->rows.count; row++) {
            known->copies[row] = LLVMInstructionClone(*instruction);
            LLVMInsertIntoBuilder(joining->builder, known->copies[row]);
        }
    }
    FOR_EACH (instruction, repeated)
        for (unsigned row = 1; row < joining->rows.count; row++)
            for (unsigned i = 0; i < operand_count(*instruction); i++)
                LLVMSetOperand(in_row(joining, *instruction, row), i,
                               in_row(joining, LLVMGetOperand(*instruction, i), row));
}

static void bail_unless_rows_agree(struct joining *joining, LLVMValueRef branch)
{
    LLVMBuilderRef builder = joining->builder;
    LLVMValueRef condition = LLVMGetCondition(branch), all = condition, any = condition;
    LLVMPositionBuilderBefore(builder, branch);
    for (unsigned row = 1; row < joining->rows.count; row++) {
        all = LLVMBuildAnd(builder, all, in_row(joining, condition, row), "");
        any = LLVMBuildOr(builder, any, in_row(joining, condition, row), "");
    }
    LLVMSetCondition(branch, all);
    if (is_bail(LLVMGetSuccessor(branch, 1)))
        return;
    if (!joining->bail) {
        joining->bail = append_block(builder, "bail");
        LLVMPositionBuilderAtEnd(builder, joining->bail);
        LLVMBuildRet(builder, const_i32(PACKET_BAILED));
    }
    split_before(builder, branch);
    build_likely_branch(builder, LLVMBuildICmp(builder, LLVMIntEQ, all, any, ""), LLVMGetInstructionParent(branch),
                        joining->bail);
}

static void mark_row_values(struct joining *joining, const unsigned *parameters, size_t count)
{
    joining->values = (struct map){0};
    for (size_t i = 0; i < count; i++)
        mark(joining, LLVMGetParam(joining->function, parameters[i]), false);
    /* Each work-item has its own variables, and its own turn at an atomic operation or a call. */
    FOR_EACH_INSTRUCTION_IN (instruction, joining->function)
        if (LLVMIsAAllocaInst(instruction) ||
            (has_side_effects(instruction) && !LLVMIsAStoreInst(instruction) && !is_barrier(instruction)))
            mark(joining, instruction, true);
}

/* As a call, the code around the branch is repeated for each row like any other instruction. LLVM would then move all
 * that a row's condition needs down to that row's turn, and nothing would run in step. */
static bool prepare_to_take_turns(LLVMValueRef branch)
{
    if (LLVMIsABranchInst(branch)) {
        LLVMBuilderRef builder = builder_before(branch);
        build_opaque_use(builder, LLVMBuildZExt(builder, LLVMGetCondition(branch), LLVMInt32Type(), ""));
        LLVMDisposeBuilder(builder);
    }
    return outline_branch(branch);
}

enum rows_outcome join_rows(LLVMValueRef function, struct rows rows)
{
    struct joining joining = {.rows = rows, .function = function};
    const unsigned parameters[] = {ITEM_LOCAL_ID + rows.dimension, ITEM_GLOBAL_ID + rows.dimension, ITEM_PACKET};
    value_list branches = {0}, repeated = {0};
    for (;; branches.count = 0) {
        mark_row_values(&joining, parameters, COUNT_OF(parameters));
        LLVMValueRef parting = find_branches(&joining, &branches);
        if (!parting)
            break;
        if (!rows.may_take_turns || !prepare_to_take_turns(parting))
            return ROWS_LEFT_APART;
    }
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        if (!LLVMIsATerminatorInst(instruction) && map_get(&joining.values, instruction))
            PUSH(repeated, instruction);

    joining.builder = LLVMCreateBuilder();
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        repeat_parameter(&joining, parameters[i], parameters[i] == ITEM_PACKET ? rows.packets_per_row : rows.step);
    repeat_instructions(&joining, repeated);
    FOR_EACH (branch, branches)
        bail_unless_rows_agree(&joining, *branch);
    LLVMDisposeBuilder(joining.builder);
    return branches.count ? ROWS_JOINED_AND_MAY_BAIL : ROWS_JOINED;
}
