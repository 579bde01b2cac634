#include "compiler/cpu/folded_groups.h"

#include "compiler/support/notes.h"
#include "util/numbers.h"

/* What the instruction divides its first operand by; 0 if it does not. */
static uint64_t divisor_in(LLVMValueRef instruction)
{
    LLVMValueRef constant =
        LLVMIsABinaryOperator(instruction) ? LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)) : NULL;
    uint64_t value = constant ? LLVMConstIntGetZExtValue(constant) : 0;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLShr: return value < 32 ? (uint64_t)1 << value : 0;
    case LLVMAnd: return is_power_of_two(value + 1) ? value + 1 : 0;
    default: return is_integer_division(instruction) ? value : 0;
    }
}

/* The least that fills a register; the group's size if there is none. */
static uint64_t find_row_length(LLVMValueRef id, uint64_t size, unsigned lanes)
{
    uint64_t least = size;
    FOR_EACH_USE (use, id) {
        LLVMValueRef user = LLVMGetUser(use);
        uint64_t length =
            LLVMIsAZExtInst(user) || LLVMIsATruncInst(user) ? find_row_length(user, size, lanes) : divisor_in(user);
        if (length && length % lanes == 0 && size % length == 0)
            least = min_size(least, length);
    }
    return least;
}

static void add_rows_before(LLVMBuilderRef builder, LLVMValueRef id, LLVMValueRef rows_before)
{
    LLVMValueRef sum =
        LLVMBuildNSWAdd(builder, LLVMBuildZExtOrBitCast(builder, rows_before, LLVMTypeOf(id), ""), id, "");
    LLVMSetNUW(sum, true);
    LLVMReplaceAllUsesWith(id, sum);
    LLVMSetOperand(sum, 1, id);
}

bool fold_group(struct item *item, unsigned lanes)
{
    const struct variant *variant = item->variant;
    LLVMValueRef function = item->function, row = LLVMGetParam(function, ITEM_LOCAL_ID + 1);
    if (!variant->knows_local_size || variant->extent[1] * variant->extent[2] > 1 || uses_sub_groups(item) ||
        LLVMGetFirstUse(row) || LLVMGetFirstUse(LLVMGetParam(function, ITEM_GLOBAL_ID + 1)))
        return false;
    uint32_t length = (uint32_t)find_row_length(LLVMGetParam(function, ITEM_LOCAL_ID), variant->extent[0], lanes);
    if (length == variant->extent[0])
        return false;
    struct variant *folded = NEW(struct variant, 1);
    *folded = *variant;
    folded->extent[0] = length;
    folded->extent[1] = variant->extent[0] / length;
    item->variant = folded;
    item->has_folded_groups = true;
    bound_local_ids(item);

    LLVMBuilderRef builder = builder_before(gather_variables(function));
    LLVMValueRef rows_before = LLVMBuildNSWMul(builder, row, const_i32(length), "");
    LLVMSetNUW(rows_before, true);
    add_rows_before(builder, LLVMGetParam(function, ITEM_LOCAL_ID), rows_before);
    add_rows_before(builder, LLVMGetParam(function, ITEM_GLOBAL_ID), rows_before);
    LLVMDisposeBuilder(builder);
    add_note(arena_format("each group runs as %u rows of %u", folded->extent[1], length));
    return true;
}
