#include "cli/support/strings.h"

#include "cli/support/terminal.h"
#include "os/shell.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *needed(void *memory)
{
    if (!memory) {
        fputs("clarion: out of memory\n", stderr);
        exit(STATUS_FAULT);
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return needed(calloc(count ? count : 1, size));
}

void *reallocate(void *memory, size_t count, size_t size)
{
    return needed(reallocarray(memory, count ? count : 1, size));
}

char *string_format_list(const char *format, va_list arguments)
{
    char *text;
    return needed(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *string_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = string_format_list(format, arguments);
    va_end(arguments);
    return text;
}

void string_append(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *tail = string_format_list(format, arguments);
    va_end(arguments);
    size_t length = *text ? strlen(*text) : 0, tail_size = strlen(tail) + 1;
    *text = reallocate(*text, length + tail_size, 1);
    memcpy(*text + length, tail, tail_size);
    free(tail);
}

/* The bytes in the first character, or 0 if it cannot be printed. */
static size_t printable_length(const char *text)
{
    unsigned char first = (unsigned char)*text;
    if (first < 0x80)
        return isprint(first) || first == '\n' || first == '\t';
    size_t length = strnlen(text, 2U + (first >= 0xe0) + (first >= 0xf0));
    json_t *valid = json_stringn(text, length);
    json_decref(valid);
    return valid ? length : 0;
}

char *string_printable(const char *text)
{
    static const char replacement[] = "\xef\xbf\xbd";
    char *result = allocate(strlen(text) + 1, sizeof replacement), *end = result;
    while (*text) {
        size_t length = printable_length(text);
        if (length)
            end = mempcpy(end, text, length);
        else if (*text != '\r')
            end = stpcpy(end, replacement);
        text += length ? length : 1;
    }
    return result;
}

char *string_shell_word(const char *text)
{
    return needed(os_shell_word(text));
}

char *string_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1024; unit++)
        value /= 1024;
    return string_format("%.*f %s", value < 100 && value != (double)(uint64_t)value, value, units[unit]);
}

char *string_trim(char *text)
{
    size_t start = 0, end = strlen(text);
    while (end && isspace((unsigned char)text[end - 1]))
        end--;
    while (start < end && isspace((unsigned char)text[start]))
        start++;
    memmove(text, text + start, end - start);
    text[end - start] = '\0';
    return text;
}

bool string_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool string_has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = strstr(list, word); at && *at; at = strstr(at + 1, word))
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
