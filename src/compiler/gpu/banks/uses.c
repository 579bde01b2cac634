#include "compiler/gpu/banks/uses.h"

#include "util/numbers.h"

enum { MOST_BATCHES = 256 };

static bool same_terms(const struct array_offset *a, const struct array_offset *b)
{
    unsigned matches = 0;
    for (unsigned i = 0; i < a->count; i++)
        for (unsigned j = 0; j < b->count; j++)
            matches += a->terms[i].index == b->terms[j].index && a->terms[i].scale == b->terms[j].scale;
    return matches == a->count && matches == b->count;
}

/* The batches from `first_open` on may still grow. */
static void add_access(struct local_array *array, unsigned first_open, const struct array_access *access)
{
    LLVMValueRef instruction = access->instruction;
    unsigned bytes = (unsigned)accessed_bytes(instruction), i = first_open;
    bool can_join = !is_atomic(instruction) && !LLVMGetVolatile(instruction) && is_power_of_two(bytes);
    while (array->unit < bytes)
        array->unit *= 2;
    for (; i < array->batches.count; i++) {
        const struct batch *batch = array->batches.items[i];
        if (LLVMGetInstructionOpcode(batch->accesses.items[0].instruction) == LLVMGetInstructionOpcode(instruction) &&
            batch->access_bytes == bytes && batch->can_join == can_join &&
            batch->accesses.count < MOST_ACCESSES_IN_BATCH && same_terms(&batch->offset, &access->offset))
            break;
    }
    if (i == array->batches.count) {
        struct batch *batch = NEW(struct batch, 1);
        *batch = (struct batch){.offset = access->offset,
                                .bits = bits_of_terms(&access->offset, module_of(instruction)),
                                .access_bytes = bytes,
                                .can_join = can_join};
        PUSH(array->batches, batch);
    }
    PUSH(array->batches.items[i]->accesses, {instruction, access->offset.constant});
}

bool find_uses(LLVMValueRef function, LLVMValueRef start, struct local_array *array)
{
    *array = (struct local_array){.start = start, .unit = BANK_BYTES};
    array_access_list accesses = find_array_accesses(function, start);
    unsigned first_open = 0, next = 0;
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        if (next < accesses.count && instruction == accesses.items[next].instruction) {
            if (accessed_bytes(instruction) > smaller(WIDEST_ACCESS, LLVMGetAlignment(instruction)) ||
                array->batches.count == MOST_BATCHES)
                return false;
            add_access(array, first_open, &accesses.items[next++]);
        }
        if (LLVMIsATerminatorInst(instruction) || (LLVMIsACallInst(instruction) && has_side_effects(instruction)))
            first_open = array->batches.count;
    }
    return accesses.count;
}
