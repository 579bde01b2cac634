#ifndef CLARION_CLI_BUILD_ON_DEVICE_H
#define CLARION_CLI_BUILD_ON_DEVICE_H

#include "cli/build/source.h"
#include "cli/opencl/devices.h"

/* Builds with the device's own driver, and saves the binary if there is a path. Returns a child's failure, or
 * {"status": "built" | "failed", "log"} with a "reason" if it failed, and otherwise "kernels": an array of
 * {"kernel", "arguments", "local_bytes", "private_bytes", "max_group_size", "group_size_multiple"}. */
json_t *build_on_device(const struct device *device, const struct source *source, const char *binary_path);

#endif
