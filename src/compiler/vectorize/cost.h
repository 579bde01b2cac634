/* A model of the processor, which tells what a way to pack work-items would cost. docs/contributors/vectoriser.md says
 * how well it chooses. */
#ifndef CLARION_COMPILER_COST_H
#define CLARION_COMPILER_COST_H

#include "compiler/vectorize/demands.h"
#include "compiler/vectorize/plan.h"

struct block_of_items {
    unsigned width, rows;
    unsigned edge_width;
};

double likely_group_size(const struct variant *variant);

/* In about cycles for each work-item; infinite if the rows cannot run together. */
double cost_of(const struct item *item, const struct demands *demands, struct registers registers,
               struct block_of_items block);

#endif
