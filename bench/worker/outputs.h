/* Files of a kernel's outputs, by which drivers are compared. */
#ifndef CLARION_BENCH_OUTPUTS_H
#define CLARION_BENCH_OUTPUTS_H

#include "job.h"

#include <stdio.h>

/* Launches on fresh outputs, and adds them to the file. */
void save_outputs(const struct job *job, FILE *file);
/* Whether each output in one file agrees with its fellow in the other. One that is all zeros agrees with nothing. */
bool outputs_agree(const struct description *description, const char *first_path, const char *second_path);

#endif
