#include "cli/shell/manual.h"

#include "cli/commands.h"
#include "cli/support/strings.h"

#include <stdio.h>
#include <stdlib.h>

/* Roff would take these as requests, or set them as typographic marks that cannot be pasted into a shell. */
static const char *const escapes[] = {
    ['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['`'] = "\\(ga", ['"'] = "\\(dq", ['\n'] = " ",
};

static void print_text(const char *request, const char *text)
{
    printf("%s\\&", request);
    for (; *text; text++) {
        unsigned char character = (unsigned char)*text;
        if (character < ARRAY_LENGTH(escapes) && escapes[character])
            fputs(escapes[character], stdout);
        else
            putchar(character);
    }
    putchar('\n');
}

static void print_item(const char *term, const char *meaning)
{
    print_text(".TP\n.B ", term);
    print_text("", meaning);
}

static void print_command(const struct command *command)
{
    char *usage = command_usage(command);
    print_text(".SS ", usage);
    free(usage);
    print_text("", command->description);
    for (const struct option *option = command->options; option->help; option++) {
        char *spelling = option_spelling(option);
        print_item(spelling, option->help);
        free(spelling);
    }
    puts(".PP\nExamples:\n.RS");
    for (const struct example *example = command->examples; example->command; example++)
        print_item(example->command, example->purpose);
    puts(".RE");
}

void print_manual(void)
{
    for (const struct command *const *command = commands; *command; command++)
        print_command(*command);
}
