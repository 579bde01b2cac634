/* Gives each function what its checks need: the bounds of its parameters, the checker and the work-item. */
#include "compiler/check/checked.h"
#include "compiler/front/unwritten.h"
#include "compiler/link/link.h"

#include <llvm-c/DebugInfo.h>

/* A function's own parameters are followed by these, and then by the bounds of each that is a pointer. */
enum { EXTRA_CHECKER, EXTRA_ITEM, EXTRA_SITE, EXTRA_BOUNDS };

static void mark_program_variable(struct checked_module *checked, LLVMValueRef address, const char *name, uint64_t size)
{
    LLVMTypeRef types[] = {LLVMTypeOf(address), LLVMInt64Type(), LLVMInt32Type()};
    LLVMValueRef marker = declare_function(checked->module, VARIABLE_MARKER, LLVMFunctionType(*types, types, 3, false));
    LLVMValueRef origin = const_i32(add_origin(checked, describe_global("global variable", name)));
    LLVMBuilderRef builder = builder_before(LLVMGetNextInstruction(address));
    LLVMValueRef call = build_call(builder, marker, (LLVMValueRef[]){address, const_i64(size), origin}, 3);
    LLVMReplaceAllUsesWith(address, call);
    LLVMSetOperand(call, 0, address);
    LLVMDisposeBuilder(builder);
}

struct checked_module *begin_checks(const struct extracted_kernel *kernel)
{
    struct checked_module *checked = NEW(struct checked_module, 1);
    checked->module = kernel->module;
    LLVMMetadataRef scope = LLVMGetSubprogram(kernel->function), file = scope ? LLVMDIScopeGetFile(scope) : NULL;
    unsigned length = 0;
    const char *source = file ? LLVMDIFileGetSource(file, &length) : "";
    checked->source = arena_format("%.*s", (int)length, source);
    /* A builtin may branch on a lane that its caller ignores, so nothing inside one counts as a use. */
    tag_builtins(kernel->module);
    for (unsigned i = 0; i < kernel->metadata.argument_count; i++) {
        const char *name = name_of(LLVMGetParam(kernel->function, i));
        add_origin(checked, *name ? arena_format("argument %u '%s'", i, name) : arena_format("argument %u", i));
    }
    FOR_EACH_GLOBAL (global, kernel->module)
        if (space_of(global) == SPACE_LOCAL)
            add_origin(checked, describe_global("local variable", name_of(global)));
    FOR_EACH_FUNCTION (function, kernel->module) {
        FOR_EACH_INSTRUCTION_IN (instruction, function) {
            struct program_variable variable = program_variable_at(instruction);
            if (variable.name)
                mark_program_variable(checked, instruction, variable.name, variable.size);
        }
    }
    return checked;
}

static void remove_calls_of(LLVMValueRef function)
{
    value_list calls = function ? users_of(function) : (value_list){0};
    FOR_EACH (call, calls)
        replace_instruction(*call, LLVMGetOperand(*call, 0));
    if (function)
        LLVMDeleteFunction(function);
}

static bool holds_pointer(LLVMTypeRef type)
{
    for (unsigned i = 0; i < LLVMGetNumContainedTypes(type); i++) {
        bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
        if (holds_pointer(is_struct ? LLVMStructGetTypeAtIndex(type, i) : LLVMGetElementType(type)))
            return true;
    }
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

/* Bounds follow a pointer best in registers. But sroa drops an access that it sees to be out of bounds, and
 * forgets what was never written, so a call pins each variable that holds no pointer. */
static void promote_pointers(LLVMModuleRef module)
{
    LLVMTypeRef pointer = pointer_type(SPACE_PRIVATE);
    LLVMValueRef pin = LLVMAddFunction(module, "clarion.pin", LLVMFunctionType(pointer, &pointer, 1, false));
    LLVMBuilderRef builder = LLVMCreateBuilder();
    FOR_EACH_FUNCTION (function, module) {
        FOR_EACH_INSTRUCTION_IN (instruction, function) {
            if (LLVMIsAAllocaInst(instruction) && !holds_pointer(LLVMGetAllocatedType(instruction))) {
                position_after(builder, instruction);
                build_call(builder, pin, (LLVMValueRef[]){instruction}, 1);
            }
        }
    }
    LLVMDisposeBuilder(builder);
    run_passes(module, NULL, "function(sroa)");
    remove_calls_of(pin);
}

/* The body moves to a new function, which has none of the old one's promises about memory. */
static LLVMValueRef add_parameters(LLVMValueRef old)
{
    ARRAY(LLVMTypeRef) types = {0};
    unsigned count = LLVMCountParams(old);
    for (unsigned i = 0; i < count; i++)
        PUSH(types, LLVMTypeOf(LLVMGetParam(old, i)));
    PUSH(types, pointer_type(SPACE_PRIVATE));
    PUSH(types, LLVMInt32Type());
    PUSH(types, pointer_type(SPACE_PRIVATE));
    for (unsigned i = 0; i < count; i++)
        for (unsigned part = 0; is_pointer(LLVMGetParam(old, i)) && part < BOUNDS_PARTS; part++)
            PUSH(types, LLVMTypeOf(whole_object(0, 0).parts[part]));
    const char *name = arena_format("%s", name_of(old));
    set_name(old, "");
    LLVMValueRef function = LLVMAddFunction(
        LLVMGetGlobalParent(old), name,
        LLVMFunctionType(LLVMGetReturnType(LLVMGlobalGetValueType(old)), types.items, types.count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMSetSubprogram(function, LLVMGetSubprogram(old));
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(old));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(function, block);
    }
    for (unsigned i = 0; i < count; i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(function, i));
    return function;
}

static void take_parameters(struct checked_function *f, unsigned count)
{
    f->checker = LLVMGetParam(f->function, count + EXTRA_CHECKER);
    f->item = LLVMGetParam(f->function, count + EXTRA_ITEM);
    f->caller_site = LLVMGetParam(f->function, count + EXTRA_SITE);
    for (unsigned i = 0, next = count + EXTRA_BOUNDS; i < count; i++) {
        if (!is_pointer(LLVMGetParam(f->function, i)))
            continue;
        struct bounds_values bounds;
        for (unsigned part = 0; part < BOUNDS_PARTS; part++)
            bounds.parts[part] = LLVMGetParam(f->function, next++);
        set_bounds(f, LLVMGetParam(f->function, i), bounds);
    }
}

static void pass_parameters(struct checked_function *f, LLVMValueRef call, LLVMValueRef callee)
{
    value_list arguments = {0};
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++)
        PUSH(arguments, LLVMGetOperand(call, i));
    PUSH(arguments, f->checker);
    PUSH(arguments, f->item);
    PUSH(arguments, site_of(f, call));
    for (unsigned i = 0; i < count; i++)
        for (unsigned part = 0; is_pointer(LLVMGetOperand(call, i)) && part < BOUNDS_PARTS; part++)
            PUSH(arguments, bounds_of(f, LLVMGetOperand(call, i)).parts[part]);
    LLVMPositionBuilderBefore(f->builder, call);
    LLVMValueRef result = build_call(f->builder, callee, arguments.items, arguments.count);
    if (is_pointer(call))
        set_bounds(f, result, bounds_of(f, call));
    LLVMReplaceAllUsesWith(call, result);
    return_if_stopped(f, call);
}

static struct bounds_values bounds_of_argument(struct checked_function *f, LLVMValueRef block, unsigned index)
{
    const struct item *item = f->checked->item;
    unsigned count = item->kernel->metadata.argument_count;
    if (index >= count)
        return whole_object(item->local_variables.items[index - count].bytes, index | ORIGIN_LOCAL);
    if (item->kernel->arguments[index].kind == ARGUMENT_VALUE)
        return whole_object(item->kernel->arguments[index].size, index);
    size_t offset = offsetof(struct check_block, arguments) + index * sizeof(struct bounds);
    struct bounds_values bounds = load_bounds(f->builder, build_byte_offset(f->builder, block, const_i64(offset)));
    LLVMValueRef origin = bounds.parts[BOUNDS_ORIGIN];
    LLVMValueRef unwatched = LLVMBuildAnd(f->builder, origin, const_i32(~(uint32_t)ORIGIN_WATCHED), "");
    if (index < 64 && f->checked->unchanging_arguments >> index & 1)
        bounds.parts[BOUNDS_ORIGIN] = unwatched;
    else if (index < 64 && f->checked->row_lengths[index])
        bounds.parts[BOUNDS_ORIGIN] =
            LLVMBuildSelect(f->builder, build_fits_in_rows(f, f->checked->row_lengths[index]), unwatched, origin, "");
    return bounds;
}

static void start_work_item(struct checked_function *f)
{
    const struct item *item = f->checked->item;
    LLVMValueRef block =
        build_byte_offset(f->builder, LLVMGetParam(f->function, ITEM_ARGUMENTS),
                          const_i64(align_up(item->kernel->metadata.argument_block_size, MAX_TYPE_ALIGNMENT)));
    f->checker = LLVMBuildLoad2(f->builder, pointer_type(SPACE_PRIVATE), block, "");
    f->item = build_local_linear_id(item, f->builder);
    f->caller_site = make_site(f->checked, NULL);
    /* Only the builtins use these, apart from the program's variables, which have their markers. */
    for (unsigned i = ITEM_ARGUMENTS; i < ITEM_FIRST_ARGUMENT; i++)
        set_bounds(f, LLVMGetParam(f->function, i), whole_object(UINT64_MAX, ORIGIN_NAMELESS));
    for (unsigned i = ITEM_FIRST_ARGUMENT; i < item->parameter_count; i++) {
        LLVMValueRef pointer = LLVMGetParam(f->function, i);
        if (!is_pointer(pointer))
            continue;
        struct bounds_values bounds = bounds_of_argument(f, block, i - ITEM_FIRST_ARGUMENT);
        set_bounds(f, pointer, bounds);
        if (space_of(pointer) == SPACE_LOCAL)
            BUILD_HOOK(f, declare_local, LLVMVoidType(), build_address(f->builder, pointer), bounds.parts[BOUNDS_SIZE],
                       bounds.parts[BOUNDS_ORIGIN]);
    }
    return_if_stopped(f, f->start);
}

/* `successors` maps each function to the one with more parameters that replaces it. */
static void check_function(struct checked_module *checked, LLVMValueRef old, const struct map *successors)
{
    LLVMValueRef successor = map_get(successors, old);
    struct checked_function f = {checked, successor ? successor : old, .builder = LLVMCreateBuilder()};
    value_list instructions = {0};
    FOR_EACH_INSTRUCTION_IN (instruction, f.function)
        if (!LLVMIsAAllocaInst(instruction))
            PUSH(instructions, instruction);
    find_stale_reads(&f);
    /* A mark that stays in place while the instructions after it are guarded. */
    LLVMPositionBuilderBefore(f.builder, gather_variables(f.function));
    f.start = LLVMBuildFreeze(f.builder, const_i32(0), "");
    add_marks_to_variables(&f);
    LLVMPositionBuilderBefore(f.builder, f.start);
    if (successor)
        take_parameters(&f, LLVMCountParams(old));
    else
        start_work_item(&f);
    FOR_EACH (instruction, instructions) {
        LLVMValueRef callee = callee_of(*instruction) ? map_get(successors, callee_of(*instruction)) : NULL;
        if (callee) {
            pass_parameters(&f, *instruction, callee);
            PUSH(f.obsolete, *instruction);
        } else {
            guard_instruction(&f, *instruction);
        }
    }
    FOR_EACH (instruction, instructions)
        follow_marks(&f, *instruction);
    FOR_EACH (instruction, f.obsolete)
        LLVMInstructionEraseFromParent(*instruction);
    LLVMInstructionEraseFromParent(f.start);
    LLVMDisposeBuilder(f.builder);
}

/* No race can be in a buffer that the kernel reaches only by one argument, and only reads. */
static uint64_t find_unchanging_arguments(const struct item *item)
{
    uint64_t bits = 0;
    struct known_writes known = {0};
    for (unsigned i = 0; i < smaller(64, item->kernel->metadata.argument_count); i++)
        if (item->variant->distinct_buffers >> i & 1 &&
            !may_write_through(&known, LLVMGetParam(item->function, ITEM_FIRST_ARGUMENT + i)))
            bits |= (uint64_t)1 << i;
    return bits;
}

void add_checks(struct checked_module *checked, const struct item *item)
{
    checked->item = item;
    find_own_elements(checked);
    if (!item->variant->debug)
        promote_pointers(checked->module);
    checked->unchanging_arguments = find_unchanging_arguments(item);
    find_unescaped_variables(checked);
    value_list functions = {0};
    struct map successors = {0};
    FOR_EACH_FUNCTION (function, checked->module) {
        if (!LLVMIsDeclaration(function) && function != item->function)
            PUSH(functions, function);
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            checked->has_fences |= LLVMIsAFenceInst(instruction) != NULL;
    }
    FOR_EACH (function, functions)
        map_put(&successors, *function, add_parameters(*function));
    check_function(checked, item->function, &successors);
    FOR_EACH (function, functions)
        check_function(checked, *function, &successors);
    FOR_EACH (function, functions)
        LLVMDeleteFunction(*function);
    remove_calls_of(LLVMGetNamedFunction(checked->module, VARIABLE_MARKER));
    finish_sites(checked);
    if (!item->variant->debug)
        LLVMStripModuleDebugInfo(checked->module);
    verify_module(checked->module, "adding checks");
}
