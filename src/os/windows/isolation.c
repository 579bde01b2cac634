/* There is no fork. The program starts itself again, and its command line names shared memory that holds the order. */
#include "os/isolation.h"

#include "os/command.h"
#include "os/install.h"
#include "os/path.h"
#include "os/places.h"
#include "os/windows/command.h"
#include "os/windows/error.h"
#include "os/windows/files.h"
#include "os/windows/spawn.h"
#include "os/windows/text.h"
#include "util/numbers.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#define ISOLATED_OPTION "--isolated"

enum { PIPE_SIZE = 1 << 20, PEEK_MILLISECONDS = 10, REAP_MILLISECONDS = 2000 };

struct order {
    uintptr_t function; /* from os_isolate, as the new process may be loaded elsewhere */
    HANDLE messages;
    _Alignas(16) char data[];
};

static SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};

void run_if_isolated(void)
{
    if (__argc != 3 || strcmp(__argv[1], ISOLATED_OPTION) != 0)
        return;
    struct order *order = MapViewOfFile((HANDLE)strtoull(__argv[2], NULL, 10), FILE_MAP_WRITE, 0, 0, 0);
    if (!order)
        return;
    /* A crash is reported by the parent, and not in a dialogue. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    os_catch_signals();
    SetHandleInformation(order->messages, HANDLE_FLAG_INHERIT, 0);
    FILE *messages = _fdopen(_open_osfhandle((intptr_t)order->messages, _O_WRONLY | _O_BINARY), "wb");
    ((os_isolated_function *)(order->function + (uintptr_t)os_isolate))(messages, order->data);
    _Exit(0);
}

static HANDLE write_order(os_isolated_function *function, HANDLE messages, const void *data, size_t size)
{
    uint64_t whole = sizeof(struct order) + size;
    HANDLE memory =
        CreateFileMappingW(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE, (DWORD)(whole >> 32), (DWORD)whole, NULL);
    struct order *order = memory ? MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, 0) : NULL;
    if (!checked(order != NULL)) {
        CloseHandle(memory);
        return NULL;
    }
    *order = (struct order){(uintptr_t)function - (uintptr_t)os_isolate, messages};
    memcpy(order->data, data, size);
    UnmapViewOfFile(order);
    return memory;
}

static HANDLE make_output_file(void)
{
    char *start;
    if (asprintf(&start, "%s/clarion-output-", os_temporary_folder()) < 0)
        return NULL;
    char *path = os_make_temporary_file(start);
    HANDLE file = path ? open_path(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE) : NULL;
    free(path);
    free(start);
    return file;
}

bool os_isolate(struct os_isolated *isolated, os_isolated_function *function, void *data, size_t size)
{
    HANDLE reading, writing, process, job;
    if (!checked(CreatePipe(&reading, &writing, &inherited, PIPE_SIZE)))
        return false;
    SetHandleInformation(reading, HANDLE_FLAG_INHERIT, 0);
    HANDLE output = make_output_file(), order = output ? write_order(function, writing, data, size) : NULL;
    char number[24];
    snprintf(number, sizeof number, "%zu", (size_t)order);
    wchar_t *path = order ? wide_path(os_own_file()) : NULL;
    bool has_started = path && start_in_job(path, (char *[]){"clarion", ISOLATED_OPTION, number, NULL}, output, output,
                                            JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, &process, &job);
    free(path);
    CloseHandle(order);
    CloseHandle(writing);
    if (!has_started) {
        CloseHandle(output);
        CloseHandle(reading);
        return false;
    }
    *isolated = (struct os_isolated){(intptr_t)process, (intptr_t)job, (intptr_t)reading, (intptr_t)output, true};
    return true;
}

/* A nameless pipe cannot be waited for. */
size_t os_isolated_read(struct os_isolated *isolated, char *bytes, size_t capacity, unsigned milliseconds)
{
    HANDLE pipe = (HANDLE)isolated->messages;
    for (unsigned waited = 0;; waited += PEEK_MILLISECONDS) {
        DWORD count = 0;
        if (PeekNamedPipe(pipe, NULL, 0, NULL, &count, NULL) && count)
            return ReadFile(pipe, bytes, (DWORD)min_size(count, capacity), &count, NULL) ? count : 0;
        if (waited >= milliseconds || WaitForSingleObject((HANDLE)isolated->process, PEEK_MILLISECONDS) != WAIT_TIMEOUT)
            return 0;
    }
}

bool os_isolated_has_ended(const struct os_isolated *isolated)
{
    return WaitForSingleObject((HANDLE)isolated->process, 0) != WAIT_TIMEOUT;
}

/* Lines end as they do elsewhere. */
static void read_end(HANDLE handle, char *text, size_t capacity)
{
    struct os_file file = {(intptr_t)handle};
    struct os_file_status status;
    size_t length = os_file_status(file, &status) ? min_size(status.size, capacity - 1) : 0, kept = 0;
    if (length && !os_file_read(file, status.size - length, text, length))
        length = 0;
    for (size_t i = 0; i < length; i++)
        if (text[i] != '\r' || i + 1 == length || text[i + 1] != '\n')
            text[kept++] = text[i];
    text[kept] = '\0';
}

struct os_ending os_isolated_finish(struct os_isolated *isolated, char *output, size_t capacity)
{
    HANDLE process = (HANDLE)isolated->process;
    DWORD exit_code = 0;
    TerminateJobObject((HANDLE)isolated->group, EXIT_FAILURE);
    TerminateProcess(process, EXIT_FAILURE);
    /* A process that is stuck inside a kernel driver cannot die, so the wait has a limit. */
    WaitForSingleObject(process, REAP_MILLISECONDS);
    GetExitCodeProcess(process, &exit_code);
    read_end((HANDLE)isolated->output, output, capacity);
    const intptr_t handles[] = {isolated->process, isolated->group, isolated->messages, isolated->output};
    for (size_t i = 0; i < ARRAY_LENGTH(handles); i++)
        CloseHandle((HANDLE)handles[i]);
    return ending_from_exit_code(exit_code);
}

void os_isolated_forget_output(void)
{
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    fflush(NULL);
    SetFilePointer(output, 0, NULL, FILE_BEGIN);
    SetEndOfFile(output);
}

void os_isolated_recall_output(char *output, size_t capacity)
{
    fflush(NULL);
    read_end(GetStdHandle(STD_OUTPUT_HANDLE), output, capacity);
}
