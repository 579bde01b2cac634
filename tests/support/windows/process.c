#include "support/process.h"

#include "os/install.h"
#include "os/path.h"
#include "os/windows/spawn.h"
#include "support/settings.h"
#include "support/windows/child.h"

#include <fcntl.h>
#include <unistd.h>

#define BODY_OPTION "--body"
#define CALL_VARIABLE "CLARION_TEST_CALL"

static bool is_in_body;

static char *program_start(void)
{
    return (char *)GetModuleHandleW(NULL);
}

static HANDLE start_self(wchar_t *line, HANDLE errors)
{
    fflush(NULL);
    STARTUPINFOW settings = {.cb = sizeof settings,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                             .hStdError = errors};
    wchar_t program[PATH_MAX];
    GetModuleFileNameW(NULL, program, PATH_MAX);
    PROCESS_INFORMATION child;
    if (!CreateProcessW(program, line, NULL, NULL, TRUE, DETACHED_PROCESS, NULL, NULL, &settings, &child))
        errx(EXIT_FAILURE, "cannot run a child process: error %lu", GetLastError());
    CloseHandle(child.hThread);
    return child.hProcess;
}

static DWORD finish(HANDLE process)
{
    DWORD code = EXIT_FAILURE;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &code);
    CloseHandle(process);
    return code;
}

bool run_in_child(bool (*function)(void *), void *argument)
{
    static int calls;
    char call[16];
    snprintf(call, sizeof call, "%d", calls++);
    const char *wanted = getenv(CALL_VARIABLE);
    if (wanted && strcmp(wanted, call) == 0)
        exit(function(argument) ? EXIT_SUCCESS : EXIT_FAILURE);
    if (wanted)
        return true;

    setenv(CALL_VARIABLE, call, 1);
    DWORD code = finish(start_self(GetCommandLineW(), GetStdHandle(STD_ERROR_HANDLE)));
    unsetenv(CALL_VARIABLE);
    if (code > EXIT_FAILURE)
        fprintf(stderr, "the test process ended with the code 0x%lx\n", code);
    return code == EXIT_SUCCESS;
}

void run_body_if_child(void)
{
    /* This C library has no buffers for lines, and would keep back even errors. */
    setvbuf(stdout, NULL, _IONBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);
    if (__argc != 5 || strcmp(__argv[1], BODY_OPTION) != 0)
        return;
    is_in_body = true;
    _setmode(STDERR_FILENO, O_BINARY);
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    unsetenv("CLARION_THREADS");
    unsetenv("CLARION_LOG");
    if (*__argv[3])
        setenv(__argv[3], __argv[4], 1);
    bool (*body)(void) = (bool (*)(void))(program_start() + strtoll(__argv[2], NULL, 10));
    exit(body() ? EXIT_SUCCESS : EXIT_FAILURE);
}

struct child_result run_new_process(const char *variable, const char *value, bool (*body)(void))
{
    static char errors[4096];
    char position[32];
    snprintf(position, sizeof position, "%td", (char *)body - program_start());
    wchar_t *line = command_line((char *[]){"test", BODY_OPTION, position, (char *)(variable ? variable : ""),
                                            (char *)(variable ? value : ""), NULL});
    HANDLE reading, writing;
    assert_true(CreatePipe(&reading, &writing, &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), NULL, TRUE}, 0));
    SetHandleInformation(reading, HANDLE_FLAG_INHERIT, 0);
    HANDLE child = start_self(line, writing);
    CloseHandle(writing);
    free(line);

    DWORD length = 0;
    for (DWORD got;
         length < sizeof errors - 1 && ReadFile(reading, errors + length, sizeof errors - 1 - length, &got, NULL);)
        length += got;
    errors[length] = '\0';
    CloseHandle(reading);
    return (struct child_result){finish(child), errors};
}

const char *in_new_process(const char *variable, const char *value, bool (*body)(void))
{
    struct child_result result = run_new_process(variable, value, body);
    if (result.code == EXIT_SKIPPED)
        skip();
    if (result.code != EXIT_SUCCESS)
        FAIL("the process ended with the code 0x%lx: %s", result.code, result.errors);
    return result.errors;
}

void need_compiler(void)
{
    if (!HAS_COMPILER && is_in_body)
        exit(EXIT_SKIPPED);
    if (!HAS_COMPILER)
        skip();
}

const char *build_folder(void)
{
    static char path[PATH_MAX];
    if (!path[0] && snprintf(path, sizeof path, "%s", os_own_file()))
        for (char *slash; (slash = strrchr(path, '/'));) {
            *slash = '\0';
            if (strcmp(slash + 1, "tests") == 0)
                break;
        }
    return path;
}

void *driver_symbol(const char *name)
{
    HMODULE driver = GetModuleHandleA("clarion.dll");
    if (!driver)
        FAIL("the driver is not loaded");
    return (void *)GetProcAddress(driver, name);
}

void make_cache_movable(void)
{
    setenv("CLARION_CACHE_DIR", "cache", 1);
    keep_cache_in(build_folder());
}

void keep_cache_in(const char *folder)
{
    assert_int_equal(chdir(folder), 0);
}

static void remove_entry(const char *name, void *folder)
{
    char *path;
    assert_true(asprintf(&path, "%s/%s", (const char *)folder, name) > 0);
    if (remove(path) != 0)
        remove_folder(path);
    free(path);
}

void remove_folder(const char *folder)
{
    os_list_folder(folder, remove_entry, (void *)folder);
    rmdir(folder);
}
