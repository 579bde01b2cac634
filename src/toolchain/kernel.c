/* Compiling one kernel of an executable module. */
#include "toolchain/cache.h"
#include "toolchain/inspection.h"

#include <inttypes.h>

static void add_size(struct job *job, const char *option, const uint32_t size[3])
{
    if (!size[0])
        return;
    JOB_ADD_WORDS(job, option);
    text_add_word(&job->words, "%u,%u,%u", size[0], size[1], size[2]);
}

static void add_number(struct job *job, const char *option, uint64_t number)
{
    if (!number)
        return;
    JOB_ADD_WORDS(job, option);
    text_add_word(&job->words, "%" PRIx64, number);
}

static void add_kernel_command(struct job *job, const struct kernel_request *request, const char *kind)
{
    job_add_command(job, TOOL_COMPILER);
    job_depend_on(job, TOOL_BUILTINS);
    JOB_ADD_WORDS(job, "kernel", "--name", request->name, "--target", request->target->name, "--emit", kind);
    add_size(job, "--local-size", request->local_size);
    add_size(job, "--extent", request->extent);
    if (request->has_small_ids)
        JOB_ADD_WORDS(job, "--small-ids");
    if (request->has_no_offset)
        JOB_ADD_WORDS(job, "--no-offset");
    if (request->has_short_buffers)
        JOB_ADD_WORDS(job, "--short-buffers");
    if (request->is_for_intel)
        JOB_ADD_WORDS(job, "--for-intel");
    add_number(job, "--distinct", request->distinct_arguments);
    add_number(job, "--round", request->round_arguments);
    add_number(job, "--scale", request->scale);
    for (unsigned index = 0; index < MAX_SPECIALISED_ARGUMENTS; index++) {
        if (request->constant_arguments >> index & 1) {
            JOB_ADD_WORDS(job, "--constant");
            text_add_word(&job->words, "%u=%x", index, request->constant_words[index]);
        }
    }
    for (unsigned index = 0; index < MAX_SHAPING_INTEGERS; index++) {
        if (request->known_integers >> index & 1) {
            struct integer_field field = request->integer_fields[index];
            JOB_ADD_WORDS(job, "--integer");
            text_add_word(&job->words, "%u,%u=%" PRIx64, field.offset, field.size,
                          (uint64_t)request->integer_values[index] & UINT64_MAX >> (64 - 8 * field.size));
        }
    }
    if (request->width) {
        JOB_ADD_WORDS(job, "--width");
        text_add_word(&job->words, "%u", request->width);
    }
    if (request->inspections & INSPECTION_CHECK)
        JOB_ADD_WORDS(job, "--check");
    if (request->inspections & INSPECTION_DEBUG)
        JOB_ADD_WORDS(job, "--debug");
    if (request->keeps_lines)
        JOB_ADD_WORDS(job, "--lines");
    if (request->counts)
        JOB_ADD_WORDS(job, "--count");
    if (request->module->flags & MODULE_NOT_OPTIMISED || request->inspections & INSPECTION_DEBUG)
        JOB_ADD_WORDS(job, "--no-optimise");
    if (request->module->flags & MODULE_NEEDS_EXACT_ROOTS)
        JOB_ADD_WORDS(job, "--exact-roots");
    JOB_ADD_WORDS(job, "-o", JOB_PRODUCT_PATH);
    text_add_word(&job->words, JOB_FILE, job_add_input(job, &request->module->bitcode));
}

enum build_result kernel_emit(const struct kernel_request *request, const char *kind, struct text *result,
                              struct text *log)
{
    struct job job = {0};
    add_kernel_command(&job, request, kind);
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
    add_kernel_command(&job, request, "object");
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
