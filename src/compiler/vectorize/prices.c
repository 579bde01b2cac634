#include "compiler/vectorize/prices.h"

#include "compiler/analysis/access.h"

enum operation {
    FREE,
    SIMPLE,
    SHIFT,
    ROTATE,
    COUNT_BITS,
    COMPARE,
    CHOOSE,
    RESIZE,
    MULTIPLY,
    LONG_MULTIPLY,
    DIVIDE_BY_CONSTANT,
    INTEGER_DIVIDE,
    LONG_DIVIDE_BY_CONSTANT,
    LONG_DIVIDE,
    CONVERT,
    LONG_CONVERT,
    REAL,
    REAL_DIVIDE,
    OPERATION_COUNT
};

enum column { SCALAR, WITHOUT_MASKS, WITH_MASKS, COLUMN_COUNT };

/* Between the makers' published figures for their recent cores. The columns are for one value, for SSE, AVX2 and NEON,
 * and for AVX-512. */
static const struct price prices[OPERATION_COUNT][COLUMN_COUNT] = {
    [FREE] = {{0, 0}, {0, 0}, {0, 0}},
    [SIMPLE] = {{1, 1}, {1, 2}, {1, 2}},
    [SHIFT] = {{1, 1}, {1.5, 2}, {1.5, 2}},
    [ROTATE] = {{1, 1}, {3, 4}, {1.5, 2}},
    [COUNT_BITS] = {{1, 2}, {10, 12}, {2, 2}},
    [COMPARE] = {{1, 1}, {1.5, 2}, {2, 4}},
    [CHOOSE] = {{1, 1}, {1.5, 2}, {1, 2}},
    [RESIZE] = {{0.5, 1}, {2, 4}, {2, 4}},
    [MULTIPLY] = {{2, 3}, {2, 4}, {2, 4}},
    [LONG_MULTIPLY] = {{2, 3}, {8, 10}, {3, 5}},
    [DIVIDE_BY_CONSTANT] = {{4, 6}, {9, 12}, {8, 12}},
    [INTEGER_DIVIDE] = {{24, 14}, {24, 24}, {24, 24}},
    [LONG_DIVIDE_BY_CONSTANT] = {{5, 7}, {32, 16}, {30, 30}},
    [LONG_DIVIDE] = {{32, 18}, {80, 70}, {40, 50}},
    [CONVERT] = {{2, 5}, {2, 4}, {2, 4}},
    [LONG_CONVERT] = {{2, 5}, {16, 14}, {2, 4}},
    [REAL] = {{1.5, 4}, {1.5, 4}, {1.5, 4}},
    [REAL_DIVIDE] = {{12, 12}, {12, 12}, {16, 12}},
};

static bool is_long_integer(LLVMValueRef value)
{
    return element_type(LLVMTypeOf(value)) == LLVMInt64Type();
}

static enum operation operation_of_call(LLVMValueRef call)
{
    if (is_hint(call))
        return FREE;
    if (calls(call, "llvm.sqrt."))
        return REAL_DIVIDE;
    if (calls(call, "llvm.fsh"))
        return ROTATE;
    if (calls(call, "llvm.ct"))
        return COUNT_BITS;
    return LLVMCanValueUseFastMathFlags(call) && !calls(call, "llvm.fabs.") ? REAL : SIMPLE;
}

static enum operation operation_of(LLVMValueRef instruction)
{
    if (is_integer_division(instruction) && is_long_integer(instruction))
        return LLVMIsConstant(LLVMGetOperand(instruction, 1)) ? LONG_DIVIDE_BY_CONSTANT : LONG_DIVIDE;
    if (is_integer_division(instruction))
        return LLVMIsConstant(LLVMGetOperand(instruction, 1)) ? DIVIDE_BY_CONSTANT : INTEGER_DIVIDE;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMFNeg: return SIMPLE;
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return SHIFT;
    case LLVMICmp:
    case LLVMFCmp: return COMPARE;
    case LLVMPHI:
    case LLVMSelect: return CHOOSE;
    case LLVMShuffleVector:
    case LLVMExtractElement:
    case LLVMInsertElement: return RESIZE;
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt: {
        LLVMUseRef use = LLVMGetFirstUse(instruction); /* An index is extended as part of its access. */
        return use && LLVMIsAGetElementPtrInst(LLVMGetUser(use)) ? FREE : RESIZE;
    }
    case LLVMMul: return is_long_integer(instruction) ? LONG_MULTIPLY : MULTIPLY;
    case LLVMFPToSI:
    case LLVMFPToUI:
    case LLVMSIToFP:
    case LLVMUIToFP:
    case LLVMFPExt:
    case LLVMFPTrunc:
        return is_long_integer(instruction) || is_long_integer(LLVMGetOperand(instruction, 0)) ? LONG_CONVERT : CONVERT;
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul: return REAL;
    case LLVMFDiv: return REAL_DIVIDE;
    case LLVMCall: return operation_of_call(instruction);
    default: return FREE;
    }
}

struct price price_of(LLVMValueRef instruction, enum cpu_level level)
{
    return prices[operation_of(instruction)][level == CPU_LEVEL_AVX512 ? WITH_MASKS : WITHOUT_MASKS];
}

struct price scalar_price_of(LLVMValueRef instruction)
{
    return prices[operation_of(instruction)][SCALAR];
}
