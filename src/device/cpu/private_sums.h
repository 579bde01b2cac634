/* Copies of a kernel's summed buffer (abi/launch.h), one for each thread that is running its groups. */
#ifndef CLARION_DEVICE_CPU_PRIVATE_SUMS_H
#define CLARION_DEVICE_CPU_PRIVATE_SUMS_H

#include "device/launch.h"

struct private_sums;

/* Null if copies would cost more than they save, or there is no memory. The launch then adds atomically. */
struct private_sums *private_sums_open(const struct cpu_kernel *kernel, const struct launch_work *launch,
                                       size_t block_bytes, unsigned threads);

/* As run_groups. */
bool run_groups_privately(struct private_sums *sums, uint64_t first, uint64_t end);

/* Adds the copies to the buffer, and frees them. */
void private_sums_close(struct private_sums *sums);

#endif
