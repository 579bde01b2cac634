/* The service's own side. */
#include "os/service.h"

#include "os/windows/handles.h"
#include "os/windows/pipe.h"
#include "os/windows/service.h"
#include "util/numbers.h"

#include <signal.h>
#include <stdlib.h>

#include <psapi.h> /* It needs windows.h first. */

#define FAIL_FAST 0xC0000409
#define MILLISECONDS_PER_SECOND 1000
/* An answer need not free what it allocates, so a server retires when it has grown by this much. */
#define MOST_GROWTH (64 * MIB)

static LONG end_by_exception(EXCEPTION_POINTERS *exception)
{
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

/* Too little stack is then left to look for another handler. */
static LONG end_if_overflow(EXCEPTION_POINTERS *exception)
{
    bool is_overflow = exception->ExceptionRecord->ExceptionCode == STATUS_STACK_OVERFLOW;
    return is_overflow ? end_by_exception(exception) : EXCEPTION_CONTINUE_SEARCH;
}

static void end_by_abort(__attribute__((unused)) int signal)
{
    /* NOLINTNEXTLINE(bugprone-signal-handler): abort calls this like any other function */
    TerminateProcess(GetCurrentProcess(), FAIL_FAST);
}

/* With no dialogue, report or debugger, and with an exit code that tells the cause. */
static void crash_quietly(void)
{
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    AddVectoredExceptionHandler(TRUE, end_if_overflow);
    SetUnhandledExceptionFilter(end_by_exception);
    _set_error_mode(_OUT_TO_STDERR);
    signal(SIGABRT, end_by_abort);
}

static size_t own_size(void)
{
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters.PagefileUsage;
}

/* Returns false once the application has gone. */
static bool accept_invitation(HANDLE input, void (*answer)(struct os_handle *), struct os_handle *channel)
{
    struct invitation invitation;
    wchar_t *folder = pipe_receive(input, &invitation, sizeof invitation) ? malloc(invitation.folder_size) : NULL;
    bool is_invited = folder && pipe_receive(input, folder, invitation.folder_size);
    if (is_invited) {
        *channel = handle_from(invitation.channel);
        prepare_workers(folder, invitation.folder_size);
        answer(channel);
    }
    free(folder);
    return is_invited;
}

bool os_serve(void (*answer)(struct os_handle *channel), unsigned idle_seconds)
{
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    char role = 0;
    if (!pipe_count(input) || !pipe_receive(input, &role, 1) || (role != ROLE_SERVER && role != ROLE_WORKER))
        return false;
    crash_quietly();
    if (role == ROLE_WORKER)
        become_worker(input);

    size_t most_size = own_size() + MOST_GROWTH;
    struct os_handle channel = {0};
    while (own_size() < most_size && pipe_await(&input, 1, NULL, 0, idle_seconds * MILLISECONDS_PER_SECOND) &&
           accept_invitation(input, answer, &channel))
        os_handle_close(&channel);
    /* Before the system closes a channel that came too late, so that the application does not ask here again. */
    CloseHandle(input);
    return true;
}
