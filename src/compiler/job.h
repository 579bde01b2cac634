/* The work that the driver asks for: see abi/compiler_service.h. */
#ifndef CLARION_COMPILER_JOB_H
#define CLARION_COMPILER_JOB_H

#include "abi/compiler_service.h"
#include "compiler/support/files.h"

struct job {
    struct job_request request;
    struct bytes *inputs; /* A NUL follows each. */
};

/* Writes to support/outputs.h's files. If it fails, it ends the process. */
void run_job(const struct job *job);

#endif
