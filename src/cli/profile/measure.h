/* The work for the roofline that waits until the program has ended, so that it disturbs nothing. */
#ifndef CLARION_CLI_PROFILE_MEASURE_H
#define CLARION_CLI_PROFILE_MEASURE_H

#include <stdint.h>

/* Counts the hot kernels that their devices could not, measures the devices' limits, and adds both to the recording.
 * The time is struct observer's allowance. */
void measure_for_rooflines(const char *path, uint64_t nanoseconds);

#endif
