/* Ordering global memory makes a barrier wait for what is in flight, so one does that only where it could show. */
#include "compiler/gpu/vulkan/passes.h"

#include "compiler/analysis/access.h"

static bool needs_ordering(LLVMValueRef instruction)
{
    return address_of(instruction) && space_of(address_of(instruction)) == SPACE_GLOBAL && !never_changes(instruction);
}

static void add_successors(struct map *reached, block_list *open, LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (set_add(reached, LLVMGetSuccessor(branch, i)))
            PUSH(*open, LLVMGetSuccessor(branch, i));
}

/* Whether an access may still be in flight at the block's end. A barrier of the whole group settles those before. */
static bool leaves_access_open(LLVMBasicBlockRef block, bool is_open)
{
    FOR_EACH_INSTRUCTION (instruction, block)
        is_open = needs_ordering(instruction) || (is_open && !is_barrier(instruction));
    return is_open;
}

void lower_vulkan_barriers(const struct shader *shader)
{
    struct map reached = {0};
    block_list open = {0};
    FOR_EACH_BLOCK (block, shader->function)
        if (leaves_access_open(block, false))
            add_successors(&reached, &open, block);
    for (unsigned i = 0; i < open.count; i++)
        if (leaves_access_open(open.items[i], true))
            add_successors(&reached, &open, open.items[i]);

    LLVMBuilderRef builder = LLVMCreateBuilder();
    FOR_EACH_BLOCK (block, shader->function) {
        bool is_open = map_get(&reached, block);
        for (LLVMValueRef next = LLVMGetFirstInstruction(block); next;) {
            LLVMValueRef instruction = next;
            next = LLVMGetNextInstruction(next);
            is_open |= needs_ordering(instruction);
            bool is_whole = is_barrier(instruction);
            if (!is_whole && !calls(instruction, "__clarion_sub_group_barrier"))
                continue;
            LLVMPositionBuilderBefore(builder, instruction);
            if (is_whole || has_trait(shader, VULKAN_SUB_GROUPS))
                build_collective(builder, is_whole ? "barrier" : "lanes.barrier", LLVMVoidType(),
                                 (LLVMValueRef[]){const_i32(is_open)}, 1);
            is_open &= !is_whole;
            LLVMInstructionEraseFromParent(instruction);
        }
    }
    LLVMDisposeBuilder(builder);
}
