#include "toolchain/options.h"

#include "os/install.h"
#include "util/numbers.h"

#include <ctype.h>
#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"

enum { ANY_STEP = STEP_COMPILE | STEP_LINK };

/* Options that only permit something are ignored where nothing would be gained. */
static const struct {
    const char *name;
    unsigned steps;
    bool goes_to_clang;
    uint32_t flags;
} switches[] = {
    {"-cl-denorms-are-zero", ANY_STEP, false, 0},
    {"-cl-fast-relaxed-math", ANY_STEP, true, 0},
    {"-cl-finite-math-only", ANY_STEP, true, 0},
    {"-cl-fp32-correctly-rounded-divide-sqrt", STEP_COMPILE, true, MODULE_NEEDS_EXACT_ROOTS},
    {"-cl-kernel-arg-info", STEP_COMPILE, false, 0},
    {"-cl-mad-enable", STEP_COMPILE, true, 0},
    {"-cl-no-signed-zeros", ANY_STEP, true, 0},
    {"-cl-no-signed-zeroes", ANY_STEP, false, 0}, /* OpenCL 1.2 spelt it so among the linker's options. */
    {"-cl-no-subgroup-ifp", ANY_STEP, false, 0},
    {"-cl-opt-disable", STEP_COMPILE, false, MODULE_NOT_OPTIMISED},
    {"-cl-single-precision-constant", STEP_COMPILE, true, 0},
    {"-cl-strict-aliasing", STEP_COMPILE, false, 0},
    {"-cl-uniform-work-group-size", STEP_COMPILE, true, MODULE_NEEDS_UNIFORM_GROUPS},
    {"-cl-unsafe-math-optimizations", ANY_STEP, true, 0},
    {"-create-library", STEP_LINK, false, OPTION_CREATE_LIBRARY},
    {"-enable-link-options", STEP_LINK, false, OPTION_ENABLE_LINK_OPTIONS},
    {"-g", ANY_STEP, false, OPTION_DEBUG | MODULE_FOR_DEBUGGING},
    {"-gline-tables-only", STEP_COMPILE, false, OPTION_DEBUG},
    {"-spir-std=1.2", STEP_COMPILE, false, 0},
    {"-w", ANY_STEP, true, 0},
    {"-O0", STEP_COMPILE, false, MODULE_NOT_OPTIMISED},
};

/* Other vendors' options that tune their compilers, or ask for reports and files, and change no result. A star stands
 * for any ending. */
static const char *const foreign_options[] = {
    "-O",
    "-O1",
    "-O2",
    "-O3",
    "-O4",
    "-O5",
    "-Os",
    "-Oz",
    "-cl-nv-*",
    "-nv-*",
    "-cl-intel-*",
    "-ze-*",
    "-cl-amd-*",
    "-cl-arm-*",
    "-qcom-*",
    "-profiling",
    "-auto-prefetch-level=*",
    "-cl-no-prera-scheduling",
    "-cl-poison-unsupported-fp64-kernels",
    "-fbin-*",
    "-fno-bin-*",
    "-save-temps",
    "-save-temps=*",
    "-save-temps-all",
    "-save-temps-all=*",
    "-legacy",
    "-frontend=*",
    "-fuse-native",
    "-fuse-native=*",
    "-fper-pointer-uav",
    "-fno-alias",
    "-fkernel-vectorizer*",
    "-fno-kernel-vectorizer",
    "-fkernel-unroller*",
    "-fno-kernel-unroller",
};

/* These take the next word as their value. */
static const char *const foreign_options_with_values[] = {
    "-s",
    "-cl-nv-arch",
    "-cl-nv-maxrregcount",
    "-cl-nv-opt-level",
    "-cl-nv-cstd",
    "-cl-intel-reqd-eu-thread-count",
    "-cl-intel-num-thread-per-eu",
};

static const struct {
    const char *name;
    unsigned version;
} language_versions[] = {{"CL1.0", 100}, {"CL1.1", 110}, {"CL1.2", 120},    {"CL2.0", 200},    {"CL3.0", 300},
                         {"CL3.1", 310}, {"CLC++", 200}, {"CLC++1.0", 200}, {"CLC++2021", 300}};

static size_t blank_length(const char *text)
{
    if (*text && strchr(" \t\r\n\v\f", *text))
        return 1;
    return strncmp(text, NO_BREAK_SPACE, 2) == 0 ? 2 : 0;
}

/* Double quotes group, and are removed. A backslash protects a double quote or a space, and is otherwise itself.
 * On Windows, a folder that has had one as itself may end with one. Single quotes are ordinary, since
 * they belong to character constants. Returns null if a quote stays open. */
static const char *split_word(const char *text, bool is_folder, struct text *words)
{
    bool is_quoted = false, has_escapes = true;
    for (; *text && (is_quoted || !blank_length(text)); text++) {
        if (*text == '"') {
            is_quoted = !is_quoted;
            continue;
        }
        if (*text == '\\' && has_escapes && (text[1] == '"' || text[1] == ' '))
            text++;
        else if (*text == '\\' && is_folder && os_paths_have_backslashes)
            has_escapes = false;
        text_append(words, text, 1);
    }
    text_append(words, "", 1);
    return is_quoted ? NULL : text;
}

static bool split_words(const char *text, struct text *words)
{
    for (bool expects_folder = false; text && *text;) {
        if (blank_length(text)) {
            text += blank_length(text);
            continue;
        }
        bool is_include = strncmp(text, "-I", 2) == 0, is_folder = expects_folder || is_include;
        expects_folder = is_include && blank_length(text + 2);
        text = split_word(text, is_folder, words);
    }
    return text != NULL;
}

static bool parse_language_version(const char *name, struct options *options, struct text *log)
{
    for (size_t index = 0; index < ARRAY_LENGTH(language_versions); index++) {
        if (strcasecmp(name, language_versions[index].name) == 0) {
            options->language_version = language_versions[index].version;
            options->cxx_standard = strchr(name, '+') ? language_versions[index].name : NULL;
            return true;
        }
    }
    text_print(log, "error: -cl-std=%s is not supported; the versions are", name);
    for (size_t index = 0; index < ARRAY_LENGTH(language_versions); index++)
        text_print(log, " %s", language_versions[index].name);
    text_print(log, "\n");
    return false;
}

/* A pattern may end with a star, which stands for any text. */
static bool matches_any(const char *word, const char *const *patterns, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        size_t length = strcspn(patterns[index], "*");
        if (strncmp(patterns[index], word, length) == 0 && (patterns[index][length] || !word[length]))
            return true;
    }
    return false;
}

static bool parse_switch(const char *word, enum build_step step, struct options *options, struct text *log)
{
    const char *step_name = step == STEP_LINK ? "linker" : "compiler";
    for (size_t index = 0; index < ARRAY_LENGTH(switches); index++) {
        if (strcmp(word, switches[index].name) != 0 || !(switches[index].steps & step))
            continue;
        options->flags |= switches[index].flags;
        if (switches[index].goes_to_clang)
            text_add_word(&options->clang_words, "%s", word);
        return true;
    }
    if (matches_any(word, foreign_options, ARRAY_LENGTH(foreign_options)))
        return true;
    text_print(log, "error: '%s' is not a %s option%s\n", word, step_name,
               strstr(word, "\xe2\x80") ? "; it has a curly quote or a long dash in place of a plain one" : "");
    return false;
}

static bool parse_preprocessor_option(char letter, const char *value, struct options *options, struct text *log)
{
    if (letter == 'I') {
        if (*value) /* Programs pass -I "" for the current folder, which is always searched. */
            text_add_word(&options->include_folders, "%s", value);
        return true;
    }
    if (!isalpha((unsigned char)*value) && *value != '_') {
        text_print(log, "error: -%c needs the name of a macro, not '%s'\n", letter, value);
        return false;
    }
    text_add_word(&options->clang_words, "-%c%s", letter, value);
    return true;
}

static bool parse_compiler_option(const char *word, struct options *options, struct text *log)
{
    if (strncmp(word, "-cl-std=", strlen("-cl-std=")) == 0)
        return parse_language_version(word + strlen("-cl-std="), options, log);
    if (strncmp(word, "-W", 2) != 0 || !islower((unsigned char)word[2]) || strchr(word, ','))
        return parse_switch(word, STEP_COMPILE, options, log);
    text_add_word(&options->clang_words, "%s", word);
    return true;
}

static bool parse_language(const char *name, struct options *options, struct text *log)
{
    bool is_spir = strcmp(name, "spir") == 0;
    options->flags |= is_spir ? OPTION_SPIR : 0;
    if (is_spir || strcmp(name, "clc") == 0 || strcmp(name, "cl") == 0)
        return true;
    text_print(log, "error: -x %s is not supported; the languages are cl and spir\n", name);
    return false;
}

static bool parse_words(const struct text *words, enum build_step step, struct options *options, struct text *log)
{
    char waiting = 0; /* the letter of an option whose value is the next word */
    bool follows_foreign_option = false;
    FOR_EACH_WORD (word, words) {
        bool is_valid = true;
        bool is_foreign_value = follows_foreign_option && word[0] != '-';
        follows_foreign_option = false;
        if (waiting == 'x') {
            is_valid = parse_language(word, options, log);
            waiting = 0;
        } else if (waiting) {
            is_valid = parse_preprocessor_option(waiting, word, options, log);
            waiting = 0;
        } else if (is_foreign_value) {
            continue;
        } else if (matches_any(word, foreign_options_with_values, ARRAY_LENGTH(foreign_options_with_values))) {
            follows_foreign_option = true;
        } else if (step == STEP_COMPILE && strcmp(word, "-x") == 0) {
            waiting = 'x';
        } else if (step == STEP_LINK) {
            is_valid = parse_switch(word, step, options, log);
        } else if (word[0] != '-' || !word[1] || !strchr("DUI", word[1])) {
            is_valid = !word[0] || parse_compiler_option(word, options, log);
        } else if (word[2]) {
            is_valid = parse_preprocessor_option(word[1], word + 2, options, log);
        } else {
            waiting = word[1];
        }
        if (!is_valid)
            return false;
    }
    if (waiting)
        text_print(log, "error: -%c needs a value\n", waiting);
    return !waiting;
}

enum build_result options_parse(const char *text, enum build_step step, struct options *options, struct text *log)
{
    *options = (struct options){.language_version = 120};
    struct text words = {0};
    bool is_valid = split_words(text ? text : "", &words);
    if (!is_valid)
        text_print(log, "error: the options have a double quote that is not closed\n");
    is_valid = is_valid && parse_words(&words, step, options, log);
    if (is_valid && (options->flags & OPTION_ENABLE_LINK_OPTIONS) && !(options->flags & OPTION_CREATE_LIBRARY)) {
        text_print(log, "error: -enable-link-options needs -create-library\n");
        is_valid = false;
    }
    bool lacks_memory = words.failed || options->clang_words.failed || options->include_folders.failed;
    text_free(&words);
    if (lacks_memory)
        return BUILD_NO_MEMORY;
    return is_valid ? BUILD_SUCCEEDED : BUILD_BAD_OPTIONS;
}

void options_free(struct options *options)
{
    text_free(&options->clang_words);
    text_free(&options->include_folders);
}
