#include "compiler/cpu/hidden_rows.h"

#include "compiler/analysis/access.h"
#include "compiler/support/notes.h"

#include <llvm-c/DebugInfo.h>

enum { MAX_DEPTH = 12, SHORTEST_ROW = 4 };

/* A row's last packet has masked stores, which cost about as much as so many gathers. */
static const double least_guesses = 3;

/* For a loop that strides by the size of the range, whose first turn is often its only one. */
static LLVMValueRef in_first_turn(const struct cfg *cfg, LLVMValueRef value)
{
    const struct block *block = LLVMIsAPHINode(value) ? block_holding(cfg, value) : NULL;
    return block && is_header(block) ? incoming_from(value, block->dominator->ref) : value;
}

static bool follows_from_parameters(const struct cfg *cfg, LLVMValueRef value, unsigned depth)
{
    value = in_first_turn(cfg, value);
    if (!LLVMIsAInstruction(value))
        return true;
    if (depth == MAX_DEPTH || !(can_run_anywhere(value) || LLVMIsAFreezeInst(value)))
        return false;
    for (unsigned i = 0; i < operand_count(value); i++)
        if (!follows_from_parameters(cfg, LLVMGetOperand(value, i), depth + 1))
            return false;
    return true;
}

static uint64_t length_of_rows(LLVMValueRef division)
{
    LLVMValueRef constant = LLVMIsAConstantInt(LLVMGetOperand(division, 1));
    return constant ? LLVMConstIntGetZExtValue(constant) : UINT64_MAX;
}

static bool divides_position(const struct divergence *divergence, LLVMValueRef instruction)
{
    if (!is_integer_division(instruction) || shape_of(divergence, instruction).kind != SHAPE_LINEAR)
        return false;
    LLVMValueRef position = LLVMGetOperand(instruction, 0), length = LLVMGetOperand(instruction, 1);
    return has_stride(shape_of(divergence, position), 1) && is_uniform(shape_of(divergence, length)) &&
           follows_from_parameters(divergence->cfg, position, 0) && follows_from_parameters(divergence->cfg, length, 0);
}

/* The one with the shortest rows, or else the first. */
static LLVMValueRef find_division(const struct divergence *divergence)
{
    LLVMValueRef best = NULL;
    double guesses = 0;
    FOR_EACH (block, divergence->cfg->order) {
        if (!(*block)->ref)
            continue;
        FOR_EACH_INSTRUCTION (instruction, (*block)->ref) {
            if (address_of(instruction) && shape_of(divergence, address_of(instruction)).certainty == AWAY_FROM_EDGES)
                guesses += block_weight(*block);
            if (divides_position(divergence, instruction) &&
                (!best || length_of_rows(instruction) < length_of_rows(best)))
                best = instruction;
        }
    }
    return guesses >= least_guesses ? best : NULL;
}

static LLVMValueRef compute_again(LLVMBuilderRef builder, const struct cfg *cfg, LLVMValueRef value, struct map *copies)
{
    value = in_first_turn(cfg, value);
    if (map_get(copies, value) || !LLVMIsAInstruction(value))
        return map_get(copies, value) ? map_get(copies, value) : value;
    LLVMValueRef copy = LLVMInstructionClone(value);
    for (unsigned i = 0; i < operand_count(value); i++)
        LLVMSetOperand(copy, i, compute_again(builder, cfg, LLVMGetOperand(value, i), copies));
    LLVMInsertIntoBuilder(builder, copy);
    LLVMInstructionSetDebugLoc(copy, NULL);
    map_put(copies, value, copy);
    return copy;
}

LLVMValueRef measure_hidden_rows(const struct item *item, unsigned dimension, unsigned lanes)
{
    const struct divergence *divergence = analyse_along(item, dimension, lanes, true);
    LLVMValueRef division = find_division(divergence);
    if (!division)
        return NULL;
    LLVMValueRef function =
        LLVMAddFunction(item->kernel->module, "clarion.rest_of_row", LLVMGlobalGetValueType(item->function));
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(function, ""));
    struct map copies = {0};
    for (unsigned i = 0; i < item->parameter_count; i++)
        map_put(&copies, LLVMGetParam(item->function, i), LLVMGetParam(function, i));
    LLVMValueRef operands[2];
    for (unsigned i = 0; i < 2; i++) {
        operands[i] = compute_again(builder, divergence->cfg, LLVMGetOperand(division, i), &copies);
        operands[i] = LLVMBuildIntCast2(builder, LLVMBuildFreeze(builder, operands[i], ""), LLVMInt32Type(), false, "");
    }
    LLVMValueRef is_short = LLVMBuildICmp(builder, LLVMIntULT, operands[1], const_i32(SHORTEST_ROW), "");
    LLVMValueRef length = LLVMBuildSelect(builder, is_short, const_i32(1U << 31), operands[1], "");
    LLVMBuildRet(builder, LLVMBuildSub(builder, length, LLVMBuildURem(builder, operands[0], length, ""), ""));
    LLVMDisposeBuilder(builder);
    add_note("packets end with the rows that the kernel finds in its id");
    return function;
}
