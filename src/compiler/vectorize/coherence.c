/* Lanes that could each go their own way often do not: neighbouring rays visit the same nodes, and neighbouring chunks
 * are equally long. A test for that costs a small part of a gather. */
#include "compiler/vectorize/widener.h"

#include "compiler/analysis/access.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/pages.h"

enum { LONGEST_SPAN = 1024 }; /* More would too often cross a page. */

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

static LLVMValueRef access_without_mask(struct widener *w, LLVMValueRef access, struct addresses addresses,
                                        LLVMValueRef value)
{
    LLVMValueRef mask = w->mask;
    w->mask = NULL;
    LLVMValueRef result = access_scattered(w, access, addresses, value);
    w->mask = mask;
    return result;
}

/* Whether idle lanes may load too, as they are so near an active one. Null if that is not worth asking. */
static LLVMValueRef is_harmless_for_all(struct widener *w, LLVMValueRef access, struct addresses addresses)
{
    struct shape address = shape(w, address_of(access));
    if (!LLVMIsALoadInst(access) || w->options.has_fast_gather || address.stride <= 0 || address.stride > LONGEST_SPAN)
        return NULL;
    uint64_t span = (uint64_t)address.stride * (w->options.width - 1) + accessed_bytes(access);
    if (space_of(address_of(access)) == SPACE_LOCAL && span <= LOCAL_PADDING)
        return LLVMConstAllOnes(LLVMInt1Type());
    return is_in_buffer(address_of(access)) && span <= LONGEST_SPAN
               ? build_is_in_one_page(w->builder, addresses.base, span)
               : NULL;
}

LLVMValueRef access_strided(struct widener *w, LLVMValueRef access, struct addresses addresses, LLVMValueRef value)
{
    LLVMValueRef needs_no_mask = w->mask ? is_harmless_for_all(w, access, addresses) : NULL;
    if (needs_no_mask) {
        add_note("idle lanes load what lies near the others");
    } else if (w->mask && block_holding(w->divergence->cfg, access)->loop && part_count(accessed_type(access))) {
        needs_no_mask = LLVMBuildIsNull(w->builder, mask_bits(w, LLVMBuildNot(w->builder, w->mask, "")), "");
        add_note("full packets walk their rows without a mask");
    } else {
        return access_scattered(w, access, addresses, value);
    }
    if (LLVMIsAConstantInt(needs_no_mask) && !LLVMIsNull(needs_no_mask))
        return access_without_mask(w, access, addresses, value);
    struct fork fork = begin_fork(w, needs_no_mask, true);
    take_other_way(w, &fork, access_without_mask(w, access, addresses, value));
    return end_fork(w, &fork, access_scattered(w, access, addresses, value));
}
