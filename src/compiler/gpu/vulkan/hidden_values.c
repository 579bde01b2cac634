/* Drivers simplify arithmetic by rules that change its results. A value whose bits are joined with a zero from the
 * launch is one that they know nothing about. */
#include "compiler/gpu/vulkan/passes.h"

#include "compiler/analysis/access.h"

#include "compiler/gpu/vulkan/intrinsics.h"
#include "compiler/gpu/vulkan/places.h"

#include <math.h>
#include <stddef.h>

static LLVMValueRef build_hidden(struct shader *shader, LLVMBuilderRef builder, LLVMValueRef value)
{
    LLVMValueRef bits = is_real_type(LLVMTypeOf(value)) ? build_real_bits(builder, value) : value;
    LLVMValueRef zero = build_pushed_word(shader, builder, offsetof(struct vulkan_launch, zero));
    bits = LLVMBuildXor(builder, bits, LLVMBuildIntCast2(builder, zero, LLVMTypeOf(bits), false, ""), "");
    return LLVMBuildBitCast(builder, bits, LLVMTypeOf(value), "");
}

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

/* NVIDIA's driver takes a float that went to a half and back for the float itself, whatever the decorations say. */
static void hide_narrowing(struct shader *shader, LLVMBuilderRef builder, LLVMValueRef narrowing)
{
    if (LLVMTypeOf(narrowing) != LLVMHalfType() || is_only_stored(narrowing))
        return;
    LLVMValueRef half = LLVMBuildFPTrunc(builder, LLVMGetOperand(narrowing, 0), LLVMHalfType(), "");
    replace_instruction(narrowing, build_hidden(shader, builder, half));
}

static bool is_constant_of_size(LLVMValueRef value, double size)
{
    return LLVMIsAConstantFP(value) && fabs(LLVMConstRealGetDouble(value, &(LLVMBool){0})) == size;
}

/* lavapipe takes 0 / x for 0 and x / 0 for anything, even if it finds the zero only by unrolling. A driver that does
 * not promise to keep infinities, NaNs and the sign of zero also simplifies x * 0, x + 0 and x - x. */
static bool invites_wrong_rule(const struct shader *shader, LLVMValueRef operation, unsigned number)
{
    LLVMValueRef operand = LLVMGetOperand(operation, number);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(operation);
    if (opcode == LLVMFDiv)
        return !LLVMIsAConstantFP(operand) || is_constant_of_size(operand, 0);
    if (has_trait(shader, VULKAN_KEEPS_SPECIALS))
        return false;
    return is_constant_of_size(operand, 0) || (opcode == LLVMCall && is_constant_of_size(operand, 1)) ||
           (opcode == LLVMFSub && number == 1 && operand == LLVMGetOperand(operation, 0));
}

static void hide_operands(struct shader *shader, LLVMBuilderRef builder, LLVMValueRef operation, unsigned count)
{
    LLVMFastMathFlags finite = LLVMFastMathNoNaNs | LLVMFastMathNoInfs | LLVMFastMathNoSignedZeros;
    if ((LLVMGetFastMathFlags(operation) & finite) == finite)
        return;
    for (unsigned i = 0; i < count; i++)
        if (invites_wrong_rule(shader, operation, i))
            LLVMSetOperand(operation, i, build_hidden(shader, builder, LLVMGetOperand(operation, i)));
}

/* NVIDIA's driver finds a saturating sum of longs in this choice, and then can leave its high word unwritten. */
static void hide_limit(struct shader *shader, LLVMBuilderRef builder, LLVMValueRef choice)
{
    for (unsigned arm = 1; arm <= 2; arm++) {
        LLVMValueRef limit = LLVMGetOperand(choice, arm), other = LLVMGetOperand(choice, 3 - arm);
        bool is_sum = LLVMIsABinaryOperator(other) &&
                      (LLVMGetInstructionOpcode(other) == LLVMAdd || LLVMGetInstructionOpcode(other) == LLVMSub);
        if (is_sum && (LLVMIsNull(limit) || limit == LLVMConstAllOnes(LLVMInt64Type())))
            LLVMSetOperand(choice, arm, build_hidden(shader, builder, limit));
    }
}

/* A driver would make `a < b ? a : b` a minimum, which flushes a denormal that the kernel only passes on. */
static void hide_extreme(struct shader *shader, LLVMBuilderRef builder, LLVMValueRef choice)
{
    LLVMValueRef test = LLVMIsAFCmpInst(LLVMGetOperand(choice, 0));
    if (!test || LLVMTypeOf(choice) == LLVMHalfType() ||
        has_trait(shader, LLVMTypeOf(choice) == LLVMFloatType() ? VULKAN_DENORMALS_32 : VULKAN_DENORMALS_64))
        return;
    unsigned arm = LLVMIsConstant(LLVMGetOperand(choice, 1)) ? 1 : 2; /* A constant is hidden once, outside any loop. */
    LLVMValueRef one = LLVMGetOperand(choice, arm), other = LLVMGetOperand(choice, 3 - arm);
    bool is_first = one == LLVMGetOperand(test, 0);
    if (one == LLVMGetOperand(test, !is_first) && other == LLVMGetOperand(test, is_first))
        LLVMSetOperand(choice, arm, build_hidden(shader, builder, one));
}

/* NVIDIA's driver can read the wrong element of a private array if it sees how the index is cut from a long. */
static void hide_index(struct shader *shader, LLVMBuilderRef builder, LLVMValueRef access)
{
    unsigned operand = address_operand(access);
    LLVMValueRef address = LLVMGetOperand(access, operand);
    if (space_of(address) < SPACE_FIRST_ARRAY || !LLVMIsAIntToPtrInst(address) ||
        LLVMIsAConstant(LLVMGetOperand(address, 0)))
        return;
    LLVMValueRef index = build_hidden(shader, builder, LLVMGetOperand(address, 0));
    LLVMSetOperand(access, operand, LLVMBuildIntToPtr(builder, index, LLVMTypeOf(address), ""));
}

/* It can also test the lowest bit of a long against a constant whose high word is whatever lay about. */
static void hide_parity(struct shader *shader, LLVMBuilderRef builder, LLVMValueRef mask)
{
    LLVMValueRef cut = LLVMIsATruncInst(LLVMGetOperand(mask, 0));
    if (cut && LLVMTypeOf(LLVMGetOperand(cut, 0)) == LLVMInt64Type() &&
        LLVMGetOperand(mask, 1) == LLVMConstInt(LLVMTypeOf(mask), 1, false))
        LLVMSetOperand(mask, 0, build_hidden(shader, builder, cut));
}

void hide_from_driver(struct shader *shader)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    value_list instructions = instructions_of(shader->function);
    FOR_EACH (each, instructions) {
        LLVMPositionBuilderBefore(builder, *each);
        if (LLVMIsASelectInst(*each) && LLVMTypeOf(*each) == LLVMInt64Type())
            hide_limit(shader, builder, *each);
        if (LLVMIsALoadInst(*each) || LLVMIsAStoreInst(*each))
            hide_index(shader, builder, *each);
        if (LLVMGetInstructionOpcode(*each) == LLVMAnd)
            hide_parity(shader, builder, *each);
        if (!is_real_type(LLVMTypeOf(*each)))
            continue;
        if (LLVMIsAFPTruncInst(*each))
            hide_narrowing(shader, builder, *each);
        else if (LLVMIsASelectInst(*each))
            hide_extreme(shader, builder, *each);
        else if (LLVMIsABinaryOperator(*each))
            hide_operands(shader, builder, *each, 2);
        else if (calls(*each, "llvm.fma.") || calls(*each, "llvm.fmuladd."))
            hide_operands(shader, builder, *each, 3);
    }
    LLVMDisposeBuilder(builder);
}
