#include "compiler/passes/powers.h"

#include "compiler/front/symbols.h"
#include "compiler/library/library.h"

#include <math.h>
#include <string.h>

/* Each factor brings its own error, and each product up to an ulp more: at most 8 ulp in all. */
static const double highest = 8, lowest_whole = -4, lowest_half = -1.5;

/* NaN unless the call is such a power, with the same literal exponent for all components. A power of two constants
 * costs nothing as it is, and is then more accurate. */
static double exponent_of(LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    if (!callee || !library_defines(name_of(callee)) || element_type(LLVMTypeOf(call)) == LLVMHalfType())
        return NAN;
    const char *name = source_name(name_of(callee));
    if ((strcmp(name, "pow") != 0 && strcmp(name, "pown") != 0) || LLVMIsConstant(LLVMGetOperand(call, 0)))
        return NAN;
    LLVMValueRef exponent = LLVMGetOperand(call, 1);
    if (LLVMIsConstant(exponent) && LLVMGetTypeKind(LLVMTypeOf(exponent)) == LLVMVectorTypeKind) {
        LLVMValueRef first = LLVMGetAggregateElement(exponent, 0);
        for (unsigned i = 1; i < LLVMGetVectorSize(LLVMTypeOf(exponent)); i++)
            if (LLVMGetAggregateElement(exponent, i) != first)
                return NAN;
        exponent = first;
    }
    if (LLVMIsAConstantInt(exponent))
        return (double)LLVMConstIntGetSExtValue(exponent);
    return LLVMIsAConstantFP(exponent) ? LLVMConstRealGetDouble(exponent, &(LLVMBool){false}) : NAN;
}

static LLVMValueRef build_whole_power(LLVMBuilderRef builder, LLVMValueRef base, unsigned exponent)
{
    if (exponent == 1)
        return base;
    LLVMValueRef half = build_whole_power(builder, base, exponent / 2), square = LLVMBuildFMul(builder, half, half, "");
    return exponent % 2 ? LLVMBuildFMul(builder, square, base, "") : square;
}

static LLVMValueRef build_power(LLVMBuilderRef builder, LLVMValueRef x, double exponent)
{
    LLVMTypeRef type = LLVMTypeOf(x);
    unsigned whole = (unsigned)fabs(exponent);
    /* The inverse comes first, since the power might overflow where its inverse is a denormal. */
    if (exponent == floor(exponent))
        return build_whole_power(builder, exponent < 0 ? LLVMBuildFDiv(builder, LLVMConstReal(type, 1), x, "") : x,
                                 whole);
    /* Unlike a root, such a power takes -0 and -infinity as positive. */
    LLVMValueRef is_lowest = LLVMBuildFCmp(builder, LLVMRealOEQ, x, LLVMConstReal(type, -INFINITY), "");
    x = LLVMBuildSelect(builder, is_lowest, LLVMConstReal(type, INFINITY),
                        LLVMBuildFAdd(builder, x, LLVMConstNull(type), ""), "");
    LLVMValueRef root = build_intrinsic(builder, "llvm.sqrt", &type, 1, &x, 1);
    if (exponent < 0)
        return build_whole_power(builder, LLVMBuildFDiv(builder, LLVMConstReal(type, 1), root, ""), 2 * whole + 1);
    return whole ? LLVMBuildFMul(builder, build_whole_power(builder, x, whole), root, "") : root;
}

static bool is_small(double exponent)
{
    return 2 * exponent == floor(2 * exponent) && exponent != 0 && exponent <= highest &&
           exponent >= (exponent == floor(exponent) ? lowest_whole : lowest_half);
}

static void expand_powers(LLVMValueRef function, bool divides_exactly)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (call, instructions) {
        double exponent = exponent_of(*call);
        if (!is_small(exponent) || (!divides_exactly && (exponent < 0 || exponent != floor(exponent))))
            continue;
        LLVMBuilderRef builder = builder_before(*call);
        replace_instruction(*call, build_power(builder, LLVMGetOperand(*call, 0), exponent));
        LLVMDisposeBuilder(builder);
    }
}

void expand_whole_powers(LLVMValueRef function)
{
    expand_powers(function, false);
}

void expand_small_powers(LLVMValueRef function)
{
    expand_powers(function, true);
}
