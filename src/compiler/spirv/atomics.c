/* Atomic operations and fences, as the instructions that the library's atomics come to. Every scope is served as the
 * widest. Their operands are the pointer, the scope, the semantics, and then any values. */
#include "compiler/spirv/builtins.h"

/* Semantics that are only known when the kernel runs are served by the strongest. */
static LLVMAtomicOrdering ordering_at(struct reader *r, unsigned index)
{
    if (!LLVMIsAConstantInt(integer_at(r, index)))
        return LLVMAtomicOrderingSequentiallyConsistent;
    uint64_t semantics = constant_at(r, index);
    bool acquires = semantics & (SpvMemorySemanticsAcquireMask | SpvMemorySemanticsAcquireReleaseMask);
    bool releases = semantics & (SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask);
    if (semantics & SpvMemorySemanticsSequentiallyConsistentMask)
        return LLVMAtomicOrderingSequentiallyConsistent;
    if (acquires)
        return releases ? LLVMAtomicOrderingAcquireRelease : LLVMAtomicOrderingAcquire;
    return releases ? LLVMAtomicOrderingRelease : LLVMAtomicOrderingMonotonic;
}

/* A load can only acquire, and a store only release. */
static LLVMAtomicOrdering one_way_ordering(struct reader *r, LLVMAtomicOrdering way)
{
    LLVMAtomicOrdering ordering = ordering_at(r, 2);
    return ordering == LLVMAtomicOrderingMonotonic || ordering == LLVMAtomicOrderingSequentiallyConsistent ? ordering
                                                                                                           : way;
}

/* Loads, stores and exchanges move bits, so they work on integers whatever the object is. */
static LLVMTypeRef bits_type(struct reader *r, const struct type *type)
{
    unsigned bits = type->kind == SpvOpTypePointer ? 64 : component_bits(type->llvm);
    if (type->kind == SpvOpTypeVector || (bits != 16 && bits != 32 && bits != 64))
        unsupported(r, "an atomic object that is no scalar of 16, 32 or 64 bits");
    return LLVMIntType(bits);
}

static LLVMValueRef bits_at(struct reader *r, unsigned index)
{
    const struct type *type = type_at(r, index);
    return LLVMBuildCast(r->builder, type->kind == SpvOpTypePointer ? LLVMPtrToInt : LLVMBitCast, value_at(r, index),
                         bits_type(r, type), "");
}

static LLVMValueRef from_bits(struct reader *r, LLVMValueRef bits)
{
    const struct type *type = result_type(r);
    require(r, bits_type(r, type) == LLVMTypeOf(bits), "the result's type is not the operand's");
    return LLVMBuildCast(r->builder, type->kind == SpvOpTypePointer ? LLVMIntToPtr : LLVMBitCast, bits, type->llvm, "");
}

static LLVMValueRef load(struct reader *r)
{
    LLVMValueRef bits = LLVMBuildLoad2(r->builder, bits_type(r, result_type(r)), pointer_at(r, 0), "");
    LLVMSetOrdering(bits, one_way_ordering(r, LLVMAtomicOrderingAcquire));
    return from_bits(r, bits);
}

static LLVMValueRef store(struct reader *r, LLVMValueRef bits)
{
    LLVMValueRef instruction = LLVMBuildStore(r->builder, bits, pointer_at(r, 0));
    LLVMSetOrdering(instruction, one_way_ordering(r, LLVMAtomicOrderingRelease));
    return instruction;
}

static LLVMValueRef update(struct reader *r, LLVMAtomicRMWBinOp operation, LLVMValueRef operand)
{
    return LLVMBuildAtomicRMW(r->builder, operation, pointer_at(r, 0), operand, ordering_at(r, 2), false);
}

static LLVMValueRef update_integer(struct reader *r, LLVMAtomicRMWBinOp operation)
{
    integer_at(r, 3);
    return update(r, operation, bits_at(r, 3));
}

static LLVMValueRef update_float(struct reader *r, LLVMAtomicRMWBinOp operation)
{
    bits_type(r, type_at(r, 3));
    return update(r, operation, floats_at(r, 3));
}

static LLVMValueRef count(struct reader *r, LLVMAtomicRMWBinOp operation)
{
    return update(r, operation, LLVMConstInt(bits_type(r, result_type(r)), 1, false));
}

/* Of the many pairs of orders, the weakest and the strongest serve for all. */
static LLVMValueRef compare_and_exchange(struct reader *r)
{
    bool is_relaxed = ordering_at(r, 2) == LLVMAtomicOrderingMonotonic && ordering_at(r, 3) == ordering_at(r, 2);
    LLVMAtomicOrdering ordering = is_relaxed ? LLVMAtomicOrderingMonotonic : LLVMAtomicOrderingSequentiallyConsistent;
    typed_at(r, 5, type_at(r, 4)->llvm);
    LLVMValueRef desired = bits_at(r, 4), expected = bits_at(r, 5);
    LLVMValueRef outcome =
        LLVMBuildAtomicCmpXchg(r->builder, pointer_at(r, 0), expected, desired, ordering, ordering, false);
    return from_bits(r, LLVMBuildExtractValue(r->builder, outcome, 0, ""));
}

/* Translators have written OpenCL C's mem_fence without an order. */
static LLVMValueRef fence(struct reader *r)
{
    LLVMAtomicOrdering ordering = ordering_at(r, 1);
    return LLVMBuildFence(
        r->builder, ordering == LLVMAtomicOrderingMonotonic ? LLVMAtomicOrderingAcquireRelease : ordering, false, "");
}

LLVMValueRef build_atomic_operation(struct reader *r)
{
    switch (r->at->opcode) {
    case SpvOpAtomicLoad: return load(r);
    case SpvOpAtomicStore: return store(r, bits_at(r, 3));
    case SpvOpAtomicExchange: return from_bits(r, update(r, LLVMAtomicRMWBinOpXchg, bits_at(r, 3)));
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak: return compare_and_exchange(r);
    case SpvOpAtomicIIncrement: return count(r, LLVMAtomicRMWBinOpAdd);
    case SpvOpAtomicIDecrement: return count(r, LLVMAtomicRMWBinOpSub);
    case SpvOpAtomicIAdd: return update_integer(r, LLVMAtomicRMWBinOpAdd);
    case SpvOpAtomicISub: return update_integer(r, LLVMAtomicRMWBinOpSub);
    case SpvOpAtomicSMin: return update_integer(r, LLVMAtomicRMWBinOpMin);
    case SpvOpAtomicUMin: return update_integer(r, LLVMAtomicRMWBinOpUMin);
    case SpvOpAtomicSMax: return update_integer(r, LLVMAtomicRMWBinOpMax);
    case SpvOpAtomicUMax: return update_integer(r, LLVMAtomicRMWBinOpUMax);
    case SpvOpAtomicAnd: return update_integer(r, LLVMAtomicRMWBinOpAnd);
    case SpvOpAtomicOr: return update_integer(r, LLVMAtomicRMWBinOpOr);
    case SpvOpAtomicXor: return update_integer(r, LLVMAtomicRMWBinOpXor);
    case SpvOpAtomicFAddEXT: return update_float(r, LLVMAtomicRMWBinOpFAdd);
    case SpvOpAtomicFMinEXT: return update_float(r, LLVMAtomicRMWBinOpFMin);
    case SpvOpAtomicFMaxEXT: return update_float(r, LLVMAtomicRMWBinOpFMax);
    case SpvOpAtomicFlagTestAndSet:
        return LLVMBuildIsNotNull(r->builder, update(r, LLVMAtomicRMWBinOpXchg, const_i32(1)), "");
    case SpvOpAtomicFlagClear: return store(r, const_i32(0));
    case SpvOpMemoryBarrier: return fence(r);
    default: return NULL;
    }
}
