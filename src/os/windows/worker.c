#include "os/worker.h"

#include "os/install.h"
#include "os/windows/error.h"
#include "os/windows/pipe.h"
#include "os/windows/service.h"
#include "os/windows/spawn.h"
#include "os/windows/text.h"

#include <errno.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <psapi.h> /* It needs windows.h first. */

/* A server's message to its spare. The folder's path and the task follow. */
struct order {
    DWORD edition;
    ptrdiff_t work; /* from the start of the program, which may lie elsewhere in the worker */
    HANDLE files[MOST_FILES], is_done;
    size_t folder_size, task_size;
};

const bool os_workers_are_copies = false;

static struct helper spare, busy;
static HANDLE is_done;
static const wchar_t *workers_folder;
static size_t workers_folder_size;

static char *program_start(void)
{
    return (char *)GetModuleHandleW(NULL);
}

/* When it was linked. The program's file may have been replaced since the server started. */
static DWORD program_edition(void)
{
    LONG headers = ((const IMAGE_DOS_HEADER *)program_start())->e_lfanew;
    return ((const IMAGE_NT_HEADERS64 *)(program_start() + headers))->FileHeader.TimeDateStamp;
}

/* The system ends its processes when this one's handle closes. */
static HANDLE create_job(void)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    if (job)
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

static bool have_spare(void)
{
    static HANDLE job;
    if (spare.process && !pipe_is_broken(spare.input))
        return true;
    helper_close(&spare);
    if (!job)
        job = create_job();
    wchar_t *program = wide_path(os_own_file()), *line = _wcsdup(GetCommandLineW());
    struct helper_start start = {ROLE_WORKER, program, line, NULL, (HANDLE)_get_osfhandle(_fileno(stderr)), job};
    bool is_started = program && line && helper_start(&spare, &start);
    free(program);
    free(line);
    return is_started;
}

void prepare_workers(const wchar_t *folder, size_t folder_size)
{
    workers_folder = folder;
    workers_folder_size = folder_size;
}

bool os_worker_start(struct os_worker *worker, os_work *work, const void *task, size_t task_size)
{
    errno = ENOSYS;
    if (!workers_folder || busy.process || !have_spare())
        return false;
    if (!is_done && !checked((is_done = CreateEventW(NULL, TRUE, FALSE, NULL)) != NULL))
        return false;
    ResetEvent(is_done);
    busy = spare;
    spare = (struct helper){0};
    worker->process = (int)GetProcessId(busy.process);

    struct order order = {.edition = program_edition(),
                          .work = (char *)work - program_start(),
                          .is_done = helper_give(&busy, is_done),
                          .folder_size = workers_folder_size,
                          .task_size = task_size};
    for (int number = 0; number < MOST_FILES; number++)
        order.files[number] = file_writing_end(number) ? helper_give(&busy, file_writing_end(number)) : NULL;
    /* If it has ended, waiting will tell how. */
    if (pipe_send(busy.input, &order, sizeof order) && pipe_send(busy.input, workers_folder, workers_folder_size))
        pipe_send(busy.input, task, task_size);
    have_spare();
    return true;
}

static _Noreturn void end_with(UINT status)
{
    for (;;)
        TerminateProcess(GetCurrentProcess(), status);
}

static void *receive(HANDLE input, size_t size)
{
    void *bytes = malloc(size);
    if (!bytes)
        end_with(STATUS_NO_MEMORY);
    if (!pipe_receive(input, bytes, size))
        end_with(EXIT_FAILURE);
    return bytes;
}

void become_worker(HANDLE input)
{
    const struct order *order = receive(input, sizeof *order);
    const wchar_t *folder = receive(input, order->folder_size);
    const void *task = receive(input, order->task_size);
    for (int number = 0; number < MOST_FILES; number++)
        if (order->files[number] && !file_adopt(number, order->files[number]))
            end_with(EXIT_FAILURE);
    if (order->edition != program_edition()) {
        fputs("error: the compiler was replaced while it ran; build again\n", stderr);
        end_with(EXIT_FAILURE);
    }
    SetCurrentDirectoryW(folder);
    ((os_work *)(program_start() + order->work))(task, order->task_size);
    /* The application may delete its folder as soon as it has the answer. */
    SetCurrentDirectoryW(neutral_folder());
    SetEvent(order->is_done);
    end_with(EXIT_SUCCESS);
}

bool os_worker_wait(struct os_worker *worker, unsigned milliseconds)
{
    files_collect((HANDLE[]){is_done, busy.process}, milliseconds);
    if (WaitForSingleObject(is_done, 0) == WAIT_OBJECT_0)
        return true;
    DWORD code;
    if (WaitForSingleObject(busy.process, 0) != WAIT_OBJECT_0 || !GetExitCodeProcess(busy.process, &code))
        return false;
    /* Any other end is another process's doing, such as the Task Manager's. */
    struct os_ending ending = ending_from_exit_code(code);
    bool is_own_end =
        WaitForSingleObject(is_done, 0) == WAIT_OBJECT_0 || (code == EXIT_FAILURE && os_file_size(_fileno(stderr)));
    if (!ending.signal && !is_own_end)
        ending = ending_from_exit_code(STATUS_NO_MEMORY);
    worker->status = ending.signal ? -ending.signal : ending.status;
    return true;
}

bool os_worker_is_too_large(const struct os_worker *worker)
{
    PROCESS_MEMORY_COUNTERS counters;
    return GetProcessMemoryInfo(busy.process, &counters, sizeof counters) &&
           counters.PagefileUsage > worker->most_bytes;
}

/* What it still wrote would go to the next worker's files. */
void os_worker_stop(struct os_worker *worker)
{
    if (!worker->process)
        return;
    if (WaitForSingleObject(is_done, 0) != WAIT_OBJECT_0 && TerminateProcess(busy.process, EXIT_FAILURE))
        WaitForSingleObject(busy.process, INFINITE);
    helper_close(&busy);
    worker->process = 0;
}
