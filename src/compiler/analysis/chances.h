/* A guess at how often a work-item takes each way. */
#ifndef CLARION_COMPILER_CHANCES_H
#define CLARION_COMPILER_CHANCES_H

#include "compiler/analysis/divergence.h"

/* Whether the work-item's own data decide the block's branch. */
bool is_guess(const struct divergence *divergence, const struct block *block);

/* By block: that a work-item comes there, in a turn of each loop around it. */
const double *find_chances(const struct divergence *divergence);

#endif
