#ifndef CLARION_DEVICE_GROUPS_H
#define CLARION_DEVICE_GROUPS_H

#include "device/device.h"

struct group_limits group_limits_of(const struct device *device, const struct module *module,
                                    const struct kernel_metadata *metadata);

/* Sets the local size of a range that has none, for a kernel that uses groups, before it is compiled. */
void choose_local_size(const struct device *device, struct group_limits limits, struct launch *range);

#endif
