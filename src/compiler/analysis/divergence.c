#include "compiler/analysis/divergence.h"

#include "compiler/analysis/access.h"

static const char interleaved_tag[] = "clarion.interleaved";

/* Lanes may be waiting at `target`, sent by blocks up to `latest_source`. */
struct wait {
    struct block *target;
    int latest_source;
};
typedef ARRAY(struct wait) wait_list;

struct walk {
    struct divergence *divergence;
    wait_list *waits; /* on arrival at each block */
    bool changed;
};

void mark_interleaved(LLVMValueRef instruction)
{
    set_metadata(instruction, interleaved_tag, LLVMMDNode(NULL, 0));
}

bool is_interleaved(LLVMValueRef instruction)
{
    return get_metadata(instruction, interleaved_tag) != NULL;
}

uint64_t lane_stride(LLVMValueRef alloca)
{
    uint64_t size = size_of(module_of(alloca), LLVMGetAllocatedType(alloca));
    size *= LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0));
    return align_up(size ? size : 1, LLVMGetAlignment(alloca));
}

struct shape shape_of(const struct divergence *divergence, LLVMValueRef value)
{
    const struct shape *shape = map_get(&divergence->shapes, value);
    if (shape)
        return *shape;
    return LLVMIsAInstruction(value) ? (struct shape){.kind = SHAPE_UNKNOWN_YET} : UNIFORM_SHAPE;
}

struct flow *flow_of(const struct divergence *divergence, const struct block *block)
{
    return &divergence->flow[block->index];
}

static void raise_flag(struct walk *walk, bool *flag)
{
    walk->changed |= !*flag;
    *flag = true;
}

static void widen_shape(struct walk *walk, LLVMValueRef value, struct shape shape)
{
    struct shape *known = map_get(&walk->divergence->shapes, value);
    if (!known) {
        known = NEW(struct shape, 1);
        map_put(&walk->divergence->shapes, value, known);
    }
    shape = join_shapes(*known, shape);
    walk->changed |= !same_shape(*known, shape);
    *known = shape;
}

static struct shape phi_shape(const struct divergence *divergence, const struct block *block, LLVMValueRef phi)
{
    if (flow_of(divergence, block)->is_rejoined)
        return VARYING_SHAPE;
    struct shape shape = {.kind = SHAPE_UNKNOWN_YET};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        shape = join_shapes(shape, shape_of(divergence, LLVMGetIncomingValue(phi, i)));
    return shape;
}

static struct shape instruction_shape(struct divergence *divergence, LLVMValueRef instruction)
{
    if (LLVMIsAAllocaInst(instruction)) {
        if (!divergence->options.width)
            return VARYING_SHAPE;
        return strided_shape(is_interleaved(instruction) ? 0 : (int64_t)lane_stride(instruction));
    }
    if (calls(instruction, "__clarion_ballot") || calls(instruction, STRAGGLER_PRIMITIVE) ||
        (calls(instruction, LEADING_COUNTER) && divergence->options.width))
        return UNIFORM_SHAPE;
    if (calls(instruction, "__clarion_shuffle_"))
        return is_uniform(shape_of(divergence, LLVMGetOperand(instruction, 1))) ? UNIFORM_SHAPE : VARYING_SHAPE;
    if (is_atomic(instruction) || (LLVMIsACallInst(instruction) && has_side_effects(instruction)) ||
        is_interleaved(instruction))
        return VARYING_SHAPE;

    for (unsigned i = 0; i < operand_count(instruction); i++) {
        if (is_uniform(shape_of(divergence, LLVMGetOperand(instruction, i))))
            continue;
        struct derivation derivation = derive_shape(divergence, instruction);
        if (derivation.period && derivation.period < divergence->shortest_period)
            divergence->shortest_period = derivation.period;
        divergence->has_clamp |= derivation.rule == RULE_CLAMP || derivation.rule == RULE_SLOPE ||
                                 derivation.rule == RULE_TEST || derivation.rule == RULE_SELECT_ONE_SIDE;
        return derivation.shape;
    }
    return UNIFORM_SHAPE;
}

static void add_wait(wait_list *waits, struct wait wait)
{
    FOR_EACH (known, *waits) {
        if (known->target == wait.target) {
            if (known->latest_source < wait.latest_source)
                known->latest_source = wait.latest_source;
            return;
        }
    }
    PUSH(*waits, wait);
}

static struct block *earlier(struct block *a, struct block *b)
{
    return !a || (b && b->index < a->index) ? b : a;
}

struct block *next_block(const struct divergence *divergence, const struct block *from, struct block *to)
{
    const struct flow *flow = flow_of(divergence, from);
    if (is_back_edge(from, to))
        return flow_of(divergence, to)->heads_divergent_loop ? to->loop->end : to;
    struct block *next = earlier(flow->waiting, to);
    if (flow->branch == BRANCH_DIVERGENT)
        FOR_EACH (other, from->successors)
            if (!is_back_edge(from, *other))
                next = earlier(next, *other);
    return next;
}

/* Takes in the lanes that wait here, and finds whether any that were active in the parent are still elsewhere. */
static wait_list arrive(struct walk *walk, struct block *block)
{
    struct flow *flow = flow_of(walk->divergence, block);
    bool lanes_are_missing = flow->heads_divergent_loop || !block->parent;
    wait_list remaining = {0};
    if (flow->heads_divergent_loop)
        PUSH(remaining, {block->loop->end, -1});
    FOR_EACH (wait, walk->waits[block->index]) {
        if (wait->target == block) {
            raise_flag(walk, &flow->is_rejoined);
            continue;
        }
        lanes_are_missing |= block->parent && wait->latest_source >= (int)block->parent->index;
        PUSH(remaining, *wait);
    }
    flow->mask_owner = lanes_are_missing ? block : flow_of(walk->divergence, block->parent)->mask_owner;
    flow->waiting = NULL;
    FOR_EACH (wait, remaining)
        flow->waiting = earlier(flow->waiting, wait->target);
    return remaining;
}

static void go_to(struct walk *walk, const struct block *next, wait_list waits, bool after_side_effect)
{
    struct flow *flow = flow_of(walk->divergence, next);
    flow->is_reached = true;
    if (after_side_effect)
        raise_flag(walk, &flow->follows_side_effect);
    FOR_EACH (wait, waits)
        add_wait(&walk->waits[next->index], *wait);
}

static void classify_branch(struct walk *walk, const struct block *block, bool after_side_effect)
{
    struct divergence *divergence = walk->divergence;
    if (block->successors.count < 2)
        return;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->ref);
    LLVMValueRef condition =
        LLVMIsABranchInst(terminator) ? LLVMGetCondition(terminator) : LLVMGetOperand(terminator, 0);
    if (is_uniform(shape_of(divergence, condition)) || is_always_unanimous(divergence, condition))
        return;
    /* Lanes that leave a loop at different times are the rule, unless their counters and their ends are in step. */
    bool speculated = divergence->options.may_bail && !after_side_effect &&
                      (leaves_loop(block) ? compares_in_step : tests_position)(divergence, condition);
    enum branch_kind kind = speculated ? BRANCH_SPECULATED : BRANCH_DIVERGENT;
    struct flow *flow = flow_of(divergence, block);
    if (flow->branch < kind) {
        flow->branch = kind;
        walk->changed = true;
    }
}

static void take_edge(struct walk *walk, struct block *from, struct block *to, wait_list waits, bool after_side_effect)
{
    struct divergence *divergence = walk->divergence;
    const struct flow *flow = flow_of(divergence, from);
    bool diverges = flow->branch == BRANCH_DIVERGENT;
    for (struct loop *loop = from->loop; loop && !loop_contains(loop, to); loop = loop->parent)
        if (diverges || (flow->waiting && loop_contains(loop, flow->waiting)))
            raise_flag(walk, &flow_of(divergence, loop->header)->heads_divergent_loop);

    struct block *next = next_block(divergence, from, to);
    if (is_back_edge(from, to)) {
        go_to(walk, next, next == to ? (wait_list){0} : waits, after_side_effect);
        return;
    }
    go_to(walk, next, waits, after_side_effect);
    if (diverges || next != to)
        add_wait(&walk->waits[next->index], (struct wait){to, (int)from->index});
}

static void visit(struct walk *walk, struct block *block)
{
    struct divergence *divergence = walk->divergence;
    struct flow *flow = flow_of(divergence, block);
    wait_list waits = arrive(walk, block);
    bool after_side_effect = flow->follows_side_effect;
    if (!block->ref) {
        if (block->loop)
            go_to(walk, block->loop->header, (wait_list){0}, after_side_effect);
        if (flow->waiting)
            go_to(walk, flow->waiting, waits, after_side_effect);
        return;
    }
    /* The packet skips a block that no lane reaches, and this is the only way on if an endless loop follows. */
    if (flow->mask_owner == block && flow->waiting)
        go_to(walk, flow->waiting, waits, after_side_effect);
    FOR_EACH_INSTRUCTION (instruction, block->ref) {
        after_side_effect |= has_side_effects(instruction);
        widen_shape(walk, instruction,
                    LLVMIsAPHINode(instruction) ? phi_shape(divergence, block, instruction)
                                                : instruction_shape(divergence, instruction));
    }
    classify_branch(walk, block, after_side_effect);
    FOR_EACH (to, block->successors)
        take_edge(walk, block, *to, waits, after_side_effect);
}

struct divergence *analyse_divergence(LLVMValueRef function, struct divergence_options options)
{
    struct divergence *divergence = NEW(struct divergence, 1);
    struct cfg *cfg = build_cfg(function);
    *divergence = (struct divergence){options, cfg, NEW(struct flow, cfg->order.count), .shortest_period = UINT64_MAX};
    struct walk walk = {divergence, NEW(wait_list, cfg->order.count), true};
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        widen_shape(&walk, LLVMGetParam(function, i), options.parameters[i]);

    /* Start by assuming that all is uniform, and retract until nothing changes. */
    while (walk.changed) {
        walk.changed = false;
        for (unsigned i = 0; i < cfg->order.count; i++) {
            walk.waits[i].count = 0;
            divergence->flow[i].is_reached = i == 0;
        }
        FOR_EACH (block, cfg->order)
            if (flow_of(divergence, *block)->is_reached)
                visit(&walk, *block);
    }
    return divergence;
}
