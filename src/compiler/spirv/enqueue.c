/* Enqueueing kernels from kernels. Where the specification asks for a range or a size, llvm-spirv gives its address. */
#include "compiler/link/blocks.h"
#include "compiler/spirv/builtins.h"

/* The members of a range, and a block's operands. */
enum { WORK_DIM, OFFSET, GLOBAL_SIZE, LOCAL_SIZE };
enum { INVOKE, PARAM, PARAM_SIZE, PARAM_ALIGN, BLOCK_OPERANDS };

static LLVMTypeRef range_type(void)
{
    LLVMTypeRef sizes = LLVMArrayType2(LLVMInt64Type(), 3);
    return LLVMStructType((LLVMTypeRef[]){LLVMInt32Type(), sizes, sizes, sizes}, 4, false);
}

static LLVMValueRef sizes_at(struct reader *r, unsigned index, unsigned count)
{
    LLVMValueRef sizes = LLVMConstNull(LLVMArrayType2(LLVMInt64Type(), 3));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef size =
            count == 1
                ? resized_at(r, index, LLVMInt64Type())
                : LLVMBuildExtractValue(r->builder, typed_at(r, index, LLVMArrayType2(LLVMInt64Type(), count)), i, "");
        sizes = LLVMBuildInsertValue(r->builder, sizes, size, i, "");
    }
    return sizes;
}

static LLVMValueRef build_range(struct reader *r)
{
    static const unsigned members[] = {GLOBAL_SIZE, LOCAL_SIZE, OFFSET};
    uint64_t count = type_at(r, 0)->kind == SpvOpTypeArray ? type_at(r, 0)->length : 1;
    require(r, count >= 1 && count <= 3, "a range has more than three dimensions, or none");
    LLVMValueRef range = LLVMBuildInsertValue(r->builder, LLVMConstNull(range_type()), const_i32(count), WORK_DIM, "");
    for (unsigned i = 0; i < COUNT_OF(members); i++)
        range = LLVMBuildInsertValue(r->builder, range, sizes_at(r, i, (unsigned)count), members[i], "");
    return range;
}

static LLVMValueRef range_at(struct reader *r, unsigned index)
{
    if (type_at(r, index)->kind == SpvOpTypePointer)
        return pointer_at(r, index);
    LLVMValueRef variable = build_variable(r->builder, range_type());
    LLVMBuildStore(r->builder, typed_at(r, index, range_type()), variable);
    return variable;
}

/* The structure that a pointer was cast from, or null. */
static const struct type *structure_behind(struct reader *r, const struct entity *pointer)
{
    for (unsigned depth = 0; depth < DEEPEST_NESTING && pointer->type && pointer->type->kind == SpvOpTypePointer;
         depth++) {
        const struct spirv_instruction *source = pointer->definition;
        if (pointer->type->element && pointer->type->element->kind == SpvOpTypeStruct)
            return pointer->type->element;
        if ((source->opcode != SpvOpBitcast && source->opcode != SpvOpPtrCastToGeneric) || !source->count)
            break;
        pointer = entity_of(r, source->operands[0]);
    }
    return NULL;
}

static LLVMTypeRef capture_type(const struct type *member)
{
    if (member->kind != SpvOpTypeImage && member->kind != SpvOpTypeSampler)
        return member->llvm;
    return LLVMTargetExtTypeInContext(
        LLVMGetGlobalContext(), member->kind == SpvOpTypeImage ? "spirv.Image" : "spirv.Sampler", NULL, 0, NULL, 0);
}

/* Without a structure of the stated size, the block has only bytes. */
static LLVMTypeRef literal_type(struct reader *r, unsigned first)
{
    uint64_t size = constant_at(r, first + PARAM_SIZE);
    require(r, size <= INT32_MAX, "a block is too large");
    const struct type *structure = structure_behind(r, entity_at(r, first + PARAM));
    if (!structure || size_of(r->module, structure->llvm) != size)
        return LLVMStructType((LLVMTypeRef[]){LLVMArrayType2(LLVMInt8Type(), size)}, size != 0, false);
    LLVMTypeRef *members = NEW(LLVMTypeRef, structure->members.count);
    for (unsigned i = 0; i < structure->members.count; i++)
        members[i] = capture_type(structure->members.items[i]);
    return LLVMStructType(members, structure->members.count, LLVMIsPackedStruct(structure->llvm));
}

static LLVMValueRef function_at(struct reader *r, unsigned index)
{
    const struct entity *entity = entity_at(r, index);
    require(r, entity->value && entity->type->kind == SpvOpTypeFunction, "a block is no function");
    for (unsigned i = 0; i < LLVMCountParams(entity->value); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(entity->value, i));
        require(r, i ? type == pointer_type(SPACE_LOCAL) : LLVMGetTypeKind(type) == LLVMPointerTypeKind,
                "a block's parameter is not the pointer that it must be");
    }
    return entity->value;
}

static LLVMValueRef block_at(struct reader *r, unsigned first)
{
    uint64_t alignment = constant_at(r, first + PARAM_ALIGN);
    struct block_literal literal = {.type = literal_type(r, first),
                                    .alignment = alignment ? checked_alignment(r, alignment) : 1};
    return add_block_kernel(function_at(r, first + INVOKE), literal);
}

static LLVMValueRef local_sizes_from(struct reader *r, unsigned first, LLVMValueRef function)
{
    unsigned count = LLVMCountParams(function) ? LLVMCountParams(function) - 1 : 0;
    require(r, r->at->count == first + count, "a block has the wrong number of local sizes");
    LLVMValueRef sizes = count ? build_variable(r->builder, LLVMArrayType2(LLVMInt64Type(), count)) : NULL;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef size = type_at(r, first + i)->kind == SpvOpTypePointer
                                ? LLVMBuildLoad2(r->builder, LLVMInt32Type(), pointer_at(r, first + i), "")
                                : integer_at(r, first + i);
        LLVMBuildStore(r->builder, LLVMBuildIntCast2(r->builder, size, LLVMInt64Type(), false, ""),
                       build_byte_offset(r->builder, sizes, const_i64(i * sizeof(uint64_t))));
    }
    return sizes;
}

static LLVMValueRef handle_at(struct reader *r, unsigned index)
{
    return typed_at(r, index, LLVMInt64Type());
}

/* The queue, and the three operands about events that start at `first`. */
static struct enqueue_operands command_at(struct reader *r, unsigned first)
{
    return (struct enqueue_operands){.queue = handle_at(r, 0),
                                     .wait_count = resized_at(r, first, LLVMInt32Type()),
                                     .wait_list = pointer_at(r, first + 1),
                                     .event = pointer_at(r, first + 2),
                                     .block = const_i64(0)};
}

static LLVMValueRef build_enqueue_kernel(struct reader *r)
{
    enum { RANGE = 2, EVENTS = 3, BLOCK = 6 };
    struct enqueue_operands operands = command_at(r, EVENTS);
    operands.range = range_at(r, RANGE);
    operands.block = block_at(r, BLOCK);
    operands.captures = pointer_at(r, BLOCK + PARAM);
    operands.local_sizes = local_sizes_from(r, BLOCK + BLOCK_OPERANDS, function_at(r, BLOCK + INVOKE));
    return build_enqueue(r->builder, operands);
}

static LLVMValueRef build_query(struct reader *r, enum block_query query)
{
    bool has_range = query >= BLOCK_SUB_GROUP_COUNT;
    return build_block_query(r->builder, query, block_at(r, has_range), has_range ? range_at(r, 0) : NULL);
}

static struct argument event_argument(struct reader *r)
{
    return (struct argument){handle_at(r, 0), "12ocl_clkevent"};
}

static struct argument int_argument(struct reader *r, unsigned index)
{
    return number_argument(r, resized_at(r, index, LLVMInt32Type()), true);
}

static LLVMValueRef build_capture(struct reader *r)
{
    struct argument times = {LLVMBuildPointerCast(r->builder, pointer_at(r, 2), pointer_type(SPACE_GLOBAL), ""),
                             "PU3AS1v"};
    return CALL_BUILTIN(r, HAS_EFFECTS, LLVMVoidType(), "capture_event_profiling_info", event_argument(r),
                        int_argument(r, 1), times);
}

LLVMValueRef build_enqueue_operation(struct reader *r)
{
    LLVMTypeRef nothing = LLVMVoidType();
    switch (r->at->opcode) {
    case SpvOpBuildNDRange: return build_range(r);
    case SpvOpEnqueueKernel: return build_enqueue_kernel(r);
    case SpvOpEnqueueMarker: return build_enqueue(r->builder, command_at(r, 1));
    case SpvOpGetKernelWorkGroupSize: return build_query(r, BLOCK_GROUP_SIZE);
    case SpvOpGetKernelPreferredWorkGroupSizeMultiple: return build_query(r, BLOCK_GROUP_MULTIPLE);
    case SpvOpGetKernelNDrangeSubGroupCount: return build_query(r, BLOCK_SUB_GROUP_COUNT);
    case SpvOpGetKernelNDrangeMaxSubGroupSize: return build_query(r, BLOCK_SUB_GROUP_SIZE);
    case SpvOpGetDefaultQueue: return call_builtin(r, HAS_EFFECTS, LLVMInt64Type(), "get_default_queue", NULL, 0);
    case SpvOpCreateUserEvent: return call_builtin(r, HAS_EFFECTS, LLVMInt64Type(), "create_user_event", NULL, 0);
    case SpvOpIsValidEvent: return CALL_BUILTIN(r, HAS_EFFECTS, LLVMInt1Type(), "is_valid_event", event_argument(r));
    case SpvOpRetainEvent: return CALL_BUILTIN(r, HAS_EFFECTS, nothing, "retain_event", event_argument(r));
    case SpvOpReleaseEvent: return CALL_BUILTIN(r, HAS_EFFECTS, nothing, "release_event", event_argument(r));
    case SpvOpSetUserEventStatus:
        return CALL_BUILTIN(r, HAS_EFFECTS, nothing, "set_user_event_status", event_argument(r), int_argument(r, 1));
    case SpvOpCaptureEventProfilingInfo: return build_capture(r);
    default: return NULL;
    }
}
