/* Follows a pointer's arithmetic again, in elements and with 32 bits. A driver then sees the program's own indexes,
 * and can join neighbouring accesses, or keep an array in registers. The pointer itself is mostly left unused. */
#include "compiler/gpu/vulkan/places.h"

#include "compiler/analysis/access.h"

static LLVMValueRef as_word(LLVMBuilderRef builder, LLVMValueRef index)
{
    bool is_extension = LLVMIsASExtInst(index) || LLVMIsAZExtInst(index);
    if (is_extension && LLVMTypeOf(LLVMGetOperand(index, 0)) == LLVMInt32Type())
        return LLVMGetOperand(index, 0);
    return LLVMBuildIntCast2(builder, index, LLVMInt32Type(), true, "");
}

/* Moves a constant factor of the index into the scale, where the product cannot have wrapped into range. */
static struct offset_term peel_factors(struct offset_term term, unsigned unit)
{
    while (term.scale % unit && LLVMIsAInstruction(term.index)) {
        LLVMValueRef value = term.index;
        if (LLVMIsASExtInst(value) || (LLVMIsAZExtInst(value) && LLVMGetNNeg(value))) {
            term.index = LLVMGetOperand(value, 0);
            continue;
        }
        LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
        if ((opcode != LLVMShl && opcode != LLVMMul) || !LLVMIsAConstantInt(LLVMGetOperand(value, 1)) ||
            (LLVMTypeOf(value) != LLVMInt64Type() && !LLVMGetNSW(value)))
            break;
        uint64_t factor = (uint64_t)LLVMConstIntGetSExtValue(LLVMGetOperand(value, 1));
        term = (struct offset_term){LLVMGetOperand(value, 0),
                                    opcode == LLVMShl ? term.scale << (factor % 64) : term.scale * factor};
    }
    return term;
}

static LLVMValueRef build_rounded_down(LLVMBuilderRef builder, LLVMValueRef bytes, unsigned unit)
{
    return unit == 1 ? bytes : LLVMBuildAShr(builder, bytes, const_i32((unsigned)__builtin_ctz(unit)), "");
}

static LLVMValueRef follow_offset(struct places *places, LLVMBuilderRef builder, LLVMValueRef pointer, unsigned unit)
{
    struct offset offset = offset_of(pointer);
    bool is_whole = offset.constant % unit == 0;
    FOR_EACH (term, offset.terms) {
        *term = peel_factors(*term, unit);
        is_whole &= term->scale % unit == 0;
    }
    if (!is_whole) {
        LLVMValueRef bytes = element_index(places, pointer, 1);
        if (LLVMIsAInstruction(bytes))
            position_after(builder, bytes);
        return build_rounded_down(builder, bytes, unit);
    }
    LLVMValueRef index = element_index(places, LLVMGetOperand(pointer, 0), unit);
    FOR_EACH (term, offset.terms) {
        LLVMValueRef step = const_i32((uint32_t)((int64_t)term->scale / unit));
        index = LLVMBuildAdd(builder, index, LLVMBuildMul(builder, as_word(builder, term->index), step, ""), "");
    }
    return LLVMBuildAdd(builder, index, const_i32((uint32_t)((int64_t)offset.constant / unit)), "");
}

static struct map *indexes_in(struct places *places, unsigned unit)
{
    return &places->indexes[__builtin_ctz(unit)];
}

static LLVMValueRef follow_phi(struct places *places, LLVMBuilderRef builder, LLVMValueRef phi, unsigned unit)
{
    LLVMPositionBuilderBefore(builder, phi);
    LLVMValueRef index = LLVMBuildPhi(builder, LLVMInt32Type(), "");
    map_put(indexes_in(places, unit), phi, index);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef incoming = element_index(places, LLVMGetIncomingValue(phi, i), unit);
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(index, &incoming, &block, 1);
    }
    return index;
}

static LLVMValueRef follow(struct places *places, LLVMBuilderRef builder, LLVMValueRef pointer, unsigned unit)
{
    const struct variable *variable = map_get(&places->variables, pointer);
    if (variable)
        return const_i32(variable->offset / unit);
    if (LLVMIsAArgument(pointer)) /* Only its place in a word matters. */
        return const_i32(0);
    if (LLVMIsAPHINode(pointer))
        return follow_phi(places, builder, pointer, unit);
    if (LLVMIsAInstruction(pointer))
        position_after(builder, pointer);
    else
        LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(places->shader->function)));
    if (LLVMIsAAddrSpaceCastInst(pointer) || LLVMIsAFreezeInst(pointer))
        return element_index(places, LLVMGetOperand(pointer, 0), unit);
    if (LLVMIsAGetElementPtrInst(pointer))
        return follow_offset(places, builder, pointer, unit);
    if (LLVMIsASelectInst(pointer)) {
        LLVMValueRef first = element_index(places, LLVMGetOperand(pointer, 1), unit);
        LLVMValueRef second = element_index(places, LLVMGetOperand(pointer, 2), unit);
        return LLVMBuildSelect(builder, LLVMGetOperand(pointer, 0), first, second, "");
    }
    return build_rounded_down(builder, LLVMBuildPtrToInt(builder, pointer, LLVMInt32Type(), ""), unit);
}

LLVMValueRef element_index(struct places *places, LLVMValueRef pointer, unsigned unit)
{
    LLVMValueRef index = map_get(indexes_in(places, unit), pointer);
    if (!index) {
        LLVMBuilderRef builder = LLVMCreateBuilder();
        index = follow(places, builder, pointer, unit);
        LLVMDisposeBuilder(builder);
        map_put(indexes_in(places, unit), pointer, index);
    }
    return index;
}
