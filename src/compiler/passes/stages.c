/* In a group's transform or sorting network, the distance between partners doubles or halves at each barrier. With that
 * loop unrolled, each stage's accesses have a fixed pattern, and what follows from the local id is constant. */
#include "compiler/passes/passes.h"

#include "compiler/analysis/turns.h"
#include "compiler/passes/work_item.h"

enum { MOST_STAGES = 16, MOST_ADDED_INSTRUCTIONS = 2400, MAX_DEPTH = 4 };

/* Whether the value, through arithmetic with constants, masks or divides something else. */
static bool cuts_other_value(LLVMValueRef value, unsigned depth)
{
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsABinaryOperator(user) && !LLVMIsACastInst(user))
            continue;
        LLVMValueRef other = LLVMIsACastInst(user) ? NULL : LLVMGetOperand(user, LLVMGetOperand(user, 0) == value);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
        if (!other || LLVMIsConstant(other)) {
            if (depth < MAX_DEPTH && cuts_other_value(user, depth + 1))
                return true;
        } else if (opcode == LLVMAnd || opcode == LLVMLShr || opcode == LLVMAShr || is_integer_division(user)) {
            return true;
        }
    }
    return false;
}

static bool is_shifting_counter(LLVMValueRef instruction)
{
    return LLVMIsAPHINode(instruction) && LLVMCountIncoming(instruction) == 2 &&
           (LLVMIsConstant(LLVMGetOperand(instruction, 0)) || LLVMIsConstant(LLVMGetOperand(instruction, 1))) &&
           cuts_other_value(instruction, 0);
}

bool has_shifting_counter(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        if (is_shifting_counter(instruction))
            return true;
    return false;
}

/* 0 unless it is a loop of stages. */
static unsigned size_of_stage(const struct cfg *cfg, const struct loop *loop)
{
    unsigned size = 0;
    bool has_barrier = false, shifts = false;
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        const struct block *block = cfg->order.items[i];
        if (!block->ref || is_unexpected(block->ref))
            continue;
        FOR_EACH_INSTRUCTION (instruction, block->ref) {
            size++;
            has_barrier |= is_barrier(instruction);
            shifts |= block == loop->header && is_shifting_counter(instruction);
        }
    }
    return has_barrier && shifts ? size : 0;
}

bool mark_stages(LLVMValueRef item_function)
{
    const struct cfg *cfg = build_cfg(item_function);
    unsigned added = 0;
    FOR_EACH (block, cfg->order) {
        const struct loop *loop = (*block)->loop;
        if (!is_header(*block) || !free_back_branch(loop) || (loop->parent && !free_back_branch(loop->parent)))
            continue;
        unsigned turns = exact_turns(loop), more = turns <= MOST_STAGES ? turns * size_of_stage(cfg, loop) : 0;
        if (more && added + more <= MOST_ADDED_INSTRUCTIONS) {
            set_loop_property(back_branch_of(loop), "llvm.loop.unroll.full", NULL);
            added += more;
        }
    }
    return added;
}
