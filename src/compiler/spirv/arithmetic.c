/* Arithmetic, and operations on bits. */
#include "compiler/spirv/builtins.h"

static LLVMValueRef build_binary(struct reader *r, LLVMOpcode opcode, LLVMValueRef left)
{
    LLVMValueRef value = LLVMBuildBinOp(r->builder, opcode, left, typed_at(r, 1, LLVMTypeOf(left)), "");
    apply_arithmetic_decorations(r, value);
    return value;
}

static LLVMValueRef decorated(struct reader *r, LLVMValueRef value)
{
    apply_arithmetic_decorations(r, value);
    return value;
}

static LLVMValueRef spread(struct reader *r, LLVMTypeRef type, LLVMValueRef scalar)
{
    return component_count(type) > 1 ? build_splat(r->builder, scalar, component_count(type)) : scalar;
}

static LLVMValueRef build_shift(struct reader *r, LLVMOpcode opcode)
{
    LLVMValueRef base = integers_at(r, 0), distance = integers_at(r, 1);
    LLVMTypeRef type = LLVMTypeOf(base);
    require(r, component_count(type) == component_count(LLVMTypeOf(distance)), "the operands' lengths differ");
    distance = build_shift_distance(r->builder, LLVMBuildIntCast2(r->builder, distance, type, false, ""));
    return decorated(r, LLVMBuildBinOp(r->builder, opcode, base, distance, ""));
}

/* With the sign of the divisor. */
static LLVMValueRef build_signed_modulus(struct reader *r)
{
    LLVMBuilderRef b = r->builder;
    LLVMValueRef rest = build_binary(r, LLVMSRem, integers_at(r, 0)), divisor = value_at(r, 1);
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(rest));
    LLVMValueRef signs_differ = LLVMBuildICmp(b, LLVMIntSLT, LLVMBuildXor(b, rest, divisor, ""), zero, "");
    LLVMValueRef is_wrong = LLVMBuildAnd(b, signs_differ, LLVMBuildIsNotNull(b, rest, ""), "");
    return LLVMBuildSelect(b, is_wrong, LLVMBuildAdd(b, rest, divisor, ""), rest, "");
}

static LLVMValueRef build_float_remainder(struct reader *r)
{
    LLVMValueRef left = floats_at(r, 0), right = typed_at(r, 1, LLVMTypeOf(left));
    if (!r->function)
        return LLVMBuildFRem(r->builder, left, right, "");
    return CALL_BUILTIN(r, NO_EFFECTS, LLVMTypeOf(left), "fmod", number_argument(r, left, true),
                        number_argument(r, right, true));
}

static LLVMValueRef build_float_modulus(struct reader *r)
{
    LLVMBuilderRef b = r->builder;
    LLVMValueRef rest = build_float_remainder(r), divisor = value_at(r, 1), zero = LLVMConstNull(LLVMTypeOf(rest));
    LLVMValueRef is_negative = LLVMBuildFCmp(b, LLVMRealOLT, divisor, zero, "");
    LLVMValueRef signs_differ = LLVMBuildXor(b, LLVMBuildFCmp(b, LLVMRealOLT, rest, zero, ""), is_negative, "");
    LLVMValueRef moved = LLVMBuildSelect(b, signs_differ, LLVMBuildFAdd(b, rest, divisor, ""), rest, "");
    LLVMValueRef signed_zero = LLVMBuildSelect(b, is_negative, LLVMBuildFNeg(b, zero, ""), zero, "");
    return LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealOEQ, rest, zero, ""), signed_zero, moved, "");
}

static LLVMValueRef build_scaled_vector(struct reader *r)
{
    LLVMValueRef vector = floats_at(r, 0);
    LLVMTypeRef type = LLVMTypeOf(vector);
    return decorated(r, LLVMBuildFMul(r->builder, vector, spread(r, type, typed_at(r, 1, element_type(type))), ""));
}

static LLVMValueRef build_sum_of_components(struct reader *r, LLVMOpcode addition, LLVMValueRef vector)
{
    LLVMValueRef sum = component_of(r, vector, 0);
    for (unsigned i = 1; i < component_count(LLVMTypeOf(vector)); i++)
        sum = LLVMBuildBinOp(r->builder, addition, sum, component_of(r, vector, i), "");
    return sum;
}

static LLVMValueRef build_dot_product(struct reader *r)
{
    LLVMValueRef left = floats_at(r, 0);
    LLVMTypeRef type = LLVMTypeOf(left);
    if (component_count(type) > 4)
        return build_sum_of_components(r, LLVMFAdd, build_binary(r, LLVMFMul, left));
    return CALL_BUILTIN(r, NO_EFFECTS, element_type(type), "dot", number_argument(r, left, true),
                        number_argument(r, typed_at(r, 1, type), true));
}

static LLVMValueRef build_factor(struct reader *r, unsigned index, LLVMTypeRef component, bool is_signed)
{
    LLVMValueRef value = typed_at(r, index, LLVMTypeOf(integers_at(r, 0)));
    if (LLVMTypeOf(value) == LLVMInt32Type())
        value = LLVMBuildBitCast(r->builder, value, LLVMVectorType(LLVMInt8Type(), 4), "");
    return LLVMBuildIntCast2(r->builder, value, shaped_like(LLVMTypeOf(value), component), is_signed, "");
}

static LLVMValueRef build_integer_dot_product(struct reader *r, bool left_is_signed, bool right_is_signed, bool adds)
{
    require(r, result_type(r)->kind == SpvOpTypeInt, "the result is no integer");
    LLVMTypeRef type = result_type(r)->llvm;
    LLVMValueRef left = build_factor(r, 0, type, left_is_signed), right = build_factor(r, 1, type, right_is_signed);
    LLVMValueRef sum = build_sum_of_components(r, LLVMAdd, LLVMBuildMul(r->builder, left, right, ""));
    if (!adds)
        return sum;
    return build_intrinsic(r->builder, left_is_signed ? "llvm.sadd.sat" : "llvm.uadd.sat", &type, 1,
                           (LLVMValueRef[]){sum, typed_at(r, 2, type)}, 2);
}

/* The low half of a result, and the high half or the carry. */
static LLVMValueRef build_two_halves(struct reader *r, LLVMOpcode opcode, bool is_signed)
{
    LLVMBuilderRef b = r->builder;
    LLVMValueRef left = integers_at(r, 0), right = typed_at(r, 1, LLVMTypeOf(left));
    LLVMTypeRef type = LLVMTypeOf(left);
    LLVMValueRef low = LLVMBuildBinOp(b, opcode, left, right, ""), high;
    if (opcode == LLVMMul)
        high = CALL_BUILTIN(r, NO_EFFECTS, type, "mul_hi", number_argument(r, left, is_signed),
                            number_argument(r, right, is_signed));
    else
        high = LLVMBuildZExt(b, LLVMBuildICmp(b, LLVMIntULT, opcode == LLVMAdd ? low : left, right, ""), type, "");
    LLVMValueRef pair = LLVMGetUndef(LLVMStructType((LLVMTypeRef[]){type, type}, 2, false));
    return LLVMBuildInsertValue(b, LLVMBuildInsertValue(b, pair, low, 0, ""), high, 1, "");
}

static LLVMValueRef build_bit_field(struct reader *r, const char *name, unsigned values)
{
    LLVMTypeRef type = LLVMTypeOf(integers_at(r, 0));
    struct argument arguments[4];
    for (unsigned i = 0; i < values + 2; i++)
        arguments[i] = unsigned_argument(r, i < values ? typed_at(r, i, type) : resized_at(r, i, LLVMInt32Type()));
    return call_builtin(r, NO_EFFECTS, type, name, arguments, values + 2);
}

static LLVMValueRef build_bit_intrinsic(struct reader *r, const char *name)
{
    LLVMValueRef value = integers_at(r, 0);
    LLVMTypeRef type = LLVMTypeOf(value), result = result_type(r)->llvm;
    require(r, holds_integers(result), "the result is no integer");
    return LLVMBuildIntCast2(r->builder, build_intrinsic(r->builder, name, &type, 1, &value, 1),
                             shaped_like(type, element_type(result)), false, "");
}

LLVMValueRef build_arithmetic(struct reader *r)
{
    switch (r->at->opcode) {
    case SpvOpIAdd: return build_binary(r, LLVMAdd, integers_at(r, 0));
    case SpvOpISub: return build_binary(r, LLVMSub, integers_at(r, 0));
    case SpvOpIMul: return build_binary(r, LLVMMul, integers_at(r, 0));
    case SpvOpUDiv: return build_binary(r, LLVMUDiv, integers_at(r, 0));
    case SpvOpSDiv: return build_binary(r, LLVMSDiv, integers_at(r, 0));
    case SpvOpUMod: return build_binary(r, LLVMURem, integers_at(r, 0));
    case SpvOpSRem: return build_binary(r, LLVMSRem, integers_at(r, 0));
    case SpvOpSMod: return build_signed_modulus(r);
    case SpvOpSNegate: return decorated(r, LLVMBuildNeg(r->builder, integers_at(r, 0), ""));
    case SpvOpFAdd: return build_binary(r, LLVMFAdd, floats_at(r, 0));
    case SpvOpFSub: return build_binary(r, LLVMFSub, floats_at(r, 0));
    case SpvOpFMul: return build_binary(r, LLVMFMul, floats_at(r, 0));
    case SpvOpFDiv: return build_binary(r, LLVMFDiv, floats_at(r, 0));
    case SpvOpFRem: return build_float_remainder(r);
    case SpvOpFMod: return build_float_modulus(r);
    case SpvOpFNegate: return decorated(r, LLVMBuildFNeg(r->builder, floats_at(r, 0), ""));
    case SpvOpVectorTimesScalar: return build_scaled_vector(r);
    case SpvOpDot: return build_dot_product(r);
    case SpvOpSDot: return build_integer_dot_product(r, true, true, false);
    case SpvOpUDot: return build_integer_dot_product(r, false, false, false);
    case SpvOpSUDot: return build_integer_dot_product(r, true, false, false);
    case SpvOpSDotAccSat: return build_integer_dot_product(r, true, true, true);
    case SpvOpUDotAccSat: return build_integer_dot_product(r, false, false, true);
    case SpvOpSUDotAccSat: return build_integer_dot_product(r, true, false, true);
    case SpvOpIAddCarry: return build_two_halves(r, LLVMAdd, false);
    case SpvOpISubBorrow: return build_two_halves(r, LLVMSub, false);
    case SpvOpUMulExtended: return build_two_halves(r, LLVMMul, false);
    case SpvOpSMulExtended: return build_two_halves(r, LLVMMul, true);
    case SpvOpShiftLeftLogical: return build_shift(r, LLVMShl);
    case SpvOpShiftRightLogical: return build_shift(r, LLVMLShr);
    case SpvOpShiftRightArithmetic: return build_shift(r, LLVMAShr);
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd: return build_binary(r, LLVMAnd, integers_at(r, 0));
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr: return build_binary(r, LLVMOr, integers_at(r, 0));
    case SpvOpBitwiseXor: return build_binary(r, LLVMXor, integers_at(r, 0));
    case SpvOpNot:
    case SpvOpLogicalNot: return LLVMBuildNot(r->builder, integers_at(r, 0), "");
    case SpvOpAny: return build_sum_of_components(r, LLVMOr, integers_at(r, 0));
    case SpvOpAll: return build_sum_of_components(r, LLVMAnd, integers_at(r, 0));
    case SpvOpBitFieldInsert: return build_bit_field(r, "bitfield_insert", 2);
    case SpvOpBitFieldSExtract: return build_bit_field(r, "bitfield_extract_signed", 1);
    case SpvOpBitFieldUExtract: return build_bit_field(r, "bitfield_extract_unsigned", 1);
    case SpvOpBitReverse: return build_bit_intrinsic(r, "llvm.bitreverse");
    case SpvOpBitCount: return build_bit_intrinsic(r, "llvm.ctpop");
    default: return NULL;
    }
}
