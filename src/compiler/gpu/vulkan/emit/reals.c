/* Arithmetic on the reals that the device has, their comparisons and their conversions. */
#include "compiler/gpu/vulkan/emit/operations.h"

struct scalar keep_rounding(struct emitter *emitter, LLVMValueRef instruction, struct scalar result)
{
    if (!LLVMCanValueUseFastMathFlags(instruction) || !(LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowReassoc))
        decorate(emitter, WORDS(result.id, SpvDecorationNoContraction));
    return result;
}

static struct scalar compare(struct emitter *emitter, LLVMRealPredicate predicate, struct scalar a, struct scalar b)
{
    static const unsigned opcodes[] = {
        [LLVMRealOEQ] = SpvOpFOrdEqual,
        [LLVMRealOGT] = SpvOpFOrdGreaterThan,
        [LLVMRealOGE] = SpvOpFOrdGreaterThanEqual,
        [LLVMRealOLT] = SpvOpFOrdLessThan,
        [LLVMRealOLE] = SpvOpFOrdLessThanEqual,
        [LLVMRealONE] = SpvOpFOrdNotEqual,
        [LLVMRealUEQ] = SpvOpFUnordEqual,
        [LLVMRealUGT] = SpvOpFUnordGreaterThan,
        [LLVMRealUGE] = SpvOpFUnordGreaterThanEqual,
        [LLVMRealULT] = SpvOpFUnordLessThan,
        [LLVMRealULE] = SpvOpFUnordLessThanEqual,
        [LLVMRealUNE] = SpvOpFUnordNotEqual,
    };
    if (predicate == LLVMRealPredicateFalse || predicate == LLVMRealPredicateTrue)
        return constant_like(emitter, BOOL_SCALAR, predicate == LLVMRealPredicateTrue);
    if (predicate != LLVMRealORD && predicate != LLVMRealUNO)
        return emit(emitter, opcodes[predicate], BOOL_SCALAR, WORDS(a.id, b.id));
    struct scalar either = emit_binary(emitter, SpvOpLogicalOr, emit(emitter, SpvOpIsNan, BOOL_SCALAR, WORDS(a.id)),
                                       emit(emitter, SpvOpIsNan, BOOL_SCALAR, WORDS(b.id)));
    return predicate == LLVMRealUNO ? either : emit(emitter, SpvOpLogicalNot, either, WORDS(either.id));
}

/* Without the mark, Mesa takes an integer that went to a real and back for the integer itself. */
static struct scalar convert(struct emitter *emitter, LLVMValueRef instruction, unsigned opcode, struct scalar value,
                             struct scalar like)
{
    return keep_rounding(emitter, instruction, emit(emitter, opcode, like, WORDS(value.id)));
}

static struct scalar to_integer(struct emitter *emitter, LLVMValueRef instruction, unsigned opcode, struct scalar real,
                                struct scalar like)
{
    struct scalar integer = convert(emitter, instruction, opcode, real, integer_of_bits(like.bits));
    return from_integer(emitter, clear_excess(emitter, integer), like);
}

struct scalar emit_real_operation(struct emitter *emitter, LLVMValueRef instruction, struct scalar a, struct scalar b,
                                  struct scalar like)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFNeg: return emit(emitter, SpvOpFNegate, a, WORDS(a.id));
    case LLVMFAdd: return keep_rounding(emitter, instruction, emit_binary(emitter, SpvOpFAdd, a, b));
    case LLVMFSub: return keep_rounding(emitter, instruction, emit_binary(emitter, SpvOpFSub, a, b));
    case LLVMFMul: return keep_rounding(emitter, instruction, emit_binary(emitter, SpvOpFMul, a, b));
    case LLVMFDiv: return keep_rounding(emitter, instruction, emit_binary(emitter, SpvOpFDiv, a, b));
    case LLVMFCmp: return compare(emitter, LLVMGetFCmpPredicate(instruction), a, b);
    case LLVMFPExt:
    case LLVMFPTrunc: return convert(emitter, instruction, SpvOpFConvert, a, like);
    case LLVMFPToSI: return to_integer(emitter, instruction, SpvOpConvertFToS, a, like);
    case LLVMFPToUI: return to_integer(emitter, instruction, SpvOpConvertFToU, a, like);
    case LLVMSIToFP:
        return convert(emitter, instruction, SpvOpConvertSToF, extend_sign(emitter, as_integer(emitter, a)), like);
    case LLVMUIToFP: return convert(emitter, instruction, SpvOpConvertUToF, as_integer(emitter, a), like);
    default: refuse(instruction);
    }
}
