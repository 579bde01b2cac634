/* A group of one row often stands for a tile, as with `id / 16` and `id % 16`. Run as that tile, its indices have
 * certain shapes, and its rows can share loads. */
#ifndef CLARION_COMPILER_FOLDED_GROUPS_H
#define CLARION_COMPILER_FOLDED_GROUPS_H

#include "compiler/passes/work_item.h"

/* Gives the item a variant with the tile's extent, and leaves the divisions for instcombine. Returns whether it did. */
bool fold_group(struct item *item, unsigned lanes);

#endif
