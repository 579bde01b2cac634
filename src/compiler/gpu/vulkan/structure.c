/* The blocks are laid out anew by their tree of analysis/cfg.h. A block with one way in goes inside the branch that
 * leads to it. Any other follows the code of its parent: a jump to it only sets its flag, and falls through to there.
 * It tests that flag only if control may arrive with another goal, so a structured program keeps its shape. And since
 * no block runs twice for work-items that parted, they meet again as early as they can. */
#include "compiler/gpu/vulkan/structure.h"

#include "compiler/analysis/cfg.h"
#include "compiler/passes/pipeline.h"

/* lavapipe silently ignores conditions beyond 80 levels. */
enum { DEEPEST_NESTING = 64 };

/* The variables that stand in for a block's flag and phis while the edges change. */
struct arrival {
    LLVMValueRef flag;
    value_list phis, variables;
};

struct open_loop {
    const struct loop *loop;
    LLVMBasicBlockRef merge;
    node_list exits;
};

struct layout {
    struct shader *shader;
    LLVMBuilderRef builder;
    struct arrival *arrivals; /* by the block's index */
    struct open_loop *loop;
    bool is_flat;
};

/* A node_list below holds the goals with which control may be at the builder. With none, the block there is closed. */
static node_list lay_out_tree(struct layout *layout, struct block *block);

static void add_goals(node_list *goals, node_list more, const struct block *except)
{
    FOR_EACH (goal, more) {
        bool is_new = *goal != except;
        FOR_EACH (known, *goals)
            is_new &= *known != *goal;
        if (is_new)
            PUSH(*goals, *goal);
    }
}

static LLVMBasicBlockRef new_block(void)
{
    return LLVMCreateBasicBlockInContext(LLVMGetGlobalContext(), "");
}

static void enter(const struct layout *layout, LLVMBasicBlockRef block)
{
    LLVMAppendExistingBasicBlock(layout->shader->function, block);
    LLVMPositionBuilderAtEnd(layout->builder, block);
}

static void head_construct(const struct layout *layout, LLVMBasicBlockRef merge, LLVMBasicBlockRef latch)
{
    struct construct *construct = NEW(struct construct, 1);
    *construct = (struct construct){merge, latch};
    map_put(&layout->shader->constructs, LLVMGetInsertBlock(layout->builder), construct);
}

/* Enters the side for which the condition is as wanted. The other is the merge, unless that is given too. */
static LLVMBasicBlockRef begin_selection(const struct layout *layout, LLVMValueRef condition, bool wanted,
                                         LLVMBasicBlockRef other)
{
    LLVMBasicBlockRef side = new_block(), merge = new_block();
    other = other ? other : merge;
    head_construct(layout, merge, NULL);
    LLVMBuildCondBr(layout->builder, condition, wanted ? side : other, wanted ? other : side);
    enter(layout, side);
    return merge;
}

static void end_side(const struct layout *layout, node_list goals, LLVMBasicBlockRef merge)
{
    if (goals.count)
        LLVMBuildBr(layout->builder, merge);
}

static void enter_merge(const struct layout *layout, node_list goals, LLVMBasicBlockRef merge)
{
    enter(layout, merge);
    if (!goals.count)
        LLVMBuildUnreachable(layout->builder);
}

static bool lies_in_branch(const struct layout *layout, const struct block *block)
{
    if (is_header(block))
        return true; /* that of its preheader */
    return !layout->is_flat && block->predecessors.count == 1 && block->predecessors.items[0] == block->parent;
}

static LLVMValueRef read_flag(const struct layout *layout, const struct block *block)
{
    return LLVMBuildLoad2(layout->builder, LLVMInt1Type(), layout->arrivals[block->index].flag, "");
}

static void set_flag(const struct layout *layout, const struct block *block, bool value)
{
    LLVMBuildStore(layout->builder, LLVMConstInt(LLVMInt1Type(), value, false), layout->arrivals[block->index].flag);
}

/* Poison keeps the variables from living around the enclosing loops. */
static void forget_arrival(const struct layout *layout, const struct block *block)
{
    set_flag(layout, block, false);
    FOR_EACH (variable, layout->arrivals[block->index].variables)
        LLVMBuildStore(layout->builder, LLVMGetPoison(LLVMGetAllocatedType(*variable)), *variable);
}

static bool breaks(const struct layout *layout, const struct block *to)
{
    return layout->loop && !loop_contains(layout->loop->loop, to);
}

static node_list follow_edge(struct layout *layout, const struct block *from, struct block *to)
{
    const struct arrival *arrival = &layout->arrivals[to->index];
    for (unsigned i = 0; i < arrival->phis.count; i++) {
        unsigned way = 0;
        while (LLVMGetIncomingBlock(arrival->phis.items[i], way) != from->ref)
            way++;
        LLVMBuildStore(layout->builder, LLVMGetIncomingValue(arrival->phis.items[i], way), arrival->variables.items[i]);
    }
    if (lies_in_branch(layout, to) && !is_back_edge(from, to))
        return lay_out_tree(layout, to);
    set_flag(layout, to, true);
    node_list goals = {0};
    PUSH(goals, to);
    if (!breaks(layout, to))
        return goals;
    add_goals(&layout->loop->exits, goals, NULL);
    LLVMBuildBr(layout->builder, layout->loop->merge);
    return (node_list){0};
}

static node_list follow_both_edges(struct layout *layout, const struct block *block, LLVMValueRef condition)
{
    struct block *const *ways = block->successors.items;
    /* What follows a break stays out of its selection, so the exits of an unrolled loop do not nest. */
    for (unsigned way = 0; way < 2; way++) {
        if (!breaks(layout, ways[way]))
            continue;
        LLVMBasicBlockRef merge = begin_selection(layout, condition, way == 0, NULL);
        follow_edge(layout, block, ways[way]);
        enter(layout, merge);
        return follow_edge(layout, block, ways[!way]);
    }
    LLVMBasicBlockRef second_side = new_block(), merge = begin_selection(layout, condition, true, second_side);
    node_list goals = follow_edge(layout, block, ways[0]);
    end_side(layout, goals, merge);
    enter(layout, second_side);
    node_list others = follow_edge(layout, block, ways[1]);
    end_side(layout, others, merge);
    add_goals(&goals, others, NULL);
    enter_merge(layout, goals, merge);
    return goals;
}

static node_list move_code(struct layout *layout, const struct block *block)
{
    const struct arrival *arrival = &layout->arrivals[block->index];
    for (unsigned i = 0; i < arrival->phis.count; i++)
        LLVMReplaceAllUsesWith(
            arrival->phis.items[i],
            LLVMBuildLoad2(layout->builder, LLVMTypeOf(arrival->phis.items[i]), arrival->variables.items[i], ""));
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ref);
    for (LLVMValueRef next = LLVMGetFirstInstruction(block->ref); next != branch;) {
        LLVMValueRef instruction = next;
        next = LLVMGetNextInstruction(next);
        if (!LLVMIsAPHINode(instruction))
            move_instruction(layout->builder, instruction);
    }
    if (!LLVMGetNumSuccessors(branch)) {
        LLVMBuildRetVoid(layout->builder);
        return (node_list){0};
    }
    if (LLVMIsConditional(branch) && LLVMGetSuccessor(branch, 0) != LLVMGetSuccessor(branch, 1))
        return follow_both_edges(layout, block, LLVMGetCondition(branch));
    return follow_edge(layout, block, block->successors.items[0]);
}

static node_list lay_out_if_reached(struct layout *layout, struct block *block, node_list goals)
{
    if (goals.count == 1)
        return lay_out_tree(layout, block);
    LLVMBasicBlockRef merge = begin_selection(layout, read_flag(layout, block), true, NULL);
    node_list later = lay_out_tree(layout, block);
    end_side(layout, later, merge);
    enter(layout, merge);
    add_goals(&later, goals, block);
    return later;
}

static node_list lay_out_with_children(struct layout *layout, const struct block *block)
{
    FOR_EACH (child, block->children)
        if ((*child)->ref && !lies_in_branch(layout, *child))
            forget_arrival(layout, *child);
    node_list goals = move_code(layout, block);
    FOR_EACH (child, block->children)
        if ((*child)->ref && !lies_in_branch(layout, *child))
            goals = lay_out_if_reached(layout, *child, goals);
    return goals;
}

static node_list lay_out_loop(struct layout *layout, const struct block *header)
{
    struct open_loop loop = {header->loop, new_block(), {0}}, *outer = layout->loop;
    LLVMBasicBlockRef head = new_block(), body = new_block(), latch = new_block();
    LLVMBuildBr(layout->builder, head);
    enter(layout, head);
    head_construct(layout, loop.merge, latch);
    LLVMBuildBr(layout->builder, body);
    enter(layout, body);
    set_flag(layout, header, false);
    layout->loop = &loop;
    node_list goals = lay_out_with_children(layout, header);
    layout->loop = outer;
    if (goals.count > 1) { /* An inner loop was left for a block outside this one. */
        LLVMBasicBlockRef merge = begin_selection(layout, read_flag(layout, header), false, NULL);
        LLVMBuildBr(layout->builder, loop.merge);
        enter(layout, merge);
        add_goals(&loop.exits, goals, header);
    }
    LLVMBuildBr(layout->builder, latch);
    enter(layout, latch);
    LLVMBuildBr(layout->builder, head);
    enter_merge(layout, loop.exits, loop.merge);
    return loop.exits;
}

static node_list lay_out_tree(struct layout *layout, struct block *block)
{
    return is_header(block) ? lay_out_loop(layout, block) : lay_out_with_children(layout, block);
}

static struct arrival prepare_arrival(LLVMBuilderRef builder, LLVMBasicBlockRef block)
{
    struct arrival arrival = {.flag = LLVMBuildAlloca(builder, LLVMInt1Type(), "")};
    FOR_EACH_PHI (phi, block) {
        PUSH(arrival.phis, phi);
        PUSH(arrival.variables, LLVMBuildAlloca(builder, LLVMTypeOf(phi), ""));
    }
    return arrival;
}

static void delete_blocks(block_list blocks)
{
    FOR_EACH (block, blocks) {
        for (LLVMValueRef left; (left = LLVMGetLastInstruction(*block));) {
            if (LLVMGetFirstUse(left))
                LLVMReplaceAllUsesWith(left, LLVMGetPoison(LLVMTypeOf(left)));
            LLVMInstructionEraseFromParent(left);
        }
    }
    FOR_EACH (block, blocks)
        LLVMDeleteBasicBlock(*block);
}

/* Each block becomes a child of its loop's header, or of the entry. */
static void flatten_tree(const struct cfg *cfg)
{
    FOR_EACH (block, cfg->order)
        (*block)->children.count = 0;
    FOR_EACH (block, cfg->order) {
        if (!(*block)->parent || is_header(*block))
            continue;
        (*block)->parent = (*block)->loop ? (*block)->loop->header : cfg->order.items[0];
        PUSH((*block)->parent->children, *block);
    }
}

/* In LCSSA form a value leaves its loop only through a phi, so in the tree all others still dominate their uses. */
static void lay_out_function(struct shader *shader, bool is_flat)
{
    run_traced(shader->module, NULL, "function(lower-switch,unreachableblockelim)," NORMALISE);
    if (is_flat)
        run_traced(shader->module, NULL, "function(reg2mem)");
    struct cfg *cfg = build_cfg(shader->function);
    if (is_flat)
        flatten_tree(cfg);
    block_list old_blocks = {0};
    FOR_EACH_BLOCK (block, shader->function)
        PUSH(old_blocks, block);
    struct layout layout = {shader, LLVMCreateBuilder(), NEW(struct arrival, cfg->order.count), NULL, is_flat};
    shader->constructs = (struct map){0};
    enter(&layout, new_block());
    FOR_EACH (block, cfg->order)
        if ((*block)->ref)
            layout.arrivals[(*block)->index] = prepare_arrival(layout.builder, (*block)->ref);
    lay_out_tree(&layout, cfg->order.items[0]);
    LLVMDisposeBuilder(layout.builder);
    delete_blocks(old_blocks);
    run_traced(shader->module, NULL, "function(mem2reg,instsimplify,dce)");
}

static bool nests_too_deeply(const struct shader *shader)
{
    block_list merges = {0};
    FOR_EACH_BLOCK (block, shader->function) {
        merges.count -= merges.count && merges.items[merges.count - 1] == block;
        const struct construct *construct = map_get(&shader->constructs, block);
        if (construct)
            PUSH(merges, construct->merge);
        if (merges.count > DEEPEST_NESTING)
            return true;
    }
    return false;
}

void structure_control_flow(struct shader *shader)
{
    lay_out_function(shader, false);
    if (nests_too_deeply(shader))
        lay_out_function(shader, true);
}
