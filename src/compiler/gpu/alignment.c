#include "compiler/gpu/alignment.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/multiples.h"
#include "util/numbers.h"

_Static_assert(ROUND_MULTIPLE - LARGEST_FACTOR == 0, "a round argument has the largest factor");

bool is_round_address(const struct item *item, unsigned dimension, LLVMValueRef pointer)
{
    struct map round_values = {0};
    for (unsigned i = 0; i < min_size(item->kernel->metadata.argument_count, 64); i++)
        if (item->variant->round_arguments >> i & 1)
            set_add(&round_values, LLVMGetParam(item->function, ITEM_FIRST_ARGUMENT + i));
    if (item->variant->no_offset)
        set_add(&round_values, LLVMGetParam(item->function, ITEM_GLOBAL_ID + dimension));
    return known_factor(pointer, &round_values) == ROUND_MULTIPLE;
}

void raise_alignments(LLVMValueRef function)
{
    struct map round_values = {0};
    FOR_EACH_INSTRUCTION_IN (access, function)
        if (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access))
            LLVMSetAlignment(
                access, (unsigned)max_size(LLVMGetAlignment(access), known_factor(address_of(access), &round_values)));
}
