/* Where each work-item has a row of a local array, neighbours' elements lie a row apart, and a packet must gather them.
 * Once the array is transposed they are contiguous. */
#ifndef CLARION_COMPILER_CPU_TRANSPOSED_ARRAYS_H
#define CLARION_COMPILER_CPU_TRANSPOSED_ARRAYS_H

#include "compiler/passes/work_item.h"

/* Needs normal form. Returns whether it changed any, which leaves work for the optimiser. */
bool transpose_local_arrays(const struct item *item, unsigned lanes);

#endif
