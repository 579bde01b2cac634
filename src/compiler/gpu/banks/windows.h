/* Whether work-items slide a window over a local array, as a filter does over its tile. */
#ifndef CLARION_COMPILER_GPU_BANKS_WINDOWS_H
#define CLARION_COMPILER_GPU_BANKS_WINDOWS_H

#include "compiler/passes/work_item.h"

/* Whether the next work-item along the dimension makes most of the same loads from local memory, each in another
 * instruction. The function must be in normal form. */
bool has_sliding_windows(const struct item *item, unsigned dimension);

#endif
