/* Memory and strings. Running out of memory ends the command, so nothing here returns NULL. */
#ifndef CLARION_CLI_SUPPORT_STRINGS_H
#define CLARION_CLI_SUPPORT_STRINGS_H

#include "util/numbers.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* Zeroed. */
void *allocate(size_t count, size_t size);
void *reallocate(void *memory, size_t count, size_t size);

/* The caller frees the results. */
char *string_format(const char *format, ...) PRINTF_LIKE(1);
char *string_format_list(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));
/* Valid UTF-8 that is safe on a terminal: other bytes, and controls but for tab and newline, become U+FFFD. */
char *string_printable(const char *text);
/* One word to this system's shell, for commands that are shown to the user. */
char *string_shell_word(const char *text);
/* Such as "1.5 GiB". */
char *string_bytes(uint64_t bytes);

/* Grows *text, which may start as NULL. */
void string_append(char **text, const char *format, ...) PRINTF_LIKE(2);

/* Removes white space from both ends, in place. */
char *string_trim(char *text);
bool string_starts_with(const char *text, const char *prefix);
bool string_ends_with(const char *text, const char *suffix);
/* Whether a list separated by spaces, such as a device's extensions, holds the word. */
bool string_has_word(const char *list, const char *word);
/* The ending of an English plural: "" or "s". */
const char *plural(size_t count);

#endif
