/* Running a job in the compiler's service, which starts when it is first needed. */
#ifndef CLARION_TOOLCHAIN_SERVICE_H
#define CLARION_TOOLCHAIN_SERVICE_H

#include "toolchain/job.h"

/* Appends to its outputs. */
enum build_result service_run(struct job *job);

#endif
