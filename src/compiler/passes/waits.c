#include "compiler/passes/waits.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/progress.h"
#include "compiler/passes/pipeline.h"

/* The thread that is waited for may need this one's core. */
enum { TURNS_BETWEEN_YIELDS = 4096 };

struct survey {
    const struct item *item;
    write_table writes; /* all of the kernel's */
    enum waiting waiting;
    value_list back_branches, counter_starts;
    struct map searched, polling; /* functions */
};

static bool reads_shared_memory(const struct survey *survey, LLVMValueRef read)
{
    struct memory_object object = object_of(survey->item, read);
    if (!address_of(read) || !LLVMGetFirstUse(read) || object.space == SPACE_PRIVATE)
        return false;
    FOR_EACH (entry, survey->writes)
        if (entry->object.space != SPACE_PRIVATE && may_overlap(entry->object, object))
            return true;
    return false;
}

/* With a read that the program has marked as one of changing memory. */
static bool polls(struct survey *survey, LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    if (!callee)
        return reads_shared_memory(survey, instruction) && has_side_effects(instruction);
    if (set_add(&survey->searched, callee))
        FOR_EACH_INSTRUCTION_IN (inner, callee)
            if (polls(survey, inner))
                set_add(&survey->polling, callee);
    return map_get(&survey->polling, callee);
}

static bool has_in_every_turn(const struct exit_causes *causes, bool (*is_sought)(LLVMValueRef instruction))
{
    FOR_EACH (block, causes->every_turn)
        FOR_EACH_INSTRUCTION (instruction, (*block)->ref)
            if (is_sought(instruction))
                return true;
    return false;
}

static bool is_fence(LLVMValueRef instruction)
{
    return LLVMIsAFenceInst(instruction);
}

/* The test, such as get_local_id(0) == 0, by which only one work-item of a group gets here; or null. */
static LLVMValueRef lone_item_test(const struct item *item, const struct cfg *cfg, LLVMValueRef instruction)
{
    for (struct block *block = block_holding(cfg, instruction); block && block->dominator; block = block->dominator) {
        const struct block *above = block->dominator;
        if (block->predecessors.count != 1 || above->successors.count != 2)
            continue;
        LLVMValueRef test = LLVMGetCondition(LLVMGetBasicBlockTerminator(above->ref));
        if (LLVMGetICmpPredicate(test) != LLVMIntEQ || above->successors.items[0] != block ||
            !LLVMIsAConstantInt(LLVMGetOperand(test, 1)))
            continue;
        LLVMValueRef id = LLVMGetOperand(test, 0);
        if (id == LLVMGetParam(item->function, ITEM_LOCAL_ID) ||
            (id == LLVMGetParam(item->function, ITEM_LANE) && item->variant->extent[0] <= item->sub_group_size))
            return test;
    }
    return NULL;
}

static bool can_packet_write(const struct survey *survey, const struct cfg *cfg, LLVMValueRef read)
{
    const struct variant *variant = survey->item->variant;
    LLVMValueRef reader = lone_item_test(survey->item, cfg, read);
    if (!reader || !variant->knows_local_size || variant->extent[1] * variant->extent[2] > 1)
        return true;
    FOR_EACH (entry, survey->writes) {
        if (!may_overlap(entry->object, object_of(survey->item, read)))
            continue;
        FOR_EACH (write, entry->writes) {
            LLVMValueRef writer = lone_item_test(survey->item, cfg, *write);
            if (!writer || !is_same_expression(reader, writer))
                return true;
        }
    }
    return false;
}

/* A plain load of memory that another work-item writes is a race, so it is taken for a wait only where the loop could
 * be nothing else, or has a fence. */
static void examine_loop(struct survey *survey, const struct cfg *cfg, const struct loop *loop)
{
    struct exit_causes causes = find_exit_causes(survey->item, cfg, loop);
    bool plain_reads_poll = has_in_every_turn(&causes, is_fence) || can_stand_still(&causes);
    value_list awaited = {0};
    FOR_EACH (read, causes.reads)
        if (polls(survey, *read) || (plain_reads_poll && reads_shared_memory(survey, *read)))
            PUSH(awaited, *read);
    if (!awaited.count || ends_by_itself(survey->item, &causes))
        return;
    bool group_keeps_step = has_in_every_turn(&causes, is_barrier);
    FOR_EACH (read, awaited) {
        if (LLVMIsALoadInst(*read))
            LLVMSetVolatile(*read, true);
        if (survey->waiting != WAITS_WITHIN_GROUP)
            survey->waiting =
                !group_keeps_step && can_packet_write(survey, cfg, *read) ? WAITS_WITHIN_GROUP : WAITS_BETWEEN_GROUPS;
    }
    PUSH(survey->back_branches, back_branch_of(loop));
    PUSH(survey->counter_starts, LLVMGetBasicBlockTerminator(loop->header->dominator->ref));
}

static void yield_now_and_then(LLVMValueRef start, LLVMValueRef back_branch)
{
    LLVMBuilderRef builder = builder_before(start);
    LLVMValueRef counter = build_variable(builder, LLVMInt32Type());
    LLVMBuildStore(builder, const_i32(0), counter);
    split_before(builder, back_branch);
    LLVMValueRef turns = LLVMBuildAdd(builder, LLVMBuildLoad2(builder, LLVMInt32Type(), counter, ""), const_i32(1), "");
    LLVMBuildStore(builder, turns, counter);
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(back_branch), yields = LLVMInsertBasicBlock(rest, "yield");
    LLVMValueRef since_yield = LLVMBuildURem(builder, turns, const_i32(TURNS_BETWEEN_YIELDS), "");
    build_likely_branch(builder, LLVMBuildIsNotNull(builder, since_yield, ""), rest, yields);
    LLVMPositionBuilderAtEnd(builder, yields);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidType(), NULL, 0, false);
    build_call(builder, declare_function(module_of(back_branch), "sched_yield", type), NULL, 0);
    LLVMBuildBr(builder, rest);
    LLVMDisposeBuilder(builder);
}

static void examine_function(struct survey *survey, LLVMValueRef function)
{
    const struct cfg *cfg = build_cfg(function);
    FOR_EACH (block, cfg->order)
        if (is_header(*block))
            examine_loop(survey, cfg, (*block)->loop);
}

/* A call's own writes are listed, so the call is not. */
static struct survey survey_writes(const struct item *item)
{
    struct survey survey = {.item = item};
    FOR_EACH_FUNCTION (function, item->kernel->module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (writes_memory(instruction) && (address_of(instruction) || calls(instruction, "llvm.mem")))
                add_write(&survey.writes, item, instruction);
    return survey;
}

static bool reads_what_it_writes(const struct item *item)
{
    struct survey survey = survey_writes(item);
    FOR_EACH_FUNCTION (function, item->kernel->module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (reads_shared_memory(&survey, instruction))
                return true;
    return false;
}

enum waiting prepare_waits(const struct item *item)
{
    LLVMModuleRef module = item->kernel->module;
    if (!reads_what_it_writes(item))
        return WAITS_NEVER;
    run_traced(module, NULL, NORMALISE);
    struct survey survey = survey_writes(item);
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            examine_function(&survey, function);
    for (unsigned i = 0; i < survey.back_branches.count; i++)
        yield_now_and_then(survey.counter_starts.items[i], survey.back_branches.items[i]);
    return survey.waiting;
}
