/* clarion explain: what an error code, or a linker's message, means. */
#include "cli/commands.h"
#include "cli/opencl/errors.h"
#include "cli/opencl/setup_errors.h"
#include "cli/support/files.h"
#include "cli/support/report.h"
#include "cli/support/terminal.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { REPORT_VERSION = 1 };

static json_t *list_causes(const char *lines)
{
    json_t *causes = json_array();
    for (const char *line = lines; *line; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        json_array_append_new(causes, json_stringn(line, length));
        line += length;
    }
    return causes;
}

static json_t *describe(const struct error_description *error)
{
    return json_pack("{s:i, s:s, s:s, s:o}", "code", error->code, "name", error->name, "meaning", error->meaning,
                     "causes", list_causes(error->causes));
}

/* Returns whether the text shows any. With no text, adds them all. */
static bool add_setup_errors(json_t *found, const char *text)
{
    size_t before = json_array_size(found);
    for (const struct setup_error *error = setup_errors; error < setup_errors + setup_error_count; error++)
        if (!text || setup_error_matches(error, text))
            json_array_append_new(found, json_pack("{s:s, s:s, s:o}", "name", error->name, "meaning", error->meaning,
                                                   "causes", list_causes(error->causes)));
    return json_array_size(found) > before;
}

/* PowerShell saves a log in UTF-16. All that is looked for is ASCII, so it is enough to drop the zeros. */
static void add_from_log(json_t *found)
{
    size_t size, kept = 0;
    char *log = read_stream(stdin, &size);
    if (!log)
        fail(STATUS_USAGE, "cannot read the log: %s", strerror(errno));
    for (size_t i = 0; i < size; i++)
        if (log[i])
            log[kept++] = log[i];
    log[kept] = '\0';
    if (!add_setup_errors(found, string_trim(log)))
        fail(STATUS_USAGE, "the log has no message about OpenCL that is known here");
    free(log);
}

/* A message that was pasted without quotation marks comes as many words. */
static bool add_from_words(json_t *found, char **words)
{
    char *message = NULL;
    for (; *words; words++)
        string_append(&message, "%s%s", message ? " " : "", *words);
    bool is_known = add_setup_errors(found, message);
    free(message);
    return is_known;
}

/* Programs print codes without their sign, and as unsigned or hexadecimal numbers. */
static bool parse_code(const char *word, int *code)
{
    static const char minus_sign[] = "\xe2\x88\x92";
    const char *digits = string_starts_with(word, minus_sign) ? word + strlen(minus_sign) : word + (*word == '-');
    char *end;
    unsigned long long value = strtoull(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
    if (end == digits || *end || value > UINT_MAX)
        return false;
    *code = value > INT_MAX ? (int)value : -(int)value;
    return true;
}

static void add_by_name(json_t *errors, const char *word)
{
    char *part = string_format("%s", word);
    for (char *separator; (separator = strpbrk(part, " -"));)
        *separator = '_';
    json_t *partial = json_array();
    for (size_t i = 0; i < error_description_count && *part; i++) {
        const char *name = error_descriptions[i].name;
        bool exact = !strcasecmp(name, part) || !strcasecmp(name + strlen("CL_"), part);
        if (exact)
            json_array_clear(partial);
        if (strcasestr(name, part))
            json_array_append_new(partial, describe(&error_descriptions[i]));
        if (exact)
            break;
    }
    json_array_extend(errors, partial);
    json_decref(partial);
    free(part);
}

static void add_matches(json_t *errors, const char *word)
{
    size_t before = json_array_size(errors);
    int code;
    if (!parse_code(word, &code))
        add_by_name(errors, word);
    else if (error_find(code))
        json_array_append_new(errors, describe(error_find(code)));
    if (json_array_size(errors) == before)
        fail(STATUS_USAGE, "'%s' is no OpenCL error that is known here; `clarion explain` lists them", word);
}

static void print_explanation(const json_t *error)
{
    if (json_object_get(error, "code"))
        print_coloured(COLOUR_BOLD, "%s (%lld)\n", member_text(error, "name"), member_integer(error, "code"));
    else
        print_coloured(COLOUR_BOLD, "%s\n", member_text(error, "name"));
    print_wrapped(0, member_text(error, "meaning"));
    size_t i;
    json_t *cause;
    json_array_foreach (json_object_get(error, "causes"), i, cause) {
        printf("%s  - ", i ? "" : "\nUsual causes:\n");
        print_wrapped(4, json_string_value(cause));
    }
}

static void print_errors(const json_t *errors, bool in_full)
{
    size_t i;
    json_t *error;
    json_array_foreach (errors, i, error) {
        fputs(in_full && i ? "\n" : "", stdout);
        if (in_full)
            print_explanation(error);
        else if (json_object_get(error, "code"))
            printf("%5lld  %s\n", member_integer(error, "code"), member_text(error, "name"));
        else
            printf("%5s  %s\n", "", member_text(error, "name"));
    }
}

static int explain(int count, char **words)
{
    json_t *report = report_new("explain", REPORT_VERSION), *errors = json_array(), *setup = json_array();
    json_object_set_new(report, "errors", errors);
    json_object_set_new(report, "setup_errors", setup);
    if (count == 1 && strcmp(*words, "-") == 0)
        add_from_log(setup);
    else if (!add_from_words(setup, words))
        for (int i = 0; i < count; i++)
            if (!add_setup_errors(setup, words[i]))
                add_matches(errors, words[i]);
    for (size_t i = 0; !count && i < error_description_count; i++)
        json_array_append_new(errors, describe(&error_descriptions[i]));

    if (shared_options.json) {
        report_print(report);
    } else {
        json_array_extend(errors, setup);
        print_errors(errors, count);
    }
    json_decref(report);
    return STATUS_OK;
}

static const struct option options[] = {OPTION_JSON, {0}};

static const struct example examples[] = {
    {"clarion explain -11", "by number"},
    {"clarion explain CL_INVALID_WORK_GROUP_SIZE", "by name"},
    {"clarion explain image", "every error with that in its name"},
    {"clarion explain LNK2019", "a linker's error, by its code or its whole message"},
    {0},
};

const struct command explain_command = {
    .name = "explain",
    .summary = "say what an error code or a link error means, and its usual causes",
    .operands = "[ERROR...]",
    .description =
        "Gives the name, meaning and usual causes of each error: one of OpenCL's, or a message from building or starting a program with MSVC, mingw or gcc. With none, lists them all. With -, reads a build log from standard input.",
    .options = options,
    .examples = examples,
    .run = explain,
};
