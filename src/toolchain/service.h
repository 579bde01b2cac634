/* Running a job in the compiler's service, which starts when it is first needed. */
#ifndef CLARION_TOOLCHAIN_SERVICE_H
#define CLARION_TOOLCHAIN_SERVICE_H

#include "toolchain/job.h"

/* Appends to the outputs. */
enum build_result service_run(const struct text *words, const struct job_input *inputs, size_t input_count,
                              struct text outputs[JOB_OUTPUT_COUNT]);

#endif
