#include "compiler/vectorize/runs.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/place.h"
#include "compiler/vectorize/profile.h"
#include "util/numbers.h"

enum { MAX_UNROLLED_SIZE = 320 };

/* What a turn of a loop of one block adds to a value. False if that is not a constant. */
static bool find_step(const struct item *item, LLVMValueRef value, LLVMBasicBlockRef loop, uint64_t *step)
{
    *step = 0;
    if (!LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) != loop)
        return true;
    if (!LLVMIsAPHINode(value))
        return false;
    LLVMValueRef next = incoming_from(value, loop);
    if (LLVMIsAGetElementPtrInst(next)) {
        struct place place = place_of(item, next);
        *step = place.constant;
        return place.origin == value && !place.terms.count;
    }
    if (LLVMGetInstructionOpcode(next) != LLVMAdd || LLVMGetOperand(next, 0) != value ||
        !LLVMIsAConstantInt(LLVMGetOperand(next, 1)))
        return false;
    *step = (uint64_t)LLVMConstIntGetSExtValue(LLVMGetOperand(next, 1));
    return true;
}

static bool steps_to_neighbour(const struct item *item, LLVMValueRef access)
{
    LLVMBasicBlockRef loop = LLVMGetInstructionParent(access);
    struct place place = place_of(item, address_of(access));
    uint64_t total, step;
    if (!find_step(item, place.origin, loop, &total))
        return false;
    FOR_EACH (term, place.terms) {
        if (!find_step(item, term->value, loop, &step))
            return false;
        total += step * term->scale;
    }
    return (uint32_t)total == accessed_bytes(access) || (uint32_t)-total == accessed_bytes(access);
}

static unsigned turns_to_join(const struct item *item, const struct divergence *divergence, LLVMBasicBlockRef loop)
{
    size_t turns = 1, size = 0;
    FOR_EACH_INSTRUCTION (instruction, loop) {
        size++;
        if (suits_run(divergence, instruction) && steps_to_neighbour(item, instruction))
            turns = max_size(turns, RUN_BYTES / accessed_bytes(instruction));
    }
    return (unsigned)min_size(turns, power_of_two_below(MAX_UNROLLED_SIZE / (size + 1)));
}

bool mark_row_walks(const struct item *item, const struct divergence *divergence)
{
    bool found = false;
    FOR_EACH (node, divergence->cfg->order) {
        const struct block *block = *node;
        if (!is_whole_loop(block) || is_ragged(divergence, block->loop))
            continue;
        LLVMValueRef back_branch = free_back_branch(block->loop);
        unsigned turns = turns_to_join(item, divergence, block->ref);
        if (back_branch && turns > 1) {
            set_loop_property(back_branch, "llvm.loop.unroll.count", const_i32(turns));
            found = true;
        }
    }
    return found;
}
