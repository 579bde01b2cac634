#include "os/windows/service.h"

#include "os/thread.h"
#include "os/windows/error.h"
#include "os/windows/pipe.h"

#include <stdlib.h>

static wchar_t system_folder[MAX_PATH];

static void find_system_folder(void)
{
    GetSystemDirectoryW(system_folder, MAX_PATH);
}

const wchar_t *neutral_folder(void)
{
    static struct os_once once;
    os_once(&once, find_system_folder);
    return system_folder;
}

static HANDLE create_process(const struct helper_start *start, HANDLE streams[2])
{
    STARTUPINFOEXW settings = {.StartupInfo = {.cb = sizeof settings,
                                               .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                                               .hStdInput = streams[0],
                                               .hStdOutput = streams[1],
                                               .hStdError = streams[1]}};
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    settings.lpAttributeList = malloc(size);
    if (!settings.lpAttributeList)
        return NULL;
    DWORD flags = DETACHED_PROCESS | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT, mode;
    PROCESS_INFORMATION created = {0};
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode); /* no dialogue about a damaged file */
    if (checked(InitializeProcThreadAttributeList(settings.lpAttributeList, 1, 0, &size) &&
                UpdateProcThreadAttribute(settings.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                          (void *)streams, 2 * sizeof *streams, NULL, NULL) &&
                CreateProcessW(start->program, start->command_line, NULL, NULL, TRUE, flags, start->environment,
                               neutral_folder(), &settings.StartupInfo, &created)))
        CloseHandle(created.hThread);
    SetThreadErrorMode(mode, NULL);
    free(settings.lpAttributeList);
    return created.hProcess;
}

static HANDLE inheritable_copy(HANDLE handle)
{
    HANDLE self = GetCurrentProcess(), copy = NULL;
    checked(DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS));
    return copy;
}

bool helper_start(struct helper *helper, const struct helper_start *start)
{
    HANDLE ends[2];
    if (!pipe_create(ends, false))
        return false;
    *helper = (struct helper){NULL, ends[0]};
    HANDLE streams[] = {inheritable_copy(ends[1]), inheritable_copy(start->output)};
    if (streams[0] && streams[1] && pipe_send(helper->input, &(char){(char)start->role}, 1))
        helper->process = create_process(start, streams);
    CloseHandle(ends[1]);
    for (int index = 0; index < 2; index++)
        if (streams[index])
            CloseHandle(streams[index]);
    if (!helper->process) {
        helper_close(helper);
        return false;
    }
    /* Until it has work, it ends by itself when this process does. */
    if (start->job)
        AssignProcessToJobObject(start->job, helper->process);
    return true;
}

void helper_close(struct helper *helper)
{
    if (helper->process)
        CloseHandle(helper->process);
    if (helper->input)
        CloseHandle(helper->input);
    *helper = (struct helper){0};
}

HANDLE helper_give(const struct helper *helper, HANDLE handle)
{
    HANDLE copy = NULL;
    checked(DuplicateHandle(GetCurrentProcess(), handle, helper->process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS));
    return copy;
}
