/* Chooses, for each operation on scalar reals or longs, between the device's instruction and builtins/vulkan. */
#include "compiler/gpu/vulkan/passes.h"

#include "compiler/gpu/vulkan/intrinsics.h"

#include <string.h>

enum { MOST_OPERANDS = 3 };

struct operation {
    const struct shader *shader;
    LLVMBuilderRef builder;
    LLVMValueRef instruction, operands[MOST_OPERANDS];
    unsigned count;
    LLVMOpcode opcode;
    LLVMTypeRef from, to;
    const char *name; /* an intrinsic's, without "llvm." and its type; else empty */
};

LLVMValueRef build_routine(LLVMBuilderRef builder, const char *name, LLVMTypeRef type, LLVMValueRef *arguments,
                           unsigned count)
{
    LLVMValueRef bits[MOST_OPERANDS];
    LLVMTypeRef types[MOST_OPERANDS], result = is_real_type(type) ? LLVMIntType(real_bits(type)) : type;
    for (unsigned i = 0; i < count; i++) {
        bits[i] = is_real_type(LLVMTypeOf(arguments[i])) ? build_real_bits(builder, arguments[i]) : arguments[i];
        types[i] = LLVMTypeOf(bits[i]);
    }
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMValueRef routine =
        declare_function(module, arena_format("__vulkan_%s", name), LLVMFunctionType(result, types, count, false));
    return LLVMBuildBitCast(builder, build_call(builder, routine, bits, count), type, "");
}

static bool is(const struct operation *operation, const char *name)
{
    return !strcmp(operation->name, name);
}

/* The routine for the width of its operands. */
static LLVMValueRef call(struct operation *operation, const char *name)
{
    return build_routine(operation->builder, arena_format("%s_%u", name, real_bits(operation->from)), operation->to,
                         operation->operands, operation->count);
}

static LLVMValueRef convert(LLVMBuilderRef builder, LLVMValueRef real, LLVMTypeRef type)
{
    return LLVMBuildFPCast(builder, real, type, "");
}

/* One more rounding cannot show where the wider type has over twice the digits. */
static LLVMValueRef compute_wider(struct operation *operation, LLVMTypeRef wider)
{
    LLVMBuilderRef builder = operation->builder;
    LLVMValueRef *operands = operation->operands, result;
    if (!is_real_type(operation->from))
        return convert(builder, LLVMBuildCast(builder, operation->opcode, operands[0], wider, ""), operation->to);
    for (unsigned i = 0; i < operation->count; i++)
        operands[i] = convert(builder, operands[i], wider);
    if (LLVMIsACastInst(operation->instruction))
        return LLVMBuildCast(builder, operation->opcode, operands[0], operation->to, "");
    if (operation->opcode == LLVMFCmp)
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(operation->instruction), operands[0], operands[1], "");
    if (operation->opcode == LLVMCall)
        result =
            build_intrinsic(builder, arena_format("llvm.%s", operation->name), &wider, 1, operands, operation->count);
    else
        result = LLVMBuildBinOp(builder, operation->opcode, operands[0], operands[1], "");
    return convert(builder, result, operation->to);
}

/* For a type that the device lacks. Null for any other operation. */
static LLVMValueRef compute_simply(const struct operation *operation)
{
    LLVMBuilderRef builder = operation->builder;
    LLVMValueRef const *operands = operation->operands;
    if (is(operation, "fmuladd"))
        return LLVMBuildFAdd(builder, LLVMBuildFMul(builder, operands[0], operands[1], ""), operands[2], "");
    if (operation->opcode != LLVMFNeg && !is(operation, "fabs"))
        return NULL;
    LLVMValueRef bits = build_real_bits(builder, operands[0]), sign = sign_bit_of(operation->to);
    bits = operation->opcode == LLVMFNeg ? LLVMBuildXor(builder, bits, sign, "")
                                         : LLVMBuildAnd(builder, bits, LLVMConstNot(sign), "");
    return LLVMBuildBitCast(builder, bits, operation->to, "");
}

static LLVMValueRef replace_half(struct operation *operation)
{
    bool is_present = has_trait(operation->shader, VULKAN_FLOAT_16);
    if (operation->from == LLVMDoubleType()) {
        operation->to = LLVMFloatType();
        return convert(operation->builder, call(operation, "narrow_to_odd"), LLVMHalfType());
    }
    if (operation->from == LLVMFloatType() || operation->to == LLVMFloatType())
        return is_present ? NULL : call(operation, operation->to == LLVMFloatType() ? "widen" : "narrow");
    LLVMOpcode opcode = operation->opcode;
    if (is_present && (opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || opcode == LLVMFNeg ||
                       opcode == LLVMFCmp || is(operation, "fabs") || is(operation, "fmuladd")))
        return NULL;
    LLVMValueRef simple = compute_simply(operation);
    return simple ? simple : compute_wider(operation, is(operation, "fma") ? LLVMDoubleType() : LLVMFloatType());
}

static LLVMValueRef replace_absent_double(struct operation *operation)
{
    LLVMBuilderRef builder = operation->builder;
    LLVMValueRef simple = compute_simply(operation), *operands = operation->operands;
    if (simple)
        return simple;
    bool is_signed = operation->opcode == LLVMSIToFP;
    switch (operation->opcode) {
    case LLVMFSub: return LLVMBuildFAdd(builder, operands[0], LLVMBuildFNeg(builder, operands[1], ""), "");
    case LLVMFAdd: return call(operation, "add");
    case LLVMFMul: return call(operation, "multiply");
    case LLVMFDiv: return call(operation, "divide");
    case LLVMFPExt: return call(operation, "widen");
    case LLVMFPTrunc: return call(operation, "narrow");
    case LLVMFCmp: /* A predicate has a bit for each outcome that it holds for. */
        return LLVMBuildIsNotNull(builder,
                                  LLVMBuildAnd(builder,
                                               build_routine(builder, "compare_64", LLVMInt32Type(), operands, 2),
                                               const_i32(LLVMGetFCmpPredicate(operation->instruction)), ""),
                                  "");
    case LLVMFPToSI:
    case LLVMFPToUI:
        return LLVMBuildTruncOrBitCast(builder, build_routine(builder, "to_integer_64", LLVMInt64Type(), operands, 1),
                                       operation->to, "");
    case LLVMSIToFP:
    case LLVMUIToFP:
        operands[0] = LLVMBuildIntCast2(builder, operands[0], LLVMInt64Type(), is_signed, "");
        return build_routine(builder, is_signed ? "from_signed_64" : "from_unsigned_64", operation->to, operands, 1);
    default: return operation->opcode == LLVMCall ? call(operation, operation->name) : NULL;
    }
}

static bool rounds_to_whole(const struct operation *operation)
{
    return is(operation, "floor") || is(operation, "ceil") || is(operation, "trunc") || is(operation, "roundeven");
}

static LLVMValueRef replace_loose(struct operation *operation)
{
    const struct shader *shader = operation->shader;
    bool is_double = operation->to == LLVMDoubleType(), divides = operation->opcode == LLVMFDiv;
    bool fuses =
        has_trait(shader, is_double ? VULKAN_FUSES_64 : VULKAN_FUSES_32) || has_trait(shader, VULKAN_FUSED_EXTENSION);
    if (is(operation, "fma"))
        return fuses ? NULL : call(operation, "fma");
    if (is_double && rounds_to_whole(operation) && has_trait(shader, VULKAN_MISROUNDS_64))
        return call(operation, operation->name);
    if ((!divides && !is(operation, "sqrt")) || has_trait(shader, is_double ? VULKAN_EXACT_64 : VULKAN_EXACT_32))
        return NULL;
    if (!is_double && LLVMGetFastMathFlags(operation->instruction) & LLVMFastMathApproxFunc)
        return NULL;
    if (!is_double && divides && get_metadata(operation->instruction, "fpmath"))
        return call(operation, "close_divide");
    return call(operation, arena_format("%s%s", fuses ? "fused_" : "", divides ? "divide" : "sqrt"));
}

static bool computes_with_reals(LLVMValueRef instruction)
{
    if (calls(instruction, "llvm."))
        return is_real_type(LLVMTypeOf(instruction)) && LLVMGetNumArgOperands(instruction) <= MOST_OPERANDS;
    bool computes = LLVMIsABinaryOperator(instruction) || LLVMIsAUnaryOperator(instruction) ||
                    LLVMIsACmpInst(instruction) || (LLVMIsACastInst(instruction) && !LLVMIsABitCastInst(instruction));
    return computes &&
           (is_real_type(LLVMTypeOf(instruction)) || is_real_type(LLVMTypeOf(LLVMGetOperand(instruction, 0))));
}

/* No GPU has the instruction. Mesa's stand-in takes a step for each bit, and NVIDIA's goes wrong in a kernel that has
 * several. */
static LLVMValueRef divide_longs(LLVMBuilderRef builder, LLVMValueRef division)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
    LLVMValueRef operands[] = {LLVMGetOperand(division, 0), LLVMGetOperand(division, 1)};
    LLVMTypeRef type = LLVMTypeOf(division);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    LLVMValueRef longs[] = {LLVMBuildIntCast2(builder, operands[0], LLVMInt64Type(), is_signed, ""),
                            LLVMBuildIntCast2(builder, operands[1], LLVMInt64Type(), is_signed, "")};
    LLVMValueRef quotient =
        build_routine(builder, is_signed ? "divide_signed" : "divide_unsigned", LLVMInt64Type(), longs, 2);
    quotient = LLVMBuildTruncOrBitCast(builder, quotient, type, "");
    if (opcode == LLVMSDiv || opcode == LLVMUDiv)
        return quotient;
    return LLVMBuildSub(builder, operands[0], LLVMBuildMul(builder, quotient, operands[1], ""), "");
}

static LLVMValueRef replace(const struct shader *shader, LLVMBuilderRef builder, LLVMValueRef instruction,
                            enum routines which)
{
    LLVMValueRef x = operand_count(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    if (calls(instruction, "vulkan.close_root."))
        return has_trait(shader, VULKAN_EXACT_32) ? build_instruction(builder, "root.32", LLVMFloatType(), &x, 1)
                                                  : build_routine(builder, "close_sqrt_32", LLVMFloatType(), &x, 1);
    if (is_integer_division(instruction) && which == ALL_ROUTINES && LLVMGetIntTypeWidth(LLVMTypeOf(instruction)) > 32)
        return divide_longs(builder, instruction);
    if (!computes_with_reals(instruction))
        return NULL;
    struct operation operation = {shader,
                                  builder,
                                  instruction,
                                  .count = operand_count(instruction),
                                  .opcode = LLVMGetInstructionOpcode(instruction),
                                  .from = LLVMTypeOf(x),
                                  .to = LLVMTypeOf(instruction),
                                  .name = ""};
    if (operation.opcode == LLVMCall) {
        const char *name = name_of(callee_of(instruction)) + strlen("llvm.");
        operation.name = arena_format("%.*s", (int)strcspn(name, "."), name);
        operation.count--;
    }
    for (unsigned i = 0; i < operation.count; i++)
        operation.operands[i] = LLVMGetOperand(instruction, i);
    if (operation.from == LLVMHalfType() || operation.to == LLVMHalfType())
        return which == ALL_ROUTINES ? replace_half(&operation) : NULL;
    if ((operation.from == LLVMDoubleType() || operation.to == LLVMDoubleType()) && !has_trait(shader, VULKAN_FLOAT_64))
        return which == ALL_ROUTINES ? replace_absent_double(&operation) : NULL;
    return replace_loose(&operation);
}

bool call_routines(const struct shader *shader, enum routines which)
{
    bool has_changed = false;
    LLVMBuilderRef builder = LLVMCreateBuilder();
    value_list instructions = instructions_of(shader->function);
    FOR_EACH (instruction, instructions) {
        LLVMPositionBuilderBefore(builder, *instruction);
        LLVMValueRef result = replace(shader, builder, *instruction, which);
        if (result)
            replace_instruction(*instruction, result);
        has_changed |= result != NULL;
    }
    LLVMDisposeBuilder(builder);
    return has_changed;
}
