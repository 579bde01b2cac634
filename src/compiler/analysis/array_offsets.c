#include "compiler/analysis/array_offsets.h"

#include "compiler/support/internals.h"
#include "compiler/support/map.h"

enum { MOST_DEPTH = 8 };

static bool add_term(struct array_offset *sum, struct array_term term)
{
    unsigned i = 0;
    while (i < sum->count && sum->terms[i].index != term.index)
        i++;
    if (i == MOST_OFFSET_TERMS)
        return false;
    sum->count += i == sum->count;
    term.scale += sum->terms[i].scale;
    term.may_wrap |= sum->terms[i].may_wrap;
    sum->terms[i] = term;
    return true;
}

static bool has_whole_word(LLVMValueRef integer)
{
    unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(integer));
    return width == 32 || width == 64;
}

static bool may_wrap(LLVMValueRef operation)
{
    switch (LLVMGetInstructionOpcode(operation)) {
    case LLVMSExt:
    case LLVMOr: return false;
    case LLVMZExt: return !LLVMGetNNeg(operation);
    default: return !LLVMGetNSW(operation);
    }
}

/* Only the low word counts, so sums and products can be taken apart even if they wrap. */
static bool add_expanded(struct array_offset *sum, struct array_term term, unsigned depth)
{
    LLVMValueRef index = term.index;
    if (LLVMIsAConstantInt(index) && has_whole_word(index)) {
        sum->constant += term.scale * (uint32_t)LLVMConstIntGetZExtValue(index);
        return true;
    }
    LLVMOpcode opcode = has_whole_word(index) && depth < MOST_DEPTH ? LLVMGetInstructionOpcode(index) : 0;
    bool casts =
        (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc) && has_whole_word(LLVMGetOperand(index, 0));
    bool adds = opcode == LLVMAdd || opcode == LLVMSub || (opcode == LLVMOr && LLVMGetIsDisjoint(index));
    bool scales = (opcode == LLVMMul || opcode == LLVMShl) && LLVMIsAConstantInt(LLVMGetOperand(index, 1));
    if (!casts && !adds && !scales)
        return add_term(sum, term);
    struct array_term left = {LLVMGetOperand(index, 0), term.scale, term.may_wrap || may_wrap(index)};
    if (scales) {
        uint64_t number = LLVMConstIntGetZExtValue(LLVMGetOperand(index, 1));
        left.scale *= (uint32_t)(opcode == LLVMMul ? number : 1ULL << number % 64);
    }
    if (!add_expanded(sum, left, depth + !casts))
        return false;
    uint32_t scale = opcode == LLVMSub ? -term.scale : term.scale;
    return !adds || add_expanded(sum, (struct array_term){LLVMGetOperand(index, 1), scale, left.may_wrap}, depth + 1);
}

static bool is_offset(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind &&
           (LLVMIsAGetElementPtrInst(value) ||
            (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr));
}

static bool find_offset(LLVMValueRef access, struct array_offset *sum)
{
    for (LLVMValueRef pointer = address_of(access); is_offset(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        struct offset offset = offset_in(module_of(access), pointer);
        sum->constant += (uint32_t)offset.constant;
        FOR_EACH (term, offset.terms)
            if (!add_expanded(sum, (struct array_term){term->index, (uint32_t)term->scale, false}, 0))
                return false;
    }
    return true;
}

static bool collect_accesses(LLVMValueRef function, LLVMValueRef pointer, struct map *accesses)
{
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_offset(user) || (LLVMIsAConstantExpr(user) && !LLVMGetFirstUse(user))) {
            if (!collect_accesses(function, user, accesses))
                return false;
        } else if (address_of(user) && LLVMGetOperandUse(user, address_operand(user)) == use &&
                   function_of(user) == function) {
            set_add(accesses, user);
        } else {
            return false;
        }
    }
    return true;
}

array_access_list find_array_accesses(LLVMValueRef function, LLVMValueRef start)
{
    struct map instructions = {0};
    array_access_list accesses = {0};
    if (!collect_accesses(function, start, &instructions))
        return accesses;
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        if (!map_get(&instructions, instruction))
            continue;
        struct array_access access = {.instruction = instruction};
        if (!find_offset(instruction, &access.offset))
            return (array_access_list){0};
        PUSH(accesses, access);
    }
    return accesses;
}

uint32_t bits_of_sum(uint32_t a, uint32_t b)
{
    return (a + b) | a | b;
}

uint32_t bits_of_terms(const struct array_offset *offset, LLVMModuleRef module)
{
    uint32_t bits = 0;
    for (unsigned i = 0; i < offset->count; i++) {
        uint32_t own = possible_bits(offset->terms[i].index, module);
        for (unsigned shift = 0; shift < 32; shift++)
            if (offset->terms[i].scale >> shift & 1)
                bits = bits_of_sum(bits, own << shift);
    }
    return bits;
}

LLVMValueRef build_array_offset(LLVMBuilderRef builder, const struct array_offset *offset)
{
    LLVMValueRef sum = const_i32(0);
    for (unsigned i = 0; i < offset->count; i++) {
        LLVMValueRef index = LLVMBuildIntCast2(builder, offset->terms[i].index, LLVMInt32Type(), true, "");
        sum = LLVMBuildAdd(builder, LLVMBuildMul(builder, index, const_i32(offset->terms[i].scale), ""), sum, "");
    }
    return LLVMBuildAdd(builder, sum, const_i32(offset->constant), "");
}
