/* Local memory has 32 banks, and threads that want different words of one bank take turns. This pads and reorders local
 * arrays so that fewer do, and so that the elements which a thread takes together become one wide access. */
#ifndef CLARION_COMPILER_GPU_BANKS_BANKS_H
#define CLARION_COMPILER_GPU_BANKS_BANKS_H

#include "compiler/gpu/stages.h"

/* The entry must be in normal form. Returns whether any array has changed. */
bool arrange_local_arrays(const struct gpu_thread *thread);

#endif
