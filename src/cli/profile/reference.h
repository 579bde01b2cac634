/* How fast the device makes a plain copy of as many bytes as a kernel's buffers hold. A peak for large buffers would be
 * unfair to a small launch, and too kind to one that fits in the cache. */
#ifndef CLARION_CLI_PROFILE_REFERENCE_H
#define CLARION_CLI_PROFILE_REFERENCE_H

#include "cli/profile/recording.h"

/* Times the copies for the kernels that have advice on memory, and adds them to the recording and to its file.
 * A device that cannot be found or fails is left out. */
void references_measure(struct recording *recording, const char *path, const struct list *uses);

const struct traced_reference *reference_find(const struct recording *recording, const struct traced_command *launch);

#endif
