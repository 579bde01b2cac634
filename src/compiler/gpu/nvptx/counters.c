/* The counters of loops, as the code generator should see them. */
#include "compiler/gpu/nvptx/passes.h"

#include "compiler/analysis/foresight.h"

#include <llvm-c/Support.h>

enum { MOST_POINTER_LOOPS = 16 };

/* LLVM turns `++i < 256` into `i < 255`, and turns it back only where that alone ends a loop. Otherwise each round has
 * a move. The loop goes on only if the condition holds, so a counter that starts below its limit cannot pass it, or
 * wrap. */
static void compare_new_value(const struct cfg *cfg, const struct loop *loop, LLVMValueRef condition)
{
    if (!is_made_in(cfg, loop, condition))
        return;
    if (LLVMGetInstructionOpcode(condition) == LLVMAnd ||
        (LLVMIsASelectInst(condition) && LLVMIsNull(LLVMGetOperand(condition, 2)))) {
        compare_new_value(cfg, loop, LLVMGetOperand(condition, 0));
        compare_new_value(cfg, loop, LLVMGetOperand(condition, 1));
        return;
    }
    if (LLVMGetICmpPredicate(condition) != LLVMIntULT)
        return;
    LLVMValueRef counter = LLVMIsAPHINode(LLVMGetOperand(condition, 0));
    LLVMValueRef limit = LLVMIsAConstantInt(LLVMGetOperand(condition, 1));
    LLVMValueRef next = counter && limit ? advance_of(cfg, loop, counter) : NULL;
    if (!next || LLVMGetOperand(next, 1) != const_i32(1))
        return;
    LLVMValueRef start = LLVMIsAConstantInt(LLVMGetIncomingValue(counter, LLVMGetIncomingValue(counter, 0) == next));
    uint64_t last = LLVMConstIntGetZExtValue(limit);
    if (!start || LLVMConstIntGetZExtValue(start) > last || last >= INT32_MAX)
        return;
    LLVMBuilderRef builder = builder_before(condition);
    LLVMValueRef advanced = LLVMBuildAdd(builder, counter, const_i32(1), "");
    replace_instruction(condition, LLVMBuildICmp(builder, LLVMIntULT, advanced, const_i32(last + 1), ""));
    LLVMDisposeBuilder(builder);
}

void compare_advanced_counters(LLVMValueRef entry)
{
    const struct cfg *cfg = build_cfg(entry);
    FOR_EACH (block, cfg->order) {
        LLVMValueRef branch = is_header(*block) ? LLVMIsABranchInst(back_branch_of((*block)->loop)) : NULL;
        if (branch && LLVMIsConditional(branch) && LLVMGetSuccessor(branch, 0) == (*block)->ref)
            compare_new_value(cfg, (*block)->loop, LLVMGetCondition(branch));
    }
}

static bool steps_a_pointer(const struct cfg *cfg, const struct loop *loop)
{
    FOR_EACH_INSTRUCTION (counter, loop->header->ref) {
        LLVMValueRef next = LLVMIsAPHINode(counter) ? advance_of(cfg, loop, counter) : NULL;
        if (next && LLVMIsAGetElementPtrInst(next))
            return true;
    }
    return false;
}

/* LLVM can express each such loop's pointer by those of the loops before it, and then may run out of memory.
 * NVIDIA's assembler has a strength reduction of its own. */
void limit_strength_reduction(LLVMValueRef entry)
{
    static const char *const llvm_options[] = {"clarion-cc", "-disable-lsr"};
    const struct cfg *cfg = build_cfg(entry);
    unsigned count = 0;
    FOR_EACH (block, cfg->order)
        count += is_header(*block) && steps_a_pointer(cfg, (*block)->loop);
    if (count > MOST_POINTER_LOOPS)
        LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, NULL);
}
