#include "toolchain/clang.h"

#include "abi/source_marks.h"
#include "os/path.h"
#include "toolchain/inspection.h"
#include "toolchain/prelude.h"
#include "toolchain/source.h"
#include "util/numbers.h"

#include <stdlib.h>
#include <string.h>

#define PRELUDE_PATH VIRTUAL_FOLDER "/prelude.h"
/* Deep, so that a header named ../common.h stays below the virtual folder. */
#define HEADER_FOLDER VIRTUAL_FOLDER "/embedded/headers"
/* A source without a path lies among the embedded headers, so that an #include with quotes finds those first too. */
#define UNNAMED_SOURCE HEADER_FOLDER "/<source>"
#define UNNAMED_SOURCE_TITLE "<source>"
#define SAVED_SOURCE_NAME "source.cl"

#define ADD_WORDS(words, ...) add_words(words, (const char *[]){__VA_ARGS__, NULL})

static void add_words(struct text *words, const char *const *list)
{
    for (; *list; list++)
        text_append(words, *list, strlen(*list) + 1);
}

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
static void add_capabilities(struct text *words, const struct target *target, unsigned version)
{
    const struct offer *features = target->capabilities->language_features;
    const struct offer *lists[] = {target->capabilities->language_extensions, version >= 200 ? features : NULL};
    text_print(words, "-cl-ext=-all,+cl_clang_storage_class_specifiers");
    for (size_t list = 0; list < 2; list++)
        for (const struct offer *offer = lists[list]; offer && offer->name; offer++)
            text_print(words, ",+%s", offer->name);
    /* Clang ties the pipe functions of sub-groups to the extension, whatever the features. */
    bool lacks_extension = !is_offered(lists[0], "cl_khr_subgroups");
    text_add_word(words, "%s", lacks_extension ? ",+cl_khr_subgroups" : "");
    if (lacks_extension)
        ADD_WORDS(words, "-Ucl_khr_subgroups");
    for (size_t list = 0; list < 2; list++)
        for (const struct offer *offer = lists[list]; offer && offer->name; offer++)
            text_add_word(words, "-D%s=1", offer->name);
    for (const struct offer *offer = features; version < 200 && offer->name; offer++)
        if (is_listed(features_of_every_version, offer->name))
            text_add_word(words, "-D%s=1", offer->name);
    /* Builtins keep their overloads for named address spaces, which are faster than those for the generic one. */
    ADD_WORDS(words, "-D__opencl_c_named_address_space_builtins=1");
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

static bool prepare_sources(const struct compile_request *request, const char *main_name, struct clang_inputs *inputs)
{
    inputs->files = calloc(1 + request->header_count, sizeof *inputs->files);
    inputs->file_count = inputs->files ? 1 + request->header_count : 0;
    for (size_t index = 0; index < inputs->file_count; index++) {
        const struct source_file *file = index ? &request->headers[index - 1] : &request->source;
        const char *name = index ? file->name : main_name;
        bool is_unnamed = name != file->name;
        struct text *source = &inputs->files[index].contents;
        text_print(&inputs->files[index].name, "%s%s", index && !os_path_is_absolute(name) ? HEADER_FOLDER "/" : "",
                   name);
        prepare_source(file, is_unnamed ? UNNAMED_SOURCE_TITLE : NULL, index || is_unnamed, source);
        if (request->target->capabilities->has_inline_ptx)
            source_generalise_assembly(source);
        inputs->defeats_cache |= source_defeats_cache(source);
    }
    return inputs->files != NULL;
}

static void add_search_path(struct text *words, const struct options *options)
{
    ADD_WORDS(words, "-nostdsysteminc", "-nobuiltininc", "-internal-isystem", CLANG_HEADER_FOLDER, "-I" HEADER_FOLDER);
    FOR_EACH_WORD (folder, &options->include_folders)
        text_add_word(words, "-I%s", folder);
    ADD_WORDS(words, "-I.");
}

/* Checks and the profiler need only lines, and quote them from the embedded source. */
static void add_debug_information(struct text *words, bool describes_variables)
{
    char *folder = os_working_folder();
    ADD_WORDS(words, describes_variables ? "-debug-info-kind=limited" : "-debug-info-kind=line-tables-only");
    ADD_WORDS(words, "-dwarf-version=4");
    if (chosen_inspections() & INSPECTION_CHECK || keeps_lines())
        ADD_WORDS(words, "-gembed-source");
    text_add_word(words, "-fdebug-compilation-dir=%s", folder ? folder : ".");
    free(folder);
}

/* Clang once only warned of these, and programs still have them. */
static void tolerate_old_c(struct text *words)
{
    ADD_WORDS(words, "-Wno-error=implicit-int", "-Wno-error=int-conversion", "-Wno-error=return-mismatch",
              "-Wno-error=incompatible-pointer-types");
}

static void add_user_words(struct text *words, const struct options *options, enum clang_stage stage)
{
    FOR_EACH_WORD (word, &options->clang_words)
        if (stage != CLANG_MENDED || (word[1] != 'D' && word[1] != 'U'))
            text_add_word(words, "%s", word);
    if (stage == CLANG_MENDED) /* Clang gives none of these for what it can see came from a macro. */
        ADD_WORDS(words, "-Wno-parentheses", "-Wno-unused-value", "-Wno-self-assign", "-Wno-tautological-compare",
                  "-Wno-constant-logical-operand", "-Wno-constant-conversion");
}

/* Only later versions have static variables in functions. */
static unsigned choose_version(struct text *words, const struct options *options, struct clang_mode mode)
{
    if (mode.stage != CLANG_MENDED || !(mode.remedies & REMEDY_STATIC_STORAGE) || options->language_version >= 200)
        return options->language_version;
    ADD_WORDS(words, "-cl-uniform-work-group-size");
    return NEWEST_CLANG_VERSION;
}

/* Nothing runs when a program is released, so its variables have no destructors. */
static void add_language(struct text *words, const struct options *options, unsigned version)
{
    size_t known_version = min_size(version, NEWEST_CLANG_VERSION);
    if (options->cxx_standard) {
        ADD_WORDS(words, "-x", "clcpp", "-fc++-static-destructors=none");
        text_add_word(words, "-cl-std=%s", options->cxx_standard);
    } else {
        ADD_WORDS(words, "-x", "cl");
        text_add_word(words, "-cl-std=CL%zu.%zu", known_version / 100, known_version / 10 % 10);
    }
}

static void add_fixed_words(struct text *words)
{
    ADD_WORDS(words, "-triple", "spir64-unknown-unknown", "-o", "-");
    /* As for the optimiser, which runs later. Real kernels pun types, so types imply nothing about aliasing. */
    ADD_WORDS(words, "-O2", "-relaxed-aliasing", "-disable-free");
    ADD_WORDS(words, "-fdeclare-opencl-builtins", "-cl-kernel-arg-info", "-fgnu-keywords");
    ADD_WORDS(words, "-fno-strict-float-cast-overflow"); /* or a constant out of range would become poison */
    ADD_WORDS(words, "-ferror-limit", "20", "-Wno-unicode-whitespace");
    tolerate_old_c(words);
    /* With these macros, clang's header advertises every extension. */
    ADD_WORDS(words, "-U__SPIR__", "-U__SPIR64__", "-U__SPIR", "-U__SPIR64");
    ADD_WORDS(words, "-include", PRELUDE_PATH);
}

/* Their declarations take a third of the time that clang needs for a small program. */
static bool may_use_media_builtins(const struct clang_inputs *inputs, const struct options *options)
{
    bool may_use = source_may_name(&options->clang_words, "amd_");
    for (size_t index = 0; index < inputs->file_count; index++)
        may_use |= source_may_name(&inputs->files[index].contents, "amd_");
    return may_use;
}

void clang_describe_job(struct job *job, const struct compile_request *request, const struct options *options,
                        struct clang_mode mode, struct clang_inputs *inputs)
{
    job_start(job, JOB_COMPILE_SOURCE);
    struct text *words = &inputs->arguments;
    add_fixed_words(words);
    if (mode.stage == CLANG_PREPROCESS)
        ADD_WORDS(words, "-E", "-dD");
    unsigned version = choose_version(words, options, mode);
    add_language(words, options, version);
    add_capabilities(words, request->target, version);
    if (options->flags & OPTION_DEBUG || chosen_inspections() || keeps_lines())
        add_debug_information(words, options->flags & OPTION_DEBUG || chosen_inspections() & INSPECTION_DEBUG);
    add_user_words(words, options, mode.stage);
    add_search_path(words, options);
    const char *name = request->source.name && request->source.name[0] ? request->source.name : UNNAMED_SOURCE;
    text_add_word(words, "%s%s", strchr("-@", name[0]) ? "./" : "", name);

    inputs->defeats_cache = source_defeats_cache(&options->clang_words);
    job->inputs.failed |= !prepare_sources(request, name, inputs);
    if (may_use_media_builtins(inputs, options))
        mode.remedies |= REMEDY_MEDIA_BUILTINS;
    prelude_write(request->target, version, mode.remedies, &inputs->prelude);
    job_add_input(job, words);
    job_add_input(job, &(struct text){.data = PRELUDE_PATH, .size = strlen(PRELUDE_PATH)});
    job_add_input(job, &inputs->prelude);
    for (size_t index = 0; index < inputs->file_count; index++) {
        job_add_input(job, &inputs->files[index].name);
        job_add_input(job, &inputs->files[index].contents);
    }
}

void clang_inputs_free(struct clang_inputs *inputs)
{
    for (size_t index = 0; index < inputs->file_count; index++) {
        text_free(&inputs->files[index].name);
        text_free(&inputs->files[index].contents);
    }
    free(inputs->files);
    text_free(&inputs->prelude);
    text_free(&inputs->arguments);
}
