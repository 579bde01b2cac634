#include "toolchain/clang.h"

#include "abi/source_marks.h"
#include "toolchain/inspection.h"
#include "toolchain/prelude.h"
#include "toolchain/source.h"
#include "util/numbers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PRELUDE_PATH VIRTUAL_FOLDER "/prelude.h"
/* Deep, so that a header named ../common.h stays below the virtual folder. */
#define HEADER_FOLDER VIRTUAL_FOLDER "/embedded/headers"
/* A source without a path lies among the embedded headers, so that an #include with quotes finds those first too. */
#define UNNAMED_SOURCE HEADER_FOLDER "/<source>"
#define UNNAMED_SOURCE_TITLE "<source>"
#define SAVED_SOURCE_NAME "source.cl"

/* These belong to extensions that OpenCL C 1.x programs may use too. */
static const char *const features_of_every_version[] = {"__opencl_c_subgroups",
                                                        "__opencl_c_integer_dot_product_input_4x8bit",
                                                        "__opencl_c_integer_dot_product_input_4x8bit_packed", NULL};

static bool is_listed(const char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

/* Clang acts on the names that it knows, and each needs its macro, which declares the builtins. */
static void add_capabilities(struct job *job, const struct target *target, unsigned version)
{
    const struct offer *features = target->capabilities->language_features;
    const struct offer *lists[] = {target->capabilities->language_extensions, version >= 200 ? features : NULL};
    text_print(&job->words, "-cl-ext=-all,+cl_clang_storage_class_specifiers");
    for (size_t list = 0; list < 2; list++)
        for (const struct offer *offer = lists[list]; offer && offer->name; offer++)
            text_print(&job->words, ",+%s", offer->name);
    text_append(&job->words, "", 1);
    for (size_t list = 0; list < 2; list++)
        for (const struct offer *offer = lists[list]; offer && offer->name; offer++)
            text_add_word(&job->words, "-D%s=1", offer->name);
    for (const struct offer *offer = features; version < 200 && offer->name; offer++)
        if (is_listed(features_of_every_version, offer->name))
            text_add_word(&job->words, "-D%s=1", offer->name);
    /* Builtins keep their overloads for named address spaces, which are faster than those for the generic one. */
    JOB_ADD_WORDS(job, "-D__opencl_c_named_address_space_builtins=1");
}

static void add_virtual_file(struct job *job, const char *folder, const char *name, const struct text *contents)
{
    JOB_ADD_WORDS(job, "--file");
    text_add_word(&job->words, "%s%s", folder, name);
    text_add_word(&job->words, JOB_FILE, job_add_input(job, contents));
}

/* The title, if any, is its name in messages and line tables. A debugger needs a real file there. */
static void prepare_source(const struct source_file *file, const char *title, bool is_in_memory, struct text *source)
{
    struct text clean = {0}, path = {0};
    source_clean(file->data, file->size, &clean);
    if (is_in_memory && chosen_inspections() & INSPECTION_DEBUG &&
        save_source(title ? SAVED_SOURCE_NAME : file->name, &clean, &path))
        title = path.data;
    if (title) {
        text_print(source, "#line 1 \"");
        for (; *title; title++)
            text_print(source, strchr("\"\\\n?", *title) ? "\\%03o" : "%c", *title);
        text_print(source, "\"\n");
    }
    text_append(source, clean.data, clean.size);
    source->failed |= clean.failed;
    text_free(&clean);
    text_free(&path);
}

static void add_sources(struct job *job, const struct compile_request *request, const char *main_name,
                        struct clang_inputs *inputs)
{
    inputs->sources = calloc(1 + request->header_count, sizeof *inputs->sources);
    if (!inputs->sources) {
        job->words.failed = true;
        return;
    }
    inputs->source_count = 1 + request->header_count;
    for (size_t index = 0; index < inputs->source_count; index++) {
        const struct source_file *file = index ? &request->headers[index - 1] : &request->source;
        const char *name = index ? file->name : main_name;
        bool is_unnamed = name != file->name;
        prepare_source(file, is_unnamed ? UNNAMED_SOURCE_TITLE : NULL, index || is_unnamed, &inputs->sources[index]);
        if (request->target->capabilities->is_gpu)
            source_generalise_assembly(&inputs->sources[index]);
        inputs->defeats_cache |= source_defeats_cache(&inputs->sources[index]);
        add_virtual_file(job, index && name[0] != '/' ? HEADER_FOLDER "/" : "", name, &inputs->sources[index]);
    }
}

static void add_search_path(struct job *job, const struct options *options, const char *main_name,
                            struct text *searched)
{
    text_append(searched, options->include_folders.data, options->include_folders.size);
    text_add_word(searched, ".");
    JOB_ADD_WORDS(job, "-I" HEADER_FOLDER);
    FOR_EACH_WORD (folder, searched)
        text_add_word(&job->words, "-I%s", folder);
    const char *slash = strrchr(main_name, '/');
    if (slash && strcmp(main_name, UNNAMED_SOURCE) != 0)
        text_add_word(searched, "%.*s", (int)(slash - main_name), main_name);
}

/* Checks and the profiler need only lines, and quote them from the embedded source. */
static void add_debug_information(struct job *job, bool describes_variables)
{
    char *folder = get_current_dir_name();
    JOB_ADD_WORDS(job, describes_variables ? "-debug-info-kind=limited" : "-debug-info-kind=line-tables-only");
    JOB_ADD_WORDS(job, "-dwarf-version=4");
    if (chosen_inspections() & INSPECTION_CHECK || keeps_lines())
        JOB_ADD_WORDS(job, "-gembed-source");
    text_add_word(&job->words, "-fdebug-compilation-dir=%s", folder ? folder : ".");
    free(folder);
}

/* Clang once only warned of these, and programs still have them. */
static void tolerate_old_c(struct job *job)
{
    JOB_ADD_WORDS(job, "-Wno-error=implicit-int", "-Wno-error=int-conversion", "-Wno-error=return-mismatch",
                  "-Wno-error=incompatible-pointer-types");
}

static void add_user_words(struct job *job, const struct options *options, enum clang_stage stage)
{
    FOR_EACH_WORD (word, &options->clang_words)
        if (stage != CLANG_MENDED || (word[1] != 'D' && word[1] != 'U'))
            text_add_word(&job->words, "%s", word);
    if (stage == CLANG_MENDED) /* Clang gives none of these for what it can see came from a macro. */
        JOB_ADD_WORDS(job, "-Wno-parentheses", "-Wno-unused-value", "-Wno-self-assign", "-Wno-tautological-compare",
                      "-Wno-constant-logical-operand", "-Wno-constant-conversion");
}

/* Only later versions have static variables in functions. */
static unsigned choose_version(struct job *job, const struct options *options, struct clang_mode mode)
{
    if (mode.stage != CLANG_MENDED || !(mode.remedies & REMEDY_STATIC_STORAGE) || options->language_version >= 200)
        return options->language_version;
    JOB_ADD_WORDS(job, "-cl-uniform-work-group-size");
    return NEWEST_CLANG_VERSION;
}

void clang_add_command(struct job *job, const struct compile_request *request, const struct options *options,
                       struct clang_mode mode, struct clang_inputs *inputs)
{
    job_add_command(job, TOOL_COMPILER);
    JOB_ADD_WORDS(job, "clang", "-triple", "spir64-unknown-unknown", "-x", "cl", "-o", "-");
    if (mode.stage == CLANG_PREPROCESS)
        JOB_ADD_WORDS(job, "-E", "-dD");
    else
        JOB_ADD_WORDS(job, "-emit-llvm-bc");
    /* Optimisable, but left for clarion-cc to optimise. Real kernels pun types, so types imply nothing about aliasing.
     */
    JOB_ADD_WORDS(job, "-O2", "-disable-llvm-passes", "-relaxed-aliasing", "-disable-free", "-disable-llvm-verifier");
    JOB_ADD_WORDS(job, "-fdeclare-opencl-builtins", "-cl-kernel-arg-info", "-fgnu-keywords", "-nostdsysteminc");
    JOB_ADD_WORDS(job, "-fno-strict-float-cast-overflow"); /* or a constant out of range would become poison */
    JOB_ADD_WORDS(job, "-ferror-limit", "20", "-Wno-unicode-whitespace");
    tolerate_old_c(job);
    JOB_ADD_WORDS(job, "-header-include-file", JOB_INCLUDES_PATH, "-fshow-skipped-includes");
    /* With these macros, clang's header advertises every extension. */
    JOB_ADD_WORDS(job, "-U__SPIR__", "-U__SPIR64__", "-U__SPIR", "-U__SPIR64");
    unsigned version = choose_version(job, options, mode);
    size_t known_version = min_size(version, NEWEST_CLANG_VERSION);
    text_add_word(&job->words, "-cl-std=CL%zu.%zu", known_version / 100, known_version / 10 % 10);
    add_capabilities(job, request->target, version);
    if (options->flags & OPTION_DEBUG || chosen_inspections() || keeps_lines())
        add_debug_information(job, options->flags & OPTION_DEBUG || chosen_inspections() & INSPECTION_DEBUG);
    add_user_words(job, options, mode.stage);
    inputs->defeats_cache = source_defeats_cache(&options->clang_words);

    const char *name = request->source.name && request->source.name[0] ? request->source.name : UNNAMED_SOURCE;
    prelude_write(request->target, version, mode.remedies, &inputs->prelude);
    add_virtual_file(job, "", PRELUDE_PATH, &inputs->prelude);
    JOB_ADD_WORDS(job, "-include", PRELUDE_PATH, "-nobuiltininc", "-internal-isystem", CLANG_HEADER_FOLDER);
    add_sources(job, request, name, inputs);
    add_search_path(job, options, name, &inputs->searched_folders);
    text_add_word(&job->words, "%s%s", strchr("-@", name[0]) ? "./" : "", name);
    job->words.failed |= inputs->searched_folders.failed;
}

void clang_inputs_free(struct clang_inputs *inputs)
{
    for (size_t index = 0; index < inputs->source_count; index++)
        text_free(&inputs->sources[index]);
    free(inputs->sources);
    text_free(&inputs->prelude);
    text_free(&inputs->searched_folders);
}
