/* Each arm of a branch often ends by storing to the same element. A packet would make a masked store for each, so here
 * they become one store after the arms. LLVM's own sinking would also merge stores to different places. */
#include "compiler/passes/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/cfg.h"
#include "compiler/passes/pipeline.h"
#include "compiler/support/notes.h"
#include "util/numbers.h"

enum { MOST_DEPTH = 8, MOST_ARMS = 16 };

/* The store after which the block only computes and jumps on, or null. */
static LLVMValueRef last_store_of(LLVMBasicBlockRef block)
{
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    if (LLVMGetNumSuccessors(last) != 1)
        return NULL;
    do
        last = LLVMGetPreviousInstruction(last);
    while (last && !address_of(last) && !LLVMIsAFenceInst(last) && !LLVMIsACallInst(last));
    bool is_plain = last && LLVMIsAStoreInst(last) && !is_atomic(last) && !LLVMGetVolatile(last);
    return is_plain && space_reached_by(address_of(last)) != SPACE_PRIVATE ? last : NULL;
}

static value_list last_stores_before(LLVMBasicBlockRef join)
{
    value_list stores = {0};
    block_list arms = predecessors_of(join);
    for (unsigned i = 0; arms.count <= MOST_ARMS && i < arms.count; i++)
        if (last_store_of(arms.items[i]))
            PUSH(stores, last_store_of(arms.items[i]));
    return stores;
}

static bool is_known_in(const struct cfg *cfg, const struct block *block, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return true;
    while (block->ref != LLVMGetInstructionParent(value) && block != cfg->order.items[0])
        block = block->dominator;
    return block->ref == LLVMGetInstructionParent(value);
}

/* As much of the value's arithmetic as it can. Returns whether that is all. */
static bool hoist(const struct cfg *cfg, const struct block *to, LLVMValueRef value, unsigned depth)
{
    if (is_known_in(cfg, to, value))
        return true;
    bool can_move = depth < MOST_DEPTH && ((LLVMIsABinaryOperator(value) && !is_integer_division(value)) ||
                                           LLVMIsACastInst(value) || LLVMIsAGetElementPtrInst(value));
    for (unsigned i = 0; can_move && i < operand_count(value); i++)
        can_move = hoist(cfg, to, LLVMGetOperand(value, i), depth + 1);
    if (!can_move)
        return false;
    LLVMBuilderRef builder = builder_before(LLVMGetBasicBlockTerminator(to->ref));
    move_instruction(builder, value);
    LLVMDisposeBuilder(builder);
    return true;
}

static bool shares_object(value_list stores, LLVMValueRef store)
{
    FOR_EACH (other, stores)
        if (*other != store && origin_of(address_of(*other)) == origin_of(address_of(store)))
            return true;
    return false;
}

static bool hoist_addresses_of_arms(LLVMValueRef function)
{
    const struct cfg *cfg = build_cfg(function);
    bool has_any = false;
    FOR_EACH (join, cfg->order) {
        value_list stores = (*join)->ref && !is_header(*join) ? last_stores_before((*join)->ref) : (value_list){0};
        FOR_EACH (last, stores) {
            if (!shares_object(stores, *last))
                continue;
            FOR_EACH_INSTRUCTION (store, LLVMGetInstructionParent(*last))
                if (LLVMIsAStoreInst(store))
                    has_any |= hoist(cfg, (*join)->dominator, address_of(store), 0);
        }
    }
    return has_any;
}

static value_list largest_group_of(value_list stores)
{
    value_list largest = {0};
    FOR_EACH (store, stores) {
        value_list group = {0};
        FOR_EACH (other, stores)
            if (address_of(*other) == address_of(*store) && accessed_type(*other) == accessed_type(*store))
                PUSH(group, *other);
        largest = group.count > largest.count ? group : largest;
    }
    return largest;
}

static LLVMBasicBlockRef add_own_join(LLVMBuilderRef builder, value_list stores, LLVMBasicBlockRef join)
{
    LLVMBasicBlockRef own = LLVMInsertBasicBlock(join, "");
    LLVMPositionBuilderAtEnd(builder, own);
    LLVMBuildBr(builder, join);
    FOR_EACH (store, stores)
        LLVMSetSuccessor(LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(*store)), 0, own);
    return own;
}

static void merge_into(LLVMBuilderRef builder, value_list stores, LLVMBasicBlockRef join)
{
    LLVMValueRef kept = stores.items[0];
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(join));
    LLVMValueRef phi = LLVMBuildPhi(builder, accessed_type(kept), "");
    FOR_EACH (store, stores) {
        LLVMAddIncoming(phi, (LLVMValueRef[]){LLVMGetOperand(*store, 0)},
                        (LLVMBasicBlockRef[]){LLVMGetInstructionParent(*store)}, 1);
        LLVMSetAlignment(kept, smaller(LLVMGetAlignment(kept), LLVMGetAlignment(*store)));
        if (*store != kept)
            LLVMInstructionEraseFromParent(*store);
    }
    LLVMSetOperand(kept, 0, phi);
    position_after(builder, phi);
    move_instruction(builder, kept);
}

static bool sink_into(LLVMBuilderRef builder, LLVMBasicBlockRef join)
{
    for (bool has_any = false;; has_any = true) {
        value_list group = largest_group_of(last_stores_before(join));
        bool is_all = group.count == predecessors_of(join).count;
        if (group.count < 2 || (!is_all && LLVMIsAPHINode(LLVMGetFirstInstruction(join))))
            return has_any;
        LLVMBasicBlockRef place = is_all ? join : add_own_join(builder, group, join);
        merge_into(builder, group, place);
        if (!is_all)
            sink_into(builder, place);
    }
}

static bool sink_common_stores(LLVMValueRef function)
{
    const struct cfg *cfg = build_cfg(function);
    LLVMBuilderRef builder = LLVMCreateBuilder();
    bool has_any = false;
    FOR_EACH (join, cfg->order)
        has_any |= (*join)->ref && !is_header(*join) && sink_into(builder, (*join)->ref);
    LLVMDisposeBuilder(builder);
    return has_any;
}

void merge_stores_of_arms(LLVMValueRef function, LLVMTargetMachineRef machine)
{
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    if (!hoist_addresses_of_arms(function))
        return;
    run_traced(module, machine, "function(early-cse)");
    if (sink_common_stores(function))
        add_note("branches that store to one place make one store");
    run_traced(module, machine, "function(simplifycfg)," NORMALISE);
}
