/* Kernels run on stacks of our own, since the calling thread's may be tiny and a kernel's needs may be huge. */
#ifndef CLARION_DEVICE_CPU_STACK_H
#define CLARION_DEVICE_CPU_STACK_H

#include "device/launch.h"

/* Calls the kernel's entry with the default floating-point mode, and restores the thread's own.
 * False, with nothing run, if there is no memory for the stack. */
bool run_groups(const struct cpu_kernel *kernel, const struct launch_work *launch, uint64_t first, uint64_t end);

/* The one that this thread's kernels run on. */
struct memory_range kernel_stack(void);

/* For a function that a kernel calls. */
const struct launch_work *running_launch(void);

#endif
