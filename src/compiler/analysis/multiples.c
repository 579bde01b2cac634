#include "compiler/analysis/multiples.h"

#include "compiler/analysis/access.h"
#include "util/numbers.h"

enum { STEPS = 400 };

struct search {
    struct map *round_values;
    unsigned steps_left;
};

static uint64_t factor_in(uint64_t number)
{
    return lowest_bit(number | LARGEST_FACTOR);
}

static uint64_t factor_of(struct search *search, LLVMValueRef value);

static uint64_t factor_of_operand(struct search *search, LLVMValueRef value, unsigned operand)
{
    return factor_of(search, LLVMGetOperand(value, operand));
}

/* On the way round a loop the phi counts as round. That is sound, as no rule gives less than its least operand. */
static uint64_t factor_of_phi(struct search *search, LLVMValueRef phi)
{
    uint64_t multiples = 0;
    map_put(search->round_values, phi, phi);
    for (unsigned i = 0; i < operand_count(phi); i++)
        multiples |= factor_of_operand(search, phi, i);
    map_put(search->round_values, phi, NULL);
    return factor_in(multiples);
}

static uint64_t factor_of_offset(struct search *search, LLVMValueRef pointer)
{
    struct offset offset = offset_of(pointer);
    uint64_t multiples = offset.constant | factor_of_operand(search, pointer, 0);
    FOR_EACH (term, offset.terms)
        multiples |= term->scale * factor_of(search, term->index);
    return factor_in(multiples);
}

static uint64_t factor_of(struct search *search, LLVMValueRef value)
{
    if (LLVMIsAConstantInt(value))
        return factor_in(LLVMConstIntGetZExtValue(value));
    if (map_get(search->round_values, value))
        return LARGEST_FACTOR;
    if (LLVMIsAGlobalVariable(value))
        return factor_in(max_size(LLVMGetAlignment(value), 1));
    if (!LLVMIsAInstruction(value) || !search->steps_left)
        return 1;
    search->steps_left--;
    LLVMValueRef promise, shift;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMAddrSpaceCast: return factor_of_operand(search, value, 0);
    case LLVMPHI: return factor_of_phi(search, value);
    case LLVMSelect: return factor_in(factor_of_operand(search, value, 1) | factor_of_operand(search, value, 2));
    case LLVMGetElementPtr: return factor_of_offset(search, value);
    case LLVMLoad: promise = get_metadata(value, "align"); return promise ? factor_of_operand(search, promise, 0) : 1;
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr: return factor_in(factor_of_operand(search, value, 0) | factor_of_operand(search, value, 1));
    case LLVMAnd: return max_size(factor_of_operand(search, value, 0), factor_of_operand(search, value, 1));
    case LLVMMul: return factor_in(factor_of_operand(search, value, 0) * factor_of_operand(search, value, 1));
    case LLVMShl:
        shift = LLVMIsAConstantInt(LLVMGetOperand(value, 1));
        return factor_in(factor_of_operand(search, value, 0) << (shift ? LLVMConstIntGetZExtValue(shift) % 64 : 0));
    default: return 1;
    }
}

uint64_t known_factor(LLVMValueRef value, struct map *round_values)
{
    return factor_of(&(struct search){round_values, STEPS}, value);
}
