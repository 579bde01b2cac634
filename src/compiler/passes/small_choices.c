/* An index that `if` and `else if` wrap or mirror has no shape after their join, but has one as a nest of selects. LLVM
 * makes selects only where two ways meet. */
#include "compiler/passes/passes.h"

#include "compiler/analysis/access.h"

enum { LARGEST_ARM = 4 };

static bool is_small_arm(LLVMBasicBlockRef block)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    unsigned size = 0;
    FOR_EACH_INSTRUCTION (instruction, block)
        if (instruction != terminator && (++size > LARGEST_ARM || !can_run_anywhere(instruction) ||
                                          LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMIntegerTypeKind))
            return false;
    return LLVMGetNumSuccessors(terminator) == 1 && predecessors_of(block).count == 1 && !is_unexpected(block);
}

static bool joins_only_integers(LLVMBasicBlockRef join)
{
    FOR_EACH_PHI (phi, join)
        if (LLVMGetTypeKind(LLVMTypeOf(phi)) != LLVMIntegerTypeKind)
            return false;
    return LLVMIsAPHINode(LLVMGetFirstInstruction(join));
}

/* Gives both ways the same values, so that simplifycfg removes the branch. */
static void choose_in_fork(LLVMValueRef branch, const LLVMBasicBlockRef ways[2], LLVMBasicBlockRef join)
{
    LLVMBuilderRef builder = builder_before(branch);
    for (unsigned side = 0; side < 2; side++)
        while (ways[side] != LLVMGetInstructionParent(branch) &&
               !LLVMIsATerminatorInst(LLVMGetFirstInstruction(ways[side])))
            move_instruction(builder, LLVMGetFirstInstruction(ways[side]));
    FOR_EACH_PHI (phi, join) {
        LLVMValueRef chosen = LLVMBuildSelect(builder, LLVMGetCondition(branch), incoming_from(phi, ways[0]),
                                              incoming_from(phi, ways[1]), "");
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            if (LLVMGetIncomingBlock(phi, i) == ways[0] || LLVMGetIncomingBlock(phi, i) == ways[1])
                LLVMSetOperand(phi, i, chosen);
    }
    LLVMSetCondition(branch, LLVMConstAllOnes(LLVMInt1Type()));
    LLVMDisposeBuilder(builder);
}

static bool flatten(LLVMBasicBlockRef fork)
{
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(fork));
    if (!branch || !LLVMIsConditional(branch) || !LLVMIsAICmpInst(LLVMGetCondition(branch)))
        return false;
    LLVMBasicBlockRef ways[2], ends[2];
    for (unsigned side = 0; side < 2; side++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(branch, side);
        ways[side] = is_small_arm(next) ? next : fork;
        ends[side] = ways[side] == fork ? next : LLVMGetSuccessor(LLVMGetBasicBlockTerminator(next), 0);
    }
    if (ends[0] != ends[1] || ways[0] == ways[1] || !joins_only_integers(ends[0]))
        return false;
    choose_in_fork(branch, ways, ends[0]);
    return true;
}

bool flatten_small_choices(LLVMValueRef function)
{
    bool has_any = false;
    FOR_EACH_BLOCK (block, function)
        has_any |= flatten(block);
    return has_any;
}
