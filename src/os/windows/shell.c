#include "os/shell.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

const char os_list_separator[] = ";", os_null_device[] = "NUL";

/* For cmd.exe, where nothing within quotation marks is special but a percent sign. */
char *os_shell_word(const char *text)
{
    bool plain = *text;
    for (const char *at = text; *at; at++)
        plain = plain && (isalnum((unsigned char)*at) || strchr("_-+/\\.:@", *at));
    char *word = plain ? strdup(text) : calloc(strlen(text) + 1, sizeof "\"^%\""), *end = word;
    if (plain || !word)
        return word;
    *end++ = '"';
    for (size_t backslashes = 0;; text++) {
        if (!*text || strchr("\"%", *text))
            end = (char *)memset(end, '\\', backslashes) + backslashes;
        if (!*text)
            break;
        backslashes = *text == '\\' ? backslashes + 1 : 0;
        end = stpcpy(end, *text == '%' ? "\"^%\"" : (char[]){*text, *text == '"' ? '"' : '\0', '\0'});
    }
    *end = '"';
    return word;
}
