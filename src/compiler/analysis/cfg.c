#include "compiler/analysis/cfg.h"

enum { ASSUMED_TRIP_COUNT = 16 };

static struct block *discover(struct cfg *cfg, LLVMBasicBlockRef ref, node_list *postorder)
{
    struct block *block = map_get(&cfg->blocks, ref);
    if (block)
        return block;
    block = NEW(struct block, 1);
    block->ref = ref;
    map_put(&cfg->blocks, ref, block);

    /* Backwards, so that the first successor comes first in reverse postorder. */
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(ref);
    unsigned count = LLVMGetNumSuccessors(terminator);
    for (unsigned i = count; i-- > 0;) {
        struct block *successor = discover(cfg, LLVMGetSuccessor(terminator, i), postorder);
        PUSH(successor->predecessors, block);
    }
    for (unsigned i = 0; i < count; i++)
        PUSH(block->successors, map_get(&cfg->blocks, LLVMGetSuccessor(terminator, i)));
    block->postorder = postorder->count;
    PUSH(*postorder, block);
    return block;
}

static struct block *common_dominator(struct block *a, struct block *b)
{
    while (a != b) {
        if (a->postorder < b->postorder)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

bool is_back_edge(const struct block *from, const struct block *to)
{
    return to->ref && from->postorder <= to->postorder;
}

/* In a reducible graph, back edges do not affect dominance, so one pass is enough. */
static void find_dominators(node_list postorder)
{
    for (unsigned i = postorder.count; i-- > 0;) {
        struct block *block = postorder.items[i];
        FOR_EACH (from, block->predecessors)
            if (!is_back_edge(*from, block))
                block->dominator = block->dominator ? common_dominator(block->dominator, *from) : *from;
    }
}

static void gather_loop(struct loop *loop, struct block *block)
{
    if (block->loop) {
        struct loop *outermost = block->loop;
        while (outermost->parent)
            outermost = outermost->parent;
        if (outermost == loop)
            return;
        outermost->parent = loop;
        block = outermost->header;
    } else {
        block->loop = loop;
    }
    FOR_EACH (from, block->predecessors)
        gather_loop(loop, *from);
}

static void find_loops(node_list postorder)
{
    FOR_EACH (block, postorder) { /* inner loops first */
        FOR_EACH (from, (*block)->predecessors) {
            if (!is_back_edge(*from, *block))
                continue;
            if (!(*block)->loop) {
                (*block)->loop = NEW(struct loop, 1);
                (*block)->loop->header = *block;
            }
            gather_loop((*block)->loop, *from);
        }
    }
}

static bool is_nested_in(const struct loop *inner, const struct loop *outer)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}

static void build_tree(node_list postorder)
{
    for (unsigned i = postorder.count - 1; i-- > 0;) {
        struct block *block = postorder.items[i], *parent = block->dominator;
        while (!is_nested_in(block->loop, parent->loop))
            parent = parent->loop->header->dominator;
        block->parent = parent;
        PUSH(parent->children, block);
    }
}

static void place(struct cfg *cfg, struct block *block)
{
    struct loop *loop = block->loop;
    block->index = cfg->order.count;
    PUSH(cfg->order, block);
    if (is_header(block))
        loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
    FOR_EACH (child, block->children)
        place(cfg, *child);
    if (is_header(block)) {
        loop->end = NEW(struct block, 1);
        *loop->end = (struct block){.loop = loop, .parent = block};
        place(cfg, loop->end);
    }
    block->subtree_end = cfg->order.count;
}

struct cfg *build_cfg(LLVMValueRef function)
{
    struct cfg *cfg = NEW(struct cfg, 1);
    cfg->function = function;
    node_list postorder = {0};
    struct block *entry = discover(cfg, LLVMGetEntryBasicBlock(function), &postorder);
    find_dominators(postorder);
    find_loops(postorder);
    build_tree(postorder);

    struct block *exit = NEW(struct block, 1);
    exit->parent = entry;
    PUSH(entry->children, exit);
    FOR_EACH (block, postorder)
        if (!(*block)->successors.count)
            PUSH((*block)->successors, exit);
    place(cfg, entry);
    return cfg;
}

struct block *block_holding(const struct cfg *cfg, LLVMValueRef instruction)
{
    return map_get(&cfg->blocks, LLVMGetInstructionParent(instruction));
}

bool loop_contains(const struct loop *loop, const struct block *block)
{
    return loop->header->index <= block->index && block->index <= loop->end->index;
}

bool dominates(const struct block *earlier, const struct block *later)
{
    while (later->index > earlier->index)
        later = later->dominator;
    return later == earlier;
}

bool is_header(const struct block *block)
{
    return block->loop && block->loop->header == block;
}

bool is_whole_loop(const struct block *block)
{
    return is_header(block) && block->loop->end->index == block->index + 1;
}

struct block *latch_of(const struct loop *loop)
{
    struct block **from = loop->header->predecessors.items;
    while (!loop_contains(loop, *from))
        from++;
    return *from;
}

LLVMValueRef back_branch_of(const struct loop *loop)
{
    return LLVMGetBasicBlockTerminator(latch_of(loop)->ref);
}

LLVMValueRef free_back_branch(const struct loop *loop)
{
    LLVMValueRef branch = back_branch_of(loop);
    return has_loop_property(branch, "llvm.loop.unroll.") ? NULL : branch;
}

bool leaves_loop(const struct block *block)
{
    FOR_EACH (to, block->successors)
        if (block->loop && !loop_contains(block->loop, *to))
            return true;
    return false;
}

bool has_rare_side(const struct block *block)
{
    FOR_EACH (successor, block->successors)
        if ((*successor)->ref && is_unexpected((*successor)->ref) && !leaves_loop(block))
            return true;
    return false;
}

bool is_rare_side(const struct block *block)
{
    return block->ref && is_unexpected(block->ref) && has_rare_side(block->dominator);
}

double block_weight(const struct block *block)
{
    double weight = 1;
    for (const struct loop *loop = block->loop; loop; loop = loop->parent)
        weight *= ASSUMED_TRIP_COUNT;
    return weight;
}
