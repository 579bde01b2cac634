#include "os/shell.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

const char os_list_separator[] = ":", os_null_device[] = "/dev/null";

char *os_shell_word(const char *text)
{
    static const char quote[] = "'\\''";
    bool plain = *text;
    for (const char *at = text; *at; at++)
        plain = plain && (isalnum((unsigned char)*at) || strchr("_-+=/.,:@", *at));
    char *word = plain ? strdup(text) : calloc(strlen(text) + 1, sizeof quote), *end = word;
    if (plain || !word)
        return word;
    *end++ = '\'';
    for (; *text; text++)
        end = *text == '\'' ? stpcpy(end, quote) : mempcpy(end, text, 1);
    *end = '\'';
    return word;
}
