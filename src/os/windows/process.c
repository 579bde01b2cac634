#include "os/process.h"

#include "os/library.h"
#include "os/thread.h"
#include "os/windows/text.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

uint32_t os_process_id(void)
{
    return GetCurrentProcessId();
}

static char process_name[MAX_PATH];

static void find_process_name(void)
{
    snprintf(process_name, sizeof process_name, "%s", basename(os_library_path(GetModuleHandleW(NULL))));
    char *suffix = strrchr(process_name, '.');
    if (suffix && strcasecmp(suffix, ".exe") == 0)
        *suffix = '\0';
}

const char *os_process_name(void)
{
    static struct os_once once;
    os_once(&once, find_process_name);
    return process_name;
}

void os_watch_forks(__attribute__((unused)) void (*before)(void), __attribute__((unused)) void (*in_parent)(void),
                    __attribute__((unused)) void (*in_child)(void))
{
}

/* Not the C library's list: an application may have another C library, which tells only the system of a change. */
char *const *os_environment(void)
{
    static _Thread_local char **list;
    for (char **variable = list; variable && *variable; variable++)
        free(*variable);
    free((void *)list);

    wchar_t *block = GetEnvironmentStringsW();
    size_t count = 0;
    for (const wchar_t *variable = block; variable && *variable; variable += wcslen(variable) + 1)
        count++;
    char **next = list = (char **)calloc(count + 1, sizeof *list);
    for (const wchar_t *variable = block; list && variable && *variable; variable += wcslen(variable) + 1) {
        /* The case of a name means nothing here, and the source asks in capitals. */
        *next = narrow_text(variable);
        for (char *letter = *next; letter && *letter && *letter != '='; letter++)
            if (*letter >= 'a' && *letter <= 'z')
                *letter -= 'a' - 'A';
        next += *next != NULL;
    }
    FreeEnvironmentStringsW(block);
    return list;
}

/* msvcrt.dll has one locale for all threads. Most applications have another C library, and so leave it as C. */
void *os_begin_plain_output(FILE *stream)
{
    _lock_file(stream);
    if (strcmp(localeconv()->decimal_point, ".") == 0)
        return NULL;
    char *previous = strdup(setlocale(LC_NUMERIC, NULL));
    if (previous)
        setlocale(LC_NUMERIC, "C");
    return previous;
}

void os_end_plain_output(FILE *stream, void *state)
{
    if (state)
        setlocale(LC_NUMERIC, state);
    free(state);
    _unlock_file(stream);
}
