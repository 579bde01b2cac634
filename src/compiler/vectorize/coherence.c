/* Lanes that could each go their own way often do not: neighbouring rays visit the same nodes, and neighbouring chunks
 * are equally long. A test for that costs a small part of a gather. */
#include "compiler/vectorize/widener.h"

#include "compiler/analysis/access.h"
#include "compiler/support/notes.h"

/* The last lane to leave such a loop always agrees with itself. */
bool lanes_may_agree(const struct widener *w, LLVMValueRef access)
{
    for (const struct loop *loop = block_holding(w->divergence->cfg, access)->loop; loop; loop = loop->parent)
        if (flow_of(w->divergence, loop->header)->heads_divergent_loop)
            return true;
    return false;
}

struct agreement find_agreement(struct widener *w, LLVMValueRef lanes)
{
    lanes = LLVMBuildFreeze(w->builder, lanes, "");
    LLVMValueRef first = LLVMBuildExtractElement(w->builder, lanes, first_active_lane(w), "");
    add_note("lanes that turn out to share an address make one access");
    return (struct agreement){first,
                              in_all_active_lanes(w, LLVMBuildICmp(w->builder, LLVMIntEQ, lanes, splat(w, first), ""))};
}

LLVMValueRef load_scattered(struct widener *w, LLVMValueRef load, struct addresses addresses)
{
    if (!addresses.index || !lanes_may_agree(w, load) || space_reached_by(address_of(load)) == SPACE_PRIVATE)
        return access_scattered(w, load, addresses, NULL);
    struct agreement index = find_agreement(w, addresses.index);
    struct fork fork = begin_fork(w, index.holds, false);
    struct map operands = {0};
    map_put(&operands, address_of(load), address_at_index(w, &addresses, index.value));
    take_other_way(w, &fork, splat(w, copy_instruction(w, load, &operands)));
    return end_fork(w, &fork, access_scattered(w, load, addresses, NULL));
}

LLVMValueRef access_strided(struct widener *w, LLVMValueRef access, struct addresses addresses, LLVMValueRef value)
{
    if (!w->mask || !block_holding(w->divergence->cfg, access)->loop || !part_count(accessed_type(access)))
        return access_scattered(w, access, addresses, value);
    LLVMValueRef mask = w->mask;
    struct fork fork =
        begin_fork(w, LLVMBuildIsNull(w->builder, mask_bits(w, LLVMBuildNot(w->builder, mask, "")), ""), true);
    w->mask = NULL;
    take_other_way(w, &fork, access_scattered(w, access, addresses, value));
    w->mask = mask;
    add_note("full packets walk their rows without a mask");
    return end_fork(w, &fork, access_scattered(w, access, addresses, value));
}
