/* Counts for kernels that ran on any device but Clarion's CPU. That one rehearses a recorded launch, with its sizes and
 * arguments, and without its data. It gives up wherever the data would make a difference. */
#ifndef CLARION_CLI_PROFILE_REPLAY_H
#define CLARION_CLI_PROFILE_REPLAY_H

#include "abi/observer.h"
#include "cli/opencl/devices.h"
#include "cli/profile/kernels.h"

/* The time is struct observer's allowance. */
struct launch_counts replay_launch(const struct device_list *devices, const struct traced_command *launch,
                                   uint64_t nanoseconds);

#endif
