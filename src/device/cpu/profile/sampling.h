/* The time of each source line, for a kernel whose image has them. */
#ifndef CLARION_DEVICE_CPU_SAMPLING_H
#define CLARION_DEVICE_CPU_SAMPLING_H

#include "abi/cpu_image.h"

struct line_samples;

/* For an image that is in place. NULL when out of memory; free it with free. */
struct line_samples *line_samples_create(const char *image, const struct cpu_lines *lines);

/* Samples the calling thread until os_sampling_end. */
void line_samples_begin(struct line_samples *samples);

/* Gives the observer what has been sampled since the last call. */
void line_samples_report(struct line_samples *samples, uint64_t command);

#endif
