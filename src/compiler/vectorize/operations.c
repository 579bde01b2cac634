/* Widens the instructions that only compute. Promises of no overflow are dropped: idle lanes need not keep them. */
#include "compiler/vectorize/widener.h"

#include "compiler/analysis/access.h"

enum { MAX_OPERANDS = 3 };

static LLVMValueRef operand_vector(struct widener *w, LLVMValueRef instruction, unsigned i)
{
    return vector_of(w, LLVMGetOperand(instruction, i));
}

LLVMValueRef copy_instruction(struct widener *w, LLVMValueRef instruction, const struct map *overrides)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < operand_count(copy); i++) {
        LLVMValueRef operand = LLVMGetOperand(copy, i), override = overrides ? map_get(overrides, operand) : NULL;
        LLVMSetOperand(copy, i, override ? override : scalar_of(w, operand));
    }
    /* Alias scopes describe one work-item's accesses, and would be wrong between work-items. */
    set_metadata(copy, "alias.scope", NULL);
    set_metadata(copy, "noalias", NULL);
    LLVMInsertIntoBuilder(w->builder, copy);
    return copy;
}

static LLVMValueRef widen_cast(struct widener *w, LLVMValueRef instruction, LLVMValueRef operand, LLVMTypeRef type)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMUIToFP && LLVMGetNNeg(instruction))
        opcode = LLVMSIToFP; /* the only kind that x86 has before AVX-512 */
    return LLVMBuildCast(w->builder, opcode, operand, type, "");
}

LLVMValueRef widen_component(struct widener *w, LLVMValueRef instruction, LLVMValueRef *operands, LLVMTypeRef type)
{
    LLVMBuilderRef builder = w->builder;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    switch (opcode) {
    case LLVMICmp: return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), operands[0], operands[1], "");
    case LLVMFCmp: return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), operands[0], operands[1], "");
    case LLVMFNeg: return LLVMBuildFNeg(builder, operands[0], "");
    case LLVMSelect: return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem: return widen_division(w, opcode, operands[0], operands[1]);
    default:
        return LLVMIsACastInst(instruction) ? widen_cast(w, instruction, operands[0], type)
                                            : LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
    }
}

static LLVMValueRef widen_componentwise(struct widener *w, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    unsigned count = operand_count(instruction), components = part_count(type);
    LLVMValueRef operands[MAX_OPERANDS] = {0}, result = LLVMGetPoison(wide_type(w, type));
    for (unsigned i = 0; i < count; i++)
        operands[i] = operand_vector(w, instruction, i);
    if (!components && is_integer_division(instruction) && is_uniform(shape(w, LLVMGetOperand(instruction, 1))))
        operands[1] = scalar_of(w, LLVMGetOperand(instruction, 1));
    if (!components)
        return copy_fast_math(instruction, widen_component(w, instruction, operands, LLVMTypeOf(result)));
    for (unsigned component = 0; component < components; component++) {
        LLVMValueRef parts[MAX_OPERANDS] = {0};
        for (unsigned i = 0; i < count; i++)
            parts[i] = scalar_part(w, operands[i], component);
        LLVMValueRef part = widen_component(w, instruction, parts, part_type(LLVMTypeOf(result), component));
        result = with_scalar_part(w, result, copy_fast_math(instruction, part), component);
    }
    return result;
}

static LLVMValueRef widen_select(struct widener *w, LLVMValueRef select)
{
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    if (part_count(LLVMTypeOf(condition)))
        return widen_componentwise(w, select);
    LLVMValueRef yes = operand_vector(w, select, 1), no = operand_vector(w, select, 2);
    if (is_uniform(shape(w, condition)))
        return LLVMBuildSelect(w->builder, scalar_of(w, condition), yes, no, "");
    return blend(w, vector_of(w, condition), yes, no);
}

static unsigned component_bits(const struct widener *w, LLVMTypeRef type)
{
    LLVMTypeRef component = part_count(type) ? LLVMGetElementType(type) : type;
    return (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(w->module), component);
}

/* Reinterprets by shifting, so that no value ever leaves its lane. */
static LLVMValueRef widen_bitcast(struct widener *w, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef from = LLVMTypeOf(LLVMGetOperand(instruction, 0)), to = LLVMTypeOf(instruction);
    unsigned from_bits = component_bits(w, from), to_bits = component_bits(w, to);
    LLVMTypeRef from_integer = wide_type(w, LLVMIntType(from_bits)), to_integer = wide_type(w, LLVMIntType(to_bits));
    LLVMValueRef source = operand_vector(w, instruction, 0), result = LLVMGetPoison(wide_type(w, to));
    for (unsigned i = 0; i == 0 || i < part_count(to); i++) {
        LLVMValueRef sum = NULL;
        for (unsigned j = i * to_bits / from_bits; j * from_bits < (i + 1) * to_bits; j++) {
            LLVMValueRef piece =
                LLVMBuildBitCast(builder, part_count(from) ? scalar_part(w, source, j) : source, from_integer, "");
            if (from_bits < to_bits) /* the padding of a three-element vector must not poison its neighbours */
                piece = LLVMBuildFreeze(builder, piece, "");
            unsigned start = j * from_bits, wanted = i * to_bits;
            if (start < wanted)
                piece = LLVMBuildLShr(builder, piece,
                                      splat(w, LLVMConstInt(LLVMIntType(from_bits), wanted - start, false)), "");
            piece = LLVMBuildIntCast2(builder, piece, to_integer, false, "");
            if (start > wanted)
                piece = LLVMBuildShl(builder, piece,
                                     splat(w, LLVMConstInt(LLVMIntType(to_bits), start - wanted, false)), "");
            sum = sum ? LLVMBuildOr(builder, sum, piece, "") : piece;
        }
        if (!part_count(to))
            return LLVMBuildBitCast(builder, sum, LLVMTypeOf(result), "");
        result = with_scalar_part(w, result, LLVMBuildBitCast(builder, sum, part_type(LLVMTypeOf(result), i), ""), i);
    }
    return result;
}

static LLVMValueRef widen_getelementptr(struct widener *w, LLVMValueRef instruction)
{
    LLVMValueRef pointer = LLVMGetOperand(instruction, 0);
    struct offset offset = offset_of(instruction);
    LLVMValueRef bytes = splat(w, const_i64(offset.constant));
    FOR_EACH (term, offset.terms) {
        LLVMValueRef index = LLVMBuildIntCast2(w->builder, vector_of(w, term->index), LLVMTypeOf(bytes), true, "");
        bytes =
            LLVMBuildAdd(w->builder, LLVMBuildMul(w->builder, index, splat(w, const_i64(term->scale)), ""), bytes, "");
    }
    return offset_each_lane(w, is_uniform(shape(w, pointer)) ? scalar_of(w, pointer) : vector_of(w, pointer), bytes);
}

static LLVMValueRef widen_shufflevector(struct widener *w, LLVMValueRef instruction)
{
    LLVMValueRef sources[] = {operand_vector(w, instruction, 0), operand_vector(w, instruction, 1)};
    unsigned length = part_count(LLVMTypeOf(sources[0]));
    LLVMValueRef result = LLVMGetPoison(wide_type(w, LLVMTypeOf(instruction)));
    for (unsigned i = 0; i < LLVMGetNumMaskElements(instruction); i++) {
        int pick = LLVMGetMaskValue(instruction, i);
        if (pick != LLVMGetUndefMaskElem())
            result = with_scalar_part(w, result,
                                      scalar_part(w, sources[(unsigned)pick / length], (unsigned)pick % length), i);
    }
    return result;
}

/* An extractelement or insertelement. One with a computed index tries each component in turn. */
static LLVMValueRef widen_element_access(struct widener *w, LLVMValueRef instruction)
{
    bool inserts = LLVMIsAInsertElementInst(instruction);
    LLVMValueRef whole = operand_vector(w, instruction, 0), index = LLVMGetOperand(instruction, inserts ? 2 : 1);
    LLVMValueRef element = inserts ? operand_vector(w, instruction, 1) : scalar_part(w, whole, 0);
    unsigned count = part_count(LLVMTypeOf(whole));
    if (LLVMIsAConstantInt(index)) {
        unsigned i = (unsigned)(LLVMConstIntGetZExtValue(index) % count);
        return inserts ? with_scalar_part(w, whole, element, i) : scalar_part(w, whole, i);
    }
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef wanted = splat(w, LLVMConstInt(LLVMTypeOf(index), i, false));
        LLVMValueRef chosen = LLVMBuildICmp(w->builder, LLVMIntEQ, vector_of(w, index), wanted, "");
        if (inserts)
            whole = with_scalar_part(w, whole, blend(w, chosen, element, scalar_part(w, whole, i)), i);
        else
            element = blend(w, chosen, scalar_part(w, whole, i), element);
    }
    return inserts ? whole : element;
}

static LLVMValueRef insert_at_path(struct widener *w, LLVMValueRef whole, LLVMValueRef value, const unsigned *path,
                                   unsigned depth)
{
    if (depth > 1)
        value = insert_at_path(w, scalar_part(w, whole, *path), value, path + 1, depth - 1);
    return with_scalar_part(w, whole, value, *path);
}

LLVMValueRef widen_operation(struct widener *w, LLVMValueRef instruction)
{
    LLVMValueRef source = LLVMGetOperand(instruction, 0);
    if (LLVMIsABitCastInst(instruction) && !part_count(LLVMTypeOf(instruction)) && is_packed(w, source))
        return LLVMBuildBitCast(w->builder, packed_of(w, source), wide_type(w, LLVMTypeOf(instruction)), "");
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall: return widen_call(w, instruction);
    case LLVMSelect: return widen_select(w, instruction);
    case LLVMBitCast: return widen_bitcast(w, instruction);
    case LLVMFreeze: return LLVMBuildFreeze(w->builder, operand_vector(w, instruction, 0), "");
    case LLVMShuffleVector: return widen_shufflevector(w, instruction);
    case LLVMExtractElement:
    case LLVMInsertElement: return widen_element_access(w, instruction);
    case LLVMGetElementPtr:
        return part_count(LLVMTypeOf(instruction)) ? repeat_for_lanes(w, instruction)
                                                   : widen_getelementptr(w, instruction);
    case LLVMExtractValue: {
        LLVMValueRef value = operand_vector(w, instruction, 0);
        for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++)
            value = scalar_part(w, value, LLVMGetIndices(instruction)[i]);
        return value;
    }
    case LLVMInsertValue: {
        LLVMValueRef whole = operand_vector(w, instruction, 0);
        return insert_at_path(w, whole, operand_vector(w, instruction, 1), LLVMGetIndices(instruction),
                              LLVMGetNumIndices(instruction));
    }
    default: return widen_componentwise(w, instruction);
    }
}
