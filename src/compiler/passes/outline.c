#include "compiler/passes/outline.h"

#include "compiler/analysis/cfg.h"
#include "compiler/passes/work_item.h"

/* Code with one way in and one way out: the terminator of `start`, and the blocks before `end` in the graph's order. */
struct span {
    struct block *start, *end;
};

struct outlining {
    LLVMBuilderRef builder;
    block_list blocks;
    struct map is_inside;
    LLVMBasicBlockRef before, leaving, after;
    value_list inputs, outputs;
};

/* Returns whether the span had to grow for the sake of this block's edges. */
static bool take_in_edges(const struct cfg *cfg, struct span *span, const struct block *block)
{
    struct span old = *span;
    bool starts_too_late = false;
    FOR_EACH (to, block->successors) {
        starts_too_late |= (*to)->index <= old.start->index;
        span->end = (*to)->index > span->end->index ? *to : span->end;
    }
    FOR_EACH (from, block->predecessors) {
        starts_too_late |= block != old.start && (*from)->index < old.start->index;
        if (block != old.start && (*from)->index >= span->end->index)
            span->end = cfg->order.items[(*from)->index + 1];
    }
    if (starts_too_late)
        span->start = old.start->parent;
    return span->start != old.start || span->end != old.end;
}

static struct span span_around(const struct cfg *cfg, struct block *block)
{
    struct span span = {block, cfg->order.items[block->index + 1]};
    for (unsigned i = span.start->index; i < span.end->index;)
        i = take_in_edges(cfg, &span, cfg->order.items[i]) ? span.start->index : i + 1;
    return span;
}

static bool holds_barrier(LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block)
        if (is_barrier(instruction))
            return true;
    return false;
}

static bool is_inside(const struct outlining *outlining, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && map_get(&outlining->is_inside, LLVMGetInstructionParent(value));
}

/* Splits a phi after the span into one for the edges from inside, and one for the rest. */
static void split_phi(struct outlining *outlining, LLVMValueRef phi)
{
    LLVMPositionBuilderAtEnd(outlining->builder, outlining->leaving);
    LLVMValueRef inner = LLVMBuildPhi(outlining->builder, LLVMTypeOf(phi), "");
    LLVMPositionBuilderBefore(outlining->builder, phi);
    LLVMValueRef outer = LLVMBuildPhi(outlining->builder, LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMAddIncoming(map_get(&outlining->is_inside, from) ? inner : outer, &value, &from, 1);
    }
    LLVMAddIncoming(outer, &inner, &outlining->before, 1);
    replace_instruction(phi, outer);
}

static void gather_exits(struct outlining *outlining)
{
    value_list phis = {0};
    FOR_EACH_INSTRUCTION (instruction, outlining->after)
        if (LLVMIsAPHINode(instruction))
            PUSH(phis, instruction);
    FOR_EACH (phi, phis)
        split_phi(outlining, *phi);
    FOR_EACH (block, outlining->blocks) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(*block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
            if (LLVMGetSuccessor(terminator, i) == outlining->after)
                LLVMSetSuccessor(terminator, i, outlining->leaving);
    }
    PUSH(outlining->blocks, outlining->leaving);
    set_add(&outlining->is_inside, outlining->leaving);
}

static void find_crossing_values(struct outlining *outlining)
{
    struct map seen = {0};
    FOR_EACH (block, outlining->blocks) {
        FOR_EACH_INSTRUCTION (instruction, *block) {
            for (unsigned i = 0; i < operand_count(instruction); i++) {
                LLVMValueRef operand = LLVMGetOperand(instruction, i);
                if ((LLVMIsAInstruction(operand) || LLVMIsAArgument(operand)) && !is_inside(outlining, operand) &&
                    set_add(&seen, operand))
                    PUSH(outlining->inputs, operand);
            }
            FOR_EACH_USE (use, instruction)
                if (!is_inside(outlining, LLVMGetUser(use)) && set_add(&seen, instruction))
                    PUSH(outlining->outputs, instruction);
        }
    }
}

static void replace_on_one_side(const struct outlining *outlining, bool inside, LLVMValueRef old, LLVMValueRef value)
{
    value_list users = users_of(old);
    FOR_EACH (user, users)
        for (unsigned i = 0; is_inside(outlining, *user) == inside && i < operand_count(*user); i++)
            if (LLVMGetOperand(*user, i) == old)
                LLVMSetOperand(*user, i, value);
}

static LLVMTypeRef *types_of(value_list values)
{
    LLVMTypeRef *types = NEW(LLVMTypeRef, values.count);
    for (unsigned i = 0; i < values.count; i++)
        types[i] = LLVMTypeOf(values.items[i]);
    return types;
}

static void move_to_new_function(const struct outlining *outlining, LLVMModuleRef module)
{
    LLVMBuilderRef builder = outlining->builder;
    value_list inputs = outlining->inputs, outputs = outlining->outputs;
    LLVMTypeRef result_type = LLVMStructType(types_of(outputs), outputs.count, false);
    LLVMValueRef function =
        LLVMAddFunction(module, "clarion.branch", LLVMFunctionType(result_type, types_of(inputs), inputs.count, false));
    prepare_for_inlining(function);
    FOR_EACH (block, outlining->blocks) {
        LLVMRemoveBasicBlockFromParent(*block);
        LLVMAppendExistingBasicBlock(function, *block);
    }
    for (unsigned i = 0; i < inputs.count; i++)
        replace_on_one_side(outlining, true, inputs.items[i], LLVMGetParam(function, i));

    LLVMPositionBuilderAtEnd(builder, outlining->leaving);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMValueRef result = LLVMGetPoison(result_type);
    for (unsigned i = 0; i < outputs.count; i++)
        result = LLVMBuildInsertValue(builder, result, outputs.items[i], i, "");
    LLVMBuildRet(builder, result);

    LLVMPositionBuilderAtEnd(builder, outlining->before);
    LLVMValueRef call = build_call(builder, function, inputs.items, inputs.count);
    for (unsigned i = 0; i < outputs.count; i++)
        replace_on_one_side(outlining, false, outputs.items[i], LLVMBuildExtractValue(builder, call, i, ""));
    LLVMBuildBr(builder, outlining->after);
}

bool outline_branch(LLVMValueRef branch)
{
    LLVMModuleRef module = module_of(branch);
    struct cfg *cfg = build_cfg(function_of(branch));
    struct span span = span_around(cfg, block_holding(cfg, branch));
    struct outlining outlining = {.after = span.end->ref};
    PUSH(outlining.blocks, span.start->ref);
    for (unsigned i = span.start->index + 1; i < span.end->index; i++) {
        LLVMBasicBlockRef block = cfg->order.items[i]->ref;
        if (block && holds_barrier(block))
            return false;
        if (block)
            PUSH(outlining.blocks, block);
    }
    if (!outlining.after)
        return false;
    FOR_EACH (block, outlining.blocks)
        set_add(&outlining.is_inside, *block);

    outlining.builder = LLVMCreateBuilder();
    outlining.before = split_before(outlining.builder, LLVMGetBasicBlockTerminator(span.start->ref));
    outlining.leaving = append_block(outlining.builder, "");
    gather_exits(&outlining);
    find_crossing_values(&outlining);
    move_to_new_function(&outlining, module);
    LLVMDisposeBuilder(outlining.builder);
    return true;
}
