#include "compiler/profile/data_dependence.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/builtin_code.h"
#include "compiler/support/map.h"

struct search {
    const struct item *item;
    struct map from_data;
    value_list pending, steered;
    /* Private or local memory holds data everywhere, once it does anywhere. */
    value_list reads[SPACE_GENERIC + 1];
};

bool points_to_settings(const struct item *item, LLVMValueRef pointer)
{
    LLVMValueRef origin = origin_of(pointer);
    return LLVMIsAGlobalVariable(origin) || origin == LLVMGetParam(item->function, ITEM_ARGUMENTS);
}

static void add(struct search *search, LLVMValueRef value)
{
    if (set_add(&search->from_data, value))
        PUSH(search->pending, value);
}

static void add_reads(struct search *search, enum address_space space)
{
    FOR_EACH (read, search->reads[space])
        add(search, *read);
    search->reads[space].count = 0;
}

static void fill_memory_at(struct search *search, LLVMValueRef pointer)
{
    enum address_space space = space_reached_by(pointer);
    if (space == SPACE_PRIVATE || space == SPACE_GENERIC)
        add_reads(search, SPACE_PRIVATE);
    if (space == SPACE_LOCAL || space == SPACE_GENERIC)
        add_reads(search, SPACE_LOCAL);
}

static void add_phis(struct search *search, LLVMBasicBlockRef block)
{
    FOR_EACH_PHI (phi, block)
        add(search, phi);
}

/* A builtin's branch picks among ways to its result, of which a rehearsal takes the usual one. */
static void follow_builtin_branch(struct search *search, LLVMValueRef branch)
{
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        LLVMBasicBlockRef way = LLVMGetSuccessor(branch, i);
        LLVMValueRef end = LLVMGetBasicBlockTerminator(way);
        add_phis(search, way);
        if (LLVMGetNumSuccessors(end) == 1 && predecessors_of(way).count == 1)
            add_phis(search, LLVMGetSuccessor(end, 0));
    }
}

static bool places_access(LLVMValueRef value, LLVMValueRef user)
{
    if (LLVMIsAMemIntrinsic(user))
        return !LLVMIsAMemSetInst(user) || value != LLVMGetOperand(user, 1);
    if (value != address_of(user))
        return false;
    enum address_space space = space_reached_by(value);
    return !LLVMIsALoadInst(user) || (space != SPACE_PRIVATE && space != SPACE_LOCAL);
}

static void follow_use(struct search *search, LLVMValueRef value, LLVMValueRef user)
{
    LLVMValueRef callee = callee_of(user);
    if (places_access(value, user) && !(LLVMIsALoadInst(user) && points_to_settings(search->item, value))) {
        PUSH(search->steered, user);
    } else if (LLVMIsAReturnInst(user)) {
        value_list calls = users_of(function_of(user));
        FOR_EACH (call, calls)
            add(search, *call);
    } else if (LLVMIsATerminatorInst(user)) {
        if (is_in_builtin(user))
            follow_builtin_branch(search, user);
        else
            PUSH(search->steered, user);
    } else if (callee && !LLVMIsDeclaration(callee)) {
        for (unsigned i = 0; i < LLVMCountParams(callee); i++)
            if (LLVMGetOperand(user, i) == value)
                add(search, LLVMGetParam(callee, i));
    } else {
        add(search, user);
    }
}

static void note_read(struct search *search, LLVMValueRef instruction)
{
    LLVMValueRef from = LLVMIsAStoreInst(instruction) ? NULL : address_of(instruction);
    if (LLVMIsAMemIntrinsic(instruction) && !LLVMIsAMemSetInst(instruction))
        from = LLVMGetOperand(instruction, 1);
    if (from && !points_to_settings(search->item, from))
        PUSH(search->reads[space_reached_by(from)], instruction);
}

value_list find_steering_by_data(const struct item *item)
{
    struct search search = {.item = item};
    FOR_EACH_FUNCTION (function, item->kernel->module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            note_read(&search, instruction);
    add_reads(&search, SPACE_GLOBAL);
    add_reads(&search, SPACE_CONSTANT);
    add_reads(&search, SPACE_GENERIC);
    while (search.pending.count) {
        LLVMValueRef value = search.pending.items[--search.pending.count];
        if (LLVMIsAMemIntrinsic(value))
            fill_memory_at(&search, LLVMGetOperand(value, 0));
        else if (address_of(value) && !LLVMIsALoadInst(value))
            fill_memory_at(&search, address_of(value));
        FOR_EACH_USE (use, value)
            follow_use(&search, value, LLVMGetUser(use));
    }
    return search.steered;
}
