/* The instructions that take vectors and aggregates apart, and put them together. */
#include "compiler/gpu/vulkan/emit/operations.h"

#include "compiler/gpu/vulkan/constants.h"

static part_list operand(struct emitter *emitter, LLVMValueRef instruction, unsigned index)
{
    return value_of(emitter, LLVMGetOperand(instruction, index));
}

static unsigned first_part_named_by(const struct emitter *emitter, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    unsigned first = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(instruction); level++) {
        unsigned index = LLVMGetIndices(instruction)[level];
        for (unsigned i = 0; i < index; i++)
            first += parts_of_type(emitter, member_type(type, i)).count;
        type = member_type(type, index);
    }
    return first;
}

static part_list replace_parts(part_list whole, unsigned first, part_list parts)
{
    part_list result = {0};
    for (unsigned i = 0; i < whole.count; i++)
        PUSH(result, i - first < parts.count ? parts.items[i - first] : whole.items[i]);
    return result;
}

static part_list choose_if_lane(struct emitter *emitter, LLVMValueRef index, unsigned lane, part_list a, part_list b)
{
    if (LLVMIsAConstantInt(index))
        return LLVMConstIntGetZExtValue(index) == lane ? a : b;
    struct scalar number = as_integer(emitter, only_part_of(emitter, index));
    number.bits = number.kind == KIND_WORD ? WORD_BITS : LONG_BITS;
    struct scalar is_lane =
        emit_integer_comparison(emitter, LLVMIntEQ, one_part(number), one_part(constant_like(emitter, number, lane)));
    part_list result = {0};
    for (unsigned i = 0; i < a.count && i < b.count; i++)
        PUSH(result, emit_select(emitter, is_lane, a.items[i], b.items[i]));
    return result;
}

static part_list rearrange_lanes(struct emitter *emitter, LLVMValueRef instruction)
{
    part_list vector = operand(emitter, instruction, 0), result = {0};
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(instruction, 0))), size = vector.count / lanes;
    LLVMValueRef index = LLVMGetOperand(instruction, operand_count(instruction) - 1);
    if (LLVMIsAExtractElementInst(instruction)) {
        result = some_parts(vector, 0, size);
        for (unsigned lane = 1; lane < lanes; lane++)
            result = choose_if_lane(emitter, index, lane, some_parts(vector, lane * size, size), result);
    } else if (LLVMIsAInsertElementInst(instruction)) {
        for (unsigned lane = 0; lane < lanes; lane++)
            append_parts(&result, choose_if_lane(emitter, index, lane, operand(emitter, instruction, 1),
                                                 some_parts(vector, lane * size, size)));
    } else {
        for (unsigned i = 0; i < LLVMGetNumMaskElements(instruction); i++) {
            unsigned lane = LLVMGetMaskValue(instruction, i) < 0 ? 0 : (unsigned)LLVMGetMaskValue(instruction, i);
            append_parts(&result, some_parts(operand(emitter, instruction, lane / lanes), lane % lanes * size, size));
        }
    }
    return result;
}

part_list emit_rearrangement(struct emitter *emitter, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMExtractValue:
        return some_parts(operand(emitter, instruction, 0), first_part_named_by(emitter, instruction),
                          parts_of_type(emitter, LLVMTypeOf(instruction)).count);
    case LLVMInsertValue:
        return replace_parts(operand(emitter, instruction, 0), first_part_named_by(emitter, instruction),
                             operand(emitter, instruction, 1));
    default: return rearrange_lanes(emitter, instruction);
    }
}
