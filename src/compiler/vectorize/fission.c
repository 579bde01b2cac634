#include "compiler/vectorize/fission.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/pattern.h"
#include "compiler/support/notes.h"
#include "util/numbers.h"

enum { OPERAND_REGISTERS = 4 };

/* Some of a loop's results, and all of the loop that they need. */
struct part {
    value_list results;
    struct map needed;
    unsigned carried; /* in registers */
};
typedef ARRAY(struct part) part_list;

static void add_needs(const struct divergence *divergence, struct part *part, LLVMValueRef value,
                      LLVMBasicBlockRef loop)
{
    if (!LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) != loop || !set_add(&part->needed, value))
        return;
    if (LLVMIsAPHINode(value) && shape_of(divergence, value).kind == SHAPE_VARYING)
        part->carried += (unsigned)divide_up(size_of(module_of(value), LLVMTypeOf(value)), sizeof(float));
    for (unsigned i = 0; i < operand_count(value); i++)
        add_needs(divergence, part, LLVMGetOperand(value, i), loop);
}

static bool is_used_after(LLVMValueRef instruction)
{
    FOR_EACH_USE (use, instruction)
        if (LLVMGetInstructionParent(LLVMGetUser(use)) != LLVMGetInstructionParent(instruction))
            return true;
    return false;
}

static part_list deal_results(const struct divergence *divergence, LLVMBasicBlockRef loop, unsigned share)
{
    part_list parts = {0};
    FOR_EACH_INSTRUCTION (instruction, loop) {
        if (!is_used_after(instruction))
            continue;
        if (!parts.count || parts.items[parts.count - 1].carried >= share) {
            PUSH(parts, {.carried = 0});
            add_needs(divergence, &parts.items[parts.count - 1], LLVMGetBasicBlockTerminator(loop), loop);
        }
        PUSH(parts.items[parts.count - 1].results, instruction);
        add_needs(divergence, &parts.items[parts.count - 1], instruction, loop);
    }
    return parts;
}

/* Addresses, and loads that all lanes share, cost the vector units nothing. */
static unsigned count_vector_work(const struct divergence *divergence, const struct part *part, LLVMBasicBlockRef loop)
{
    unsigned work = 0;
    FOR_EACH_INSTRUCTION (instruction, loop) {
        if (!map_get(&part->needed, instruction) || shape_of(divergence, instruction).kind != SHAPE_VARYING ||
            LLVMIsAPHINode(instruction))
            continue;
        bool is_slow = address_of(instruction) && pattern_of(divergence, instruction) > PATTERN_CONTIGUOUS;
        work += is_slow ? divergence->options.width : 1;
    }
    return work;
}

/* The copy runs before the loop, and gives the part's results in its place. */
static void run_before(const struct part *part, LLVMBasicBlockRef loop, LLVMBasicBlockRef preheader)
{
    LLVMValueRef entering = LLVMGetBasicBlockTerminator(preheader);
    LLVMBuilderRef builder = builder_before(entering);
    LLVMBasicBlockRef before = split_before(builder, entering), copy = LLVMInsertBasicBlock(preheader, "");
    LLVMBuildBr(builder, copy);
    LLVMPositionBuilderAtEnd(builder, copy);
    struct map copies = {0};
    map_put(&copies, LLVMBasicBlockAsValue(loop), LLVMBasicBlockAsValue(copy));
    FOR_EACH_INSTRUCTION (instruction, loop) {
        if (!map_get(&part->needed, instruction))
            continue;
        LLVMValueRef clone = LLVMIsAPHINode(instruction) ? LLVMBuildPhi(builder, LLVMTypeOf(instruction), "")
                                                         : LLVMInstructionClone(instruction);
        for (unsigned i = 0; !LLVMIsAPHINode(clone) && i < operand_count(clone); i++) {
            LLVMValueRef operand = LLVMGetOperand(clone, i), copied = map_get(&copies, operand);
            if (copied || LLVMValueIsBasicBlock(operand))
                LLVMSetOperand(clone, i, copied ? copied : LLVMBasicBlockAsValue(preheader));
        }
        if (!LLVMIsAPHINode(clone))
            LLVMInsertIntoBuilder(builder, clone);
        map_put(&copies, instruction, clone);
    }
    FOR_EACH_PHI (phi, loop) {
        for (unsigned i = 0; map_get(&copies, phi) && i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef value = LLVMGetIncomingValue(phi, i), copied = map_get(&copies, value);
            LLVMAddIncoming(map_get(&copies, phi), copied ? &copied : &value,
                            LLVMGetIncomingBlock(phi, i) == loop ? &copy : &before, 1);
        }
    }
    FOR_EACH (result, part->results) {
        value_list users = users_of(*result);
        FOR_EACH (user, users)
            for (unsigned i = 0; LLVMGetInstructionParent(*user) != loop && i < operand_count(*user); i++)
                if (LLVMGetOperand(*user, i) == *result)
                    LLVMSetOperand(*user, i, map_get(&copies, *result));
    }
    LLVMDisposeBuilder(builder);
}

static bool split_loop(const struct divergence *divergence, const struct block *block, unsigned registers)
{
    LLVMBasicBlockRef loop = block->ref;
    FOR_EACH_INSTRUCTION (instruction, loop)
        if (LLVMIsAStoreInst(instruction) || has_side_effects(instruction) || LLVMIsAFenceInst(instruction) ||
            LLVMIsAFreezeInst(instruction) || (LLVMIsACallInst(instruction) && !calls(instruction, "llvm.")))
            return false;
    part_list whole = deal_results(divergence, loop, UINT32_MAX);
    unsigned room = registers - OPERAND_REGISTERS, work = 0;
    if (!whole.count || whole.items->carried <= registers - OPERAND_REGISTERS / 2)
        return false;
    unsigned carried = whole.items->carried;
    part_list parts = deal_results(divergence, loop, (unsigned)divide_up(carried, divide_up(carried, room)));
    FOR_EACH (part, parts) {
        if (part->carried > room)
            return false;
        work += count_vector_work(divergence, part, loop);
    }
    /* A sum that spills costs a load and a store in each turn. */
    if (work > count_vector_work(divergence, whole.items, loop) + 2 * (carried - room))
        return false;
    forbid_unrolling(LLVMGetBasicBlockTerminator(loop)); /* or LLVM would share the parts' loads, through spills */
    for (unsigned i = 0; i + 1 < parts.count; i++)
        run_before(&parts.items[i], loop, block->dominator->ref);
    add_note("blocked sums are split to fit the registers");
    return true;
}

bool split_blocked_sums(const struct divergence *divergence, unsigned registers)
{
    bool found = false;
    FOR_EACH (block, divergence->cfg->order)
        if (is_whole_loop(*block) && (*block)->successors.count == 2 &&
            !flow_of(divergence, *block)->heads_divergent_loop)
            found |= split_loop(divergence, *block, registers);
    return found;
}
