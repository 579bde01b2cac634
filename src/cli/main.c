#include "cli/commands.h"
#include "cli/shell/complete.h"
#include "cli/shell/manual.h"
#include "cli/support/terminal.h"
#include "os/command.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void print_overview(void)
{
    printf("Usage: clarion COMMAND [OPTION...]\n\nExplains, tests and measures any vendor's OpenCL.\n\n");
    print_coloured(COLOUR_BOLD, "Commands:\n");
    for (size_t i = 0; commands[i]; i++)
        printf("  %-9s %s\n", commands[i]->name, commands[i]->summary);
    printf("\n`clarion COMMAND --help` gives options and examples, and `clarion --version` the version.\n"
           "Exit status: 0 all is well, 1 a fault was found, 2 wrong usage or file, 3 no such device.\n");
}

static _Noreturn void reject_command(const char *name)
{
    for (size_t i = 0; commands[i]; i++)
        if (is_misspelling(name, commands[i]->name))
            fail(STATUS_USAGE, "there is no command '%s'; did you mean '%s'?", name, commands[i]->name);
    fail(STATUS_USAGE, "there is no command '%s'; see `clarion --help`", name);
}

static bool asks_for_help(const char *word)
{
    return string_has_word("help --help -h", word);
}

static int dispatch(char **arguments)
{
    const char *name = arguments[0] ? arguments[0] : "help";
    if (strcmp(name, "--version") == 0) {
        puts("clarion " CLARION_VERSION);
        return STATUS_OK;
    }
    if (strcmp(name, "--complete") == 0) {
        print_completions(arguments + 1);
        return STATUS_OK;
    }
    if (strcmp(name, "--manual") == 0) {
        print_manual();
        return STATUS_OK;
    }
    if (asks_for_help(name)) {
        if (arguments[0] && arguments[1] && !asks_for_help(arguments[1]))
            return dispatch((char *[]){arguments[1], "--help", NULL});
        print_overview();
        return STATUS_OK;
    }
    const struct command *command = find_command(name);
    if (!command)
        reject_command(name);
    int count = parse_arguments(command, arguments + 1);
    return command->run(count, arguments + 1);
}

int main(int argc, char **argv)
{
    if (!os_command_prepare())
        fail(STATUS_USAGE, "cannot open the null device: %s", strerror(errno));
    int status = dispatch(argv + (argc > 0));
    progress_clear();
    if (fflush(stdout) != 0 || ferror(stdout))
        fail(STATUS_USAGE, "cannot write the output: %s", strerror(errno));
    return status;
}
