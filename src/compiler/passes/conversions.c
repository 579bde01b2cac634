#include "compiler/passes/conversions.h"

#include "compiler/analysis/real_range.h"
#include "compiler/front/symbols.h"
#include "compiler/library/library.h"

#include <math.h>
#include <string.h>

enum { WORD_BITS = 32 };

static bool is_plain_conversion(LLVMValueRef value)
{
    return LLVMIsAFPToSIInst(value) || LLVMIsAFPToUIInst(value);
}

static bool is_saturating_conversion(LLVMValueRef value)
{
    return calls(value, "llvm.fptosi.sat") || calls(value, "llvm.fptoui.sat");
}

static bool gives_signed(LLVMValueRef conversion)
{
    return LLVMIsAFPToSIInst(conversion) || calls(conversion, "llvm.fptosi.sat");
}

static unsigned bits_of(LLVMValueRef integer)
{
    return LLVMGetIntTypeWidth(element_type(LLVMTypeOf(integer)));
}

static LLVMTypeRef with_elements(LLVMTypeRef type, LLVMTypeRef element)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMVectorType(element, LLVMGetVectorSize(type)) : element;
}

static void convert_at_least_to_words(LLVMValueRef conversion, bool saturates)
{
    LLVMBuilderRef builder = builder_before(conversion);
    LLVMValueRef real = LLVMGetOperand(conversion, 0), result;
    bool is_narrow = bits_of(conversion) < WORD_BITS, is_signed = is_narrow || gives_signed(conversion);
    LLVMTypeRef type = LLVMTypeOf(conversion), wide = is_narrow ? with_elements(type, LLVMInt32Type()) : type;
    if (element_type(LLVMTypeOf(real)) == LLVMHalfType()) /* which cannot hold the ends of the range */
        real = LLVMBuildFPExt(builder, real, with_elements(type, LLVMFloatType()), "");
    if (saturates)
        result = build_intrinsic(builder, is_signed ? "llvm.fptosi.sat" : "llvm.fptoui.sat",
                                 (LLVMTypeRef[]){wide, LLVMTypeOf(real)}, 2, &real, 1);
    else
        result =
            LLVMBuildFreeze(builder, LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, real, wide, ""), "");
    replace_instruction(conversion, LLVMBuildTruncOrBitCast(builder, result, type, ""));
    LLVMDisposeBuilder(builder);
}

void saturate_conversions(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions)
        if (is_plain_conversion(*instruction) || is_saturating_conversion(*instruction))
            convert_at_least_to_words(*instruction, true);
}

void define_conversions(LLVMValueRef function)
{
    const char *name = source_name(name_of(function));
    if (!library_defines(name_of(function)) || (starts_with(name, "convert_") && !strstr(name, "_sat"))) {
        saturate_conversions(function);
        return;
    }
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions)
        if (is_plain_conversion(*instruction))
            convert_at_least_to_words(*instruction, false);
}

static LLVMValueRef repeated(LLVMBuilderRef builder, LLVMValueRef constant, LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? build_splat(builder, constant, LLVMGetVectorSize(type))
                                                       : constant;
}

static void expand(LLVMBuilderRef builder, LLVMValueRef conversion)
{
    LLVMValueRef real = LLVMGetOperand(conversion, 0), raised = real;
    LLVMTypeRef type = LLVMTypeOf(conversion), real_type = LLVMTypeOf(real);
    bool is_signed = gives_signed(conversion);
    int bits = (int)bits_of(conversion) - is_signed;
    double end = ldexp(1, bits), lowest = is_signed ? -end : 0;
    struct real_range range = range_of_real(real);
    if (range.may_be_nan || range.low < lowest) { /* in the form of x86's maximum */
        LLVMValueRef limit = repeated(builder, LLVMConstReal(element_type(real_type), lowest), real_type);
        raised = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOGT, real, limit, ""), real, limit, "");
    }
    LLVMValueRef result = LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, raised, type, "");
    if (range.high >= end) {
        LLVMValueRef limit = repeated(builder, LLVMConstReal(element_type(real_type), end), real_type);
        LLVMValueRef highest =
            repeated(builder, LLVMConstInt(element_type(type), UINT64_MAX >> (64 - bits), false), type);
        result = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOGE, real, limit, ""), highest, result, "");
    }
    if (range.may_be_nan && is_signed)
        result = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, real, real, ""), result,
                                 LLVMConstNull(type), "");
    replace_instruction(conversion, result);
}

void expand_saturating_conversions(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions) {
        if (!is_saturating_conversion(*instruction) || bits_of(*instruction) > 64)
            continue;
        LLVMBuilderRef builder = builder_before(*instruction);
        expand(builder, *instruction);
        LLVMDisposeBuilder(builder);
    }
}
