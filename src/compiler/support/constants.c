#include "compiler/support/constants.h"

#include "compiler/support/fail.h"
#include "compiler/support/map.h"

static LLVMValueRef build_aggregate(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef *elements, unsigned count)
{
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < count; i++)
        result = LLVMGetTypeKind(type) == LLVMVectorTypeKind
                     ? LLVMBuildInsertElement(builder, result, elements[i], const_i32(i), "")
                     : LLVMBuildInsertValue(builder, result, elements[i], i, "");
    return result;
}

static LLVMValueRef build_expression(LLVMBuilderRef builder, LLVMValueRef constant, LLVMValueRef *operands)
{
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    switch (opcode) {
    case LLVMGetElementPtr:
        return LLVMBuildGEPWithNoWrapFlags(builder, LLVMGetGEPSourceElementType(constant), operands[0], operands + 1,
                                           operand_count(constant) - 1, "", LLVMGEPGetNoWrapFlags(constant));
    case LLVMTrunc:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMBitCast:
    case LLVMAddrSpaceCast: return LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(constant), "");
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMXor: return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
    case LLVMExtractElement: return LLVMBuildExtractElement(builder, operands[0], operands[1], "");
    default: fail("the constant %s is not supported", LLVMPrintValueToString(constant));
    }
}

/* The builder would fold constant operands straight back into a constant, so each is frozen for a moment. */
static LLVMValueRef build_unfolded(LLVMBuilderRef builder, LLVMValueRef constant, void *unused)
{
    (void)unused;
    unsigned count = operand_count(constant);
    LLVMValueRef *operands = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(constant, i);
        operands[i] = LLVMIsAConstantInt(operand) ? operand : LLVMBuildFreeze(builder, operand, "");
    }
    LLVMValueRef result = LLVMIsAConstantExpr(constant)
                              ? build_expression(builder, constant, operands)
                              : build_aggregate(builder, LLVMTypeOf(constant), operands, count);
    for (unsigned i = 0; i < count; i++)
        if (LLVMIsAInstruction(operands[i]))
            replace_instruction(operands[i], LLVMGetOperand(operands[i], 0));
    return result;
}

void expand_constants_around(LLVMValueRef value)
{
    value_list users = users_of(value);
    FOR_EACH (user, users) {
        if (!LLVMIsAConstant(*user) || LLVMIsAGlobalValue(*user))
            continue;
        expand_constants_around(*user);
        replace_in_each_function(*user, build_unfolded, NULL);
    }
}

void replace_in_each_function(LLVMValueRef constant,
                              LLVMValueRef (*build)(LLVMBuilderRef builder, LLVMValueRef constant, void *context),
                              void *context)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    struct map replacements = {0};
    value_list users = users_of(constant);
    FOR_EACH (user, users) {
        if (!LLVMIsAInstruction(*user))
            continue;
        LLVMValueRef function = function_of(*user);
        if (!map_get(&replacements, function)) {
            LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
            LLVMSetCurrentDebugLocation2(builder, NULL);
            map_put(&replacements, function, build(builder, constant, context));
        }
        for (unsigned i = 0; i < operand_count(*user); i++)
            if (LLVMGetOperand(*user, i) == constant)
                LLVMSetOperand(*user, i, map_get(&replacements, function));
    }
    LLVMDisposeBuilder(builder);
}
