/* Sub-groups without packets, for a debugger and for kernels that may wait. */
#ifndef CLARION_COMPILER_LANES_IN_TURN_H
#define CLARION_COMPILER_LANES_IN_TURN_H

#include "compiler/passes/work_item.h"

/* Needs: what build_cfg needs. */
void run_lanes_in_turn(struct item *item, unsigned lane_count);

#endif
