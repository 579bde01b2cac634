/* A pipeline of tools, whose files are all in memory. Everything that decides its result is known before it runs,
 * which gives its key in the cache. */
#ifndef CLARION_TOOLCHAIN_JOB_H
#define CLARION_TOOLCHAIN_JOB_H

#include "abi/compiler_service.h"
#include "toolchain/digest.h"
#include "toolchain/toolchain.h"
#include "toolchain/tools.h"

struct job_input {
    const char *data;
    size_t size;
};

/* Starts as zeros. */
struct job {
    struct text words;
    struct text inputs; /* an array of struct job_input */
    struct digest tools;
    bool lacks_tool;
    struct text outputs[JOB_OUTPUT_COUNT];
};

/* Starts a command, which reads the standard output of the one before. Add its arguments to job->words. */
void job_add_command(struct job *job, enum tool tool);
void job_add_words(struct job *job, const char *const *words, size_t count);
#define JOB_ADD_WORDS(job, ...)                                                                                        \
    job_add_words(job, (const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))

/* Makes the key depend on a tool that the commands do not name. */
void job_depend_on(struct job *job, enum tool tool);

/* Returns the descriptor where the tools find these bytes, which must last as long as the job. */
int job_add_input(struct job *job, const struct text *contents);

/* If a tool or some memory was lacking, the key may be that of another job. */
bool job_is_whole(const struct job *job);
struct digest job_key(const struct job *job);
enum build_result job_run(struct job *job);

/* Take an output, or the log, before freeing the job. */
struct text job_take(struct job *job, enum job_output output);
void job_finish(struct job *job, struct text *log);

#endif
