#include "compiler/analysis/loop_state.h"

#include "compiler/analysis/access.h"
#include "compiler/passes/work_item.h"

enum { MAX_DEPTH = 16 };

struct search {
    struct loop_state *state;
    LLVMValueRef function;
    struct map seen, sameness;
};

static bool is_parameter_of_launch(const struct search *search, LLVMValueRef parameter)
{
    for (unsigned i = 0; i < ITEM_GROUP_COUNT; i++)
        if (LLVMGetParam(search->function, i) == parameter)
            return i == ITEM_WORK_DIM || (i >= ITEM_ENQUEUED_SIZE && i < ITEM_GROUP_ID);
    return true;
}

static bool depends_only_on_operands(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return calls(instruction, "llvm.") && !has_side_effects(instruction) && !calls(instruction, "llvm.masked.");
    if (address_of(instruction))
        return !has_side_effects(instruction) && space_of(address_of(instruction)) == SPACE_CONSTANT;
    return !LLVMIsAPHINode(instruction) && !LLVMIsAAllocaInst(instruction) && !LLVMIsAFreezeInst(instruction);
}

static bool is_same_throughout_launch(struct search *search, LLVMValueRef value, unsigned depth)
{
    if (!LLVMIsAInstruction(value))
        return !LLVMIsAArgument(value) || is_parameter_of_launch(search, value);
    if (map_get(&search->sameness, value))
        return map_get(&search->sameness, value) == value;
    bool is_same = depth < MAX_DEPTH && depends_only_on_operands(value);
    for (unsigned i = 0; is_same && i < operand_count(value); i++)
        is_same = is_same_throughout_launch(search, LLVMGetOperand(value, i), depth + 1);
    map_put(&search->sameness, value, is_same ? value : search->function);
    return is_same;
}

static void need(struct search *search, LLVMValueRef value)
{
    bool is_earlier = LLVMIsAInstruction(value) && !map_get(&search->state->follows, LLVMGetInstructionParent(value));
    if (LLVMIsAArgument(value) ? is_parameter_of_launch(search, value) : !is_earlier)
        return;
    if (!set_add(&search->seen, value))
        return;
    /* An address is better made again, so that its object stays known. */
    bool is_address = LLVMIsAGetElementPtrInst(value) || LLVMIsASExtInst(value) || LLVMIsAZExtInst(value);
    if (!is_address && !is_same_throughout_launch(search, value, 0)) {
        PUSH(search->state->saved, value);
        return;
    }
    for (unsigned i = 0; i < operand_count(value); i++)
        need(search, LLVMGetOperand(value, i));
    PUSH(search->state->recomputed, value);
}

static bool can_be_saved(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind)
        return LLVMGetIntTypeWidth(type) <= 64;
    return !LLVMIsAAllocaInst(value) && (LLVMGetTypeKind(type) == LLVMPointerTypeKind || type == LLVMHalfType() ||
                                         type == LLVMFloatType() || type == LLVMDoubleType());
}

bool find_loop_state(const struct cfg *cfg, const struct loop *loop, struct loop_state *state)
{
    *state = (struct loop_state){0};
    struct search search = {.state = state, .function = cfg->function};
    block_list blocks = {0};
    set_add(&state->follows, loop->header->ref);
    FOR_EACH (block, cfg->order) {
        if (!(*block)->ref || !map_get(&state->follows, (*block)->ref))
            continue;
        PUSH(blocks, (*block)->ref);
        FOR_EACH (successor, (*block)->successors)
            if ((*successor)->ref)
                set_add(&state->follows, (*successor)->ref);
    }
    LLVMValueRef phi = LLVMGetFirstInstruction(loop->header->ref);
    for (; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
        PUSH(state->saved, phi);
    FOR_EACH (block, blocks)
        FOR_EACH_INSTRUCTION (instruction, *block)
            for (unsigned i = 0; i < operand_count(instruction); i++)
                if (!LLVMIsAPHINode(instruction) || map_get(&state->follows, LLVMGetIncomingBlock(instruction, i)))
                    need(&search, LLVMGetOperand(instruction, i));
    FOR_EACH (value, state->saved)
        if (!can_be_saved(*value))
            return false;
    return true;
}
