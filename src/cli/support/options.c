#include "cli/support/options.h"

#include "cli/support/terminal.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 26 };

struct shared_options shared_options;

const struct option help_option = {.name = "help", .letter = 'h', .help = "show this help"};

char *option_spelling(const struct option *option)
{
    char *spelling = NULL;
    if (option->letter)
        string_append(&spelling, "-%c%s", option->letter, option->name ? ", " : "");
    if (option->name)
        string_append(&spelling, "--%s", option->name);
    if (option->value)
        string_append(&spelling, " %s", option->value);
    return spelling;
}

char *command_usage(const struct command *command)
{
    char *usage = string_format("clarion %s%s", command->name, command->options->help ? " [OPTION...]" : "");
    if (command->operands)
        string_append(&usage, " %s", command->operands);
    return usage;
}

static void print_option(const struct option *option)
{
    char *spelling = option_spelling(option);
    int column = printf("%*s%s", option->letter ? 2 : 6, "", spelling);
    free(spelling);
    if (column >= HELP_COLUMN - 1)
        column = printf("\n") - 1;
    printf("%*s", HELP_COLUMN - column, "");
    print_wrapped(HELP_COLUMN, option->help);
}

static void print_help(const struct command *command)
{
    char *usage = command_usage(command);
    printf("Usage: %s\n\n", usage);
    free(usage);
    print_wrapped(0, command->description);
    print_coloured(COLOUR_BOLD, "\nOptions:\n");
    for (const struct option *option = command->options; option->help; option++)
        print_option(option);
    print_option(&help_option);
    print_coloured(COLOUR_BOLD, "\nExamples:\n");
    for (const struct example *example = command->examples; example->command; example++)
        printf("  %s\n      %s\n", example->command, example->purpose);
}

static bool within_edits(const char *typed, const char *word, int edits)
{
    for (; *typed && *typed == *word; typed++)
        word++;
    if (!*typed || !*word)
        return strlen(typed) + strlen(word) <= (size_t)edits;
    return edits > 0 && (within_edits(typed + 1, word, edits - 1) || within_edits(typed, word + 1, edits - 1) ||
                         within_edits(typed + 1, word + 1, edits - 1));
}

bool is_misspelling(const char *typed, const char *word)
{
    return strlen(typed) > 2 && (string_starts_with(word, typed) || within_edits(typed, word, 2));
}

static _Noreturn void reject_option(const struct command *command, const char *argument)
{
    const char *name = argument + strspn(argument, "-");
    char *typed = string_format("%.*s", (int)strcspn(name, "="), name);
    for (const struct option *option = command->options; option->help; option++)
        if (option->name && is_misspelling(typed, option->name))
            fail(STATUS_USAGE, "%s has no option %s; did you mean --%s?", command->name, argument, option->name);
    fail(STATUS_USAGE, "%s has no option %s; see `clarion %s --help`", command->name, argument, command->name);
}

const struct option *find_option(const struct command *command, const char *argument, const char **value)
{
    bool is_long = argument[1] == '-';
    size_t length = is_long ? strcspn(argument + 2, "=") : 0;
    const char *rest = argument + 2 + length;
    for (const struct option *option = command->options; option->help; option++) {
        if (is_long ? option->name && strlen(option->name) == length && !strncmp(option->name, argument + 2, length)
                    : option->letter == argument[1] && (option->value || !*rest)) {
            *value = *rest ? rest + is_long : NULL;
            return option;
        }
    }
    return NULL;
}

static void store_value(const struct option *option, const char *value)
{
    if (option->text) {
        *option->text = value;
    } else if (option->list) {
        option->list->words = reallocate(option->list->words, option->list->count + 1, sizeof value);
        option->list->words[option->list->count++] = value;
    } else {
        char *end;
        *option->number = strtod(value, &end);
        if (*end || !isfinite(*option->number) || *option->number <= 0)
            fail(STATUS_USAGE, "--%s needs a positive number, not '%s'", option->name, value);
    }
}

/* Returns how many of the following arguments it used. */
static int take_option(const struct command *command, char **arguments)
{
    const char *value;
    const struct option *option = find_option(command, arguments[0], &value);
    if (!option)
        reject_option(command, arguments[0]);
    if (option->flag && value)
        fail(STATUS_USAGE, "--%s takes no value", option->name);
    if (option->flag) {
        *option->flag = true;
        return 0;
    }
    if (!value && !arguments[1])
        fail(STATUS_USAGE, "%s needs a value: %s", arguments[0], option->value);
    store_value(option, value ? value : arguments[1]);
    return !value;
}

int parse_arguments(const struct command *command, char **arguments)
{
    int count = 0;
    bool options_ended = false;
    for (char **next = arguments; *next; next++) {
        const char *argument = *next;
        /* A negative number is an operand: an error code. */
        if (options_ended || argument[0] != '-' || !argument[1] || isdigit((unsigned char)argument[1])) {
            arguments[count++] = *next;
            options_ended |= command->runs_program;
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            print_help(command);
            exit(STATUS_OK);
        } else {
            next += take_option(command, next);
        }
    }
    if (count && !command->operands)
        fail(STATUS_USAGE, "%s takes only options, not '%s'; see `clarion %s --help`", command->name, arguments[0],
             command->name);
    arguments[count] = NULL;
    return count;
}
