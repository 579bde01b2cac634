/* Kernels that enqueue kernels, on the CPU. */
#ifndef CLARION_DEVICE_CPU_CHILDREN_H
#define CLARION_DEVICE_CPU_CHILDREN_H

#include "device/cpu/pool.h"

/* Returns the work's status, once every descendant has ended. */
cl_int run_with_children(struct pool *pool, struct work *work, struct launch_work root);

#endif
