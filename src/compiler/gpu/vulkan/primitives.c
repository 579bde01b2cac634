/* From the library's primitives, and the rough instructions that it names as NVIDIA does, to Vulkan's. */
#include "compiler/gpu/vulkan/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/gpu/vulkan/places.h"
#include "compiler/library/library.h"
#include "compiler/passes/maths_primitives.h"
#include "compiler/support/fail.h"

#include <string.h>

enum { MOST_ARGUMENTS = 4 };

static LLVMValueRef declare_instruction(LLVMBuilderRef builder, const char *name, LLVMTypeRef type,
                                        LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef types[MOST_ARGUMENTS];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMValueRef function =
        declare_function(module, arena_format("vulkan.%s", name), LLVMFunctionType(type, types, count, false));
    add_attribute(function, WHOLE_FUNCTION, "nounwind", 0);
    add_attribute(function, WHOLE_FUNCTION, "willreturn", 0);
    return function;
}

LLVMValueRef build_instruction(LLVMBuilderRef builder, const char *name, LLVMTypeRef type, LLVMValueRef *arguments,
                               unsigned count)
{
    LLVMValueRef function = declare_instruction(builder, name, type, arguments, count);
    add_attribute(function, WHOLE_FUNCTION, "memory", 0);
    add_attribute(function, WHOLE_FUNCTION, "speculatable", 0);
    return build_call(builder, function, arguments, count);
}

LLVMValueRef build_collective(LLVMBuilderRef builder, const char *name, LLVMTypeRef type, LLVMValueRef *arguments,
                              unsigned count)
{
    LLVMValueRef function = declare_instruction(builder, name, type, arguments, count);
    add_attribute(function, WHOLE_FUNCTION, "convergent", 0);
    if (type != LLVMVoidType())
        add_attribute(function, WHOLE_FUNCTION, "memory", 0);
    return build_call(builder, function, arguments, count);
}

LLVMValueRef read_vulkan_index(LLVMBuilderRef builder, enum grid_index index, unsigned axis)
{
    return build_instruction(builder, index == BLOCK_IN_GRID ? "block" : "thread", LLVMInt32Type(),
                             (LLVMValueRef[]){const_i32(axis)}, 1);
}

static LLVMValueRef translate_rough_call(LLVMBuilderRef builder, LLVMValueRef call)
{
    static const char *const names[][2] = {{"llvm.nvvm.rsqrt.", "inverse_root.32"},
                                           {"llvm.nvvm.ex2.", "exp2.32"},
                                           {"llvm.nvvm.lg2.", "log2.32"},
                                           {"llvm.nvvm.sin.", "sin.32"},
                                           {"llvm.nvvm.cos.", "cos.32"}};
    LLVMTypeRef type = LLVMFloatType();
    LLVMValueRef x = LLVMGetOperand(call, 0);
    if (calls(call, "llvm.nvvm.rcp."))
        return build_instruction(builder, "divide.32", type, (LLVMValueRef[]){LLVMConstReal(type, 1), x}, 2);
    if (calls(call, "llvm.nvvm.sqrt.")) {
        const char *caller = name_of(function_of(call));
        bool may_be_rough = strstr(caller, "native_") || strstr(caller, "half_") || strstr(caller, "fast_");
        return build_instruction(builder, may_be_rough ? "root.32" : "close_root.32", type, &x, 1);
    }
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (calls(call, names[i][0]))
            return build_instruction(builder, names[i][1], type, &x, 1);
    fail("Vulkan has nothing for '%s'", name_of(callee_of(call)));
}

static LLVMValueRef classify_address(LLVMBuilderRef builder, LLVMValueRef address)
{
    LLVMValueRef space = LLVMBuildSelect(builder, build_tag_test(builder, address, LOCAL_TAG), const_i32(SPACE_LOCAL),
                                         const_i32(SPACE_GLOBAL), "");
    return LLVMBuildSelect(builder, build_tag_test(builder, address, PRIVATE_TAG), const_i32(SPACE_PRIVATE), space, "");
}

/* For printf's counters on a device without 64-bit atomics. Around a carry the result may be off by 2^32, which then
 * is far past the buffer's end either way. */
static LLVMValueRef count_in_words(LLVMBuilderRef builder, LLVMValueRef sum)
{
    const LLVMAtomicOrdering relaxed = LLVMAtomicOrderingMonotonic;
    LLVMValueRef addend = LLVMBuildTrunc(builder, LLVMGetOperand(sum, 1), LLVMInt32Type(), "");
    LLVMValueRef low = LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, address_of(sum), addend, relaxed, false);
    LLVMValueRef is_far = LLVMBuildICmp(builder, LLVMIntSLT, low, const_i32(0), "");
    LLVMValueRef high = LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpOr,
                                           build_byte_offset(builder, address_of(sum), const_i64(sizeof(uint32_t))),
                                           LLVMBuildZExt(builder, is_far, LLVMInt32Type(), ""), relaxed, false);
    high = LLVMBuildShl(builder, LLVMBuildZExt(builder, high, LLVMInt64Type(), ""), const_i64(32), "");
    return LLVMBuildOr(builder, high, LLVMBuildZExt(builder, low, LLVMInt64Type(), ""), "");
}

/* Most GPUs have slow doubles, or none. */
static LLVMValueRef reduce_in_floats(LLVMBuilderRef builder, LLVMValueRef call)
{
    LLVMValueRef arguments[] = {LLVMGetOperand(LLVMGetOperand(call, 0), 0), LLVMGetOperand(call, 1)};
    return LLVMBuildFPExt(builder, build_routine(builder, "huge_sine_32", LLVMFloatType(), arguments, 2),
                          LLVMDoubleType(), "");
}

static void settle_function(const struct shader *shader, LLVMBuilderRef builder, LLVMValueRef function)
{
    const char *name = name_of(function);
    bool reaches_pixels = starts_with(name, "__image_fetch") || starts_with(name, "__image_store");
    bool counts_in_words = starts_with(name, "__clarion_printf_reserve") && !has_trait(shader, VULKAN_ATOMICS_64);
    value_list instructions = instructions_of(function);
    FOR_EACH (each, instructions) {
        LLVMValueRef instruction = *each;
        LLVMPositionBuilderBefore(builder, instruction);
        if (calls(instruction, "llvm.nvvm."))
            replace_instruction(instruction, translate_rough_call(builder, instruction));
        else if (calls(instruction, "__clarion_address_space"))
            replace_instruction(instruction, classify_address(builder, LLVMGetOperand(instruction, 0)));
        else if (calls(instruction, "__rare_sine") && LLVMIsAFPExtInst(LLVMGetOperand(instruction, 0)))
            replace_instruction(instruction, reduce_in_floats(builder, instruction));
        else if (counts_in_words && LLVMIsAAtomicRMWInst(instruction))
            replace_instruction(instruction, count_in_words(builder, instruction));
        else if (reaches_pixels && address_of(instruction) && space_of(address_of(instruction)) == SPACE_GLOBAL)
            LLVMSetAlignment(instruction, (unsigned)accessed_bytes(instruction));
        else if (calls(instruction, "clarion_read_clock"))
            fail("a Vulkan device has no clock for kernels");
    }
}

void settle_vulkan_facts(const struct shader *shader)
{
    /* Without fma the library turns to doubles, which cost more than a routine for fma if they are routines too. */
    bool fuses = has_trait(shader, VULKAN_FUSES_32 | VULKAN_FUSES_64) || has_trait(shader, VULKAN_FUSED_EXTENSION);
    answer_with_constant(shader->module, "__clarion_has_fma", fuses || !has_trait(shader, VULKAN_FLOAT_64));
    drop_maths_primitives(shader->module);
    LLVMBuilderRef builder = LLVMCreateBuilder();
    FOR_EACH_FUNCTION (function, shader->module)
        settle_function(shader, builder, function);
    LLVMDisposeBuilder(builder);
    library_link(shader->module);
}
