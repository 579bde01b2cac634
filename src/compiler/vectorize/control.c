/* Emits a widened function's control flow, in the order of analysis/divergence.h.
 *
 * Masks are kept in variables, as phis are. */
#include "compiler/vectorize/widener.h"

#include "compiler/analysis/access.h"
#include "compiler/passes/maths_primitives.h"
#include "compiler/passes/private_arrays.h"
#include "compiler/passes/work_item.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/full_packets.h"

#include <llvm-c/DebugInfo.h>

/* Code cheaper than this, if it is safe with no lane active, is run rather than tested for and skipped. */
enum { SKIP_COST = 40, SLOW_INSTRUCTION_COST = 8 };

struct emitted_block {
    LLVMBasicBlockRef start;
    LLVMValueRef mask_variable; /* for a block that owns a mask: the lanes that have arrived so far */
    LLVMValueRef mask;
    const struct loop *takes_rest_of; /* Its lanes are those that entered this loop, and took no other way out. */
    bool needs_active_lane;
    bool is_full;         /* The copy at hand has no mask. */
    unsigned cost_before; /* of all earlier blocks */
};

struct control {
    struct widener *w;
    struct emitted_block *blocks;
    unsigned masked_until;        /* The blocks before this one have had their full copy. */
    LLVMValueRef result_variable; /* null unless the function has a varying result */
};

/* Hands the lanes in `mask` to the edge's target, without going there. */
static void send_lanes(struct control *control, const struct block *from, const struct block *to, LLVMValueRef mask)
{
    struct widener *w = control->w;
    LLVMValueRef arrived = control->blocks[to->index].mask_variable;
    if (arrived && !control->blocks[to->index].takes_rest_of) {
        LLVMValueRef sent = mask ? mask : LLVMConstAllOnes(LLVMGetAllocatedType(arrived));
        LLVMBuildStore(w->builder, LLVMBuildOr(w->builder, load_variable(w, arrived), sent, ""), arrived);
    }
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from->ref);
    if (to->ref)
        assign_phis(w, from, to, mask);
    else if (control->result_variable && LLVMIsAReturnInst(terminator))
        blend_into(w, control->result_variable, flow_of(w->divergence, to)->is_rejoined ? mask : NULL,
                   vector_of(w, LLVMGetOperand(terminator, 0)));
}

static LLVMBasicBlockRef start_of(const struct control *control, const struct block *block)
{
    return control->blocks[block->index].start;
}

static void jump(struct control *control, const struct block *from, struct block *to, LLVMValueRef mask)
{
    send_lanes(control, from, to, mask);
    LLVMBuildBr(control->w->builder, start_of(control, next_block(control->w->divergence, from, to)));
}

/* Leaves the builder where some lane does not. */
static void repeat_if_all_stay(struct control *control, const struct block *latch, LLVMValueRef condition)
{
    struct widener *w = control->w;
    const struct block *header = latch->loop->header;
    LLVMBasicBlockRef again = new_block(w, "again"), parting = new_block(w, "parting");
    LLVMBuildCondBr(w->builder, all_lanes_give(w, condition, latch->successors.items[0] == header), again, parting);
    LLVMPositionBuilderAtEnd(w->builder, again);
    assign_phis(w, latch, header, NULL);
    LLVMBuildBr(w->builder, start_of(control, header));
    LLVMPositionBuilderAtEnd(w->builder, parting);
}

static void emit_branch(struct control *control, const struct block *block)
{
    struct widener *w = control->w;
    struct block **successors = block->successors.items;
    if (block->successors.count == 1) {
        jump(control, block, successors[0], w->mask);
        return;
    }
    enum branch_kind kind = flow_of(w->divergence, block)->branch;
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref));
    if (kind == BRANCH_DIVERGENT) {
        if (block->loop && control->blocks[block->loop->header->index].is_full && block == latch_of(block->loop))
            repeat_if_all_stay(control, block, condition);
        condition = vector_of(w, condition);
        LLVMValueRef masks[] = {active_and(w, condition), active_and(w, LLVMBuildNot(w->builder, condition, ""))};
        bool first = is_back_edge(block, successors[1]);
        send_lanes(control, block, successors[first], masks[first]);
        jump(control, block, successors[!first], masks[!first]);
        return;
    }
    if (leaves_loop(block) && compares_in_step(w->divergence, condition))
        add_note("lanes leave a loop together, as its end moves with its start");
    struct verdict verdict = test_position(w, condition);
    if (kind == BRANCH_SPECULATED)
        bail_unless(w, verdict.is_unanimous);
    LLVMBasicBlockRef edges[] = {new_block(w, "yes"), new_block(w, "no")};
    LLVMBuildCondBr(w->builder, verdict.value, edges[0], edges[1]);
    for (unsigned i = 0; i < 2; i++) {
        LLVMPositionBuilderAtEnd(w->builder, edges[i]);
        jump(control, block, successors[i], w->mask);
    }
}

static LLVMValueRef widen_alloca(struct widener *w, LLVMValueRef alloca)
{
    LLVMTypeRef bytes = LLVMArrayType2(LLVMInt8Type(), lane_stride(alloca) * w->options.width);
    LLVMValueRef variable = build_variable(w->builder, bytes);
    unsigned alignment = LLVMGetAlignment(alloca);
    LLVMSetAlignment(variable, alignment > CACHE_LINE_BYTES ? alignment : CACHE_LINE_BYTES);
    return variable;
}

/* It has room to round up, so that the folded address is as aligned as the variable was. */
static LLVMValueRef widen_folded_alloca(struct widener *w, LLVMValueRef alloca)
{
    LLVMBuilderRef builder = w->builder;
    uint64_t alignment = LLVMGetAlignment(alloca), unit = alignment * w->options.width;
    LLVMValueRef variable =
        build_variable(builder, LLVMArrayType2(LLVMInt8Type(), lane_stride(alloca) * w->options.width + unit));
    LLVMValueRef end =
        LLVMBuildAdd(builder, LLVMBuildPtrToInt(builder, variable, LLVMInt64Type(), ""), const_i64(unit - 1), "");
    LLVMValueRef folded =
        LLVMBuildMul(builder, LLVMBuildUDiv(builder, end, const_i64(unit), ""), const_i64(alignment), "");
    return LLVMBuildIntToPtr(builder, folded, LLVMTypeOf(alloca), "");
}

static struct forms emit_instruction(struct control *control, LLVMValueRef instruction)
{
    struct widener *w = control->w;
    struct shape its = shape(w, instruction);
    if (LLVMIsAPHINode(instruction))
        return load_phi(w, instruction);
    if (is_packed(w, instruction))
        return (struct forms){.packed = widen_packed(w, instruction)};
    if (LLVMIsAAllocaInst(instruction))
        return (struct forms){
            .scalar = (has_folded_address(instruction) ? widen_folded_alloca : widen_alloca)(w, instruction)};
    if (LLVMIsACallInst(instruction) && its.kind == SHAPE_VARYING)
        return (struct forms){.vector = widen_call(w, instruction)};
    if (is_uniform(its)) {
        bool sees_lanes = calls(instruction, "__clarion_");
        return (struct forms){.scalar =
                                  sees_lanes ? widen_call(w, instruction) : copy_instruction(w, instruction, NULL)};
    }
    if (its.kind == SHAPE_LINEAR)
        return widen_linear(w, instruction);
    if (is_atomic(instruction))
        return (struct forms){.vector = widen_atomic(w, instruction)};
    return (struct forms){.vector = (address_of(instruction) ? widen_access : widen_operation)(w, instruction)};
}

/* No lane has reached a block's children yet, whatever an earlier iteration left in their variables. */
static void clear_children(struct control *control, const struct block *block)
{
    struct widener *w = control->w;
    FOR_EACH (child, block->children) {
        if (control->blocks[(*child)->index].mask_variable)
            clear_variable(w, control->blocks[(*child)->index].mask_variable, LLVMConstNull);
        if ((*child)->ref && flow_of(w->divergence, *child)->is_rejoined)
            clear_phis(w, *child);
    }
}

static node_list exits_of(const struct control *control, const struct loop *loop)
{
    node_list exits = {0};
    for (unsigned i = loop->header->index; i < loop->end->index; i++)
        FOR_EACH (to, control->w->divergence->cfg->order.items[i]->successors)
            if (!loop_contains(loop, *to))
                PUSH(exits, *to);
    return exits;
}

static LLVMValueRef rest_of_lanes(struct control *control, const struct block *exit)
{
    struct widener *w = control->w;
    const struct loop *loop = control->blocks[exit->index].takes_rest_of;
    LLVMValueRef rest = control->blocks[flow_of(w->divergence, loop->header->parent)->mask_owner->index].mask;
    rest = rest ? rest : LLVMConstAllOnes(wide_type(w, LLVMInt1Type()));
    node_list exits = exits_of(control, loop);
    FOR_EACH (other, exits) {
        LLVMValueRef left = *other == exit ? NULL : load_variable(w, control->blocks[(*other)->index].mask_variable);
        rest = left ? LLVMBuildAnd(w->builder, rest, LLVMBuildNot(w->builder, left, ""), "") : rest;
    }
    return rest;
}

static void take_own_mask(struct control *control, const struct block *block)
{
    struct widener *w = control->w;
    struct emitted_block *emitted = &control->blocks[block->index];
    const struct flow *flow = flow_of(w->divergence, block);
    emitted->mask = emitted->takes_rest_of ? rest_of_lanes(control, block) : load_variable(w, emitted->mask_variable);
    if (flow->heads_divergent_loop)
        clear_variable(w, emitted->mask_variable, LLVMConstNull);
    if (emitted->is_full)
        emitted->mask = NULL;
    if (flow->heads_divergent_loop || emitted->is_full)
        return;
    unsigned cost = control->blocks[block->subtree_end].cost_before - emitted->cost_before;
    if (is_unexpected(block->ref)) {
        LLVMBasicBlockRef active = new_block(w, "active");
        build_likely_branch(w->builder, LLVMBuildNot(w->builder, any_lane(w, emitted->mask), ""),
                            start_of(control, flow->waiting), active);
        LLVMPositionBuilderAtEnd(w->builder, active);
    } else if (emitted->needs_active_lane || cost > SKIP_COST) {
        LLVMBasicBlockRef active = new_block(w, "active");
        LLVMBuildCondBr(w->builder, any_lane(w, emitted->mask), active, start_of(control, flow->waiting));
        LLVMPositionBuilderAtEnd(w->builder, active);
    }
}

static void emit_block(struct control *control, const struct block *block)
{
    struct widener *w = control->w;
    const struct flow *flow = flow_of(w->divergence, block);
    if (control->blocks[block->index].mask_variable)
        take_own_mask(control, block);
    w->mask = control->blocks[flow->mask_owner->index].mask;
    w->may_bail = w->options.may_bail && !flow->follows_side_effect;
    clear_children(control, block);
    FOR_EACH_INSTRUCTION (instruction, block->ref) {
        LLVMSetCurrentDebugLocation2(w->builder, LLVMInstructionGetDebugLoc(instruction));
        if (!LLVMIsATerminatorInst(instruction) && !is_hint(instruction))
            define(w, instruction, emit_instruction(control, instruction));
        w->may_bail &= !has_side_effects(instruction);
    }
    emit_branch(control, block);
}

static void emit_loop_end(struct control *control, const struct block *end)
{
    struct widener *w = control->w;
    const struct block *header = end->loop->header, *after = flow_of(w->divergence, end)->waiting;
    LLVMValueRef staying = load_variable(w, control->blocks[header->index].mask_variable);
    LLVMBuildCondBr(w->builder, any_lane(w, staying), start_of(control, header), start_of(control, after));
}

static void emit_exit(struct control *control)
{
    struct widener *w = control->w;
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(w->function));
    if (LLVMGetTypeKind(type) == LLVMVoidTypeKind)
        LLVMBuildRetVoid(w->builder);
    else
        LLVMBuildRet(w->builder,
                     control->result_variable ? load_variable(w, control->result_variable) : LLVMConstNull(type));
}

static bool has_safe_divisor(LLVMValueRef division)
{
    LLVMValueRef divisor = LLVMIsAConstantInt(LLVMGetOperand(division, 1));
    return divisor && !LLVMIsNull(divisor) && divisor != LLVMConstAllOnes(LLVMTypeOf(divisor));
}

static bool needs_active_lane(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return !is_hint(instruction) && !has_vector_form(instruction) && !is_maths_instruction(instruction);
    return address_of(instruction) || (is_integer_division(instruction) && !has_safe_divisor(instruction));
}

/* To gather the lanes that leave takes a register and some work in each turn, which one way out can do without. */
static void spare_one_exit(struct control *control, const struct loop *loop)
{
    node_list exits = exits_of(control, loop);
    struct block *spared = NULL;
    FOR_EACH (exit, exits) {
        if (!control->blocks[(*exit)->index].mask_variable || (*exit)->parent != loop->header->parent)
            return;
        bool is_divergent = flow_of(control->w->divergence, (*exit)->predecessors.items[0])->branch == BRANCH_DIVERGENT;
        spared = is_divergent && !is_header(*exit) ? *exit : spared;
    }
    if (spared)
        control->blocks[spared->index].takes_rest_of = loop;
}

/* Makes each block's label and variables, and finds which must be skipped when no lane is active. */
static void prepare(struct control *control)
{
    struct widener *w = control->w;
    node_list order = w->divergence->cfg->order;
    unsigned cost = 0;
    FOR_EACH (item, order) {
        const struct block *block = *item;
        const struct flow *flow = flow_of(w->divergence, block);
        struct emitted_block *emitted = &control->blocks[block->index];
        emitted->cost_before = cost;
        if (!flow->is_reached)
            continue;
        emitted->start = new_block(w, "");
        if (!block->ref)
            continue;
        if (flow->mask_owner == block && block->parent)
            emitted->mask_variable = build_variable(w->builder, wide_type(w, LLVMInt1Type()));
        bool unsafe = block->successors.count > 1 && flow->branch != BRANCH_DIVERGENT;
        FOR_EACH (to, block->successors)
            unsafe |= is_header(*to);
        FOR_EACH_INSTRUCTION (instruction, block->ref) {
            if (LLVMIsAPHINode(instruction))
                make_phi_variables(w, instruction);
            unsafe |= needs_active_lane(instruction);
            bool slow = LLVMGetInstructionOpcode(instruction) == LLVMFDiv || calls(instruction, "llvm.sqrt.");
            cost += slow ? SLOW_INSTRUCTION_COST : 1;
        }
        control->blocks[flow->mask_owner->index].needs_active_lane |= unsafe;
    }
    control->blocks[order.count].cost_before = cost;
    FOR_EACH (block, order)
        if ((*block)->ref && is_header(*block) && flow_of(w->divergence, *block)->heads_divergent_loop)
            spare_one_exit(control, (*block)->loop);
}

static void emit_blocks(struct control *control, unsigned first, unsigned end);

/* The copy leads to the same blocks as the code itself does. That of a loop goes on in the loop once a lane has left.
 */
static void emit_full_copy(struct control *control, const struct block *root)
{
    struct widener *w = control->w;
    struct emitted_block *blocks = &control->blocks[root->index];
    unsigned count = (is_header(root) ? root->loop->end->index : root->subtree_end) - root->index;
    LLVMBasicBlockRef *starts = NEW(LLVMBasicBlockRef, count);
    for (unsigned i = 0; i < count; i++) {
        starts[i] = i ? blocks[i].start : new_block(w, "");
        blocks[i].start = starts[i] ? new_block(w, "full") : NULL;
    }
    LLVMValueRef missing = LLVMBuildNot(w->builder, load_variable(w, blocks->mask_variable), "");
    build_likely_branch(w->builder, LLVMBuildNot(w->builder, any_lane(w, missing), ""), blocks->start, starts[0]);
    blocks->is_full = true;
    emit_blocks(control, root->index, root->index + count);
    blocks->is_full = false;
    for (unsigned i = 0; i < count; i++)
        blocks[i].start = starts[i];
    add_note(is_header(root) ? "a loop runs without a mask until some lane leaves it"
                             : "full packets take a branch without a mask");
    control->masked_until = root->index + count;
}

static bool gets_full_copy(const struct control *control, const struct block *block)
{
    const struct widener *w = control->w;
    if (!block->ref || !w->options.has_full_copies || control->blocks[block->index].is_full ||
        block->index < control->masked_until)
        return false;
    return is_header(block) ? stays_full(w->divergence, block->loop)
                            : !w->options.has_fast_gather && is_entered_full(w->divergence, block);
}

static void begin_block(struct control *control, const struct block *block)
{
    LLVMMoveBasicBlockAfter(start_of(control, block), LLVMGetLastBasicBlock(control->w->function));
    LLVMPositionBuilderAtEnd(control->w->builder, start_of(control, block));
}

static void emit_blocks(struct control *control, unsigned first, unsigned end)
{
    struct widener *w = control->w;
    for (unsigned i = first; i < end; i++) {
        const struct block *block = w->divergence->cfg->order.items[i];
        if (!start_of(control, block))
            continue;
        begin_block(control, block);
        if (gets_full_copy(control, block)) {
            emit_full_copy(control, block);
            begin_block(control, block);
        }
        if (block->ref)
            emit_block(control, block);
        else if (block->loop)
            emit_loop_end(control, block);
        else
            emit_exit(control);
    }
}

void widen_body(struct widener *w, bool result_is_uniform)
{
    node_list order = w->divergence->cfg->order;
    struct control control = {.w = w, .blocks = NEW(struct emitted_block, order.count + 1)};
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(w->function));
    if (!result_is_uniform && LLVMGetTypeKind(result) != LLVMVoidTypeKind) {
        control.result_variable = build_variable(w->builder, result);
        clear_variable(w, control.result_variable, LLVMGetPoison);
    }
    prepare(&control);
    control.blocks[0].mask = w->mask;
    LLVMBuildBr(w->builder, control.blocks[0].start);

    emit_blocks(&control, 0, order.count);
}
