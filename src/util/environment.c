#include "util/environment.h"

#include "os/process.h"
#include "os/thread.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char **snapshot;

static void take_snapshot(void)
{
    size_t count = 0, bytes = 0;
    char *const *live = os_environment();
    for (; live && live[count]; count++)
        bytes += strlen(live[count]) + 1;
    snapshot = (char **)calloc(1, (count + 1) * sizeof *snapshot + bytes);
    if (!snapshot)
        return;
    char *end = (char *)(snapshot + count + 1);
    for (size_t index = 0; index < count; index++) {
        snapshot[index] = end;
        end = stpcpy(end, live[index]) + 1;
    }
}

char *const *environment_variables(void)
{
    static struct os_once once;
    static char *const none[] = {NULL};
    os_once(&once, take_snapshot);
    return snapshot ? snapshot : none;
}

static const char *find_value(const char *name)
{
    size_t length = strlen(name);
    for (char *const *variable = environment_variables(); *variable; variable++)
        if (strncmp(*variable, name, length) == 0 && (*variable)[length] == '=')
            return *variable + length + 1;
    return NULL;
}

const char *environment_text(const char *name)
{
    const char *value = find_value(name);
    return value && *value ? value : NULL;
}

bool environment_is_set(const char *name)
{
    return find_value(name) != NULL;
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
