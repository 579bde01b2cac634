/* clarion explain: what an error code means. */
#include "cli/commands.h"
#include "cli/opencl/errors.h"
#include "cli/support/report.h"
#include "cli/support/terminal.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { REPORT_VERSION = 1 };

static json_t *describe(const struct error_description *error)
{
    json_t *causes = json_array();
    for (const char *line = error->causes; *line; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        json_array_append_new(causes, json_stringn(line, length));
        line += length;
    }
    return json_pack("{s:i, s:s, s:s, s:o}", "code", error->code, "name", error->name, "meaning", error->meaning,
                     "causes", causes);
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
    print_coloured(COLOUR_BOLD, "%s (%lld)\n", member_text(error, "name"), member_integer(error, "code"));
    print_wrapped(0, member_text(error, "meaning"));
    size_t i;
    json_t *cause;
    json_array_foreach (json_object_get(error, "causes"), i, cause) {
        printf("%s  - ", i ? "" : "\nUsual causes:\n");
        print_wrapped(4, json_string_value(cause));
    }
}

static int explain(int count, char **words)
{
    json_t *report = report_new("explain", REPORT_VERSION), *errors = json_array(), *error;
    json_object_set_new(report, "errors", errors);
    for (int i = 0; i < count; i++)
        add_matches(errors, words[i]);
    for (size_t i = 0; !count && i < error_description_count; i++)
        json_array_append_new(errors, describe(&error_descriptions[i]));

    size_t i;
    if (shared_options.json) {
        report_print(report);
    } else {
        json_array_foreach (errors, i, error) {
            fputs(count && i ? "\n" : "", stdout);
            if (count)
                print_explanation(error);
            else
                printf("%5lld  %s\n", member_integer(error, "code"), member_text(error, "name"));
        }
    }
    json_decref(report);
    return STATUS_OK;
}

static const struct option options[] = {OPTION_JSON, {0}};

static const struct example examples[] = {
    {"clarion explain -11", "by number"},
    {"clarion explain CL_INVALID_WORK_GROUP_SIZE", "by name"},
    {"clarion explain image", "every error with that in its name"},
    {0},
};

const struct command explain_command = {
    .name = "explain",
    .summary = "say what an error code means, and its usual causes",
    .operands = "[ERROR...]",
    .description = "Gives the name, meaning and usual causes of each error. With none, lists them all.",
    .options = options,
    .examples = examples,
    .run = explain,
};
