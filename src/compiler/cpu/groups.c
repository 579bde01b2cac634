/* The entry owns local memory. It calls a function whose parameters tell LLVM which memory cannot alias, and whose
 * frame, below the entry's, holds private memory; so an address shows its address space. */
#include "compiler/cpu/groups.h"

#include "abi/image.h"
#include "abi/launch.h"
#include "compiler/cpu/sweep.h"
#include "compiler/vectorize/pages.h"
#include "compiler/vectorize/streamed_stores.h"
#include "util/numbers.h"

#include <stddef.h>

enum entry_parameter {
    ENTRY_ARGUMENTS,
    ENTRY_LAUNCH,
    ENTRY_FIRST_GROUP,
    ENTRY_END_GROUP,
    ENTRY_STACK_LIMIT,
    ENTRY_PARAMETERS
};

struct caller {
    struct group group;
    LLVMValueRef entry;
    struct entry *result;
    value_list passed;          /* to the inner function */
    ARRAY(unsigned) parameters; /* of the item function, for those passed beyond the entry's own */
};

static LLVMValueRef load_field(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef base, uint64_t offset)
{
    uint64_t multiples = offset | sizeof(uint64_t);
    return build_aligned_load(builder, type, build_byte_offset(builder, base, const_i64(offset)),
                              (unsigned)lowest_bit(multiples));
}

static LLVMValueRef load_size(LLVMBuilderRef builder, LLVMValueRef launch, size_t array, unsigned dimension)
{
    return load_field(builder, LLVMInt64Type(), launch, array + dimension * sizeof(uint64_t));
}

static void load_enqueued_size(const struct group *group, LLVMValueRef launch, LLVMValueRef size[3])
{
    const struct variant *variant = group->item->variant;
    for (unsigned i = 0; i < 3; i++)
        size[i] = variant->knows_local_size || variant->extent[i] == 1
                      ? const_i64(variant->extent[i])
                      : load_size(group->builder, launch, offsetof(struct launch, local_size), i);
}

static LLVMValueRef unfolded_size(const struct group *group, unsigned dimension)
{
    const uint32_t *extent = group->item->variant->extent;
    return const_i64(dimension ? 1 : extent[0] * extent[1]);
}

static LLVMValueRef allocate(LLVMBuilderRef builder, LLVMValueRef bytes)
{
    LLVMValueRef memory = LLVMIsAConstantInt(bytes)
                              ? build_variable(builder, LLVMArrayType2(LLVMInt8Type(), LLVMConstIntGetZExtValue(bytes)))
                              : LLVMBuildArrayAlloca(builder, LLVMInt8Type(), bytes, "");
    LLVMSetAlignment(memory, MAX_TYPE_ALIGNMENT);
    return memory;
}

static void pass(struct caller *caller, unsigned parameter, LLVMValueRef value)
{
    PUSH(caller->passed, value);
    PUSH(caller->parameters, parameter);
}

static void pass_local_memory(struct caller *caller, unsigned parameter, LLVMValueRef bytes, uint64_t alignment)
{
    LLVMBuilderRef builder = caller->group.builder;
    uint64_t padding = alignment > LOCAL_PADDING ? alignment : LOCAL_PADDING;
    LLVMValueRef memory = allocate(builder, LLVMBuildAdd(builder, bytes, const_i64(2 * padding), ""));
    if (alignment > MAX_TYPE_ALIGNMENT)
        LLVMSetAlignment(memory, (unsigned)alignment);
    caller->result->stack_bytes += 2 * padding;
    pass(caller, parameter,
         LLVMBuildAddrSpaceCast(builder, build_byte_offset(builder, memory, const_i64(padding)),
                                pointer_type(SPACE_LOCAL), ""));
}

static void pass_memory(struct caller *caller)
{
    const struct item *item = caller->group.item;
    LLVMBuilderRef builder = caller->group.builder;
    LLVMValueRef block = LLVMGetParam(caller->entry, ENTRY_ARGUMENTS);
    unsigned parameter = ITEM_FIRST_ARGUMENT;
    for (unsigned i = 0; i < item->kernel->metadata.argument_count; i++, parameter++) {
        const struct argument_metadata *argument = &item->kernel->arguments[i];
        if (argument->kind == ARGUMENT_BUFFER)
            pass(caller, parameter, load_field(builder, item->parameter_types[parameter], block, argument->offset));
        else if (argument->kind == ARGUMENT_LOCAL)
            pass_local_memory(caller, parameter, load_field(builder, LLVMInt64Type(), block, argument->offset), 1);
    }
    FOR_EACH (variable, item->local_variables)
        pass_local_memory(caller, parameter++, const_i64(variable->bytes), variable->alignment);
    if (item->uses_group_scratch) {
        LLVMValueRef size[3];
        load_enqueued_size(&caller->group, LLVMGetParam(caller->entry, ENTRY_LAUNCH), size);
        LLVMValueRef items = LLVMBuildMul(builder, LLVMBuildMul(builder, size[0], size[1], ""), size[2], "");
        LLVMValueRef slots = LLVMBuildAdd(builder, items, const_i64(1), "");
        pass_local_memory(caller, ITEM_GROUP_SCRATCH, LLVMBuildMul(builder, slots, const_i64(sizeof(uint64_t)), ""), 1);
        caller->result->stack_bytes_per_item += sizeof(uint64_t);
    }
    LLVMTypeRef pointer = pointer_type(SPACE_PRIVATE);
    pass(caller, ITEM_STACK_TOP,
         build_intrinsic(builder, "llvm.frameaddress", &pointer, 1, (LLVMValueRef[]){const_i32(0)}, 1));
    pass(caller, ITEM_LOCAL_LIMIT, build_intrinsic(builder, "llvm.stacksave", &pointer, 1, NULL, 0));
}

static LLVMValueRef load_argument(const struct item *item, LLVMBuilderRef builder, LLVMValueRef block, unsigned index)
{
    const struct argument_metadata *argument = &item->kernel->arguments[index];
    LLVMTypeRef type = item->parameter_types[ITEM_FIRST_ARGUMENT + index];
    if (argument->kind == ARGUMENT_VALUE && LLVMGetTypeKind(type) == LLVMPointerTypeKind) /* a struct */
        return LLVMBuildAddrSpaceCast(builder, build_byte_offset(builder, block, const_i64(argument->offset)), type,
                                      "");
    if (argument->kind == ARGUMENT_VALUE)
        return load_field(builder, type, block, argument->offset);
    size_t field = argument->kind == ARGUMENT_IMAGE ? offsetof(struct image_descriptor, format) : 0;
    LLVMValueRef word =
        LLVMBuildZExt(builder, load_field(builder, LLVMInt32Type(), block, argument->offset + field), type, "");
    if (argument->kind == ARGUMENT_SAMPLER)
        return word;
    return LLVMBuildOr(builder, LLVMBuildShl(builder, word, const_i64(IMAGE_HANDLE_FORMAT_SHIFT), ""),
                       const_i64(argument->offset), "");
}

LLVMValueRef load_launch_parameter(const struct item *item, LLVMBuilderRef builder, LLVMValueRef entry,
                                   LLVMValueRef parameter)
{
    for (unsigned i = 0; i < 3; i++)
        if (parameter == LLVMGetParam(item->function, ITEM_GLOBAL_SIZE + i))
            return LLVMBuildTrunc(
                builder, load_size(builder, LLVMGetParam(entry, ENTRY_LAUNCH), offsetof(struct launch, global_size), i),
                LLVMTypeOf(parameter), "");
    return load_argument(item, builder, LLVMGetParam(entry, ENTRY_ARGUMENTS), argument_number(item, parameter));
}

static void load_launch(struct group *group, LLVMValueRef function)
{
    LLVMBuilderRef builder = group->builder;
    LLVMValueRef launch = LLVMGetParam(function, ENTRY_LAUNCH), *arguments = group->arguments;
    arguments[ITEM_ARGUMENTS] = LLVMGetParam(function, ENTRY_ARGUMENTS);
    arguments[ITEM_STACK_LIMIT] = LLVMGetParam(function, ENTRY_STACK_LIMIT);
    arguments[ITEM_LANE] = arguments[ITEM_REGION] = const_i32(0);
    arguments[ITEM_WORK_DIM] = load_field(builder, LLVMInt32Type(), launch, offsetof(struct launch, work_dim));
    arguments[ITEM_VARIABLES] =
        load_field(builder, pointer_type(SPACE_GLOBAL), launch, offsetof(struct launch, variables));
    arguments[ITEM_PRINTF_BUFFER] =
        load_field(builder, pointer_type(SPACE_GLOBAL), launch, offsetof(struct launch, printf_buffer));
    arguments[ITEM_SWITCHBOARD] = LLVMConstNull(pointer_type(SPACE_GLOBAL));
    if (!arguments[ITEM_GROUP_SCRATCH])
        arguments[ITEM_GROUP_SCRATCH] = LLVMConstNull(pointer_type(SPACE_LOCAL));
    for (unsigned i = 0; i < group->item->kernel->metadata.argument_count; i++)
        if (!arguments[ITEM_FIRST_ARGUMENT + i])
            arguments[ITEM_FIRST_ARGUMENT + i] = load_argument(group->item, builder, arguments[ITEM_ARGUMENTS], i);
}

static void allocate_saved_state(struct group *group, const LLVMValueRef enqueued_size[3], struct entry *entry)
{
    LLVMBuilderRef builder = group->builder;
    const struct regions *regions = &group->code->regions;
    LLVMValueRef packets = group->item->has_barriers ? count_packets(group, enqueued_size) : const_i64(0);
    uint64_t straggler_bytes = group->code->straggler_bytes;
    group->arguments[ITEM_SAVED_VALUES] =
        allocate(builder, straggler_bytes ? const_i64(straggler_bytes)
                                          : LLVMBuildMul(builder, packets, const_i64(regions->value_bytes), ""));
    if (straggler_bytes)
        LLVMBuildStore(builder, const_i32(0), group->arguments[ITEM_SAVED_VALUES]);
    group->arguments[ITEM_SAVED_VARIABLES] =
        allocate(builder, LLVMBuildMul(builder, packets, const_i64(regions->variable_bytes), ""));
    if (regions->variable_alignment)
        LLVMSetAlignment(group->arguments[ITEM_SAVED_VARIABLES], regions->variable_alignment);
    group->arguments[ITEM_SHARED_BEFORE] = allocate(builder, const_i64(regions->shared_bytes));
    group->arguments[ITEM_SHARED_AFTER] = allocate(builder, const_i64(regions->shared_bytes));
    if (!LLVMIsConstant(packets))
        entry->stack_bytes_per_packet = regions->value_bytes + regions->variable_bytes;
}

/* The group's id is kept in three digits, which count up without a division. */
static void run_groups(struct group *group, LLVMValueRef function, struct entry *entry)
{
    LLVMBuilderRef builder = group->builder;
    LLVMValueRef launch = LLVMGetParam(function, ENTRY_LAUNCH), rest = LLVMGetParam(function, ENTRY_FIRST_GROUP);
    LLVMValueRef enqueued[3], counts[3], global_size[3], offsets[3], digits[3];
    load_enqueued_size(group, launch, enqueued);
    allocate_saved_state(group, enqueued, entry);
    for (unsigned i = 0; i < 3; i++) {
        bool is_unused = group->item->variant->extent[i] == 1 && !uses_groups(group->item);
        counts[i] = is_unused ? const_i64(1) : load_size(builder, launch, offsetof(struct launch, group_count), i);
        global_size[i] = is_unused ? const_i64(1) : load_size(builder, launch, offsetof(struct launch, global_size), i);
        offsets[i] = load_size(builder, launch, offsetof(struct launch, global_offset), i);
        set_parameter(group, ITEM_ENQUEUED_SIZE + i, enqueued[i]);
        set_parameter(group, ITEM_GROUP_COUNT + i, counts[i]);
        set_parameter(group, ITEM_GLOBAL_SIZE + i, global_size[i]);
        set_parameter(group, ITEM_GLOBAL_OFFSET + i, offsets[i]);
        digits[i] = build_variable(builder, LLVMInt64Type());
        LLVMBuildStore(builder, i < 2 ? LLVMBuildURem(builder, rest, counts[i], "") : rest, digits[i]);
        rest = LLVMBuildUDiv(builder, rest, counts[i], "");
    }

    struct counted_loop loop =
        begin_loop(builder, LLVMGetParam(function, ENTRY_FIRST_GROUP), LLVMGetParam(function, ENTRY_END_GROUP), 1);
    LLVMValueRef ids[3], carry = const_i64(1);
    for (unsigned i = 0; i < 3; i++) {
        ids[i] = counts[i] == const_i64(1) ? const_i64(0) : LLVMBuildLoad2(builder, LLVMInt64Type(), digits[i], "");
        LLVMValueRef start = LLVMBuildNUWMul(
            builder, ids[i], group->item->has_folded_groups ? unfolded_size(group, i) : enqueued[i], "");
        group->origin[i] = LLVMBuildNUWAdd(builder, offsets[i], start, "");
        group->size[i] = LLVMIsConstant(enqueued[i])
                             ? enqueued[i]
                             : build_minimum(builder, enqueued[i], LLVMBuildNUWSub(builder, global_size[i], start, ""));
        set_parameter(group, ITEM_GROUP_ID + i, ids[i]);
        set_parameter(group, ITEM_LOCAL_SIZE + i, group->size[i]);
    }
    group->is_last =
        LLVMBuildICmp(builder, LLVMIntUGE, LLVMBuildAdd(builder, loop.counter, const_i64(1), ""), loop.end, "");
    run_group(group);
    for (unsigned i = 0; i < 3; i++) {
        LLVMValueRef next = LLVMBuildAdd(builder, ids[i], carry, ""),
                     wraps = LLVMBuildICmp(builder, LLVMIntEQ, next, counts[i], "");
        LLVMBuildStore(builder, LLVMBuildSelect(builder, wraps, const_i64(0), next, ""), digits[i]);
        carry = LLVMBuildZExt(builder, wraps, LLVMInt64Type(), "");
    }
    forbid_unrolling(end_loop(builder, loop));
    LLVMBuildRetVoid(builder);
}

static LLVMValueRef declare_inner_function(struct caller *caller)
{
    const struct item *item = caller->group.item;
    LLVMTypeRef *types = NEW(LLVMTypeRef, caller->passed.count);
    for (unsigned i = 0; i < caller->passed.count; i++)
        types[i] = LLVMTypeOf(caller->passed.items[i]);
    LLVMValueRef function = LLVMAddFunction(item->kernel->module, arena_format("kernel.%s", item->kernel->name),
                                            LLVMFunctionType(LLVMVoidType(), types, caller->passed.count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    add_attribute(function, WHOLE_FUNCTION, "noinline", 0);
    describe_argument_block(item, function, ENTRY_ARGUMENTS);
    for (unsigned i = 0; i < caller->parameters.count; i++) {
        unsigned parameter = caller->parameters.items[i], argument = parameter - ITEM_FIRST_ARGUMENT;
        LLVMValueRef value = caller->group.arguments[parameter] = LLVMGetParam(function, ENTRY_PARAMETERS + i);
        if (space_of(value) == SPACE_LOCAL)
            add_attribute(function, ENTRY_PARAMETERS + i + 1, "align", MAX_TYPE_ALIGNMENT);
        if (space_of(value) == SPACE_LOCAL || (parameter >= ITEM_FIRST_ARGUMENT && is_unaliased(item, argument)))
            add_attribute(function, ENTRY_PARAMETERS + i + 1, "noalias", 0);
    }
    return function;
}

LLVMValueRef declare_entry(LLVMModuleRef module, const char *name)
{
    LLVMTypeRef types[] = {pointer_type(SPACE_CONSTANT), pointer_type(SPACE_PRIVATE), LLVMInt64Type(), LLVMInt64Type(),
                           pointer_type(SPACE_PRIVATE)};
    return LLVMAddFunction(module, name, LLVMFunctionType(LLVMVoidType(), types, ENTRY_PARAMETERS, false));
}

struct entry build_entry(const struct item *item, const struct plan *plan, const struct group_code *code)
{
    struct entry entry = {.function = declare_entry(item->kernel->module, "clarion.entry")};
    LLVMBuilderRef builder = LLVMCreateBuilder();
    struct caller caller = {.entry = entry.function, .result = &entry};
    caller.group = (struct group){item, plan, code, builder, .arguments = NEW(LLVMValueRef, item->parameter_count)};

    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(entry.function, ""));
    for (unsigned i = 0; i < ENTRY_PARAMETERS; i++)
        PUSH(caller.passed, LLVMGetParam(entry.function, i));
    pass_memory(&caller);
    LLVMValueRef inner = declare_inner_function(&caller);
    build_call(builder, inner, caller.passed.items, caller.passed.count);
    end_streaming(item, builder);
    LLVMBuildRetVoid(builder);

    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(inner, ""));
    load_launch(&caller.group, inner);
    run_groups(&caller.group, inner, &entry);
    LLVMDisposeBuilder(builder);
    entry.inner = inner;
    entry.launch = LLVMGetParam(inner, ENTRY_LAUNCH);
    return entry;
}
