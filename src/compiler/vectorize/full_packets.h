/* Code that needs a mask, but that most packets reach with all their lanes. It is worth a second copy, without one. */
#ifndef CLARION_COMPILER_FULL_PACKETS_H
#define CLARION_COMPILER_FULL_PACKETS_H

#include "compiler/analysis/divergence.h"

/* Lanes are likely to leave such a loop only in its last turns, as when they stride through an array. Its latch is the
 * only way out. */
bool stays_full(const struct divergence *divergence, const struct loop *loop);

/* The same for a block's subtree, behind a test of the position. It has no loop. */
bool is_entered_full(const struct divergence *divergence, const struct block *block);
/* Whether it lies behind a test such as `id == 0`. */
bool is_for_one_item(const struct divergence *divergence, const struct block *block);

#endif
