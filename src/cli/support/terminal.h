/* How the command speaks: exit statuses, errors, colour, progress and tables. */
#ifndef CLARION_CLI_SUPPORT_TERMINAL_H
#define CLARION_CLI_SUPPORT_TERMINAL_H

#include "cli/support/strings.h"

#include <jansson.h>

enum status {
    STATUS_OK = 0,
    STATUS_FAULT = 1,     /* the command ran, and found a fault: in a driver, the system or a kernel's source */
    STATUS_USAGE = 2,     /* a wrong option, or a file that cannot be read or written */
    STATUS_NO_DEVICE = 3, /* there is no device, or none matches --device */
    STATUS_CANNOT_EXECUTE = 126,
    STATUS_PROGRAM_NOT_FOUND = 127,
};

/* One line on standard error, after "clarion: ". */
void warn(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void fail(enum status status, const char *format, ...) PRINTF_LIKE(2);

enum colour { COLOUR_RESET, COLOUR_BOLD, COLOUR_DIM, COLOUR_RED, COLOUR_GREEN, COLOUR_YELLOW };

/* The escape sequence, or "" unless standard output is a terminal that wants colour. */
const char *colour(enum colour which);
void print_coloured(enum colour which, const char *format, ...) PRINTF_LIKE(2);
/* Prints each line of the text after an indent. */
void print_indented(int indent, const char *text);
/* Fills lines with the words of the text. The cursor is at the column already. */
void print_wrapped(int column, const char *text);
/* Prints an array of rows, each an array of strings, in columns. The first row is the heading. */
void print_table(const json_t *rows);

/* One line on standard error, if that is a terminal, which replaces the last. Clear it before printing. */
void progress(const char *format, ...) PRINTF_LIKE(1);
void progress_clear(void);

#endif
