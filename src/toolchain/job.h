/* A request to the compiler. All that decides its result is known before it runs, which gives its key in the cache. */
#ifndef CLARION_TOOLCHAIN_JOB_H
#define CLARION_TOOLCHAIN_JOB_H

#include "abi/compiler_service.h"
#include "toolchain/digest.h"
#include "toolchain/toolchain.h"

struct job_input {
    const char *data;
    size_t size;
};

struct job {
    struct job_request request;
    struct text inputs; /* an array of struct job_input; it has failed if any memory was lacking */
    struct text compiler_path;
    struct digest compiler_id;
    bool lacks_compiler;
    struct text outputs[JOB_OUTPUT_COUNT];
};

/* Takes a job that is zeros, but perhaps for its log. */
void job_start(struct job *job, enum job_kind kind);

/* The bytes must last as long as the job. */
void job_add_input(struct job *job, const struct text *contents);

/* The module's flags are of enum module_flag. */
void job_set_product(struct job *job, enum module_kind kind, uint32_t module_flags);

/* If the compiler or some memory was lacking, the key may be that of another job. */
bool job_is_whole(const struct job *job);
struct digest job_key(const struct job *job);
enum build_result job_run(struct job *job);

/* Take an output, or the log, before freeing the job. */
struct text job_take(struct job *job, enum job_output output);
void job_finish(struct job *job, struct text *log);

static inline const struct job_input *job_inputs(const struct job *job)
{
    return (const struct job_input *)job->inputs.data;
}

#endif
