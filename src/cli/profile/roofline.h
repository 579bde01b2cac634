/* How far a kernel is from the two limits of its device. One is the speed of arithmetic. The other is that of a plain
 * copy of as many bytes as the kernel touches: a peak for large buffers would be too kind to one that fits in the
 * cache. */
#ifndef CLARION_CLI_PROFILE_ROOFLINE_H
#define CLARION_CLI_PROFILE_ROOFLINE_H

#include "cli/profile/kernels.h"

/* Measures the limits for the hot kernels that were counted, and adds them to the recording and to its file. A device
 * that cannot be found or fails is left out. */
void roofline_measure(struct recording *recording, const char *path, const struct list *uses);

/* The members are in docs/users/profile.md. NULL unless the kernel was counted, and its limits measured. */
json_t *roofline_of(const struct recording *recording, const struct kernel_use *use);

#endif
