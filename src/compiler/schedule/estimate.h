/* How long a block takes in some order, with the spills that this order needs. */
#ifndef CLARION_COMPILER_ESTIMATE_H
#define CLARION_COMPILER_ESTIMATE_H

#include "compiler/schedule/schedule.h"

#define FOR_EACH_IN(i, span) for (unsigned i = (span).first; i < (span).end; i++)

struct estimate {
    double cycles;
    unsigned spills;
};

struct estimate estimate_order(const struct block_graph *graph, const unsigned *order);

#endif
