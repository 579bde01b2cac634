#include "toolchain/job.h"

#include "toolchain/service.h"

#include <string.h>

static const struct job_input *job_inputs(const struct job *job)
{
    return (const struct job_input *)job->inputs.data;
}

static int input_count(const struct job *job)
{
    return (int)(job->inputs.size / sizeof(struct job_input));
}

static void find_and_identify(struct job *job, enum tool tool, struct text *path)
{
    if (tool_identify(tool, path, &job->tools, &job->outputs[JOB_LOG]))
        return;
    job->lacks_tool = true;
    job->words.failed |= path->failed;
}

static void job_add_tool_path(struct job *job, enum tool tool)
{
    find_and_identify(job, tool, &job->words);
    text_append(&job->words, "", 1);
}

void job_add_command(struct job *job, enum tool tool)
{
    if (job->words.size)
        text_append(&job->words, "", 1);
    if (tool == TOOL_COMPILER) {
        job_depend_on(job, tool);
        JOB_ADD_WORDS(job, JOB_OWN_PROGRAM);
    } else {
        job_add_tool_path(job, tool);
    }
}

void job_add_words(struct job *job, const char *const *words, size_t count)
{
    for (size_t index = 0; index < count; index++)
        text_append(&job->words, words[index], strlen(words[index]) + 1);
}

void job_depend_on(struct job *job, enum tool tool)
{
    struct text path = {0};
    find_and_identify(job, tool, &path);
    text_free(&path);
}

int job_add_input(struct job *job, const struct text *contents)
{
    int descriptor = JOB_FIRST_INPUT_DESCRIPTOR + input_count(job);
    text_append(&job->inputs, &(struct job_input){contents->data, contents->size}, sizeof(struct job_input));
    job->inputs.failed |= contents->failed;
    return descriptor;
}

bool job_is_whole(const struct job *job)
{
    return !job->lacks_tool && !job->words.failed && !job->inputs.failed;
}

struct digest job_key(const struct job *job)
{
    struct digest key = job->tools;
    digest_add(&key, CLARION_VERSION, sizeof CLARION_VERSION);
    digest_add(&key, job->words.data, job->words.size);
    for (int index = 0; index < input_count(job); index++)
        digest_add(&key, job_inputs(job)[index].data, job_inputs(job)[index].size);
    return key;
}

enum build_result job_run(struct job *job)
{
    if (job->words.failed || job->inputs.failed)
        return BUILD_NO_MEMORY;
    if (job->lacks_tool)
        return BUILD_NO_COMPILER;
    return service_run(&job->words, job_inputs(job), (size_t)input_count(job), job->outputs);
}

struct text job_take(struct job *job, enum job_output output)
{
    struct text taken = job->outputs[output];
    job->outputs[output] = (struct text){0};
    return taken;
}

void job_finish(struct job *job, struct text *log)
{
    text_append(log, job->outputs[JOB_LOG].data, job->outputs[JOB_LOG].size);
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++)
        text_free(&job->outputs[output]);
    text_free(&job->words);
    text_free(&job->inputs);
}
