/* OpenCL 1 has no atomic sum of reals, so kernels read the old value, add to it, and retry an exchange until nobody has
 * come between. That gives the same as one atomic addition, after which the retries are dead code. */
#include "compiler/passes/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/support/map.h"
#include "compiler/support/notes.h"

static LLVMValueRef without_casts(LLVMValueRef value)
{
    while (LLVMIsABitCastInst(value) || LLVMIsAAddrSpaceCastInst(value) || LLVMIsAFreezeInst(value))
        value = LLVMGetOperand(value, 0);
    return value;
}

static bool is_result_of(LLVMValueRef value, LLVMValueRef exchange)
{
    value = without_casts(value);
    return LLVMIsAExtractValueInst(value) && LLVMGetOperand(value, 0) == exchange && !LLVMGetIndices(value)[0];
}

static bool tests_success(LLVMValueRef condition, LLVMValueRef exchange, bool *is_true_on_success)
{
    *is_true_on_success = LLVMGetICmpPredicate(condition) != LLVMIntNE;
    if (LLVMIsAExtractValueInst(condition))
        return LLVMGetOperand(condition, 0) == exchange;
    if (!LLVMIsAICmpInst(condition) || LLVMGetICmpPredicate(condition) > LLVMIntNE)
        return false;
    unsigned side = is_result_of(LLVMGetOperand(condition, 1), exchange);
    return is_result_of(LLVMGetOperand(condition, side), exchange) &&
           without_casts(LLVMGetOperand(condition, !side)) == without_casts(LLVMGetOperand(exchange, 1));
}

/* In a loop of one block that carries nothing but its guess, a turn that guessed wrong leaves no trace. */
static bool is_guess_of_retry(LLVMValueRef phi, LLVMValueRef exchange)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(exchange);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    bool is_true_on_success;
    if (LLVMGetFirstInstruction(block) != phi || LLVMIsAPHINode(LLVMGetNextInstruction(phi)) ||
        !LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
        !tests_success(LLVMGetCondition(branch), exchange, &is_true_on_success) ||
        LLVMGetSuccessor(branch, is_true_on_success) != block)
        return false;
    FOR_EACH_INSTRUCTION (instruction, block)
        if (instruction != exchange && (LLVMIsAStoreInst(instruction) || has_side_effects(instruction)))
            return false;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == block && !is_result_of(LLVMGetIncomingValue(phi, i), exchange))
            return false;
    return true;
}

/* Lists what must move down with the old value. False if that could be told. */
static bool find_dependents(LLVMValueRef old, LLVMValueRef exchange, struct map *depends, value_list *dependents)
{
    set_add(depends, old);
    for (LLVMValueRef next = LLVMGetNextInstruction(old); next != exchange; next = LLVMGetNextInstruction(next)) {
        if (!next || LLVMIsAStoreInst(next) || has_side_effects(next))
            return false;
        for (unsigned i = 0; i < operand_count(next); i++) {
            if (map_get(depends, LLVMGetOperand(next, i)) && set_add(depends, next))
                PUSH(*dependents, next);
        }
        if (map_get(depends, next) && address_of(next))
            return false;
    }
    return true;
}

static bool replace_exchange(LLVMValueRef exchange)
{
    LLVMValueRef old = without_casts(LLVMGetOperand(exchange, 1)), sum = without_casts(LLVMGetOperand(exchange, 2));
    LLVMOpcode opcode = LLVMGetInstructionOpcode(sum);
    if ((opcode != LLVMFAdd && opcode != LLVMFSub) || element_type(LLVMTypeOf(sum)) != LLVMTypeOf(sum))
        return false;
    bool is_current = LLVMIsALoadInst(old) ? without_casts(address_of(old)) == without_casts(address_of(exchange))
                                           : LLVMIsAPHINode(old) && is_guess_of_retry(old, exchange);
    unsigned side = opcode == LLVMFAdd && without_casts(LLVMGetOperand(sum, 1)) == old;
    LLVMValueRef addend = LLVMGetOperand(sum, !side);
    struct map depends = {0};
    value_list dependents = {0};
    if (!is_current || without_casts(LLVMGetOperand(sum, side)) != old ||
        !find_dependents(old, exchange, &depends, &dependents) || map_get(&depends, addend) ||
        map_get(&depends, address_of(exchange)))
        return false;

    LLVMBuilderRef builder = builder_before(exchange);
    LLVMValueRef before = LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpFAdd, address_of(exchange),
                                             opcode == LLVMFSub ? LLVMBuildFNeg(builder, addend, "") : addend,
                                             LLVMGetCmpXchgSuccessOrdering(exchange), false);
    replace_instruction(old, LLVMBuildBitCast(builder, before, LLVMTypeOf(old), ""));
    FOR_EACH (dependent, dependents)
        move_instruction(builder, *dependent);
    LLVMValueRef result =
        LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(exchange)), LLVMGetOperand(exchange, 1), 0, "");
    replace_instruction(exchange, LLVMBuildInsertValue(builder, result, LLVMConstAllOnes(LLVMInt1Type()), 1, ""));
    LLVMDisposeBuilder(builder);
    return true;
}

bool find_float_atomics(LLVMModuleRef module)
{
    value_list exchanges = {0};
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (LLVMIsAAtomicCmpXchgInst(instruction))
                PUSH(exchanges, instruction);
    bool found = false;
    FOR_EACH (exchange, exchanges)
        found |= replace_exchange(*exchange);
    if (found)
        add_note("sums by compare-and-swap need no retry");
    return found;
}
