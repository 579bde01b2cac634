#include "os/windows/spawn.h"

#include "os/windows/text.h"

#include <stdlib.h>
#include <string.h>

static size_t total_size(char *const *texts)
{
    size_t size = 0;
    for (; *texts; texts++)
        size += strlen(*texts) + 1;
    return size;
}

/* Backslashes are doubled only before a quotation mark, the closing one included. */
static char *add_quoted(char *end, const char *argument)
{
    *end++ = '"';
    for (size_t backslashes = 0;; argument++) {
        if (*argument == '"' || !*argument) {
            size_t count = backslashes + (*argument == '"');
            end = (char *)memset(end, '\\', count) + count;
        }
        if (!*argument)
            return stpcpy(end, "\"");
        backslashes = *argument == '\\' ? backslashes + 1 : 0;
        *end++ = *argument;
    }
}

wchar_t *command_line(char *const *arguments)
{
    char *line = calloc(3 * total_size(arguments) + 1, 1), *end = line;
    if (!line)
        return NULL;
    for (; *arguments; arguments++) {
        end = **arguments && !strpbrk(*arguments, " \t\n\v\"") ? stpcpy(end, *arguments) : add_quoted(end, *arguments);
        end = stpcpy(end, arguments[1] ? " " : "");
    }
    wchar_t *wide = wide_text(line);
    free(line);
    return wide;
}

wchar_t *environment_block(char *const *variables)
{
    wchar_t *block = calloc(total_size(variables) + 2, sizeof *block), *end = block;
    for (; block && *variables; variables++) {
        wchar_t *variable = wide_text(*variables);
        if (!variable) {
            free(block);
            return NULL;
        }
        end += wcslen(wcscpy(end, variable)) + 1;
        free(variable);
    }
    return block;
}
