#include "compiler/gpu/alignment.h"

#include "compiler/analysis/access.h"
#include "util/numbers.h"

/* As deep as LLVM's own search for known bits goes, with our casts and offsets on top. */
enum { MAX_DEPTH = 8 };

struct search {
    const struct item *item;
    unsigned dimension;
};

static uint64_t factor_in(uint64_t number)
{
    return lowest_bit(number | ROUND_MULTIPLE);
}

static uint64_t factor_of_parameter(struct search search, LLVMValueRef value)
{
    LLVMValueRef function = search.item->function;
    for (unsigned i = 0; i < min_size(search.item->kernel->metadata.argument_count, 64); i++)
        if (value == LLVMGetParam(function, ITEM_FIRST_ARGUMENT + i) && search.item->variant->round_arguments >> i & 1)
            return ROUND_MULTIPLE;
    return value == LLVMGetParam(function, ITEM_GLOBAL_ID + search.dimension) ? ROUND_MULTIPLE : 1;
}

/* The greatest power of two, up to ROUND_MULTIPLE, that is known to divide the value. */
static uint64_t factor_of(struct search search, LLVMValueRef value, unsigned depth)
{
    if (LLVMIsAConstantInt(value))
        return factor_in(LLVMConstIntGetZExtValue(value));
    if (LLVMIsAArgument(value))
        return factor_of_parameter(search, value);
    if (!LLVMIsAInstruction(value) || depth == MAX_DEPTH)
        return 1;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc || opcode == LLVMAddrSpaceCast)
        return factor_of(search, LLVMGetOperand(value, 0), depth + 1);
    if (opcode == LLVMGetElementPtr) {
        struct offset offset = offset_of(value);
        uint64_t multiples = offset.constant | factor_of(search, LLVMGetOperand(value, 0), depth + 1);
        FOR_EACH (term, offset.terms)
            multiples |= term->scale * factor_of(search, term->index, depth + 1);
        return factor_in(multiples);
    }
    if (!LLVMIsABinaryOperator(value))
        return 1;
    LLVMValueRef second = LLVMGetOperand(value, 1);
    uint64_t left = factor_of(search, LLVMGetOperand(value, 0), depth + 1),
             right = factor_of(search, second, depth + 1);
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr: return factor_in(left | right);
    case LLVMMul: return factor_in(left * right);
    case LLVMShl: return LLVMIsAConstantInt(second) ? factor_in(left << LLVMConstIntGetZExtValue(second) % 64) : left;
    default: return 1;
    }
}

bool is_round_address(const struct item *item, unsigned dimension, LLVMValueRef pointer)
{
    return factor_of((struct search){item, dimension}, pointer, 0) == ROUND_MULTIPLE;
}
