#include "util/environment.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *environment_text(const char *name)
{
    const char *text = secure_getenv(name);
    return text && *text ? text : NULL;
}

bool environment_flag(const char *name, bool fallback)
{
    const char *text = environment_text(name);
    return text ? strcmp(text, "0") != 0 : fallback;
}

size_t environment_number(const char *name, size_t low, size_t high, size_t fallback)
{
    const char *text = environment_text(name);
    if (!text)
        return fallback;
    char *end = NULL;
    errno = 0;
    unsigned long long number = strtoull(text, &end, 10);
    if (!errno && !*end && !strchr(text, '-') && number >= low && number <= high)
        return (size_t)number;
    fprintf(stderr, "clarion: ignoring %s=%s: it must be a number from %zu to %zu\n", name, text, low, high);
    return fallback;
}
