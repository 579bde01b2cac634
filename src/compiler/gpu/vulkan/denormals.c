/* A device that need not keep denormals may take one for zero in a product, and not in a comparison. The builtins that
 * would mix the two views get their arguments flushed. */
#include "compiler/gpu/vulkan/passes.h"

#include "compiler/front/symbols.h"
#include "compiler/library/library.h"

#include <string.h>

enum { EXPONENT_FIELD = 0x7f800000 };

static bool needs_flushing(const struct shader *shader, LLVMValueRef builtin)
{
    static const char *const names[] = {"atan2", "atan2pi", "maxmag", "minmag", "pow", "pown", "powr", "rootn"};
    const char *name = source_name(name_of(builtin));
    name += starts_with(name, "__gpu_") ? strlen("__gpu_") : 0;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(name, names[i]))
            return true;
    return shader->variant->needs_exact_roots && !strcmp(name, "sqrt");
}

static LLVMValueRef build_flushed(LLVMBuilderRef builder, LLVMValueRef x)
{
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMValueRef field = const_i32(EXPONENT_FIELD), sign = const_i32(1U << 31);
    if (type != LLVMFloatType()) {
        field = build_splat(builder, field, LLVMGetVectorSize(type));
        sign = build_splat(builder, sign, LLVMGetVectorSize(type));
    }
    LLVMValueRef bits = LLVMBuildBitCast(builder, x, LLVMTypeOf(field), "");
    LLVMValueRef is_tiny = LLVMBuildIsNull(builder, LLVMBuildAnd(builder, bits, field, ""), "");
    return LLVMBuildBitCast(builder, LLVMBuildSelect(builder, is_tiny, LLVMBuildAnd(builder, bits, sign, ""), bits, ""),
                            type, "");
}

void flush_arguments(const struct shader *shader)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    FOR_EACH_FUNCTION (builtin, shader->module) {
        if (!library_defines(name_of(builtin)) || !needs_flushing(shader, builtin))
            continue;
        value_list users = users_of(builtin);
        FOR_EACH (call, users) {
            if (callee_of(*call) != builtin || library_defines(name_of(function_of(*call))))
                continue;
            LLVMPositionBuilderBefore(builder, *call);
            for (unsigned i = 0; i < LLVMGetNumArgOperands(*call); i++)
                if (element_type(LLVMTypeOf(LLVMGetOperand(*call, i))) == LLVMFloatType())
                    LLVMSetOperand(*call, i, build_flushed(builder, LLVMGetOperand(*call, i)));
        }
    }
    LLVMDisposeBuilder(builder);
}
