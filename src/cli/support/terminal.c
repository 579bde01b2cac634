#include "cli/support/terminal.h"

#include "os/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WRAP_COLUMN = 100, PROGRESS_COLUMNS = 78, COLUMN_GAP = 2 };

static bool progress_shown;

static void complain(const char *format, va_list arguments)
{
    char *message = string_format_list(format, arguments), *printable = string_printable(message);
    progress_clear();
    fflush(stdout);
    fprintf(stderr, "clarion: %s\n", printable);
    free(printable);
    free(message);
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
}

void fail(enum status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    /* Not exit: what is still allocated at a fatal error is no leak to report. */
    _Exit((int)status);
}

static bool is_capable_terminal(FILE *stream)
{
    const char *kind = getenv("TERM");
    return os_is_terminal(stream) && !(kind && strcmp(kind, "dumb") == 0);
}

const char *colour(enum colour which)
{
    static const char *const sequences[] = {"\033[0m", "\033[1m", "\033[2m", "\033[1;31m", "\033[32m", "\033[33m"};
    const char *refused = getenv("NO_COLOR");
    return is_capable_terminal(stdout) && !(refused && *refused) ? sequences[which] : "";
}

void print_coloured(enum colour which, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = string_format_list(format, arguments);
    va_end(arguments);
    printf("%s%s%s", colour(which), text, colour(COLOUR_RESET));
    free(text);
}

void print_indented(int indent, const char *text)
{
    while (*text) {
        int length = (int)strcspn(text, "\n");
        printf("%*s%.*s\n", indent, "", length, text);
        text += length + (text[length] == '\n');
    }
}

void print_wrapped(int column, const char *text)
{
    for (int at = column; *(text += strspn(text, " "));) {
        bool new_line = *text == '\n';
        text += new_line;
        int length = (int)strcspn(text, " \n");
        if (new_line || (at > column && at + 1 + length > WRAP_COLUMN))
            at = printf("\n%*s", column, "") - 1;
        at += printf("%s%.*s", at > column ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

static int characters(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

void print_table(const json_t *rows)
{
    int *widths = allocate(json_array_size(json_array_get(rows, 0)), sizeof *widths);
    size_t line, column;
    json_t *row, *cell;
    json_array_foreach (rows, line, row) {
        json_array_foreach (row, column, cell) {
            int width = characters(json_string_value(cell));
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    json_array_foreach (rows, line, row) {
        int padding = 0;
        fputs(line ? "" : colour(COLOUR_BOLD), stdout);
        json_array_foreach (row, column, cell) {
            const char *text = json_string_value(cell);
            if (*text) {
                printf("%*s%s", padding, "", text);
                padding = 0;
            }
            padding += widths[column] - characters(text) + COLUMN_GAP;
        }
        puts(line ? "" : colour(COLOUR_RESET));
    }
    free(widths);
}

void progress(const char *format, ...)
{
    if (!is_capable_terminal(stderr))
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = string_format_list(format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "\r\033[K%.*s", PROGRESS_COLUMNS, text);
    progress_shown = true;
    free(text);
}

void progress_clear(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}
