/* What LLVM's code generator or NVIDIA's assembler would otherwise get wrong, or make slow. */
#include "compiler/gpu/nvptx/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/passes/extrema.h"
#include "compiler/support/map.h"

enum { WIDE_LOADS_THAT_DRIFT = 4 };

/* LLVM joins loads across a gap with a mask. If one reads a parameter, it then copies them all to slow memory. */
static void split_masked_loads_of_parameters(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (load, instructions) {
        if (!calls(*load, "llvm.masked.load") || !LLVMIsAArgument(origin_of(LLVMGetOperand(*load, 0))))
            continue;
        LLVMBuilderRef builder = builder_before(*load);
        LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(*load));
        unsigned bytes = (unsigned)size_of(module_of(*load), element);
        LLVMValueRef parts = LLVMGetOperand(*load, 2);
        for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(*load)); i++) {
            if (LLVMIsNull(LLVMGetAggregateElement(LLVMGetOperand(*load, 1), i)))
                continue;
            LLVMValueRef address = build_byte_offset(builder, LLVMGetOperand(*load, 0), const_i64(i * bytes));
            parts = LLVMBuildInsertElement(builder, parts, build_aligned_load(builder, element, address, bytes),
                                           const_i32(i), "");
        }
        replace_instruction(*load, parts);
        LLVMDisposeBuilder(builder);
    }
}

/* The code generator would split a store of words that were made from narrower elements. */
static void keep_stores_whole(LLVMValueRef function)
{
    LLVMTypeRef word = LLVMInt32Type();
    FOR_EACH_INSTRUCTION_IN (store, function) {
        if (!LLVMIsAStoreInst(store) || !LLVMIsABitCastInst(LLVMGetOperand(store, 0)) ||
            LLVMGetTypeKind(accessed_type(store)) != LLVMVectorTypeKind ||
            LLVMGetElementType(accessed_type(store)) != word)
            continue;
        LLVMBuilderRef builder = builder_before(store);
        LLVMValueRef words = LLVMGetOperand(store, 0), result = LLVMGetPoison(LLVMTypeOf(words));
        for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(words)); i++) {
            LLVMValueRef hidden = LLVMBuildExtractElement(builder, words, const_i32(i), "");
            hidden =
                build_assembly(builder, "mov.b32 $0, $1;", "=r,r", LLVMFunctionType(word, &word, 1, false), &hidden);
            result = LLVMBuildInsertElement(builder, result, hidden, const_i32(i), "");
        }
        LLVMSetOperand(store, 0, result);
        LLVMDisposeBuilder(builder);
    }
}

static bool may_wrap_unseen(LLVMValueRef value)
{
    return LLVMIsATruncInst(value) || (LLVMIsABinaryOperator(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) < 32);
}

/* Follows what LLVM follows in its search for a constant. */
static void shield_index(LLVMValueRef value, struct map *seen)
{
    if (!LLVMIsAInstruction(value) || LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind ||
        !set_add(seen, value))
        return;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    bool extends = opcode == LLVMSExt || opcode == LLVMZExt;
    if (extends && may_wrap_unseen(LLVMGetOperand(value, 0))) {
        LLVMBuilderRef builder = builder_before(value);
        LLVMSetOperand(value, 0, LLVMBuildFreeze(builder, LLVMGetOperand(value, 0), ""));
        LLVMDisposeBuilder(builder);
    } else if (extends || opcode == LLVMTrunc || opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMOr) {
        for (unsigned i = 0; i < operand_count(value); i++)
            shield_index(LLVMGetOperand(value, i), seen);
    }
}

/* The code generator moves a constant out of an index even if that wraps, as in p[(char)(i + 125)]. It does not look
 * through a freeze. */
static void shield_wrapping_indices(LLVMValueRef function)
{
    struct map seen = {0};
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        for (unsigned i = 1; LLVMIsAGetElementPtrInst(instruction) && i < operand_count(instruction); i++)
            shield_index(LLVMGetOperand(instruction, i), &seen);
}

static bool is_wide_global_load(LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) && space_of(address_of(instruction)) == SPACE_GLOBAL &&
           !LLVMGetVolatile(instruction) && LLVMGetAlignment(instruction) >= ROUND_MULTIPLE &&
           LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVectorTypeKind &&
           accessed_bytes(instruction) > ROUND_MULTIPLE && accessed_bytes(instruction) % ROUND_MULTIPLE == 0;
}

static void load_in_order(LLVMValueRef load)
{
    LLVMBuilderRef builder = builder_before(load);
    LLVMTypeRef word = LLVMInt32Type(), pointer = pointer_type(SPACE_GLOBAL);
    LLVMTypeRef type =
        LLVMFunctionType(LLVMStructType((LLVMTypeRef[]){word, word, word, word}, 4, false), &pointer, 1, false);
    unsigned count = (unsigned)(accessed_bytes(load) / sizeof(uint32_t));
    LLVMValueRef words = LLVMGetPoison(LLVMVectorType(word, count)), part = NULL, address = address_of(load);
    for (unsigned i = 0; i < count; i++) {
        if (i % 4 == 0)
            part = build_assembly(
                builder, arena_format("ld.relaxed.cta.global.v4.b32 {$0, $1, $2, $3}, [$4+%zu];", i * sizeof(uint32_t)),
                "=r,=r,=r,=r,l,~{memory}", type, &address);
        words =
            LLVMBuildInsertElement(builder, words, LLVMBuildExtractValue(builder, part, i % 4, ""), const_i32(i), "");
    }
    replace_instruction(load, LLVMBuildBitCast(builder, words, LLVMTypeOf(load), ""));
    LLVMDisposeBuilder(builder);
}

/* To save registers, ptxas loads the first part of every float16 before the second part of any, and each sector is then
 * fetched twice. It keeps relaxed loads in order, and those of a block's own scope still use the first-level cache. */
static void keep_wide_loads_together(LLVMValueRef function)
{
    FOR_EACH_BLOCK (block, function) {
        value_list loads = {0};
        FOR_EACH_INSTRUCTION (instruction, block)
            if (is_wide_global_load(instruction))
                PUSH(loads, instruction);
        for (unsigned i = 0; loads.count >= WIDE_LOADS_THAT_DRIFT && i < loads.count; i++)
            load_in_order(loads.items[i]);
    }
}

static bool shows_its_bits(LLVMValueRef value, struct map *seen)
{
    if (!set_add(seen, value))
        return false;
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
        bool passes_on = opcode == LLVMSelect || opcode == LLVMPHI || opcode == LLVMFNeg || opcode == LLVMFreeze ||
                         opcode == LLVMInsertElement || opcode == LLVMExtractElement || opcode == LLVMShuffleVector;
        if (opcode == LLVMBitCast || opcode == LLVMStore || opcode == LLVMRet || calls(user, "llvm.copysign") ||
            (passes_on && shows_its_bits(user, seen)))
            return true;
    }
    return false;
}

/* LLVM turns a mask of the sign bit into fabs or fneg, but the GPU's abs and neg make any NaN of a NaN. */
static void change_signs_as_bits(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (change, instructions) {
        bool negates = LLVMGetInstructionOpcode(*change) == LLVMFNeg;
        if (!(negates || calls(*change, "llvm.fabs")) || !shows_its_bits(*change, &(struct map){0}))
            continue;
        LLVMTypeRef type = LLVMTypeOf(*change);
        unsigned length = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 0;
        unsigned bits = 8 * (unsigned)size_of(module_of(*change), length ? LLVMGetElementType(type) : type);
        LLVMBuilderRef builder = builder_before(*change);
        LLVMValueRef mask = LLVMConstInt(LLVMIntType(bits), (1ull << (bits - 1)) - !negates, false);
        mask = length ? build_splat(builder, mask, length) : mask;
        LLVMValueRef value = LLVMBuildBitCast(builder, LLVMGetOperand(*change, 0), LLVMTypeOf(mask), "");
        value = LLVMBuildBinOp(builder, negates ? LLVMXor : LLVMAnd, value, mask, "");
        replace_instruction(*change, LLVMBuildBitCast(builder, value, type, ""));
        LLVMDisposeBuilder(builder);
    }
}

static LLVMValueRef constant_operand(LLVMValueRef value, LLVMOpcode opcode)
{
    return LLVMIsABinaryOperator(value) && LLVMGetInstructionOpcode(value) == opcode
               ? LLVMIsAConstantInt(LLVMGetOperand(value, 1))
               : NULL;
}

/* The word of which the value is one byte, or null. */
static LLVMValueRef word_holding(LLVMValueRef value, uint64_t *byte)
{
    bool is_masked = constant_operand(value, LLVMAnd) == const_i32(UINT8_MAX);
    LLVMValueRef word = is_masked ? LLVMGetOperand(value, 0) : value, shift = constant_operand(word, LLVMLShr);
    bool is_shifted = shift && LLVMConstIntGetZExtValue(shift) % 8 == 0 && LLVMConstIntGetZExtValue(shift) < 32;
    *byte = is_shifted ? LLVMConstIntGetZExtValue(shift) / 8 : 0;
    if (LLVMTypeOf(value) != LLVMInt32Type() || (!is_masked && *byte != 3))
        return NULL;
    return is_shifted ? LLVMGetOperand(word, 0) : word;
}

/* (2^23 + byte) * c - 2^23 * c rounds once, as the byte's own product does. Its zero is positive. */
static void scale_while_subtracting(LLVMBuilderRef builder, LLVMValueRef conversion, LLVMValueRef raised)
{
    LLVMTypeRef type = LLVMFloatType();
    FOR_EACH_USE (use, conversion) {
        LLVMValueRef product = LLVMGetUser(use);
        if (LLVMGetInstructionOpcode(product) != LLVMFMul || !LLVMIsAConstantFP(LLVMGetOperand(product, 1)))
            continue;
        double factor = LLVMConstRealGetDouble(LLVMGetOperand(product, 1), &(LLVMBool){false});
        LLVMValueRef operands[] = {raised, LLVMGetOperand(product, 1), LLVMConstReal(type, -0x1p23 * factor)};
        if (factor > 0 && factor < 0x1p100)
            LLVMReplaceAllUsesWith(product, build_intrinsic(builder, "llvm.fma", &type, 1, operands, 3));
    }
}

/* ptxas converts a word's byte on the unit for special functions, at an eighth of the usual rate. Put into the low bits
 * of 2^23, it needs only a subtraction. */
static void convert_bytes_by_subtraction(LLVMValueRef function)
{
    enum { LOW_BYTE_FROM_SECOND = 0x3214 };
    LLVMValueRef power = LLVMConstReal(LLVMFloatType(), 0x1p23);
    value_list instructions = instructions_of(function);
    FOR_EACH (conversion, instructions) {
        uint64_t byte;
        bool converts = LLVMIsAUIToFPInst(*conversion) && LLVMTypeOf(*conversion) == LLVMFloatType();
        LLVMValueRef word = converts ? word_holding(LLVMGetOperand(*conversion, 0), &byte) : NULL;
        if (!word)
            continue;
        LLVMBuilderRef builder = builder_before(*conversion);
        LLVMValueRef operands[] = {LLVMConstBitCast(power, LLVMInt32Type()), word,
                                   const_i32(LOW_BYTE_FROM_SECOND + byte)};
        LLVMValueRef bits = build_intrinsic(builder, "llvm.nvvm.prmt", NULL, 0, operands, COUNT_OF(operands));
        LLVMValueRef raised = LLVMBuildBitCast(builder, bits, LLVMFloatType(), "");
        scale_while_subtracting(builder, *conversion, raised);
        replace_instruction(*conversion, LLVMBuildFSub(builder, raised, power, ""));
        LLVMDisposeBuilder(builder);
    }
}

/* The code generator would pass a cast from a short to two bytes through memory. */
static void split_byte_pairs(LLVMValueRef function)
{
    LLVMTypeRef byte = LLVMInt8Type(), pair = LLVMVectorType(byte, 2);
    value_list instructions = instructions_of(function);
    FOR_EACH (cast, instructions) {
        if (!LLVMIsABitCastInst(*cast) || LLVMTypeOf(*cast) != pair ||
            LLVMTypeOf(LLVMGetOperand(*cast, 0)) != LLVMInt16Type())
            continue;
        LLVMBuilderRef builder = builder_before(*cast);
        LLVMValueRef both = LLVMGetOperand(*cast, 0), bytes = LLVMGetPoison(pair);
        for (unsigned i = 0; i < 2; i++) {
            LLVMValueRef shifted = LLVMBuildLShr(builder, both, LLVMConstInt(LLVMInt16Type(), 8ull * i, false), "");
            bytes =
                LLVMBuildInsertElement(builder, bytes, LLVMBuildTrunc(builder, shifted, byte, ""), const_i32(i), "");
        }
        replace_instruction(*cast, bytes);
        LLVMDisposeBuilder(builder);
    }
}

void work_around_back_end(LLVMValueRef function)
{
    keep_wide_loads_together(function);
    split_masked_loads_of_parameters(function);
    keep_stores_whole(function);
    shield_wrapping_indices(function);
    change_signs_as_bits(function);
    keep_signs_of_chosen_zeros(function);
    convert_bytes_by_subtraction(function);
    split_byte_pairs(function);
}
