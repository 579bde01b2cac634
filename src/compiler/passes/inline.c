/* Inlining goes from the top down, a level in each round, so that constant arguments prune each callee as it is copied,
 * and so that the calls that remain in a huge kernel are to its large leaves. */
#include "compiler/passes/passes.h"

#include "compiler/support/map.h"

enum {
    TRIVIAL_SIZE = 30,
    CALLER_BUDGET = 12000,
    /* A function this large, called this often with nothing to gain from its arguments, is compiled once. */
    SHARED_SIZE = 150,
    SHARED_CALLS = 5,
};

struct callee {
    bool is_required;
    unsigned size;
    unsigned calls; /* from the function being filled */
    enum { UNDECIDED, INLINE, KEEP } decision;
};

static LLVMValueRef defined_callee(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    return callee && !LLVMIsDeclaration(callee) ? callee : NULL;
}

static void require_with_callers(struct map *required, LLVMValueRef function)
{
    if (!set_add(required, function))
        return;
    FOR_EACH_USE (use, function)
        if (LLVMIsAInstruction(LLVMGetUser(use)))
            require_with_callers(required, function_of(LLVMGetUser(use)));
}

static bool gains_from_arguments(LLVMValueRef call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        if (LLVMIsConstant(argument) || LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMPointerTypeKind)
            return true;
    }
    return false;
}

static bool is_worth_inlining(LLVMValueRef call, const struct callee *callee, unsigned caller_size)
{
    LLVMValueRef function = callee_of(call);
    if (callee->is_required)
        return true;
    if (find_attribute(function, WHOLE_FUNCTION, "noinline"))
        return false;
    if (callee->size <= TRIVIAL_SIZE || !LLVMGetNextUse(LLVMGetFirstUse(function)))
        return true;
    if (callee->size > SHARED_SIZE && callee->calls >= SHARED_CALLS && !gains_from_arguments(call))
        return false;
    return caller_size + (uint64_t)callee->size * callee->calls <= CALLER_BUDGET;
}

/* Returns whether it marked any. */
static bool mark_calls(LLVMValueRef caller, const struct map *required)
{
    struct map callees = {0};
    value_list calls = {0};
    FOR_EACH_INSTRUCTION_IN (instruction, caller) {
        LLVMValueRef function = defined_callee(instruction);
        if (!function)
            continue;
        if (!map_get(&callees, function)) {
            struct callee *callee = NEW(struct callee, 1);
            *callee = (struct callee){.is_required = map_get(required, function), .size = count_instructions(function)};
            map_put(&callees, function, callee);
        }
        ((struct callee *)map_get(&callees, function))->calls++;
        PUSH(calls, instruction);
    }

    bool marked = false;
    unsigned size = count_instructions(caller);
    FOR_EACH (call, calls) {
        struct callee *callee = map_get(&callees, callee_of(*call));
        if (callee->decision == UNDECIDED) {
            callee->decision = is_worth_inlining(*call, callee, size) ? INLINE : KEEP;
            size += callee->decision == INLINE ? callee->size * callee->calls : 0;
        }
        if (callee->decision == INLINE) {
            remove_attribute(*call, WHOLE_FUNCTION, "noinline");
            add_attribute(*call, WHOLE_FUNCTION, "alwaysinline", 0);
            marked = true;
        }
    }
    return marked;
}

static void fill(LLVMValueRef function, const struct map *required, struct map *filled)
{
    if (!set_add(filled, function))
        return;
    while (mark_calls(function, required))
        run_passes(LLVMGetGlobalParent(function), NULL, "always-inline");
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions)
        if (defined_callee(*instruction))
            fill(callee_of(*instruction), required, filled);
}

void inline_calls(LLVMValueRef root, bool (*must_inline)(LLVMValueRef function))
{
    struct map required = {0}, filled = {0};
    FOR_EACH_FUNCTION (function, LLVMGetGlobalParent(root)) {
        remove_attribute(function, WHOLE_FUNCTION, "alwaysinline"); /* which would work from the bottom up */
        if (must_inline(function))
            require_with_callers(&required, function);
    }
    fill(root, &required, &filled);
}
