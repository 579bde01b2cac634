/* Compiling one kernel of an executable module. */
#include "toolchain/cache.h"

#include <string.h>

static void describe_job(struct job *job, const struct kernel_request *request, enum output_kind output)
{
    job_start(job, JOB_COMPILE_KERNEL);
    struct variant *variant = &job->request.variant;
    *variant = request->variant;
    variant->output = output;
    variant->gpu = request->target->gpu;
    variant->vulkan = request->target->vulkan;
    variant->level = variant->gpu ? 0 : (enum cpu_level)(request->target - target_at(0));
    variant->optimise = !(request->module->flags & MODULE_NOT_OPTIMISED) && !variant->debug;
    variant->needs_exact_roots = request->module->flags & MODULE_NEEDS_EXACT_ROOTS;
    job_add_input(job, &(struct text){.data = (char *)request->name, .size = strlen(request->name)});
    job_add_input(job, &request->module->bitcode);
}

enum build_result kernel_emit(const struct kernel_request *request, enum output_kind kind, struct text *result,
                              struct text *log)
{
    struct job job = {0};
    describe_job(&job, request, kind);
    enum build_result outcome = job_run(&job);
    if (outcome == BUILD_SUCCEEDED)
        *result = job_take(&job, JOB_PRODUCT);
    job_finish(&job, log);
    return outcome;
}

enum build_result kernel_compile(const struct kernel_request *request, struct text *code, struct text *path,
                                 struct text *log)
{
    struct job job = {0};
    describe_job(&job, request, OUTPUT_OBJECT);
    struct digest key = job_key(&job);
    enum build_result result = BUILD_SUCCEEDED;
    bool is_cached = job_is_whole(&job) && cache_load(key, job.outputs);
    if (!is_cached) {
        cache_claim(key);
        is_cached = job_is_whole(&job) && cache_load(key, job.outputs);
        if (!is_cached) {
            result = job_run(&job);
            is_cached = result == BUILD_SUCCEEDED && cache_store(key, job.outputs);
        }
        cache_end_claim();
    }
    if (is_cached)
        cache_entry_path(key, path);
    if (result == BUILD_SUCCEEDED)
        *code = job_take(&job, JOB_PRODUCT);
    job_finish(&job, log);
    return result;
}
