#include "os/program.h"

#include "os/windows/command.h"
#include "os/windows/error.h"
#include "os/windows/spawn.h"
#include "os/windows/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 32768 };

static HANDLE inheritable(HANDLE handle)
{
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
}

bool start_in_job(const wchar_t *path, char *const *arguments, HANDLE output, HANDLE errors, DWORD limits,
                  HANDLE *process, HANDLE *job)
{
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inheritable(GetStdHandle(STD_INPUT_HANDLE)),
                          .hStdOutput = inheritable(output),
                          .hStdError = inheritable(errors)};
    PROCESS_INFORMATION started;
    wchar_t *line = command_line(arguments);
    fflush(NULL);
    bool has_started =
        line && checked(CreateProcessW(path, line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &start, &started));
    free(line);
    if (!has_started)
        return false;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION rules = {.BasicLimitInformation.LimitFlags =
                                                      limits | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    *process = started.hProcess;
    *job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(*job, JobObjectExtendedLimitInformation, &rules, sizeof rules);
    AssignProcessToJobObject(*job, *process);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    return true;
}

static bool is_batch_file(const wchar_t *path)
{
    const wchar_t *dot = wcsrchr(path, L'.');
    return dot && (_wcsicmp(dot, L".bat") == 0 || _wcsicmp(dot, L".cmd") == 0);
}

static bool search(const wchar_t *folders, const wchar_t *name, wchar_t found[LONGEST_PATH])
{
    DWORD length = SearchPathW(folders, name, NULL, LONGEST_PATH, found, NULL);
    return length && length < LONGEST_PATH && !(GetFileAttributesW(found) & FILE_ATTRIBUTE_DIRECTORY);
}

/* In the working folder and then on the PATH, as cmd.exe looks. Returns an errno value. */
static int find_program(const char *name, wchar_t found[LONGEST_PATH])
{
    static wchar_t folders[LONGEST_PATH] = L".;";
    GetEnvironmentVariableW(L"PATH", folders + 2, LONGEST_PATH - 2);
    static const char *const suffixes[] = {".exe", "", ".bat", ".cmd"};
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        char *file;
        if (asprintf(&file, "%s%s", name, suffixes[i]) < 0)
            return ENOMEM;
        wchar_t *wide = basename(file) == file ? wide_text(file) : wide_path(file);
        bool is_found = wide && search(basename(file) == file ? folders : L".", wide, found);
        free(wide);
        free(file);
        /* Windows would give a batch file to cmd.exe, which takes its arguments for commands. */
        if (is_found)
            return is_batch_file(found) ? ENOEXEC : 0;
    }
    return ENOENT;
}

/* Sets NAME=VALUE, and returns what sets it back. */
static char *exchange_variable(const char *setting)
{
    char *name = strndup(setting, strcspn(setting, "=")), *undoing = NULL;
    const char *old = name ? getenv(name) : NULL;
    if (name && asprintf(&undoing, "%s=%s", name, old ? old : "") >= 0)
        _putenv(setting);
    free(name);
    return undoing;
}

static bool start_with(const struct os_program *program, char **variables, const wchar_t *path, HANDLE *process,
                       HANDLE *job)
{
    if (!variables || !*variables) {
        HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
        HANDLE output = program->diverts_output ? errors : GetStdHandle(STD_OUTPUT_HANDLE);
        /* What the program itself starts may outlive it. */
        return start_in_job(path, program->arguments, output, errors, JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK, process,
                            job);
    }
    char *undoing = exchange_variable(*variables);
    bool has_started = undoing && start_with(program, variables + 1, path, process, job);
    int error = errno;
    if (undoing)
        _putenv(undoing);
    free(undoing);
    errno = error;
    return has_started;
}

/* The console sends Ctrl-C to the program as well. */
static BOOL WINAPI outlive(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

static int run(const struct os_program *program, DWORD *exit_code)
{
    static wchar_t path[LONGEST_PATH];
    int error = find_program(program->arguments[0], path);
    if (error)
        return error;
    HANDLE process, job;
    return_console();
    SetConsoleCtrlHandler(outlive, TRUE);
    if (start_with(program, program->variables, path, &process, &job)) {
        WaitForSingleObject(process, INFINITE);
        GetExitCodeProcess(process, exit_code);
        CloseHandle(process);
        CloseHandle(job);
    } else {
        error = errno;
    }
    SetConsoleCtrlHandler(outlive, FALSE);
    borrow_console();
    return error;
}

int os_program_run(const struct os_program *program, struct os_ending *ending)
{
    DWORD exit_code = 0;
    int error = run(program, &exit_code);
    *ending = ending_from_exit_code(exit_code);
    return error;
}

int os_program_become(char **arguments)
{
    DWORD exit_code = 0;
    int error = run(&(struct os_program){.arguments = arguments}, &exit_code);
    if (!error)
        ExitProcess(exit_code);
    return error;
}
