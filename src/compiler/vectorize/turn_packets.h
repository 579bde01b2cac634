/* For a work-item that runs alone: fills the lanes with the turns of its inner loops. LLVM's vectoriser leaves a loop
 * that adds reals, whose order matters. Here a packet of turns finds the terms, which are then added in that order. */
#ifndef CLARION_COMPILER_TURN_PACKETS_H
#define CLARION_COMPILER_TURN_PACKETS_H

#include "compiler/passes/work_item.h"
#include "compiler/vectorize/widen.h"

/* May replace the item's function. Needs: what analyse_divergence needs. */
void fill_lanes_with_turns(struct item *item, struct widen_options options);

#endif
