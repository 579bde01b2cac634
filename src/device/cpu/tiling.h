/* How a range is cut into tiles, for a kernel that uses no groups. */
#ifndef CLARION_DEVICE_CPU_TILING_H
#define CLARION_DEVICE_CPU_TILING_H

#include "device/device.h"

/* Sets range->local_size. */
void cpu_choose_tile(const struct device *device, const struct cpu_kernel *kernel, struct launch *range);

#endif
