/* Where work-items stay in a loop for very different times, most lanes idle while the last few finish. A packet then
 * sets those stragglers aside, on a stack. Whenever that holds a packet's worth, they go on together. */
#ifndef CLARION_COMPILER_STRAGGLERS_H
#define CLARION_COMPILER_STRAGGLERS_H

#include "compiler/analysis/divergence.h"
#include "compiler/passes/work_item.h"

/* The stack lies at ITEM_SAVED_VALUES. It starts with its height, as an i32. Each word that is saved has an array. */
uint64_t offset_in_stack(unsigned word, unsigned width);

/* The primitives, whose results are uniform. The first counts the idle lanes of the packet's first register. The second
 * takes the stack and some i32s, pushes them for each active lane, and returns true. */
#define COUNT_IDLE_LANES STRAGGLER_PRIMITIVE "count"
#define SET_ASIDE STRAGGLER_PRIMITIVE "set_aside"

/* Two item functions, which are only to be widened. */
struct stragglers {
    LLVMValueRef start;
    LLVMValueRef resume; /* for ITEM_LANE_COUNT work-items, which lie in the stack from ITEM_PACKET on */
    uint64_t stack_bytes;
};

/* For a kernel without barriers, sub-groups or waits. All null if no loop would gain. `divergence` is that of the item
 * function's packets, which have `width` lanes. */
struct stragglers make_room_for_stragglers(const struct item *item, const struct divergence *divergence,
                                           unsigned width);

#endif
