/* How the driver gives a job to `clarion-cc serve`, over a channel of os/service.h.
 *
 * A job is a series of commands. Each reads the standard output of the one before, and all have the job's files at
 * fixed descriptors. The driver sends a job_request, the words, and each input after its size as a uint64_t. It gets a
 * job_reply, and then the outputs. */
#ifndef CLARION_ABI_COMPILER_SERVICE_H
#define CLARION_ABI_COMPILER_SERVICE_H

#include <stdint.h>

/* The argument of `serve`. An application may run on while Clarion is upgraded. */
#define SERVICE_PROTOCOL "1"

/* A command's first word is a program's path, or this. */
#define JOB_OWN_PROGRAM "clarion-cc"

enum job_output {
    JOB_PRODUCT, /* the last command's standard output */
    JOB_METADATA,
    JOB_INCLUDES,
    JOB_LOG, /* every command's standard error */
    JOB_OUTPUT_COUNT,
};

/* How commands name a descriptor. Our own use the descriptor itself, and need no such folder. */
#define JOB_FOLDER "/dev/fd/"
#define JOB_FILE JOB_FOLDER "%d"
#define JOB_PIPE_PATH JOB_FOLDER "0"
#define JOB_PRODUCT_PATH JOB_FOLDER "1"
#define JOB_METADATA_PATH JOB_FOLDER "4"
#define JOB_INCLUDES_PATH JOB_FOLDER "5"

enum job_descriptor {
    JOB_PIPE_DESCRIPTOR,
    JOB_PRODUCT_DESCRIPTOR,
    JOB_LOG_DESCRIPTOR,
    JOB_CHANNEL_DESCRIPTOR,
    JOB_METADATA_DESCRIPTOR,
    JOB_INCLUDES_DESCRIPTOR,
    JOB_FIRST_INPUT_DESCRIPTOR,
};

struct job_request {
    uint64_t word_bytes; /* Each word ends with a NUL, and an empty one parts two commands. */
    uint64_t input_count;
};

struct job_reply {
    uint64_t has_succeeded;
    uint64_t sizes[JOB_OUTPUT_COUNT];
};

#endif
