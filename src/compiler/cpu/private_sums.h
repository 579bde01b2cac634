/* A buffer that a kernel only adds to, atomically and without looking at the result, as a histogram is. The driver may
 * give each thread its own copy of zeros, and add those up afterwards. The additions then need no lock, and the cores
 * do not take lines from each other. Integers give the same sum in any order. */
#ifndef CLARION_COMPILER_PRIVATE_SUMS_H
#define CLARION_COMPILER_PRIVATE_SUMS_H

#include "abi/launch.h"
#include "compiler/passes/work_item.h"

/* Finds the busiest such buffer, and marks its additions. Needs: what build_cfg needs. */
struct summed_buffer find_summed_buffer(const struct item *item);

/* Makes each marked addition in the function plain whenever the launch says that the sums are private. */
void add_privately(LLVMValueRef function, LLVMValueRef launch);

#endif
