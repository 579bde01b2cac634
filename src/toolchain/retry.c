#include "toolchain/retry.h"

#include "abi/source_marks.h"
#include "toolchain/complaints.h"
#include "toolchain/linker.h"
#include "toolchain/prelude.h"

#include <string.h>

static enum build_result run_stage(struct job *job, const struct translation *translation,
                                   const struct compile_request *request, struct clang_mode mode)
{
    struct clang_inputs inputs = {0};
    mode.remedies |= REMEDY_INLINE_BODIES;
    clang_add_command(job, request, translation->options, mode, &inputs);
    if (mode.stage == CLANG_MENDED)
        linker_finish_executable(job, translation->kind, translation->options->flags);
    enum build_result result = job_run(job);
    clang_inputs_free(&inputs);
    return result;
}

/* Leaves the attempt without outputs if there is nothing to try. */
static enum build_result compile_mended(struct job *attempt, const struct translation *translation,
                                        const struct text *preprocessed, unsigned remedies)
{
    const char *start = strstr(text_string(preprocessed), PRELUDE_END);
    struct text mended = {0};
    bool has_changed = start && mend_source(start, translation->options->language_version, remedies, &mended);
    enum build_result result = mended.failed ? BUILD_NO_MEMORY : BUILD_FAILED;
    struct compile_request request = {.target = translation->request->target,
                                      .source = {.data = mended.data, .size = mended.size}};
    if (start && !mended.failed && (has_changed || remedies & ~(unsigned)(REMEDY_REWRITE | REMEDY_OVERLOADS)))
        result = run_stage(attempt, translation, &request, (struct clang_mode){CLANG_MENDED, remedies});
    text_free(&mended);
    return result;
}

static void discard(struct job *job)
{
    struct text log = {0};
    job_finish(job, &log);
    text_free(&log);
}

static void replace_output(struct job *job, struct job *source, enum job_output output)
{
    text_free(&job->outputs[output]);
    job->outputs[output] = job_take(source, output);
}

/* An attempt has helped if it has ended a complaint, or come far enough to meet one with another remedy. */
static bool has_helped(const struct job *attempt, complaint_set complaints, unsigned remedies)
{
    complaint_set remaining = complaints_in(&attempt->outputs[JOB_LOG]);
    return attempt->outputs[JOB_LOG].size &&
           (complaints & ~remaining || remedies_for(remaining) & ~(remedies | REMEDY_INLINE_BODIES));
}

/* The preprocessor's log gathers the warnings that no later attempt repeats. */
static void adopt(struct job *job, struct job *attempt, struct job *preprocessor, const struct options *options)
{
    struct text *log = &job->outputs[JOB_LOG], *warnings = &preprocessor->outputs[JOB_LOG];
    if (!text_has_word(&options->clang_words, "-w"))
        complaints_as_warnings(log, warnings);
    text_truncate(log, 0);
    text_append(log, warnings->data, warnings->size);
    append_with_own_names(&attempt->outputs[JOB_LOG], log);
    replace_output(job, attempt, JOB_PRODUCT);
    replace_output(job, attempt, JOB_METADATA);
}

static bool is_settled(enum build_result result, const struct text *log)
{
    return result == BUILD_SUCCEEDED ? !strstr(text_string(log), HIDDEN_BUILTIN_WARNING) : result != BUILD_FAILED;
}

enum build_result retry_with_remedies(struct job *job, enum build_result result, const struct translation *translation)
{
    const struct text *log = &job->outputs[JOB_LOG];
    complaint_set complaints = is_settled(result, log) ? 0 : complaints_in(log);
    if (!complaints)
        return result;
    struct job preprocessor = {0};
    struct clang_mode preprocessing = {CLANG_PREPROCESS, 0};
    if (run_stage(&preprocessor, translation, translation->request, preprocessing) == BUILD_SUCCEEDED)
        replace_output(job, &preprocessor, JOB_INCLUDES);
    else
        complaints = 0;
    for (unsigned remedies = 0; !is_settled(result, log) && remedies_for(complaints) & ~remedies;) {
        struct job attempt = {0};
        remedies |= remedies_for(complaints);
        enum build_result outcome = compile_mended(&attempt, translation, &preprocessor.outputs[JOB_PRODUCT], remedies);
        if (outcome == BUILD_SUCCEEDED || (result == BUILD_FAILED && has_helped(&attempt, complaints, remedies))) {
            complaints = complaints_in(&attempt.outputs[JOB_LOG]);
            adopt(job, &attempt, &preprocessor, translation->options);
            result = outcome;
        }
        discard(&attempt);
    }
    discard(&preprocessor);
    return result;
}
