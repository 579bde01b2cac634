#include "compiler/cpu/late.h"

#include <float.h>

static bool converts_longs(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    return (LLVMIsASIToFPInst(instruction) || LLVMIsAUIToFPInst(instruction)) &&
           LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
           LLVMGetIntTypeWidth(LLVMGetElementType(LLVMTypeOf(LLVMGetOperand(instruction, 0)))) > DBL_MANT_DIG;
}

/* In a number that is too long for a double, the low bits shrink to one bit that says whether any was set. */
static LLVMValueRef round_to_odd(LLVMBuilderRef builder, LLVMValueRef numbers, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(numbers), element = LLVMGetElementType(type);
    unsigned length = LLVMGetVectorSize(type), spare_bits = LLVMGetIntTypeWidth(element) - DBL_MANT_DIG;
    LLVMValueRef low = build_splat(builder, LLVMConstInt(element, (1ull << spare_bits) - 1, false), length);
    LLVMValueRef limit = build_splat(builder, LLVMConstInt(element, 1ull << DBL_MANT_DIG, false), length);
    LLVMValueRef carry = LLVMBuildAdd(builder, LLVMBuildAnd(builder, numbers, low, ""), low, "");
    LLVMValueRef odd = LLVMBuildAnd(builder, LLVMBuildOr(builder, numbers, carry, ""), LLVMConstNot(low), "");
    LLVMValueRef size = numbers;
    if (is_signed)
        size = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntSLT, numbers, LLVMConstNull(type), ""),
                               LLVMBuildNeg(builder, numbers, ""), numbers, "");
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, size, limit, ""), numbers, odd, "");
}

void round_longs_once(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (conversion, function) {
        if (!converts_longs(conversion) || element_type(LLVMTypeOf(conversion)) != LLVMFloatType())
            continue;
        LLVMBuilderRef builder = builder_before(conversion);
        bool is_signed = LLVMIsASIToFPInst(conversion);
        LLVMSetOperand(conversion, 0, round_to_odd(builder, LLVMGetOperand(conversion, 0), is_signed));
        LLVMDisposeBuilder(builder);
    }
}

static LLVMValueRef repeated(LLVMBuilderRef builder, uint64_t bits, LLVMTypeRef type)
{
    return LLVMBuildBitCast(builder, build_splat(builder, const_i64(bits), LLVMGetVectorSize(type)), type, "");
}

/* Each half becomes the low bits of a large double. Only their sum rounds. */
static LLVMValueRef build_doubles(LLVMBuilderRef builder, LLVMValueRef numbers)
{
    const uint64_t two_to_the_52 = 0x4330000000000000, two_to_the_84 = 0x4530000000000000;
    const uint64_t their_sum = two_to_the_84 | 1U << 20;
    LLVMTypeRef type = LLVMTypeOf(numbers), doubles = LLVMVectorType(LLVMDoubleType(), LLVMGetVectorSize(type));
    LLVMValueRef low = LLVMBuildAnd(builder, numbers, repeated(builder, UINT32_MAX, type), "");
    LLVMValueRef high = LLVMBuildLShr(builder, numbers, repeated(builder, 32, type), "");
    low = LLVMBuildBitCast(builder, LLVMBuildOr(builder, low, repeated(builder, two_to_the_52, type), ""), doubles, "");
    high =
        LLVMBuildBitCast(builder, LLVMBuildOr(builder, high, repeated(builder, two_to_the_84, type), ""), doubles, "");
    high = LLVMBuildFSub(builder, high, repeated(builder, their_sum, doubles), "");
    return LLVMBuildFAdd(builder, high, low, "");
}

static bool fits_double(LLVMValueRef numbers)
{
    LLVMOpcode opcode = LLVMIsAInstruction(numbers) ? LLVMGetInstructionOpcode(numbers) : LLVMFreeze;
    LLVMValueRef other = opcode == LLVMLShr || opcode == LLVMAnd ? LLVMIsAConstant(LLVMGetOperand(numbers, 1)) : NULL;
    for (unsigned i = 0; other && i < LLVMGetVectorSize(LLVMTypeOf(numbers)); i++) {
        LLVMValueRef element = LLVMIsAConstantInt(LLVMGetAggregateElement(other, i));
        uint64_t bits = element ? LLVMConstIntGetZExtValue(element) : 0;
        if (!element || (opcode == LLVMLShr ? UINT64_MAX >> bits % 64 : bits) >> DBL_MANT_DIG)
            return false;
    }
    return other;
}

void convert_longs_together(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (conversion, instructions) {
        LLVMTypeRef type = LLVMTypeOf(*conversion);
        if (!converts_longs(*conversion) || !LLVMIsAUIToFPInst(*conversion) || element_type(type) == LLVMHalfType() ||
            element_type(LLVMTypeOf(LLVMGetOperand(*conversion, 0))) != LLVMInt64Type())
            continue;
        LLVMBuilderRef builder = builder_before(*conversion);
        LLVMValueRef numbers = LLVMGetOperand(*conversion, 0);
        if (element_type(type) == LLVMFloatType() && !fits_double(numbers))
            numbers = round_to_odd(builder, numbers, false);
        replace_instruction(*conversion, LLVMBuildFPCast(builder, build_doubles(builder, numbers), type, ""));
        LLVMDisposeBuilder(builder);
    }
}
