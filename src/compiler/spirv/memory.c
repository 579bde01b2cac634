/* Private variables, addresses, loads, stores and copies. */
#include "compiler/spirv/builtins.h"

struct access {
    unsigned alignment;
    bool is_volatile;
};

/* Reads the memory operands at `*next`, if there are any, for the pointer at `pointer`. */
static struct access read_access(struct reader *r, unsigned pointer, unsigned *next, LLVMTypeRef type)
{
    enum {
        WITH_OPERAND = SpvMemoryAccessAlignedMask | SpvMemoryAccessMakePointerAvailableMask |
                       SpvMemoryAccessMakePointerVisibleMask | SpvMemoryAccessAliasScopeINTELMaskMask |
                       SpvMemoryAccessNoAliasINTELMaskMask
    };
    const struct entity *entity = entity_at(r, pointer);
    uint32_t mask = *next < r->at->count ? word_at(r, *next) : 0;
    struct access access = {
        .alignment = mask & SpvMemoryAccessAlignedMask ? checked_alignment(r, word_at(r, *next + 1)) : 0,
        .is_volatile = mask & SpvMemoryAccessVolatileMask || entity->decorations.flags & IS_VOLATILE};
    *next += 1 + (unsigned)__builtin_popcount(mask & WITH_OPERAND);
    if (!access.alignment)
        access.alignment = alignment_of(r, entity);
    if (!access.alignment)
        access.alignment = entity->is_unaligned ? 1 : LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(r->module), type);
    return access;
}

static LLVMValueRef build_load(struct reader *r)
{
    require(r, result_type(r)->scalars, "the result's type has no size");
    LLVMTypeRef type = result_type(r)->llvm;
    struct access access = read_access(r, 0, &(unsigned){1}, type);
    LLVMValueRef load = build_aligned_load(r->builder, type, pointer_at(r, 0), access.alignment);
    LLVMSetVolatile(load, access.is_volatile);
    return load;
}

/* LLVM would store a constant array or structure one scalar at a time. */
static LLVMValueRef store_value(struct reader *r, LLVMValueRef pointer, unsigned index, struct access access)
{
    LLVMValueRef value = value_at(r, index);
    if (!LLVMIsAConstant(value) || access.is_volatile || type_at(r, index)->scalars <= LONGEST_VECTOR) {
        LLVMValueRef store = build_aligned_store(r->builder, value, pointer, access.alignment);
        LLVMSetVolatile(store, access.is_volatile);
        return store;
    }
    LLVMValueRef size = const_i64(size_of(r->module, LLVMTypeOf(value)));
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return LLVMBuildMemSet(r->builder, pointer, LLVMConstNull(LLVMInt8Type()), size, access.alignment);
    LLVMValueRef original = LLVMAddGlobalInAddressSpace(r->module, LLVMTypeOf(value), "stored", SPACE_CONSTANT);
    LLVMSetInitializer(original, value);
    LLVMSetGlobalConstant(original, true);
    LLVMSetLinkage(original, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(original, LLVMGlobalUnnamedAddr);
    return LLVMBuildMemCpy(r->builder, pointer, access.alignment, original, 1, size);
}

static LLVMValueRef build_store(struct reader *r)
{
    return store_value(r, pointer_at(r, 0), 1, read_access(r, 0, &(unsigned){2}, type_at(r, 1)->llvm));
}

/* One set of memory operands serves both pointers. LLVM's back end writes this for ranges that overlap too. */
static LLVMValueRef build_copy(struct reader *r, LLVMValueRef size, LLVMTypeRef unit, unsigned operands)
{
    unsigned next = operands;
    struct access to = read_access(r, 0, &next, unit);
    struct access from = read_access(r, 1, next < r->at->count ? &next : &operands, unit);
    unsigned to_space = space_of(pointer_at(r, 0)), from_space = space_of(pointer_at(r, 1));
    bool may_overlap = to_space == from_space || to_space == SPACE_GENERIC || from_space == SPACE_GENERIC;
    LLVMValueRef copy = (may_overlap ? LLVMBuildMemMove : LLVMBuildMemCpy)(r->builder, pointer_at(r, 0), to.alignment,
                                                                           pointer_at(r, 1), from.alignment, size);
    if (to.is_volatile || from.is_volatile)
        LLVMSetOperand(copy, 3, LLVMConstAllOnes(LLVMInt1Type()));
    return copy;
}

static LLVMValueRef build_private_variable(struct reader *r)
{
    const struct type *pointer = result_type(r);
    require(r, r->function && pointer->kind == SpvOpTypePointer && pointer->element && pointer->element->scalars,
            "a variable's type is no pointer to something that has a size");
    LLVMValueRef variable = build_variable(r->builder, pointer->element->llvm);
    const struct entity *entity = result_entity(r);
    if (alignment_of(r, entity) > LLVMGetAlignment(variable))
        LLVMSetAlignment(variable, alignment_of(r, entity));
    if (entity->name)
        set_name(variable, entity->name);
    if (r->at->count > 1) {
        typed_at(r, 1, pointer->element->llvm);
        store_value(r, variable, 1, (struct access){.alignment = LLVMGetAlignment(variable)});
    }
    return variable;
}

static LLVMValueRef build_access_chain(struct reader *r, bool has_element, bool is_in_bounds)
{
    LLVMTypeRef base_type = target_at(r, 0);
    const struct type *type = type_at(r, 0)->element;
    bool is_unaligned = entity_at(r, 0)->is_unaligned;
    value_list indices = {0};
    PUSH(indices, has_element ? integer_at(r, 1) : const_i32(0));
    for (unsigned i = 1 + has_element; i < r->at->count; i++) {
        if (type->kind == SpvOpTypeStruct) {
            is_unaligned |= LLVMIsPackedStruct(type->llvm) != 0;
            type = part_of(r, type, constant_at(r, i));
            PUSH(indices, const_i32(constant_at(r, i)));
        } else {
            require(r, type->kind == SpvOpTypeArray || type->kind == SpvOpTypeVector, "there are too many indices");
            type = type->element;
            PUSH(indices, integer_at(r, i));
        }
    }
    result_entity(r)->is_unaligned = is_unaligned;
    return (is_in_bounds ? LLVMBuildInBoundsGEP2 : LLVMBuildGEP2)(r->builder, base_type, pointer_at(r, 0),
                                                                  indices.items, indices.count, "");
}

static LLVMValueRef as_result(struct reader *r, LLVMValueRef integer)
{
    require(r, result_type(r)->kind == SpvOpTypeInt, "the result is no integer");
    return LLVMBuildIntCast2(r->builder, integer, result_type(r)->llvm, true, "");
}

static LLVMValueRef target_size(struct reader *r)
{
    return const_i64(size_of(r->module, target_at(r, 0)));
}

static LLVMValueRef build_distance(struct reader *r)
{
    LLVMValueRef end = LLVMBuildPtrToInt(r->builder, pointer_at(r, 0), LLVMInt64Type(), "");
    LLVMValueRef start = LLVMBuildPtrToInt(r->builder, pointer_at(r, 1), LLVMInt64Type(), "");
    return as_result(r, LLVMBuildSDiv(r->builder, LLVMBuildSub(r->builder, end, start, ""), target_size(r), ""));
}

LLVMValueRef build_memory_operation(struct reader *r)
{
    switch (r->at->opcode) {
    case SpvOpVariable: return build_private_variable(r);
    case SpvOpLoad: return build_load(r);
    case SpvOpStore: return build_store(r);
    case SpvOpCopyMemory: return build_copy(r, target_size(r), target_at(r, 0), 2);
    case SpvOpCopyMemorySized: return build_copy(r, resized_at(r, 2, LLVMInt64Type()), LLVMInt8Type(), 3);
    case SpvOpAccessChain: return build_access_chain(r, false, false);
    case SpvOpInBoundsAccessChain: return build_access_chain(r, false, true);
    case SpvOpPtrAccessChain: return build_access_chain(r, true, false);
    case SpvOpInBoundsPtrAccessChain: return build_access_chain(r, true, true);
    case SpvOpPtrDiff: return build_distance(r);
    case SpvOpSizeOf: return as_result(r, target_size(r));
    default: return NULL;
    }
}
