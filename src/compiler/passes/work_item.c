#include "compiler/passes/work_item.h"

#include "abi/image.h"
#include "abi/launch.h"
#include "compiler/analysis/access.h"
#include "compiler/front/usage.h"
#include "compiler/passes/known_integers.h"
#include "compiler/passes/passes.h"
#include "compiler/support/constants.h"
#include "util/numbers.h"

#include <string.h>

static const struct query {
    const char *name;
    enum item_parameter parameter;
    enum { SINGLE, ID_BY_DIMENSION, SIZE_BY_DIMENSION } kind;
} queries[] = {
    {"_Z12get_local_idj", ITEM_LOCAL_ID, ID_BY_DIMENSION},
    {"_Z13get_global_idj", ITEM_GLOBAL_ID, ID_BY_DIMENSION},
    {"_Z12get_group_idj", ITEM_GROUP_ID, ID_BY_DIMENSION},
    {"_Z17get_global_offsetj", ITEM_GLOBAL_OFFSET, ID_BY_DIMENSION},
    {"_Z14get_local_sizej", ITEM_LOCAL_SIZE, SIZE_BY_DIMENSION},
    {"_Z23get_enqueued_local_sizej", ITEM_ENQUEUED_SIZE, SIZE_BY_DIMENSION},
    {"_Z14get_num_groupsj", ITEM_GROUP_COUNT, SIZE_BY_DIMENSION},
    {"_Z15get_global_sizej", ITEM_GLOBAL_SIZE, SIZE_BY_DIMENSION},
    {"_Z12get_work_dimv", ITEM_WORK_DIM, SINGLE},
    {"__clarion_sub_group_id", ITEM_PACKET, SINGLE},
    {"__clarion_sub_group_lane", ITEM_LANE, SINGLE},
    {"__clarion_arguments", ITEM_ARGUMENTS, SINGLE},
    {"__clarion_variables", ITEM_VARIABLES, SINGLE},
    {"__clarion_printf_buffer", ITEM_PRINTF_BUFFER, SINGLE},
    {"__clarion_switchboard", ITEM_SWITCHBOARD, SINGLE},
    {"__clarion_group_scratch", ITEM_GROUP_SCRATCH, SINGLE},
};

bool is_barrier(LLVMValueRef instruction)
{
    return calls(instruction, "__clarion_barrier");
}

bool uses_groups(const struct item *item)
{
    return item->kernel->metadata.flags & KERNEL_USES_GROUPS;
}

bool uses_sub_groups(const struct item *item)
{
    return item->kernel->metadata.flags & KERNEL_USES_SUB_GROUPS;
}

unsigned argument_number(const struct item *item, LLVMValueRef value)
{
    unsigned i = 0;
    while (i < item->kernel->metadata.argument_count && LLVMGetParam(item->function, ITEM_FIRST_ARGUMENT + i) != value)
        i++;
    return i;
}

bool is_distinct_buffer(const struct item *item, unsigned argument)
{
    return item->kernel->arguments[argument].kind == ARGUMENT_BUFFER && argument < MAX_SPECIALISED_ARGUMENTS &&
           item->variant->distinct_buffers >> argument & 1 && !item->has_pointers_from_elsewhere;
}

bool is_unaliased(const struct item *item, unsigned argument)
{
    return is_distinct_buffer(item, argument) && !item->orders_memory_between_groups;
}

LLVMValueRef build_local_linear_id(const struct item *item, LLVMBuilderRef builder)
{
    LLVMValueRef id = const_i32(0);
    for (unsigned i = item->is_flat ? 1 : 3; i-- > 0;)
        id = LLVMBuildAdd(builder, LLVMBuildMul(builder, id, LLVMGetParam(item->function, ITEM_LOCAL_SIZE + i), ""),
                          LLVMGetParam(item->function, ITEM_LOCAL_ID + i), "");
    return id;
}

static LLVMTypeRef parameter_type(const struct item *item, unsigned parameter)
{
    bool is_id = (parameter >= ITEM_GLOBAL_ID && parameter < ITEM_LANE) ||
                 (parameter >= ITEM_GROUP_ID && parameter < ITEM_ARGUMENTS);
    if (parameter < ITEM_ARGUMENTS)
        return is_id && !item->variant->small_ids ? LLVMInt64Type() : LLVMInt32Type();
    switch (parameter) {
    case ITEM_ARGUMENTS: return pointer_type(SPACE_CONSTANT);
    case ITEM_VARIABLES:
    case ITEM_SWITCHBOARD:
    case ITEM_PRINTF_BUFFER: return pointer_type(SPACE_GLOBAL);
    case ITEM_GROUP_SCRATCH: return pointer_type(SPACE_LOCAL);
    default: break;
    }
    if (parameter < ITEM_FIRST_ARGUMENT)
        return pointer_type(SPACE_PRIVATE);
    if (parameter - ITEM_FIRST_ARGUMENT < item->kernel->metadata.argument_count)
        return LLVMTypeOf(LLVMGetParam(item->kernel->function, parameter - ITEM_FIRST_ARGUMENT));
    return pointer_type(SPACE_LOCAL);
}

static void call_kernel(struct item *item, LLVMBuilderRef builder)
{
    unsigned count = item->kernel->metadata.argument_count;
    LLVMValueRef *arguments = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = item->kernel->arguments[i].kind == ARGUMENT_VALUE
                           ? pass_value_argument(item, builder, i)
                           : LLVMGetParam(item->function, ITEM_FIRST_ARGUMENT + i);
    for (unsigned i = 0; i < smaller(count, MAX_SPECIALISED_ARGUMENTS); i++) {
        const struct argument_metadata *argument = &item->kernel->arguments[i];
        uint64_t word = item->variant->constant_words[i];
        if (item->variant->constant_arguments >> i & 1)
            arguments[i] = const_i64(
                argument->kind == ARGUMENT_IMAGE ? word << IMAGE_HANDLE_FORMAT_SHIFT | argument->offset : word);
    }
    LLVMValueRef call = build_call(builder, item->kernel->function, arguments, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMAttributeRef by_value = find_attribute(item->kernel->function, i + 1, "byval");
        if (by_value) { /* inlining then copies it, unless it is only read */
            LLVMAddCallSiteAttribute(call, i + 1, by_value);
            add_attribute(item->function, ITEM_FIRST_ARGUMENT + i + 1, "noalias", 0);
            add_attribute(item->function, ITEM_FIRST_ARGUMENT + i + 1, "readonly", 0);
            uint32_t multiples = item->kernel->arguments[i].offset | MAX_TYPE_ALIGNMENT;
            add_attribute(item->function, ITEM_FIRST_ARGUMENT + i + 1, "align", lowest_bit(multiples));
        }
    }
    LLVMBuildRet(builder, const_i32(PACKET_FINISHED));
}

static bool uses_local_variable(LLVMValueRef function)
{
    FOR_EACH_GLOBAL (global, LLVMGetGlobalParent(function))
        if (space_of(global) == SPACE_LOCAL)
            FOR_EACH_USE (use, global)
                if (LLVMIsAInstruction(LLVMGetUser(use)) && function_of(LLVMGetUser(use)) == function)
                    return true;
    return false;
}

static bool must_inline(LLVMValueRef function)
{
    if (LLVMIsDeclaration(function))
        return LLVMGetFirstUse(function) && is_primitive(name_of(function));
    return uses_local_variable(function);
}

static LLVMValueRef parameter_as_size(const struct item *item, LLVMBuilderRef builder, unsigned parameter)
{
    return LLVMBuildZExt(builder, LLVMGetParam(item->function, parameter), LLVMInt64Type(), "");
}

static LLVMValueRef answer_in_dimension(const struct item *item, LLVMBuilderRef builder, enum item_parameter parameter,
                                        unsigned dimension)
{
    const struct variant *variant = item->variant;
    if (variant->knows_local_size && (parameter == ITEM_LOCAL_SIZE || parameter == ITEM_ENQUEUED_SIZE))
        return const_i64(variant->extent[dimension]);
    if (variant->knows_local_size && parameter == ITEM_LOCAL_ID && variant->extent[dimension] == 1)
        return const_i64(0);
    if (item->is_flat && parameter == ITEM_GLOBAL_ID)
        return LLVMBuildNUWAdd(builder, parameter_as_size(item, builder, ITEM_GLOBAL_ID + dimension),
                               answer_in_dimension(item, builder, ITEM_LOCAL_ID, dimension), "");
    if (!item->is_flat || parameter != ITEM_LOCAL_ID)
        return parameter_as_size(item, builder, parameter + dimension);
    LLVMValueRef id = LLVMGetParam(item->function, ITEM_LOCAL_ID);
    for (unsigned i = 0; i <= dimension && i < 2; i++) {
        LLVMValueRef size =
            LLVMBuildTrunc(builder, answer_in_dimension(item, builder, ITEM_LOCAL_SIZE, i), LLVMInt32Type(), "");
        id = LLVMBuildBinOp(builder, i < dimension ? LLVMUDiv : LLVMURem, id, size, "");
    }
    return LLVMBuildZExt(builder, id, LLVMInt64Type(), "");
}

static LLVMValueRef answer(const struct item *item, LLVMBuilderRef builder, const struct query *query,
                           LLVMValueRef call)
{
    if (query->kind == SINGLE)
        return LLVMGetParam(item->function, query->parameter);
    LLVMValueRef dimension = LLVMGetOperand(call, 0), result = const_i64(query->kind == SIZE_BY_DIMENSION);
    for (unsigned i = 0; i < 3; i++) {
        if (dimension == const_i32(i))
            return answer_in_dimension(item, builder, query->parameter, i);
        if (!LLVMIsAConstantInt(dimension))
            result = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, dimension, const_i32(i), ""),
                                     answer_in_dimension(item, builder, query->parameter, i), result, "");
    }
    return result;
}

/* Local memory is on the stack too, above all private memory: see cpu/groups.c. */
static LLVMValueRef classify_address(const struct item *item, LLVMBuilderRef builder, LLVMValueRef address)
{
    LLVMValueRef limit =
        LLVMBuildPtrToInt(builder, LLVMGetParam(item->function, ITEM_STACK_LIMIT), LLVMInt64Type(), "");
    LLVMValueRef top = LLVMBuildPtrToInt(builder, LLVMGetParam(item->function, ITEM_STACK_TOP), LLVMInt64Type(), "");
    LLVMValueRef locals =
        LLVMBuildPtrToInt(builder, LLVMGetParam(item->function, ITEM_LOCAL_LIMIT), LLVMInt64Type(), "");
    LLVMValueRef space = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, address, top, ""),
                                         const_i32(SPACE_LOCAL), const_i32(SPACE_GLOBAL), "");
    space = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, address, locals, ""), const_i32(SPACE_PRIVATE),
                            space, "");
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, address, limit, ""), const_i32(SPACE_GLOBAL),
                           space, "");
}

static void answer_queries(const struct item *item, LLVMBuilderRef builder)
{
    value_list instructions = instructions_of(item->function);
    FOR_EACH (call, instructions) {
        if (!callee_of(*call))
            continue;
        const char *name = name_of(callee_of(*call));
        LLVMPositionBuilderBefore(builder, *call);
        if (!strcmp(name, "__clarion_address_space"))
            replace_instruction(*call, classify_address(item, builder, LLVMGetOperand(*call, 0)));
        for (size_t i = 0; i < COUNT_OF(queries); i++)
            if (!strcmp(name, queries[i].name))
                replace_instruction(*call, answer(item, builder, &queries[i], *call));
    }
}

static void bind_local_variables(const struct item *item)
{
    unsigned parameter = ITEM_FIRST_ARGUMENT + item->kernel->metadata.argument_count;
    FOR_EACH (variable, item->local_variables) {
        expand_constants_around(variable->global); /* which inlining has folded again */
        value_list users = users_of(variable->global);
        FOR_EACH (user, users)
            for (unsigned i = 0;
                 LLVMIsAInstruction(*user) && function_of(*user) == item->function && i < operand_count(*user); i++)
                if (LLVMGetOperand(*user, i) == variable->global)
                    LLVMSetOperand(*user, i, LLVMGetParam(item->function, parameter));
        parameter++;
    }
}

static void bound_parameter(const struct item *item, unsigned parameter, uint64_t low, uint64_t end)
{
    if (LLVMTypeOf(LLVMGetParam(item->function, parameter)) != LLVMInt32Type())
        return;
    unsigned kind = attribute_kind("range");
    LLVMAddAttributeAtIndex(item->function, parameter + 1,
                            LLVMCreateConstantRangeAttribute(LLVMGetGlobalContext(), kind, 32, &low, &end));
}

void bound_local_ids(const struct item *item)
{
    const struct variant *variant = item->variant;
    for (unsigned i = 0; i < 3; i++)
        bound_parameter(item, ITEM_LOCAL_ID + i, 0,
                        variant->knows_local_size && !item->is_flat ? variant->extent[i] : MAX_WORK_GROUP_SIZE);
}

/* Bounded ids let the optimiser drop the extensions and masks that would hide their strides. */
static void describe_parameters(const struct item *item, unsigned sub_group_size, bool synchronises)
{
    const struct variant *variant = item->variant;
    const uint64_t id_end = (uint64_t)INT32_MAX + 1;
    bound_local_ids(item);
    for (unsigned i = 0; i < 3; i++) {
        bound_parameter(item, ITEM_LOCAL_SIZE + i, 1, MAX_WORK_GROUP_SIZE + 1);
        bound_parameter(item, ITEM_ENQUEUED_SIZE + i, 1, MAX_WORK_GROUP_SIZE + 1);
        bound_parameter(item, ITEM_GLOBAL_ID + i, 0, id_end - 1);
        bound_parameter(item, ITEM_GROUP_ID + i, 0, variant->knows_local_size ? id_end / variant->extent[i] : id_end);
        bound_parameter(item, ITEM_GLOBAL_OFFSET + i, 0, id_end);
        bound_parameter(item, ITEM_GROUP_COUNT + i, 1, id_end);
        bound_parameter(item, ITEM_GLOBAL_SIZE + i, 1, id_end);
    }
    bound_parameter(item, ITEM_LANE, 0, sub_group_size);
    bound_parameter(item, ITEM_PACKET, 0, MAX_WORK_GROUP_SIZE);
    for (unsigned i = 0; i < ITEM_ARGUMENTS; i++)
        add_attribute(item->function, i + 1, "noundef", 0);
    describe_argument_block(item, item->function, ITEM_ARGUMENTS);
    unsigned parameter = ITEM_FIRST_ARGUMENT + item->kernel->metadata.argument_count;
    FOR_EACH (variable, item->local_variables)
        add_attribute(item->function, ++parameter, "dereferenceable", max_size(variable->bytes, 1));
    /* LLVM would move an unaliased access across a barrier. */
    for (unsigned i = 0; !synchronises && i < item->kernel->metadata.argument_count; i++)
        if (is_unaliased(item, i))
            add_attribute(item->function, ITEM_FIRST_ARGUMENT + i + 1, "noalias", 0);
}

void describe_argument_block(const struct item *item, LLVMValueRef function, unsigned parameter)
{
    add_attribute(function, parameter + 1, "noalias", 0);
    add_attribute(function, parameter + 1, "readonly", 0);
    add_attribute(function, parameter + 1, "align", MAX_TYPE_ALIGNMENT);
    if (item->kernel->metadata.argument_block_size)
        add_attribute(function, parameter + 1, "dereferenceable", item->kernel->metadata.argument_block_size);
}

static bool orders_memory(LLVMValueRef instruction)
{
    LLVMValueRef pointer = address_of(instruction);
    if (!pointer)
        return LLVMIsAFenceInst(instruction);
    enum address_space space = space_reached_by(pointer);
    return (space == SPACE_GLOBAL || space == SPACE_GENERIC) &&
           (is_atomic(instruction) || LLVMGetVolatile(instruction));
}

/* The driver vouches only for the arguments, and not for an address that an earlier launch left in memory. */
static bool makes_pointer(LLVMValueRef instruction)
{
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMPointerTypeKind || space_of(instruction) == SPACE_PRIVATE ||
        space_of(instruction) == SPACE_LOCAL)
        return false;
    return LLVMIsAIntToPtrInst(instruction) || address_of(instruction);
}

static void forget_restrict(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        for (unsigned i = 0; !LLVMIsDeclaration(function) && i < LLVMCountParams(function); i++)
            remove_attribute(function, i + 1, "noalias");
}

static void drop_textures(LLVMModuleRef module)
{
    answer_with_constant(module, "__clarion_find_texture", 0);
    value_list reads = calls_to(module, "__clarion_read_texture");
    FOR_EACH (read, reads)
        replace_instruction(*read, LLVMConstNull(LLVMTypeOf(*read)));
}

struct item build_item(const struct extracted_kernel *kernel, const struct variant *variant, unsigned sub_group_size)
{
    LLVMModuleRef module = kernel->module;
    struct item item = {.variant = variant, .kernel = kernel};
    bool has_whole_rows = variant->knows_local_size &&
                          (variant->extent[0] % sub_group_size == 0 || variant->extent[1] * variant->extent[2] == 1);
    item.sub_group_size = sub_group_size;
    item.is_flat = uses_sub_groups(&item) && !has_whole_rows;
    answer_with_constant(module, "__clarion_sub_group_size", sub_group_size);
    answer_with_constant(module, "__clarion_has_rare_formats", variant->has_rare_formats);
    answer_with_constant(module, "__clarion_has_fma", CPU_LEVEL_HAS_FMA(variant->level));
    if (!variant->textured_images || !variant->optimise)
        drop_textures(module);
    FOR_EACH_GLOBAL (global, module)
        if (space_of(global) == SPACE_LOCAL)
            PUSH(item.local_variables,
                 {global, size_of(module, LLVMGlobalGetValueType(global)), LLVMGetAlignment(global)});
    FOR_EACH_FUNCTION (function, module) {
        FOR_EACH_INSTRUCTION_IN (instruction, function) {
            item.orders_memory_between_groups |= orders_memory(instruction);
            item.has_pointers_from_elsewhere |= makes_pointer(instruction);
        }
    }
    bool synchronises = calls_to(module, "__clarion_barrier").count ||
                        calls_to(module, "__clarion_sub_group_barrier").count || item.orders_memory_between_groups;
    if (synchronises)
        forget_restrict(module);

    unsigned count = ITEM_FIRST_ARGUMENT + kernel->metadata.argument_count + item.local_variables.count;
    LLVMTypeRef *types = NEW(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = parameter_type(&item, i);
    item.parameter_types = types;
    item.parameter_count = count;
    item.function = LLVMAddFunction(module, "clarion.item", LLVMFunctionType(LLVMInt32Type(), types, count, false));
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(item.function, ""));
    call_kernel(&item, builder);

    LLVMSetLinkage(kernel->function, LLVMInternalLinkage);
    remove_attribute(kernel->function, WHOLE_FUNCTION, "noinline");
    inline_calls(item.function, must_inline);
    answer_queries(&item, builder);
    bind_local_variables(&item);
    describe_parameters(&item, sub_group_size, synchronises);
    LLVMDisposeBuilder(builder);
    run_passes(module, NULL, "globaldce");
    item.has_barriers = calls_to(module, "__clarion_barrier").count;
    item.uses_group_scratch = LLVMGetFirstUse(LLVMGetParam(item.function, ITEM_GROUP_SCRATCH));
    return item;
}

LLVMValueRef copy_item_function(const struct item *item)
{
    LLVMModuleRef module = item->kernel->module;
    LLVMValueRef copy = LLVMAddFunction(module, "clarion.items", LLVMGlobalGetValueType(item->function));
    LLVMValueRef *parameters = NEW(LLVMValueRef, item->parameter_count);
    LLVMGetParams(copy, parameters);
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(copy, ""));
    LLVMValueRef call = build_call(builder, item->function, parameters, item->parameter_count);
    add_attribute(call, WHOLE_FUNCTION, "alwaysinline", 0);
    LLVMBuildRet(builder, call);
    LLVMDisposeBuilder(builder);
    run_passes(module, NULL, "always-inline,function(mergereturn,loop-simplify)");
    return copy;
}
