/* Relaxed atomic operations. Those that Vulkan lacks, and all on part of a word, are loops of exchanges. */
#include "compiler/gpu/vulkan/accesses.h"

#include "compiler/analysis/access.h"
#include "compiler/support/fail.h"
#include "util/numbers.h"

#define RELAXED LLVMAtomicOrderingMonotonic

/* An exchange with `expected` takes place only if it finds those bits. */
struct change {
    LLVMAtomicRMWBinOp operation;
    LLVMValueRef operand, expected;
};

static LLVMValueRef build_extreme(LLVMBuilderRef builder, const char *name, LLVMValueRef a, LLVMValueRef b)
{
    return build_intrinsic(builder, name, (LLVMTypeRef[]){LLVMTypeOf(a)}, 1, (LLVMValueRef[]){a, b}, 2);
}

static LLVMValueRef build_changed_value(LLVMBuilderRef builder, struct change change, LLVMValueRef old)
{
    LLVMValueRef operand = change.operand;
    switch (change.operation) {
    case LLVMAtomicRMWBinOpXchg: return operand;
    case LLVMAtomicRMWBinOpAdd: return LLVMBuildAdd(builder, old, operand, "");
    case LLVMAtomicRMWBinOpSub: return LLVMBuildSub(builder, old, operand, "");
    case LLVMAtomicRMWBinOpAnd: return LLVMBuildAnd(builder, old, operand, "");
    case LLVMAtomicRMWBinOpNand: return LLVMBuildNot(builder, LLVMBuildAnd(builder, old, operand, ""), "");
    case LLVMAtomicRMWBinOpOr: return LLVMBuildOr(builder, old, operand, "");
    case LLVMAtomicRMWBinOpXor: return LLVMBuildXor(builder, old, operand, "");
    case LLVMAtomicRMWBinOpMax: return build_extreme(builder, "llvm.smax", old, operand);
    case LLVMAtomicRMWBinOpMin: return build_extreme(builder, "llvm.smin", old, operand);
    case LLVMAtomicRMWBinOpUMax: return build_extreme(builder, "llvm.umax", old, operand);
    case LLVMAtomicRMWBinOpUMin: return build_extreme(builder, "llvm.umin", old, operand);
    case LLVMAtomicRMWBinOpFAdd: return LLVMBuildFAdd(builder, old, operand, "");
    case LLVMAtomicRMWBinOpFSub: return LLVMBuildFSub(builder, old, operand, "");
    case LLVMAtomicRMWBinOpFMax: return build_extreme(builder, "llvm.maxnum", old, operand);
    case LLVMAtomicRMWBinOpFMin: return build_extreme(builder, "llvm.minnum", old, operand);
    default: fail("Vulkan has nothing for LLVM's atomic operation %d", change.operation);
    }
}

static LLVMValueRef build_changed_bits(const struct access *access, struct change change, LLVMValueRef old)
{
    LLVMBuilderRef builder = access->places->builder;
    LLVMValueRef bits = build_bits(
        access, build_changed_value(builder, change, build_from_bits(access, old, LLVMTypeOf(change.operand))));
    if (!change.expected)
        return bits;
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, old, change.expected, ""), bits, old, "");
}

static unsigned atomic_unit(const struct places *places, struct place place, LLVMTypeRef bits)
{
    unsigned bytes = LLVMGetIntTypeWidth(bits) / 8;
    if (bytes > sizeof(uint64_t) || (bytes == sizeof(uint64_t) && !has_trait(places->shader, VULKAN_ATOMICS_64)))
        fail("the device has no atomic operations on %u bits", 8 * bytes);
    return (unsigned)max_size(max_size(bytes, sizeof(uint32_t)), place.space == SPACE_SHARED ? places->local_unit : 0);
}

static LLVMValueRef build_relaxed_load(LLVMBuilderRef builder, LLVMValueRef address, unsigned unit)
{
    LLVMValueRef load = build_aligned_load(builder, LLVMIntType(8 * unit), address, unit);
    LLVMSetOrdering(load, RELAXED);
    return load;
}

/* Returns the old bits. */
static LLVMValueRef change_in_loop(const struct access *access, struct place place, struct change change,
                                   LLVMTypeRef bits)
{
    struct places *places = access->places;
    LLVMBuilderRef builder = places->builder;
    unsigned unit = atomic_unit(places, place, bits);
    LLVMValueRef address = build_unit_address(places, place, unit), position = build_bit_position(places, place, unit);
    LLVMValueRef seen[] = {build_relaxed_load(builder, address, unit), NULL};
    LLVMBasicBlockRef ways[] = {split_before(builder, access->anchor), append_block(builder, "")};
    LLVMBuildBr(builder, ways[1]);
    LLVMPositionBuilderAtEnd(builder, ways[1]);
    LLVMValueRef whole = LLVMBuildPhi(builder, LLVMTypeOf(seen[0]), ""),
                 old = build_field(builder, whole, position, bits);
    LLVMValueRef wanted = build_with_field(builder, whole, position, build_changed_bits(access, change, old));
    LLVMValueRef exchange = LLVMBuildAtomicCmpXchg(builder, address, whole, wanted, RELAXED, RELAXED, false);
    seen[1] = LLVMBuildExtractValue(builder, exchange, 0, "");
    LLVMAddIncoming(whole, seen, ways, COUNT_OF(ways));
    LLVMBuildCondBr(builder, LLVMBuildExtractValue(builder, exchange, 1, ""), LLVMGetInstructionParent(access->anchor),
                    ways[1]);
    LLVMPositionBuilderBefore(builder, access->anchor);
    return old;
}

void build_shared_store(const struct access *access, struct place place, LLVMValueRef bits)
{
    change_in_loop(access, place, (struct change){LLVMAtomicRMWBinOpXchg, bits, NULL}, LLVMTypeOf(bits));
}

/* Hardware that adds floats in memory takes denormals for zero. */
static bool adds_floats(const struct places *places, struct place place, struct change change)
{
    return (change.operation == LLVMAtomicRMWBinOpFAdd || change.operation == LLVMAtomicRMWBinOpFSub) &&
           LLVMTypeOf(change.operand) == LLVMFloatType() && has_trait(places->shader, VULKAN_FLOAT_ADDITION) &&
           !has_trait(places->shader, VULKAN_DENORMALS_32) && (place.space == SPACE_GLOBAL || !places->local_unit);
}

static LLVMValueRef build_change(const struct access *access, struct place place, struct change change)
{
    struct places *places = access->places;
    LLVMBuilderRef builder = places->builder;
    LLVMValueRef operand = build_bits(access, change.operand);
    LLVMTypeRef bits = LLVMTypeOf(operand);
    if (place.space >= SPACE_FIRST_ARRAY) {
        LLVMValueRef old = build_load(access, place, bits);
        build_store(access, place, build_changed_bits(access, change, old));
        return old;
    }
    unsigned unit = atomic_unit(places, place, bits);
    if (adds_floats(places, place, change)) {
        operand =
            change.operation == LLVMAtomicRMWBinOpFAdd ? change.operand : LLVMBuildFNeg(builder, change.operand, "");
        change.operation = LLVMAtomicRMWBinOpFAdd;
    } else if (8 * unit != LLVMGetIntTypeWidth(bits) || change.operation == LLVMAtomicRMWBinOpNand ||
               change.operation > LLVMAtomicRMWBinOpUMin) {
        return change_in_loop(access, place, change, bits);
    }
    LLVMValueRef address = build_unit_address(places, place, unit);
    if (change.expected)
        return LLVMBuildExtractValue(
            builder, LLVMBuildAtomicCmpXchg(builder, address, change.expected, operand, RELAXED, RELAXED, false), 0,
            "");
    return build_bits(access, LLVMBuildAtomicRMW(builder, change.operation, address, operand, RELAXED, false));
}

static LLVMValueRef build_atomic_load(const struct access *access, struct place place, LLVMTypeRef type)
{
    struct places *places = access->places;
    if (place.space >= SPACE_FIRST_ARRAY)
        return build_load(access, place, type);
    LLVMTypeRef bits = LLVMIntType(8 * (unsigned)accessed_bytes(access->original));
    unsigned unit = atomic_unit(places, place, bits);
    LLVMValueRef whole = build_relaxed_load(places->builder, build_unit_address(places, place, unit), unit);
    return build_from_bits(access, build_field(places->builder, whole, build_bit_position(places, place, unit), bits),
                           type);
}

LLVMValueRef build_atomic(const struct access *access, struct place place)
{
    LLVMBuilderRef builder = access->places->builder;
    LLVMValueRef original = access->original;
    LLVMTypeRef type = accessed_type(original);
    if (LLVMIsALoadInst(original))
        return build_atomic_load(access, place, type);
    struct change change = {LLVMAtomicRMWBinOpXchg, LLVMGetOperand(original, 0), NULL};
    if (LLVMIsAAtomicRMWInst(original))
        change = (struct change){LLVMGetAtomicRMWBinOp(original), LLVMGetOperand(original, 1), NULL};
    if (LLVMIsAAtomicCmpXchgInst(original))
        change = (struct change){LLVMAtomicRMWBinOpXchg, LLVMGetOperand(original, 2),
                                 build_bits(access, LLVMGetOperand(original, 1))};
    LLVMValueRef old = build_change(access, place, change), value = build_from_bits(access, old, type);
    if (!change.expected)
        return LLVMIsAStoreInst(original) ? NULL : value;
    LLVMValueRef pair = LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(original)), value, 0, "");
    return LLVMBuildInsertValue(builder, pair, LLVMBuildICmp(builder, LLVMIntEQ, old, change.expected, ""), 1, "");
}
