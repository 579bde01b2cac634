/* How far a kernel is from the two limits of its device. One is the speed of arithmetic. The other is that of a plain
 * copy of about as many bytes as the kernel touches: a peak for large buffers would be too kind to one that fits in the
 * cache. */
#ifndef CLARION_CLI_PROFILE_ROOFLINE_H
#define CLARION_CLI_PROFILE_ROOFLINE_H

#include "cli/profile/kernels.h"

/* The members are in docs/users/profile.md. NULL unless the kernel was counted, and its limits measured. */
json_t *roofline_of(const struct recording *recording, const struct kernel_use *use);
/* Says why hot kernels have none, if counting was tried. */
void note_missing_rooflines(json_t *notes, const struct recording *recording, const struct list *uses);

/* What a roofline is made from. The pointers are NULL for what the recording lacks. */
const struct traced_command *counted_launch(const struct kernel_use *use);
uint64_t reference_bytes(const struct traced_command *counted);
const struct reference_record *find_copy(const struct recording *recording, const struct traced_command *counted);
const struct peaks_record *find_peaks(const struct recording *recording, const struct traced_command *counted);

#endif
