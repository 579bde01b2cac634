/* The time of each line of a kernel's source, from its samples. */
#ifndef CLARION_CLI_PROFILE_LINES_H
#define CLARION_CLI_PROFILE_LINES_H

#include "cli/profile/kernels.h"

/* A list of {"file", "line", "code", "share", "total_ns"} in the order of the source, with the lines between sampled
 * ones that are close. Line 0 is all code that has none. Empty if the samples are too few to mean anything. */
json_t *list_lines(const struct kernel_use *use);

#endif
