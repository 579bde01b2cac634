/* Finds what clang accepts but OpenCL does not, so that the build fails rather than a launch. */
#include "abi/extensions.h"
#include "abi/gpu_launch.h"
#include "compiler/front/describe.h"
#include "compiler/front/symbols.h"
#include "compiler/front/usage.h"
#include "compiler/library/library.h"
#include "compiler/link/link.h"
#include "compiler/support/fail.h"
#include "compiler/support/map.h"

#include <inttypes.h>
#include <stdio.h>

/* Compiling takes about a minute at this size. */
enum { MAX_FUNCTION_SIZE = 500000 };

static unsigned error_count;

static const char *shown(LLVMValueRef symbol)
{
    return demangle(name_of(symbol));
}

/* `place` is the instruction at fault, or null. */
static void report(LLVMValueRef place, const char *message)
{
    error_count++;
    if (!place || !LLVMIsAInstruction(place)) {
        fprintf(stderr, "error: %s\n", message);
        return;
    }
    if (LLVMGetDebugLocLine(place)) {
        unsigned length;
        const char *file = LLVMGetDebugLocFilename(place, &length);
        fprintf(stderr, "%.*s:%u:%u: ", (int)length, file, LLVMGetDebugLocLine(place), LLVMGetDebugLocColumn(place));
    }
    fprintf(stderr, "error: in '%s': %s\n", shown(function_of(place)), message);
}

static void stop_after_errors(void)
{
    if (error_count)
        fail("the program cannot be linked");
}

void check_target(LLVMModuleRef module)
{
    if (!starts_with(LLVMGetTarget(module), "spir64"))
        fail("the program is for '%s', but this device has 64-bit addresses (spir64)", LLVMGetTarget(module));
}

bool is_external_definition(LLVMValueRef symbol)
{
    return symbol && !LLVMIsDeclaration(symbol) && LLVMGetLinkage(symbol) == LLVMExternalLinkage;
}

static void check_duplicate(LLVMModuleRef program, LLVMValueRef symbol)
{
    const char *name = name_of(symbol);
    if (is_external_definition(symbol) && (is_external_definition(LLVMGetNamedFunction(program, name)) ||
                                           is_external_definition(LLVMGetNamedGlobal(program, name))))
        report(NULL, arena_format("'%s' is defined in more than one of the linked programs", shown(symbol)));
}

void check_duplicates(LLVMModuleRef program, LLVMModuleRef input)
{
    FOR_EACH_FUNCTION (function, input)
        check_duplicate(program, function);
    FOR_EACH_GLOBAL (global, input)
        check_duplicate(program, global);
    stop_after_errors();
}

void check_sub_group_sizes(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module) {
        value_list size =
            is_kernel(function) ? kernel_annotation(function, "intel_reqd_sub_group_size") : (value_list){0};
        uint64_t lanes = size.count ? LLVMConstIntGetZExtValue(size.items[0]) : 0;
        if (size.count && (lanes & (lanes - 1) || !(lanes & SUB_GROUP_SIZES)))
            report(NULL, arena_format("kernel '%s' requires sub-groups of %" PRIu64
                                      " work-items, but this device has 4, 8, 16 or 32",
                                      shown(function), lanes));
    }
    stop_after_errors();
}

static void report_undefined(LLVMValueRef symbol, const char *kind)
{
    if (LLVMGetFirstUse(symbol))
        report(LLVMGetUser(LLVMGetFirstUse(symbol)), arena_format("undefined %s '%s'", kind, shown(symbol)));
}

static void check_declaration(LLVMValueRef function)
{
    const char *name = name_of(function);
    if (!LLVMGetIntrinsicID(function) && !is_primitive(name) && !library_defines(name))
        report_undefined(function, "function");
}

/* In instructions, with all that must be inlined into it: see passes/work_item.c. */
struct expansion {
    uint64_t size;
    bool must_be_inlined;
};

struct walk {
    struct map seen, finished; /* the second gives each function's expansion */
    value_list path;
    bool allows_ptx;
};

static void report_recursion(const struct walk *walk, LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    const char *cycle = shown(callee);
    unsigned depth = walk->path.count;
    do
        cycle = arena_format("%s -> %s", shown(walk->path.items[--depth]), cycle);
    while (walk->path.items[depth] != callee);
    report(call, arena_format("OpenCL does not allow recursion: %s", cycle));
}

static void check_function(struct walk *walk, LLVMValueRef function);

static void check_call(struct walk *walk, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (is_assembly(call) && (walk->allows_ptx || is_empty_assembly(call)))
        return;
    if (is_assembly(call))
        report(call, "inline assembly is not supported on a CPU");
    else if (!LLVMIsAFunction(callee))
        report(call, "OpenCL does not allow calls through a pointer");
    else if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
        report(call, arena_format("'%s' is declared with other types than it is defined with", shown(callee)));
    else if (map_get(&walk->seen, callee) && !map_get(&walk->finished, callee))
        report_recursion(walk, call);
    else
        check_function(walk, callee);
}

static struct expansion *check_size(const struct walk *walk, LLVMValueRef function)
{
    struct expansion *expansion = NEW(struct expansion, 1);
    const char *name = name_of(function);
    expansion->must_be_inlined = LLVMIsDeclaration(function) && (is_primitive(name) || flags_of_builtin(name));
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        const struct expansion *callee =
            callee_of(instruction) ? map_get(&walk->finished, callee_of(instruction)) : NULL;
        expansion->size += 1 + (callee && callee->must_be_inlined ? callee->size : 0);
        expansion->must_be_inlined |= callee && callee->must_be_inlined;
    }
    if (expansion->size > MAX_FUNCTION_SIZE)
        fail(
            "'%s' is too large: it has %llu instructions, and the limit is %d. A function that uses ids, barriers, printf or program-scope "
            "variables counts again for each call; give it those values as arguments instead",
            shown(function), (unsigned long long)expansion->size, MAX_FUNCTION_SIZE);
    return expansion;
}

static void check_function(struct walk *walk, LLVMValueRef function)
{
    if (!set_add(&walk->seen, function))
        return;
    if (LLVMIsDeclaration(function))
        check_declaration(function);
    PUSH(walk->path, function);
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        if (LLVMIsACallInst(instruction))
            check_call(walk, instruction);
        else if (LLVMIsAAllocaInst(instruction) && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
            report(instruction, "OpenCL does not allow private memory of variable size");
        else if (LLVMIsAIndirectBrInst(instruction) || LLVMIsACallBrInst(instruction))
            report(instruction, "OpenCL does not allow a computed goto");
    }
    walk->path.count--;
    map_put(&walk->finished, function, check_size(walk, function));
}

void check_program(LLVMModuleRef module, bool allows_ptx)
{
    struct walk walk = {.allows_ptx = allows_ptx};
    FOR_EACH_FUNCTION (function, module)
        check_function(&walk, function);
    FOR_EACH_GLOBAL (global, module)
        if (LLVMIsDeclaration(global))
            report_undefined(global, "variable");
    stop_after_errors();
}
