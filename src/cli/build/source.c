#include "cli/build/source.h"

#include "cli/support/files.h"
#include "cli/support/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

static char *read_source(const char *path)
{
    size_t size;
    char *text = strcmp(path, "-") == 0 ? read_stream(stdin, &size) : read_whole_file(path, &size);
    if (!text)
        fail(STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
    /* Editors and DOS tools leave NULs and a Ctrl-Z at the end. */
    while (size && (text[size - 1] == '\0' || text[size - 1] == '\x1a'))
        text[--size] = '\0';
    if (string_starts_with(text, "\xff\xfe") || string_starts_with(text, "\xfe\xff"))
        fail(STATUS_USAGE, "%s is in UTF-16, which OpenCL compilers cannot read; save it as UTF-8", path);
    if (strlen(text) != size)
        fail(STATUS_USAGE, "%s has a NUL byte at offset %zu, so it is a binary file or UTF-16, not OpenCL C in UTF-8",
             path, strlen(text));
    return text;
}

static void append_literal(char **text, const char *value)
{
    string_append(text, "\"");
    for (; *value; value++)
        string_append(text, strchr("\"\\?", *value) ? "\\%c" : "%c", *value == '\n' ? ' ' : *value);
    string_append(text, "\"");
}

char *source_join(char **paths)
{
    char *joined = NULL;
    for (; *paths; paths++) {
        char *text = read_source(*paths), *name = string_printable(strcmp(*paths, "-") == 0 ? "<stdin>" : *paths);
        size_t mark = string_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
        string_append(&joined, "%s#line 1 ", joined ? "\n\n" : "");
        append_literal(&joined, name);
        string_append(&joined, "\n%s", text + mark);
        free(name);
        free(text);
    }
    return joined;
}

/* Unlike in C, a backslash is special only before a double quote or a space. */
void source_add_option(char **options, const char *flag, const char *value)
{
    const char *quote = strpbrk(value, " \t\r\n") || strstr(value, NO_BREAK_SPACE) ? "\"" : "";
    bool is_macro = strcmp(flag, "-D") == 0;
    string_append(options, " %s %s", flag, quote);
    for (const char *at = value; *at; at++) {
        bool needs_backslash = *at == '"' || (*at == ' ' && at > value && at[-1] == '\\');
        string_append(options, "%s%c", needs_backslash ? "\\" : "", *at == '\n' && is_macro ? ' ' : *at);
    }
    /* Windows completes a folder's name with a backslash, which would take in what follows. */
    string_append(options, "%s%s", !is_macro && string_ends_with(value, "\\") && !*basename(value) ? "." : "", quote);
}
