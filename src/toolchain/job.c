#include "toolchain/job.h"

#include "toolchain/inspection.h"
#include "toolchain/service.h"
#include "toolchain/tools.h"

void job_start(struct job *job, enum job_kind kind)
{
    job->request.kind = kind;
    job->lacks_compiler = !find_compiler(&job->compiler_path, &job->compiler_id, &job->outputs[JOB_LOG]);
    job->inputs.failed = job->compiler_path.failed;
}

void job_add_input(struct job *job, const struct text *contents)
{
    text_append(&job->inputs, &(struct job_input){contents->data, contents->size}, sizeof(struct job_input));
    job->inputs.failed |= contents->failed;
    job->request.input_count = job->inputs.size / sizeof(struct job_input);
}

void job_set_product(struct job *job, enum module_kind kind, uint32_t module_flags)
{
    if (kind != MODULE_OBJECT)
        job->request.link_flags = (kind == MODULE_LIBRARY ? LINK_LIBRARY : LINK_EXECUTABLE) |
                                  (chosen_inspections() ? LINK_AS_WRITTEN : 0) |
                                  (module_flags & MODULE_MAY_HOLD_PTX ? LINK_ALLOWS_PTX : 0);
}

bool job_is_whole(const struct job *job)
{
    return !job->lacks_compiler && !job->inputs.failed;
}

struct digest job_key(const struct job *job)
{
    struct digest key = job->compiler_id;
    digest_add(&key, CLARION_VERSION, sizeof CLARION_VERSION);
    digest_add(&key, &job->request, sizeof job->request);
    for (size_t index = 0; index < job->request.input_count; index++)
        digest_add(&key, job_inputs(job)[index].data, job_inputs(job)[index].size);
    return key;
}

enum build_result job_run(struct job *job)
{
    if (job->inputs.failed)
        return BUILD_NO_MEMORY;
    return job->lacks_compiler ? BUILD_NO_COMPILER : service_run(job);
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
    text_free(&job->compiler_path);
    text_free(&job->inputs);
}
