#include "compiler/gpu/banks/windows.h"

#include "compiler/analysis/cfg.h"
#include "compiler/gpu/banks/uses.h"

/* Of all accesses to local memory. A star of five points reaches it, with its tile's stores. */
static const double least_share = 0.2;

static uint32_t stride_of(const struct batch *batch, LLVMValueRef id)
{
    for (unsigned i = 0; i < batch->offset.count; i++)
        if (batch->offset.terms[i].index == id)
            return batch->offset.terms[i].scale;
    return 0;
}

static unsigned count_repeated_loads(const struct batch *batch, uint32_t stride)
{
    unsigned count = 0;
    if (stride && LLVMIsALoadInst(batch->accesses.items[0].instruction))
        FOR_EACH (one, batch->accesses)
            FOR_EACH (other, batch->accesses)
                count += one->constant + stride == other->constant;
    return count;
}

bool has_sliding_windows(const struct item *item, unsigned dimension)
{
    const struct cfg *cfg = build_cfg(item->function);
    LLVMValueRef id = LLVMGetParam(item->function, ITEM_LOCAL_ID + dimension);
    double all = 0, repeated = 0;
    for (unsigned i = ITEM_FIRST_ARGUMENT; i < item->parameter_count; i++) {
        LLVMValueRef start = LLVMGetParam(item->function, i);
        struct local_array array;
        if (LLVMTypeOf(start) != pointer_type(SPACE_LOCAL) || !find_uses(item->function, start, &array))
            continue;
        FOR_EACH (batch, array.batches) {
            const struct block *block = block_holding(cfg, (*batch)->accesses.items[0].instruction);
            double weight = block ? block_weight(block) : 0;
            all += weight * (*batch)->accesses.count;
            repeated += weight * count_repeated_loads(*batch, stride_of(*batch, id));
        }
    }
    return repeated > least_share * all;
}
