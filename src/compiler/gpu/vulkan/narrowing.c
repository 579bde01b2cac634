/* NVIDIA's driver takes a float that went to a half and back for the float itself, whatever the decorations say. So
 * the half's bits are joined with a zero that the driver cannot know. */
#include "compiler/gpu/vulkan/passes.h"

#include "compiler/gpu/vulkan/places.h"

#include <stddef.h>

static bool is_only_stored(LLVMValueRef value)
{
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        bool passes_on = LLVMIsABitCastInst(user) || LLVMIsAFreezeInst(user) || LLVMIsAInsertElementInst(user);
        if (passes_on ? !is_only_stored(user)
                      : !LLVMIsAStoreInst(user) || space_of(LLVMGetOperand(user, 1)) != SPACE_GLOBAL)
            return false;
    }
    return true;
}

void hide_narrowing(struct shader *shader)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    value_list instructions = instructions_of(shader->function);
    FOR_EACH (each, instructions) {
        if (!LLVMIsAFPTruncInst(*each) || LLVMTypeOf(*each) != LLVMHalfType() || is_only_stored(*each))
            continue;
        LLVMPositionBuilderBefore(builder, *each);
        LLVMValueRef half = LLVMBuildFPTrunc(builder, LLVMGetOperand(*each, 0), LLVMHalfType(), "");
        LLVMValueRef bits =
            LLVMBuildZExt(builder, LLVMBuildBitCast(builder, half, LLVMInt16Type(), ""), LLVMInt32Type(), "");
        bits = LLVMBuildOr(builder, bits, build_pushed_word(shader, builder, offsetof(struct vulkan_launch, zero)), "");
        replace_instruction(
            *each, LLVMBuildBitCast(builder, LLVMBuildTrunc(builder, bits, LLVMInt16Type(), ""), LLVMHalfType(), ""));
    }
    LLVMDisposeBuilder(builder);
}
