/* Code for a rehearsal, which counts what a launch does for the profile's roofline. */
#ifndef CLARION_COMPILER_PROFILE_COUNTS_H
#define CLARION_COMPILER_PROFILE_COUNTS_H

#include "compiler/passes/work_item.h"

/* Has the kernel ask the driver where each access that may be to global memory should go, tell it of floating-point
 * arithmetic, and return soon after it says to stop. Does nothing unless the variant asks for that. Needs: an optimised
 * work-item, so that what the real kernel would not do is not counted. */
void add_counts(const struct item *item);

#endif
