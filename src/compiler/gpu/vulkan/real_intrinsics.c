#include "compiler/gpu/vulkan/intrinsics.h"

#include <math.h>

/* The bits of llvm.is.fpclass. The classes of positive numbers mirror those of negative ones. */
enum {
    CLASS_SIGNALLING = 0,
    CLASS_QUIET = 1,
    CLASS_NEGATIVE_INFINITY = 2,
    CLASS_POSITIVE_INFINITY = 9,
    SIGNED_CLASSES = 4
};

unsigned real_bits(LLVMTypeRef type)
{
    if (type == LLVMHalfType())
        return 16;
    return type == LLVMFloatType() ? 32 : 64;
}

LLVMValueRef build_real_bits(LLVMBuilderRef builder, LLVMValueRef real)
{
    return LLVMBuildBitCast(builder, real, LLVMIntType(real_bits(LLVMTypeOf(real))), "");
}

LLVMValueRef sign_bit_of(LLVMTypeRef type)
{
    return LLVMConstInt(LLVMIntType(real_bits(type)), 1ULL << (real_bits(type) - 1), false);
}

static LLVMValueRef build_size_bits(LLVMBuilderRef builder, LLVMValueRef real)
{
    return LLVMBuildAnd(builder, build_real_bits(builder, real), LLVMConstNot(sign_bit_of(LLVMTypeOf(real))), "");
}

static LLVMValueRef copy_sign(LLVMBuilderRef builder, LLVMValueRef size, LLVMValueRef sign)
{
    LLVMValueRef bit = LLVMBuildAnd(builder, build_real_bits(builder, sign), sign_bit_of(LLVMTypeOf(sign)), "");
    return LLVMBuildBitCast(builder, LLVMBuildOr(builder, build_size_bits(builder, size), bit, ""), LLVMTypeOf(size),
                            "");
}

static LLVMValueRef round_away(LLVMBuilderRef builder, LLVMValueRef x)
{
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMValueRef size = build_function(builder, "fabs", x, NULL), whole = build_function(builder, "trunc", size, NULL);
    LLVMValueRef goes_up =
        LLVMBuildFCmp(builder, LLVMRealOGE, LLVMBuildFSub(builder, size, whole, ""), LLVMConstReal(type, 0.5), "");
    LLVMValueRef next = LLVMBuildFAdd(builder, whole, LLVMConstReal(type, 1), "");
    return copy_sign(builder, LLVMBuildSelect(builder, goes_up, next, whole, ""), x);
}

static LLVMValueRef build_is_between(LLVMBuilderRef builder, LLVMValueRef bits, uint64_t first, uint64_t end)
{
    LLVMTypeRef type = LLVMTypeOf(bits);
    return LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildSub(builder, bits, LLVMConstInt(type, first, false), ""),
                         LLVMConstInt(type, end - first, false), "");
}

static LLVMValueRef test_class(LLVMBuilderRef builder, LLVMValueRef x, uint64_t classes)
{
    LLVMTypeRef type = LLVMTypeOf(x);
    uint64_t infinity = LLVMConstIntGetZExtValue(build_real_bits(builder, LLVMConstReal(type, INFINITY)));
    uint64_t sign = LLVMConstIntGetZExtValue(sign_bit_of(type)), normal = infinity & -infinity,
             quiet = infinity + normal / 2;
    const uint64_t ends[SIGNED_CLASSES + 1] = {infinity + 1, infinity, normal, 1, 0};
    LLVMValueRef size = build_size_bits(builder, x), result = LLVMConstNull(LLVMInt1Type());
    if (classes >> CLASS_SIGNALLING & 1)
        result = build_is_between(builder, size, infinity + 1, quiet);
    if (classes >> CLASS_QUIET & 1)
        result = LLVMBuildOr(builder, result, build_is_between(builder, size, quiet, sign), "");
    for (unsigned i = 0; i < SIGNED_CLASSES; i++) {
        bool negative = classes >> (CLASS_NEGATIVE_INFINITY + i) & 1,
             positive = classes >> (CLASS_POSITIVE_INFINITY - i) & 1;
        uint64_t base = positive ? 0 : sign;
        if (negative || positive)
            result = LLVMBuildOr(builder, result,
                                 build_is_between(builder, negative && positive ? size : build_real_bits(builder, x),
                                                  base + ends[i + 1], base + ends[i]),
                                 "");
    }
    return result;
}

LLVMValueRef lower_real_intrinsic(LLVMBuilderRef builder, LLVMValueRef call, const char *name)
{
    LLVMValueRef x = LLVMGetOperand(call, 0), y = LLVMGetOperand(call, 1);
    if (starts_with(name, "copysign."))
        return copy_sign(builder, x, y);
    if (starts_with(name, "round."))
        return round_away(builder, x);
    if (starts_with(name, "rint.") || starts_with(name, "nearbyint."))
        return build_function(builder, "roundeven", x, NULL);
    if (starts_with(name, "is.fpclass."))
        return test_class(builder, x, LLVMConstIntGetZExtValue(y));
    if (starts_with(name, "minimumnum.") || starts_with(name, "maximumnum."))
        return build_function(builder, arena_format("%.3snum", name), x, y);
    return starts_with(name, "canonicalize.") || starts_with(name, "arithmetic.fence.") ? x : NULL;
}
