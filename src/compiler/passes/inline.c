/* Inlining goes from the top down, a level in each round, so that constant arguments prune each callee as it is copied.
 * Each function may grow by a bounded amount, so the result is linear in the source, but for what must be inlined. */
#include "compiler/passes/passes.h"

#include "compiler/support/map.h"
#include "util/numbers.h"

enum {
    TRIVIAL_SIZE = 30,
    ROOT_BUDGET = 12000,
    CALLEE_GROWTH = 3000,
    /* A function this large, called this often with nothing to gain from its arguments, is compiled once. */
    SHARED_SIZE = 150,
    SHARED_CALLS = 5,
};

struct callee {
    bool is_required, gets_constants;
    unsigned size, whole_size; /* the second with all that it calls inlined */
    unsigned calls;            /* from the function being filled */
    enum { UNDECIDED, INLINE, KEEP } decision;
};

struct inliner {
    struct map required, filled, whole_sizes;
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

static unsigned whole_size_of(struct inliner *inliner, LLVMValueRef function)
{
    unsigned *size = map_get(&inliner->whole_sizes, function);
    if (size)
        return *size;
    size = NEW(unsigned, 1);
    map_put(&inliner->whole_sizes, function, size);
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        LLVMValueRef callee = defined_callee(instruction);
        *size = smaller(INT32_MAX, (uint64_t)*size + (callee ? whole_size_of(inliner, callee) : 1));
    }
    return *size;
}

static bool passes_any(LLVMValueRef call, bool (*is_sought)(LLVMValueRef argument))
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (is_sought(LLVMGetOperand(call, i)))
            return true;
    return false;
}

static bool is_constant(LLVMValueRef argument)
{
    return LLVMIsConstant(argument);
}

static bool is_pointer(LLVMValueRef argument)
{
    return LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMPointerTypeKind;
}

static bool is_worth_inlining(LLVMValueRef call, const struct callee *callee, int64_t room)
{
    LLVMValueRef function = callee_of(call);
    if (callee->is_required)
        return true;
    if (find_attribute(function, WHOLE_FUNCTION, "noinline"))
        return false;
    if (callee->whole_size <= TRIVIAL_SIZE || !LLVMGetNextUse(LLVMGetFirstUse(function)))
        return true;
    if (callee->size > SHARED_SIZE && callee->calls >= SHARED_CALLS && !passes_any(call, is_constant) &&
        !passes_any(call, is_pointer))
        return false;
    /* Where not all will fit, a few calls to the outer function cost less than many to the inner ones. */
    bool may_shrink = callee->gets_constants || callee->calls == 1;
    return (int64_t)(may_shrink ? callee->size : callee->whole_size) * callee->calls <= room;
}

/* Returns whether it marked any. */
static bool mark_calls(struct inliner *inliner, LLVMValueRef caller, unsigned budget)
{
    struct map callees = {0};
    value_list calls = {0};
    FOR_EACH_INSTRUCTION_IN (instruction, caller) {
        LLVMValueRef function = defined_callee(instruction);
        if (!function)
            continue;
        struct callee *callee = map_get(&callees, function);
        if (!callee) {
            callee = NEW(struct callee, 1);
            *callee = (struct callee){.is_required = map_get(&inliner->required, function),
                                      .size = count_instructions(function),
                                      .whole_size = whole_size_of(inliner, function)};
            map_put(&callees, function, callee);
        }
        callee->calls++;
        callee->gets_constants |= passes_any(instruction, is_constant);
        PUSH(calls, instruction);
    }

    bool marked = false;
    int64_t room = (int64_t)budget - count_instructions(caller);
    FOR_EACH (call, calls) {
        struct callee *callee = map_get(&callees, callee_of(*call));
        if (callee->decision == UNDECIDED) {
            callee->decision = is_worth_inlining(*call, callee, room) ? INLINE : KEEP;
            room -= callee->decision == INLINE ? (int64_t)callee->size * callee->calls : 0;
        }
        if (callee->decision == INLINE) {
            remove_attribute(*call, WHOLE_FUNCTION, "noinline");
            add_attribute(*call, WHOLE_FUNCTION, "alwaysinline", 0);
            marked = true;
        }
    }
    return marked;
}

static void fill(struct inliner *inliner, LLVMValueRef function, unsigned budget)
{
    while (mark_calls(inliner, function, budget))
        run_passes(LLVMGetGlobalParent(function), NULL, "always-inline");
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions) {
        LLVMValueRef callee = defined_callee(*instruction);
        if (callee && set_add(&inliner->filled, callee))
            fill(inliner, callee, count_instructions(callee) + CALLEE_GROWTH);
    }
}

/* The widener can pass an address, but not the copy that `byval` asks for. */
static void copy_in_callers(LLVMValueRef function, unsigned parameter)
{
    LLVMAttributeRef by_value = find_attribute(function, parameter + 1, "byval");
    if (!by_value)
        return;
    LLVMTypeRef type = LLVMGetTypeAttributeValue(by_value);
    LLVMAttributeRef declared = find_attribute(function, parameter + 1, "align");
    unsigned alignment = declared ? (unsigned)LLVMGetEnumAttributeValue(declared) : 1;
    value_list calls = users_of(function);
    FOR_EACH (call, calls) {
        LLVMBuilderRef builder = builder_before(*call);
        LLVMValueRef copy = build_variable(builder, type);
        LLVMSetAlignment(copy, (unsigned)max_size(alignment, LLVMGetAlignment(copy)));
        unsigned unit = smaller(alignment, sizeof(uint32_t));
        LLVMBuildMemCpy(builder, copy, unit, LLVMGetOperand(*call, parameter), unit,
                        const_i64(size_of(LLVMGetGlobalParent(function), type)));
        LLVMSetOperand(*call, parameter, copy);
        remove_attribute(*call, parameter + 1, "byval");
        LLVMDisposeBuilder(builder);
    }
    remove_attribute(function, parameter + 1, "byval");
    remove_attribute(function, WHOLE_FUNCTION, "memory"); /* which did not count the copy */
    add_attribute(function, parameter + 1, "noalias", 0);
}

void inline_calls(LLVMValueRef root, bool (*must_inline)(LLVMValueRef function))
{
    struct inliner inliner = {0};
    FOR_EACH_FUNCTION (function, LLVMGetGlobalParent(root)) {
        remove_attribute(function, WHOLE_FUNCTION, "alwaysinline"); /* which would work from the bottom up */
        if (must_inline(function))
            require_with_callers(&inliner.required, function);
    }
    fill(&inliner, root, ROOT_BUDGET);
    FOR_EACH_FUNCTION (function, LLVMGetGlobalParent(root))
        for (unsigned i = 0; map_get(&inliner.filled, function) && i < LLVMCountParams(function); i++)
            copy_in_callers(function, i);
}
