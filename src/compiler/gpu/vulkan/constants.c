#include "compiler/gpu/vulkan/constants.h"

#include "compiler/analysis/access.h"
#include "compiler/support/fail.h"
#include "compiler/support/internals.h"
#include "compiler/support/map.h"

unsigned member_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind: return LLVMGetVectorSize(type);
    case LLVMArrayTypeKind: return (unsigned)LLVMGetArrayLength2(type);
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    default: return 0;
    }
}

LLVMTypeRef member_type(LLVMTypeRef type, unsigned index)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

uint64_t member_offset(LLVMModuleRef module, LLVMTypeRef type, unsigned index)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMOffsetOfElement(LLVMGetModuleDataLayout(module), type, index);
    return index * size_of(module, LLVMGetElementType(type));
}

_Noreturn static void refuse_constant(LLVMValueRef constant)
{
    fail("Vulkan has nothing for the constant '%s'", LLVMPrintValueToString(constant));
}

LLVMValueRef member_of(LLVMValueRef constant, unsigned index)
{
    LLVMValueRef member = LLVMGetAggregateElement(constant, index);
    if (!member)
        refuse_constant(constant);
    return member;
}

/* The builder folds constants, and needs no place for that. */
LLVMValueRef bits_of_integer(LLVMValueRef constant, unsigned first, unsigned count)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMValueRef bits = LLVMBuildLShr(builder, constant, LLVMConstInt(LLVMTypeOf(constant), first, false), "");
    LLVMDisposeBuilder(builder);
    return LLVMConstTruncOrBitCast(bits, LLVMIntType(count));
}

static struct evaluated evaluate_expression(LLVMModuleRef module, LLVMValueRef constant)
{
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    struct evaluated result = evaluate(module, LLVMGetOperand(constant, 0));
    if (opcode == LLVMGetElementPtr) {
        struct offset offset = offset_in(module, constant);
        result.number += offset.constant;
        FOR_EACH (term, offset.terms)
            result.number += evaluate(module, term->index).number * term->scale;
    } else if (opcode == LLVMAdd || opcode == LLVMSub) {
        struct evaluated other = evaluate(module, LLVMGetOperand(constant, 1));
        if (other.base && (opcode == LLVMAdd || other.base != result.base))
            refuse_constant(constant);
        result.base = other.base ? NULL : result.base;
        result.number += opcode == LLVMAdd ? other.number : -other.number;
    } else if (opcode == LLVMXor && !result.base) {
        result.number ^= evaluate(module, LLVMGetOperand(constant, 1)).number;
    } else if (operand_count(constant) != 1) {
        refuse_constant(constant);
    }
    uint64_t bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module), LLVMTypeOf(constant));
    if (bits < 64 && result.base)
        refuse_constant(constant);
    result.number &= UINT64_MAX >> (64 - smaller(64, bits));
    return result;
}

struct evaluated evaluate(LLVMModuleRef module, LLVMValueRef constant)
{
    if (LLVMIsAGlobalVariable(constant))
        return (struct evaluated){constant, 0};
    if (LLVMIsUndef(constant) || LLVMIsNull(constant))
        return (struct evaluated){0};
    if (LLVMIsAConstantExpr(constant))
        return evaluate_expression(module, constant);
    if (LLVMIsAConstantFP(constant))
        constant = LLVMConstBitCast(constant, LLVMIntType(8 * (unsigned)size_of(module, LLVMTypeOf(constant))));
    if (!LLVMIsAConstantInt(constant))
        refuse_constant(constant);
    return (struct evaluated){NULL, LLVMConstIntGetZExtValue(constant)};
}

static void find_expressions(LLVMValueRef user, struct map *seen, value_list *found)
{
    for (unsigned i = 0; i < operand_count(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (!LLVMIsAConstant(operand) || LLVMIsAGlobalValue(operand) || !set_add(seen, operand))
            continue;
        if (LLVMIsAConstantExpr(operand))
            PUSH(*found, operand);
        find_expressions(operand, seen, found);
    }
}

void unfold_expressions(LLVMValueRef function)
{
    struct map seen = {0};
    value_list found = {0};
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        find_expressions(instruction, &seen, &found);
    expand_constant_expressions(function, found.items, found.count);
}
