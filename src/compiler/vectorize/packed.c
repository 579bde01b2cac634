/* A packed vector holds each work-item's components together, as memory does: x0 y0 z0 w0 x1 y1 and so on. Code that
 * treats all components alike then needs no transposing, and fills registers with fewer work-items. */
#include "compiler/vectorize/widener.h"

#include "compiler/analysis/access.h"
#include "compiler/vectorize/own_vectors.h"

enum { ANY = -1 };

static unsigned length_of(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

LLVMTypeRef packed_type(const struct widener *w, LLVMTypeRef type)
{
    return LLVMVectorType(element_type(type), length_of(type) * w->options.width);
}

static struct spacing dense(const struct widener *w, LLVMTypeRef type)
{
    return (struct spacing){0, (int)length_of(type), length_of(type) * w->options.width};
}

LLVMValueRef unpacked(struct widener *w, LLVMValueRef packed, LLVMTypeRef type)
{
    return unpack_lanes(w, packed, type, dense(w, type));
}

LLVMValueRef for_each_component(struct widener *w, LLVMValueRef lanes, LLVMTypeRef type)
{
    unsigned length = length_of(type), count = length * w->options.width;
    int *picks = NEW(int, count);
    for (unsigned i = 0; i < count; i++)
        picks[i] = (int)(i / length);
    return shuffle(w, lanes, NULL, picks, count);
}

LLVMValueRef packed_of(struct widener *w, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return vector_of(w, value);
    if (!is_uniform(shape(w, value))) {
        LLVMValueRef packed = forms_of(w, value).packed;
        return packed ? packed : pack_lanes(w, vector_of(w, value), type, dense(w, type));
    }
    unsigned count = dense(w, type).length;
    int *picks = NEW(int, count);
    for (unsigned i = 0; i < count; i++)
        picks[i] = (int)(i % length_of(type));
    return shuffle(w, scalar_of(w, value), NULL, picks, count);
}

bool is_packed(const struct widener *w, LLVMValueRef instruction)
{
    return w->options.packs_vectors && shape(w, instruction).kind == SHAPE_VARYING && can_pack(instruction);
}

static LLVMValueRef shuffle_components(struct widener *w, LLVMValueRef instruction)
{
    unsigned from = length_of(LLVMTypeOf(LLVMGetOperand(instruction, 0))), to = length_of(LLVMTypeOf(instruction));
    unsigned width = w->options.width;
    int *picks = NEW(int, to *width);
    for (unsigned i = 0; i < to * width; i++) {
        int pick = LLVMGetMaskValue(instruction, i % to);
        picks[i] = pick < 0 ? ANY : (int)((unsigned)pick / from * from * width + i / to * from + (unsigned)pick % from);
    }
    LLVMValueRef first = packed_of(w, LLVMGetOperand(instruction, 0));
    return shuffle(w, first, packed_of(w, LLVMGetOperand(instruction, 1)), picks, to * width);
}

static LLVMValueRef insert_component(struct widener *w, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    unsigned count = dense(w, type).length;
    uint64_t place = LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 2));
    int *picks = NEW(int, count);
    for (unsigned i = 0; i < count; i++)
        picks[i] = (int)(i % length_of(type) == place ? count + i : i);
    LLVMValueRef whole = packed_of(w, LLVMGetOperand(instruction, 0));
    return shuffle(w, whole, for_each_component(w, vector_of(w, LLVMGetOperand(instruction, 1)), type), picks, count);
}

static LLVMValueRef choose(struct widener *w, LLVMValueRef select)
{
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    if (part_count(LLVMTypeOf(condition)))
        condition = packed_of(w, condition);
    else if (is_uniform(shape(w, condition)))
        condition = scalar_of(w, condition);
    else
        condition = for_each_component(w, vector_of(w, condition), LLVMTypeOf(select));
    LLVMValueRef yes = packed_of(w, LLVMGetOperand(select, 1));
    return LLVMBuildSelect(w->builder, condition, yes, packed_of(w, LLVMGetOperand(select, 2)), "");
}

LLVMValueRef widen_packed(struct widener *w, LLVMValueRef instruction)
{
    LLVMTypeRef type = packed_type(w, LLVMTypeOf(instruction));
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMShuffleVector: return shuffle_components(w, instruction);
    case LLVMInsertElement: return insert_component(w, instruction);
    case LLVMSelect: return choose(w, instruction);
    case LLVMFreeze: return LLVMBuildFreeze(w->builder, packed_of(w, LLVMGetOperand(instruction, 0)), "");
    default: break;
    }
    bool is_call = LLVMIsACallInst(instruction);
    unsigned count = is_call ? LLVMGetNumArgOperands(instruction) : operand_count(instruction);
    LLVMValueRef *operands = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        operands[i] = LLVMGetOperand(instruction, i);
        if (!is_call || part_count(LLVMTypeOf(operands[i]))) /* The rest are flags. */
            operands[i] = packed_of(w, operands[i]);
    }
    return copy_fast_math(instruction, is_call ? call_on_vectors(w, instruction, operands, type)
                                               : widen_component(w, instruction, operands, type));
}
