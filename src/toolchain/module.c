/* Compiling and linking programs. */
#include "os/clock.h"
#include "toolchain/cache.h"
#include "toolchain/clang.h"
#include "toolchain/includes.h"
#include "toolchain/retry.h"
#include "toolchain/source.h"
#include "util/environment.h"
#include "util/numbers.h"

enum { DEFAULT_SOURCE_MEGABYTES = 256 };

static bool recall(struct job *job, struct digest key)
{
    if (!job_is_whole(job) || !cache_load(key, job->outputs))
        return false;
    if (includes_are_unchanged(&job->outputs[JOB_INCLUDES]))
        return true;
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++)
        text_free(&job->outputs[output]);
    return false;
}

static enum build_result run_and_store(struct job *job, struct digest key, const struct translation *translation)
{
    uint64_t start = clock_calendar_nanoseconds();
    enum build_result result = job_run(job);
    if (translation)
        result = retry_with_remedies(job, result, translation);
    if (result != BUILD_SUCCEEDED) {
        source_explain_log(&job->outputs[JOB_LOG]);
        return result;
    }
    if (!translation || (!translation->inputs.defeats_cache && includes_record(&job->outputs[JOB_INCLUDES], start)))
        cache_store(key, job->outputs);
    return result;
}

/* The translation is null unless the job runs clang. */
static enum build_result run_or_recall(struct job *job, const struct translation *translation)
{
    struct digest key = job_key(job);
    if (recall(job, key))
        return BUILD_SUCCEEDED;
    cache_claim(key);
    enum build_result result = recall(job, key) ? BUILD_SUCCEEDED : run_and_store(job, key, translation);
    cache_end_claim();
    return result;
}

static enum build_result make_module(struct job *job, const struct translation *translation, enum module_kind kind,
                                     uint32_t flags, struct module *module, struct text *log)
{
    enum build_result result = run_or_recall(job, translation);
    if (result == BUILD_SUCCEEDED)
        *module =
            (struct module){kind, flags & OPTION_MODULE_FLAGS, job_take(job, JOB_PRODUCT), job_take(job, JOB_METADATA)};
    job_finish(job, log);
    return result;
}

static void describe_reading_job(struct job *job, const struct compile_request *request)
{
    job_start(job, request->form == FORM_SPIR ? JOB_READ_SPIR : JOB_READ_SPIRV);
    job_add_input(job, &(struct text){.data = (char *)request->source.data, .size = request->source.size});
}

/* The driver makes several copies of these in the host's memory. Included files are the compiler's alone. */
static bool check_source_size(const struct compile_request *request, struct text *log)
{
    uint64_t size = request->source.size;
    for (size_t index = 0; index < request->header_count; index++)
        size += request->headers[index].size;
    size_t most = environment_number("CLARION_SOURCE_MEGABYTES", 1, UINT32_MAX, DEFAULT_SOURCE_MEGABYTES);
    if (size <= (uint64_t)most * MIB)
        return true;
    text_print(log, "error: the source is larger than %zu MB; CLARION_SOURCE_MEGABYTES sets this limit\n", most);
    return false;
}

static enum build_result translate(const struct compile_request *request, enum module_kind kind, struct module *module,
                                   struct text *log)
{
    if (!check_source_size(request, log))
        return BUILD_FAILED;
    struct options options;
    enum build_result result = options_parse(request->options, STEP_COMPILE, &options, log);
    if (result == BUILD_SUCCEEDED && options.flags & OPTION_SPIR && request->form == FORM_TEXT) {
        text_print(log, "error: -x spir is for a program from clCreateProgramWithBinary, and this one has source\n");
        result = BUILD_BAD_OPTIONS;
    }
    if (result == BUILD_SUCCEEDED) {
        struct job job = {0};
        struct translation translation = {.request = request, .options = &options, .kind = kind};
        /* Another object may call any of an object's inline functions. */
        struct clang_mode mode = {CLANG_WHOLE, kind == MODULE_OBJECT ? REMEDY_INLINE_BODIES : 0};
        options.flags |= request->target->capabilities->has_inline_ptx ? MODULE_MAY_HOLD_PTX : 0;
        if (request->form != FORM_TEXT)
            describe_reading_job(&job, request);
        else
            clang_describe_job(&job, request, &options, mode, &translation.inputs);
        job_set_product(&job, kind, options.flags);
        result = make_module(&job, request->form != FORM_TEXT ? NULL : &translation, kind, options.flags, module, log);
        clang_inputs_free(&translation.inputs);
    }
    options_free(&options);
    return result;
}

enum build_result module_compile(const struct compile_request *request, struct module *result, struct text *log)
{
    return translate(request, MODULE_OBJECT, result, log);
}

enum build_result module_build(const struct compile_request *request, struct module *result, struct text *log)
{
    return translate(request, MODULE_EXECUTABLE, result, log);
}

/* Describes an executable anew. Its bitcode stays as it is, to the byte, so that its kernels are found in the cache. */
static void describe_reload_job(struct job *job, const struct module *executable)
{
    job_start(job, JOB_LINK);
    job->request.link_flags = LINK_METADATA_ONLY | (executable->flags & MODULE_MAY_HOLD_PTX ? LINK_ALLOWS_PTX : 0);
    job_add_input(job, &executable->bitcode);
}

void module_expect_reload(const struct module *module)
{
    if (!module->metadata.size)
        return;
    struct job job = {0};
    describe_reload_job(&job, module);
    if (job_is_whole(&job))
        cache_store(job_key(&job), (struct text[JOB_OUTPUT_COUNT]){[JOB_METADATA] = module->metadata});
    struct text log = {0};
    job_finish(&job, &log);
    text_free(&log);
}

static enum build_result reload(const struct module *input, uint32_t flags, struct module *module, struct text *log)
{
    struct job job = {0};
    describe_reload_job(&job, input);
    enum build_result result = make_module(&job, NULL, MODULE_EXECUTABLE, flags | input->flags, module, log);
    if (result != BUILD_SUCCEEDED)
        return result;
    text_append(&module->bitcode, input->bitcode.data, input->bitcode.size);
    if (!module->bitcode.failed)
        return BUILD_SUCCEEDED;
    module_free(module);
    return BUILD_NO_MEMORY;
}

static enum build_result link_with_options(const struct module *const *inputs, size_t count, const char *option_text,
                                           enum build_step step, struct module *module, struct text *log)
{
    struct options options;
    enum build_result result = options_parse(option_text, step, &options, log);
    uint32_t flags = options.flags;
    options_free(&options);
    if (result != BUILD_SUCCEEDED)
        return result;
    if (step == STEP_COMPILE && inputs[0]->kind == MODULE_EXECUTABLE)
        return reload(inputs[0], flags, module, log);
    enum module_kind kind = flags & OPTION_CREATE_LIBRARY ? MODULE_LIBRARY : MODULE_EXECUTABLE;
    struct job job = {0};
    job_start(&job, JOB_LINK);
    for (size_t index = 0; index < count; index++) {
        flags |= inputs[index]->flags;
        job_add_input(&job, &inputs[index]->bitcode);
    }
    job_set_product(&job, kind, flags);
    return make_module(&job, NULL, kind, flags, module, log);
}

enum build_result module_link(const struct module *const *inputs, size_t count, const char *options,
                              struct module *result, struct text *log)
{
    return link_with_options(inputs, count, options, STEP_LINK, result, log);
}

enum build_result module_rebuild(const struct module *input, const char *options, struct module *result,
                                 struct text *log)
{
    return link_with_options(&input, 1, options, STEP_COMPILE, result, log);
}
