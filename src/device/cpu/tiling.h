/* How a range is cut into groups, when that is ours to choose. Both set range->local_size. */
#ifndef CLARION_DEVICE_CPU_TILING_H
#define CLARION_DEVICE_CPU_TILING_H

#include "device/device.h"

/* For a kernel that uses groups, before it is compiled. */
void cpu_choose_local_size(const struct device *device, struct group_limits limits, struct launch *range);

/* For a kernel that uses none. */
void cpu_choose_tile(const struct device *device, const struct cpu_kernel *kernel, struct launch *range);

#endif
