/* OpenCL forbids recursion, but most drivers look for it only after they have optimised. */
#include "compiler/link/link.h"
#include "compiler/passes/pipeline.h"
#include "compiler/support/edit.h"
#include "compiler/support/map.h"

#define SIMPLIFY "function(sroa,early-cse,sccp,correlated-propagation," COMBINE ",simplifycfg,tailcallelim)"

enum {
    MAX_DEPTH = 128,
    /* A function may call itself just once, with an argument that it has put right. */
    MAX_DEPTH_WITHOUT_CONSTANTS = 3,
    MAX_COPIED_INSTRUCTIONS = 50000,
};

/* Every cycle of calls passes through a head. */
struct cycles {
    value_list heads;
    struct map is_head, seen, finished;
    struct map leads_to_head;
};

static void visit(struct cycles *cycles, LLVMValueRef function)
{
    if (!set_add(&cycles->seen, function))
        return;
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        if (!callee)
            continue;
        visit(cycles, callee);
        if (!map_get(&cycles->finished, callee) && set_add(&cycles->is_head, callee))
            PUSH(cycles->heads, callee);
        if (map_get(&cycles->is_head, callee) || map_get(&cycles->leads_to_head, callee))
            set_add(&cycles->leads_to_head, function);
    }
    set_add(&cycles->finished, function);
}

static struct cycles find_cycles(LLVMModuleRef module)
{
    struct cycles cycles = {0};
    FOR_EACH_FUNCTION (function, module)
        visit(&cycles, function);
    return cycles;
}

/* Returns how many instructions that will copy. */
static unsigned mark_for_inlining(LLVMValueRef call)
{
    remove_attribute(call, WHOLE_FUNCTION, "noinline");
    add_attribute(call, WHOLE_FUNCTION, "alwaysinline", 0);
    return count_instructions(callee_of(call));
}

/* Brings the rest of each cycle into its head, where tail calls can then become loops. */
static void shorten_cycles(LLVMModuleRef module, const struct cycles *cycles)
{
    for (unsigned copied = 0, before = 1; copied != before && copied < MAX_COPIED_INSTRUCTIONS;) {
        before = copied;
        FOR_EACH (head, cycles->heads) {
            FOR_EACH_INSTRUCTION_IN (call, *head) {
                LLVMValueRef callee = callee_of(call);
                if (callee && map_get(&cycles->leads_to_head, callee) && !map_get(&cycles->is_head, callee))
                    copied += mark_for_inlining(call);
            }
        }
        run_passes(module, NULL, "always-inline");
    }
    run_passes(module, NULL, SIMPLIFY ",globaldce");
}

static value_list calls_of(LLVMValueRef function, const struct cycles *cycles, bool from_heads)
{
    value_list calls = {0};
    FOR_EACH_USE (use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        if (callee_of(user) == function && (map_get(&cycles->is_head, function_of(user)) != NULL) == from_heads)
            PUSH(calls, user);
    }
    return calls;
}

static void redirect_calls(LLVMValueRef from, LLVMValueRef to, const struct cycles *cycles, bool from_heads)
{
    value_list calls = calls_of(from, cycles, from_heads);
    FOR_EACH (call, calls)
        LLVMSetOperand(*call, operand_count(*call) - 1, to);
}

static bool has_constant_argument(LLVMValueRef call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (LLVMIsConstant(LLVMGetOperand(call, i)))
            return true;
    return false;
}

static unsigned mark_calls_of_heads(const struct cycles *cycles, unsigned depth)
{
    unsigned copied = 0;
    FOR_EACH (head, cycles->heads) {
        value_list calls = calls_of(*head, cycles, false);
        FOR_EACH (call, calls)
            if (depth < MAX_DEPTH_WITHOUT_CONSTANTS || has_constant_argument(*call))
                copied += mark_for_inlining(*call);
    }
    return copied;
}

/* Copies the heads into their callers, a level in each round, in the hope that the deeper calls fold away. LLVM will
 * not inline a function that calls itself, so the heads call stand-ins meanwhile. */
static void unroll_cycles(LLVMModuleRef module, const struct cycles *cycles)
{
    value_list heads = cycles->heads, stand_ins = {0};
    for (unsigned i = 0; i < heads.count; i++) {
        PUSH(stand_ins, LLVMAddFunction(module, "clarion.recursion", LLVMGlobalGetValueType(heads.items[i])));
        LLVMSetFunctionCallConv(stand_ins.items[i], LLVMGetFunctionCallConv(heads.items[i]));
        redirect_calls(heads.items[i], stand_ins.items[i], cycles, true);
    }
    for (unsigned depth = 0, total = 0; depth < MAX_DEPTH; depth++) {
        unsigned copied = mark_calls_of_heads(cycles, depth);
        total += copied;
        if (!copied || total > MAX_COPIED_INSTRUCTIONS)
            break;
        run_passes(module, NULL, "always-inline," SIMPLIFY ",function(loop(loop-unroll-full))," SIMPLIFY);
        for (unsigned i = 0; i < heads.count; i++)
            redirect_calls(stand_ins.items[i], heads.items[i], cycles, false);
    }
    for (unsigned i = 0; i < heads.count; i++)
        LLVMReplaceAllUsesWith(stand_ins.items[i], heads.items[i]);
    run_passes(module, NULL, "globaldce");
}

LLVMModuleRef remove_recursion(LLVMModuleRef module)
{
    if (!find_cycles(module).heads.count)
        return module;
    /* LLVM would delete such a function as soon as it had inlined it. The targets choose for themselves anyway. */
    FOR_EACH_FUNCTION (function, module)
        remove_attribute(function, WHOLE_FUNCTION, "alwaysinline");
    run_passes(module, NULL, SIMPLIFY ",globaldce");

    LLVMModuleRef copy = LLVMCloneModule(module);
    struct cycles cycles = find_cycles(copy);
    shorten_cycles(copy, &cycles);
    cycles = find_cycles(copy);
    unroll_cycles(copy, &cycles);
    bool has_succeeded = !find_cycles(copy).heads.count;
    LLVMDisposeModule(has_succeeded ? module : copy);
    return has_succeeded ? copy : module;
}
