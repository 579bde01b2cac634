#include "toolchain/retry.h"

#include "abi/source_marks.h"
#include "toolchain/complaints.h"
#include "toolchain/prelude.h"

#include <string.h>

static enum build_result run_stage(struct job *job, const struct translation *translation,
                                   const struct compile_request *request, struct clang_mode mode)
{
    struct clang_inputs inputs = {0};
    mode.remedies |= REMEDY_INLINE_BODIES;
    clang_describe_job(job, request, translation->options, mode, &inputs);
    if (mode.stage != CLANG_PREPROCESS)
        job_set_product(job, translation->kind, translation->options->flags);
    if (translation->kind == MODULE_EXECUTABLE && mode.remedies & REMEDY_OVERLOADS)
        job->request.link_flags |= LINK_HAS_OVERLOADS;
    enum build_result result = job_run(job);
    clang_inputs_free(&inputs);
    return result;
}

/* Leaves the attempt without outputs if there is nothing to try. Where it can, it compiles the source as it was
 * written, so that messages have their columns and reports their lines. */
static enum build_result attempt_with(struct job *attempt, const struct translation *translation,
                                      const struct job *preprocessor, unsigned remedies)
{
    const char *start = strstr(text_string(&preprocessor->outputs[JOB_PRODUCT]), PRELUDE_END);
    if (!start)
        return BUILD_FAILED;
    struct text mended = {0};
    struct findings findings = mend_source(start, translation->options->language_version, remedies, &mended);
    remedies &= ~(unsigned)(REMEDY_REWRITE | (findings.names_builtin ? 0 : REMEDY_OVERLOADS));
    struct compile_request request = {.target = translation->request->target,
                                      .source = {.data = mended.data, .size = mended.size}};
    enum build_result result = BUILD_FAILED;
    if (mended.failed) {
        result = BUILD_NO_MEMORY;
    } else if (findings.has_changed || remedies & REMEDY_STATIC_STORAGE) {
        const struct text *warnings = &preprocessor->outputs[JOB_LOG];
        text_append(&attempt->outputs[JOB_LOG], warnings->data, warnings->size);
        result = run_stage(attempt, translation, &request, (struct clang_mode){CLANG_MENDED, remedies});
    } else if (remedies) {
        result = run_stage(attempt, translation, translation->request, (struct clang_mode){CLANG_WHOLE, remedies});
    }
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

/* An attempt has helped if it has ended a complaint, or come far enough to meet one with another remedy.
 * More declarations always leave fewer errors. */
static bool has_helped(const struct job *attempt, complaint_set complaints, unsigned remedies)
{
    complaint_set remaining = complaints_in(&attempt->outputs[JOB_LOG]);
    return attempt->outputs[JOB_LOG].size && (complaints & ~remaining || remedies & REMEDY_GROUP_BUILTINS ||
                                              remedies_for(remaining) & ~(remedies | REMEDY_INLINE_BODIES));
}

/* The warnings grow with each attempt that is adopted. */
static void adopt(struct job *job, struct job *attempt, const struct options *options, struct text *warnings)
{
    struct text *log = &job->outputs[JOB_LOG];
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

/* The other remedies read the source as C. */
static enum build_result retry_cxx(struct job *job, enum build_result result, const struct translation *translation,
                                   complaint_set complaints)
{
    if (!(remedies_for(complaints) & REMEDY_GROUP_BUILTINS))
        return result;
    struct job attempt = {0};
    result =
        run_stage(&attempt, translation, translation->request, (struct clang_mode){CLANG_WHOLE, REMEDY_GROUP_BUILTINS});
    for (enum job_output output = 0; output < JOB_OUTPUT_COUNT; output++)
        replace_output(job, &attempt, output);
    discard(&attempt);
    return result;
}

enum build_result retry_with_remedies(struct job *job, enum build_result result, const struct translation *translation)
{
    const struct text *log = &job->outputs[JOB_LOG];
    complaint_set complaints = is_settled(result, log) ? 0 : complaints_in(log);
    if (!complaints)
        return result;
    if (translation->options->cxx_standard)
        return retry_cxx(job, result, translation, complaints);
    struct job preprocessor = {0};
    struct text warnings = {0};
    struct clang_mode preprocessing = {CLANG_PREPROCESS, 0};
    if (run_stage(&preprocessor, translation, translation->request, preprocessing) == BUILD_SUCCEEDED)
        replace_output(job, &preprocessor, JOB_INCLUDES);
    else
        complaints = 0;
    for (unsigned remedies = 0; !is_settled(result, log) && remedies_for(complaints) & ~remedies;) {
        struct job attempt = {0};
        remedies |= remedies_for(complaints);
        enum build_result outcome = attempt_with(&attempt, translation, &preprocessor, remedies);
        if (outcome == BUILD_SUCCEEDED || (result == BUILD_FAILED && has_helped(&attempt, complaints, remedies))) {
            complaints = complaints_in(&attempt.outputs[JOB_LOG]);
            adopt(job, &attempt, translation->options, &warnings);
            result = outcome;
        }
        discard(&attempt);
    }
    discard(&preprocessor);
    text_free(&warnings);
    return result;
}
