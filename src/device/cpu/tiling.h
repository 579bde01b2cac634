/* How a launch is cut up for a kernel's code: into its own groups, or into tiles if it uses none. */
#ifndef CLARION_DEVICE_CPU_TILING_H
#define CLARION_DEVICE_CPU_TILING_H

#include "device/device.h"

/* Sets the tile, the number of groups and the size of the stack. */
void fit_launch(struct launch_work *launch, const struct cpu_kernel *kernel, const struct kernel_metadata *metadata,
                uint64_t threads);

uint64_t stack_bytes_for_launch(const struct cpu_kernel *kernel, const struct kernel_metadata *metadata,
                                const struct launch_work *launch);

#endif
