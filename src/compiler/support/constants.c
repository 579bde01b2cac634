#include "compiler/support/constants.h"

#include "compiler/support/fail.h"
#include "compiler/support/map.h"

static LLVMValueRef build_aggregate(LLVMBuilderRef builder, LLVMTypeRef type, value_list elements)
{
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < elements.count; i++)
        result = LLVMGetTypeKind(type) == LLVMVectorTypeKind
                     ? LLVMBuildInsertElement(builder, result, elements.items[i], const_i32(i), "")
                     : LLVMBuildInsertValue(builder, result, elements.items[i], i, "");
    return result;
}

static LLVMValueRef build_expression(LLVMBuilderRef builder, LLVMValueRef constant, value_list operands)
{
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    switch (opcode) {
    case LLVMGetElementPtr:
        return LLVMBuildGEPWithNoWrapFlags(builder, LLVMGetGEPSourceElementType(constant), operands.items[0],
                                           operands.items + 1, operands.count - 1, "", LLVMGEPGetNoWrapFlags(constant));
    case LLVMTrunc:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMBitCast:
    case LLVMAddrSpaceCast: return LLVMBuildCast(builder, opcode, operands.items[0], LLVMTypeOf(constant), "");
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMXor: return LLVMBuildBinOp(builder, opcode, operands.items[0], operands.items[1], "");
    case LLVMExtractElement: return LLVMBuildExtractElement(builder, operands.items[0], operands.items[1], "");
    default: fail("the constant %s is not supported", LLVMPrintValueToString(constant));
    }
}

/* The builder would fold constant operands straight back into a constant, so each is frozen for a moment. */
static LLVMValueRef build_unfolded(LLVMBuilderRef builder, LLVMValueRef constant, void *unused)
{
    (void)unused;
    value_list operands = {0};
    for (unsigned i = 0; i < operand_count(constant); i++) {
        LLVMValueRef operand = LLVMGetOperand(constant, i);
        PUSH(operands, LLVMIsAConstantInt(operand) ? operand : LLVMBuildFreeze(builder, operand, ""));
    }
    LLVMValueRef result = LLVMIsAConstantExpr(constant) ? build_expression(builder, constant, operands)
                                                        : build_aggregate(builder, LLVMTypeOf(constant), operands);
    FOR_EACH (operand, operands)
        if (LLVMIsAInstruction(*operand))
            replace_instruction(*operand, LLVMGetOperand(*operand, 0));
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
