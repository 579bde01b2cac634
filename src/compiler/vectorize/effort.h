/* What a loop and the code after it cost a register's worth of lanes, to weigh idle lanes against regrouping them. */
#ifndef CLARION_COMPILER_EFFORT_H
#define CLARION_COMPILER_EFFORT_H

#include "compiler/analysis/divergence.h"
#include "compiler/passes/work_item.h"

struct effort {
    double of_turn, of_rest; /* in slots */
    double lane_accesses;    /* in a turn, that go lane by lane */
};

struct effort effort_from(const struct item *item, const struct divergence *divergence, const struct loop *loop);

/* Of the outermost loops that lanes leave at different times, the one with the costliest turns; or null. */
const struct loop *costliest_divergent_loop(const struct item *item, const struct divergence *divergence);

/* The idle turns of single lanes that add up to that many slots. */
unsigned idle_turns_worth(double slots, struct effort effort, const struct divergence *divergence);

#endif
