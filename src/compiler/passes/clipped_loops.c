/* A window that is clipped at an edge, as in `for (i = max(x - 2, 0); i <= min(x + 2, n - 1); i++)`, has other bounds
 * in each work-item. It becomes a loop of a constant length with a test inside, so lanes stay in step, and the test
 * goes one way in all packets but those at an edge. */
#include "compiler/passes/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/foresight.h"
#include "compiler/analysis/shape.h"
#include "compiler/passes/work_item.h"
#include "compiler/support/notes.h"

enum { MOST_TURNS = 256, MAX_DEPTH = 6 };

/* value + offset */
struct limit {
    LLVMValueRef value;
    int64_t offset;
};
typedef ARRAY(struct limit) limit_list;

struct clipped_loop {
    LLVMBasicBlockRef header, before, latch, body, after;
    LLVMValueRef counter, start, end, test;
    bool is_signed, includes_end;
    struct limit first;
    int64_t turns;
};

/* Returns whether the value is made of ids and constants of the launch, and sets the flag if an id is among them. */
static bool tells_position(LLVMValueRef value, unsigned depth, bool *has_id)
{
    if (LLVMIsAArgument(value))
        for (unsigned i = 0; i < ITEM_LANE; i++)
            *has_id |= value == LLVMGetParam(LLVMGetParamParent(value), i);
    if (!LLVMIsAInstruction(value))
        return true;
    if (depth > 2 * MAX_DEPTH || !(LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || calls(value, "llvm.")))
        return false;
    for (unsigned i = 0; i < operand_count(value); i++)
        if (!tells_position(LLVMGetOperand(value, i), depth + 1, has_id))
            return false;
    return true;
}

static void list_limits(limit_list *limits, struct limit limit, const char *clamp, bool is_signed, unsigned depth)
{
    LLVMValueRef value = limit.value;
    PUSH(*limits, limit);
    if (depth == MAX_DEPTH)
        return;
    for (unsigned i = 0; calls(value, clamp) && i < 2; i++)
        list_limits(limits, (struct limit){LLVMGetOperand(value, i), limit.offset}, clamp, is_signed, depth + 1);
    if (LLVMGetInstructionOpcode(value) == LLVMAdd && LLVMIsAConstantInt(LLVMGetOperand(value, 1)) &&
        (is_signed ? LLVMGetNSW : LLVMGetNUW)(value)) {
        limit.offset = (int64_t)((uint64_t)limit.offset + (uint64_t)LLVMConstIntGetSExtValue(LLVMGetOperand(value, 1)));
        list_limits(limits, (struct limit){LLVMGetOperand(value, 0), limit.offset}, clamp, is_signed, depth + 1);
    }
}

struct term {
    LLVMValueRef value;
    int count;
};

struct sum {
    ARRAY(struct term) terms;
    uint64_t constant;
};

static void add_to_sum(struct sum *sum, LLVMValueRef value, int sign, unsigned depth)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (LLVMIsAConstantInt(value)) {
        sum->constant += (uint64_t)sign * (uint64_t)LLVMConstIntGetSExtValue(value);
    } else if (depth < MAX_DEPTH && (opcode == LLVMAdd || opcode == LLVMSub)) {
        add_to_sum(sum, LLVMGetOperand(value, 0), sign, depth + 1);
        add_to_sum(sum, LLVMGetOperand(value, 1), opcode == LLVMSub ? -sign : sign, depth + 1);
    } else {
        FOR_EACH (term, sum->terms) {
            if (term->value == value) {
                term->count += sign;
                return;
            }
        }
        PUSH(sum->terms, {value, sign});
    }
}

/* Negative unless it is a constant. */
static int64_t distance(struct limit from, struct limit to)
{
    struct sum sum = {.constant = (uint64_t)to.offset - (uint64_t)from.offset};
    add_to_sum(&sum, to.value, 1, 0);
    add_to_sum(&sum, from.value, -1, 0);
    FOR_EACH (term, sum.terms)
        if (term->count)
            return -1;
    return (int64_t)sum.constant;
}

static bool find_hull(struct clipped_loop *clipped)
{
    limit_list lows = {0}, highs = {0};
    bool is_signed = clipped->is_signed, has_id = false;
    if (!tells_position(clipped->start, 0, &has_id) || !tells_position(clipped->end, 0, &has_id) || !has_id ||
        distance((struct limit){clipped->start, 0}, (struct limit){clipped->end, 0}) >= 0)
        return false;
    list_limits(&lows, (struct limit){clipped->start, 0}, is_signed ? "llvm.smax." : "llvm.umax.", is_signed, 0);
    list_limits(&highs, (struct limit){clipped->end, 0}, is_signed ? "llvm.smin." : "llvm.umin.", is_signed, 0);
    clipped->turns = MOST_TURNS + 1;
    FOR_EACH (low, lows) {
        FOR_EACH (high, highs) {
            int64_t length = distance(*low, *high);
            if (length > 0 && length < clipped->turns - clipped->includes_end) {
                clipped->turns = length + clipped->includes_end;
                clipped->first = *low;
            }
        }
    }
    return clipped->turns <= MOST_TURNS;
}

static bool read_test(struct clipped_loop *clipped, bool stays_if_true)
{
    static const struct {
        LLVMIntPredicate predicate;
        bool is_signed, is_less, is_strict;
    } kinds[] = {{LLVMIntSLT, true, true, true},   {LLVMIntSLE, true, true, false},  {LLVMIntSGT, true, false, true},
                 {LLVMIntSGE, true, false, false}, {LLVMIntULT, false, true, true},  {LLVMIntULE, false, true, false},
                 {LLVMIntUGT, false, false, true}, {LLVMIntUGE, false, false, false}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].predicate != LLVMGetICmpPredicate(clipped->test))
            continue;
        bool counter_is_left = kinds[i].is_less == stays_if_true;
        clipped->counter = LLVMIsAPHINode(LLVMGetOperand(clipped->test, !counter_is_left));
        clipped->end = LLVMGetOperand(clipped->test, counter_is_left);
        clipped->is_signed = kinds[i].is_signed;
        clipped->includes_end = kinds[i].is_strict != stays_if_true;
        return clipped->counter && LLVMGetInstructionParent(clipped->counter) == clipped->header &&
               LLVMGetIntTypeWidth(LLVMTypeOf(clipped->counter)) >= 32;
    }
    return false;
}

/* The added turns run the header alone, with other values of the counter. */
static bool can_add_turns(const struct cfg *cfg, const struct loop *loop, const struct clipped_loop *clipped)
{
    FOR_EACH_INSTRUCTION (instruction, clipped->header)
        if (address_of(instruction) || has_side_effects(instruction))
            return false;
    FOR_EACH_USE (use, clipped->counter) {
        LLVMValueRef user = LLVMGetUser(use);
        if (user != clipped->test &&
            (!is_made_in(cfg, loop, user) || LLVMGetInstructionParent(user) == clipped->header))
            return false;
    }
    for (unsigned i = loop->header->index; i < loop->end->index; i++)
        for (LLVMValueRef next = cfg->order.items[i]->ref ? LLVMGetFirstInstruction(cfg->order.items[i]->ref) : NULL;
             next; next = LLVMGetNextInstruction(next))
            if (calls(next, "__clarion_")) /* where lanes meet, and must keep their turns */
                return false;
    return !LLVMGetNextUse(LLVMGetFirstUse(clipped->test));
}

static bool recognise(const struct cfg *cfg, const struct loop *loop, struct clipped_loop *clipped)
{
    const struct block *header = loop->header;
    if (header->successors.count != 2 || header->predecessors.count != 2 || !leaves_loop(header) ||
        is_whole_loop(header))
        return false;
    bool stays_if_true = loop_contains(loop, header->successors.items[0]);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(header->ref);
    *clipped = (struct clipped_loop){.header = header->ref,
                                     .before = header->dominator->ref,
                                     .latch = LLVMGetInstructionParent(back_branch_of(loop)),
                                     .body = header->successors.items[!stays_if_true]->ref,
                                     .after = header->successors.items[stays_if_true]->ref,
                                     .test = LLVMIsAICmpInst(LLVMGetCondition(branch))};
    if (!clipped->test || !read_test(clipped, stays_if_true) || LLVMIsAPHINode(LLVMGetFirstInstruction(clipped->body)))
        return false;
    LLVMValueRef next = incoming_from(clipped->counter, clipped->latch);
    clipped->start = incoming_from(clipped->counter, clipped->before);
    return LLVMGetInstructionOpcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == clipped->counter &&
           LLVMGetOperand(next, 1) == LLVMConstInt(LLVMTypeOf(next), 1, false) && find_hull(clipped) &&
           can_add_turns(cfg, loop, clipped);
}

/* The old latch becomes the block where turns that ran and turns that were skipped meet. */
static void lengthen(const struct clipped_loop *clipped)
{
    LLVMValueRef back_branch = LLVMGetBasicBlockTerminator(clipped->latch);
    LLVMBuilderRef builder = builder_before(back_branch);
    LLVMBasicBlockRef ran = split_before(builder, back_branch), tests = LLVMInsertBasicBlock(clipped->latch, "");
    LLVMBuildBr(builder, clipped->latch);
    LLVMBasicBlockRef body = clipped->body == clipped->latch ? ran : clipped->body;
    LLVMPositionBuilderBefore(builder, back_branch);
    LLVMValueRef phi = LLVMGetFirstInstruction(clipped->header);
    for (; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
        LLVMValueRef merged = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
        LLVMAddIncoming(merged, (LLVMValueRef[]){incoming_from(phi, clipped->latch), phi},
                        (LLVMBasicBlockRef[]){ran, tests}, 2);
        LLVMSetOperand(phi, LLVMGetIncomingBlock(phi, 0) != clipped->latch, merged);
    }

    LLVMTypeRef type = LLVMTypeOf(clipped->counter);
    LLVMPositionBuilderBefore(builder, clipped->counter);
    LLVMValueRef turn = LLVMBuildPhi(builder, type, "");
    LLVMPositionBuilderBefore(builder, back_branch);
    LLVMValueRef next = LLVMBuildNSWAdd(builder, turn, LLVMConstInt(type, 1, false), "");
    LLVMAddIncoming(turn, (LLVMValueRef[]){LLVMConstNull(type), next},
                    (LLVMBasicBlockRef[]){clipped->before, clipped->latch}, 2);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(clipped->header));
    LLVMPositionBuilderAtEnd(builder, clipped->header);
    LLVMValueRef turns = LLVMConstInt(type, (uint64_t)clipped->turns, false);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, turn, turns, ""), tests, clipped->after);

    LLVMPositionBuilderAtEnd(builder, tests);
    LLVMValueRef offset = LLVMBuildAdd(builder, turn, LLVMConstInt(type, (uint64_t)clipped->first.offset, true), "");
    LLVMValueRef counter = LLVMBuildAdd(builder, clipped->first.value, offset, "");
    LLVMIntPredicate at_most = clipped->is_signed ? LLVMIntSLE : LLVMIntULE,
                     below = clipped->is_signed ? LLVMIntSLT : LLVMIntULT;
    LLVMValueRef has_begun = LLVMBuildICmp(builder, at_most, clipped->start, counter, "");
    LLVMValueRef goes_on = LLVMBuildICmp(builder, clipped->includes_end ? at_most : below, counter, clipped->end, "");
    LLVMBuildCondBr(builder, LLVMBuildAnd(builder, has_begun, goes_on, ""), body, clipped->latch);
    LLVMInstructionEraseFromParent(clipped->test);
    replace_instruction(clipped->counter, counter);
    LLVMDisposeBuilder(builder);
}

static bool lengthen_one_loop(LLVMValueRef function)
{
    const struct cfg *cfg = build_cfg(function);
    FOR_EACH (block, cfg->order) {
        struct clipped_loop clipped;
        if (is_header(*block) && recognise(cfg, (*block)->loop, &clipped)) {
            lengthen(&clipped);
            return true;
        }
    }
    return false;
}

static bool feeds_counter(LLVMValueRef value, unsigned depth)
{
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_test = LLVMIsAICmpInst(user) &&
                       (LLVMIsAPHINode(LLVMGetOperand(user, 0)) || LLVMIsAPHINode(LLVMGetOperand(user, 1)));
        if (LLVMIsAPHINode(user) || is_test ||
            (!depth && LLVMGetInstructionOpcode(user) == LLVMAdd && feeds_counter(user, 1)))
            return true;
    }
    return false;
}

bool may_have_clipped_loops(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        if (is_min_or_max(instruction) && feeds_counter(instruction, 0))
            return true;
    return false;
}

void unclip_loops(LLVMValueRef item_function)
{
    enum { MOST_LOOPS = 32 }; /* each of which costs a new analysis */
    for (unsigned i = 0; i < MOST_LOOPS && lengthen_one_loop(item_function); i++)
        add_note("clipped loops run whole, with a test inside");
}
