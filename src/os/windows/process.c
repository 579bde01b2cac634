#include "os/process.h"

#include "os/library.h"
#include "os/thread.h"
#include "os/windows/text.h"

#include <io.h>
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

struct plain_output {
    char *locale; /* the application's, unless that will do */
    bool lends_buffer;
    char buffer[BUFSIZ];
};

/* msvcrt.dll has one locale for all threads. Most applications have another C library, and so leave it as C. It gives a
 * console no buffer, and mingw's printf would then write each character apart. */
void *os_begin_plain_output(FILE *stream)
{
    _lock_file(stream);
    struct plain_output *state = calloc(1, sizeof *state);
    if (!state)
        return NULL;
    if (strcmp(localeconv()->decimal_point, ".") != 0 && (state->locale = strdup(setlocale(LC_NUMERIC, NULL))))
        setlocale(LC_NUMERIC, "C");
    state->lends_buffer = _isatty(_fileno(stream)) && stream->_bufsiz < BUFSIZ &&
                          setvbuf(stream, state->buffer, _IOFBF, sizeof state->buffer) == 0;
    return state;
}

void os_end_plain_output(FILE *stream, void *opaque)
{
    struct plain_output *state = opaque;
    if (state) {
        if (state->lends_buffer)
            setvbuf(stream, NULL, _IONBF, 0);
        if (state->locale)
            setlocale(LC_NUMERIC, state->locale);
        free(state->locale);
        free(state);
    }
    _unlock_file(stream);
}
