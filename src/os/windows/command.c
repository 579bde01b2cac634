#include "os/command.h"

#include "os/install.h"
#include "os/windows/command.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>

static UINT users_code_page;

void borrow_console(void)
{
    users_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
}

void return_console(void)
{
    if (users_code_page)
        SetConsoleOutputCP(users_code_page);
    users_code_page = 0;
}

/* Unlike an exit handler, this also runs after _Exit and Ctrl-C. */
static void NTAPI watch_process(void *module, DWORD event, void *reserved)
{
    (void)module, (void)reserved;
    if (event == DLL_PROCESS_DETACH)
        return_console();
}
__attribute__((section(".CRT$XLY"), used)) static const PIMAGE_TLS_CALLBACK process_watcher = watch_process;

bool os_command_prepare(void)
{
    run_if_isolated();
    borrow_console();
    _setmode(_fileno(stdin), _O_BINARY);
    return true;
}

char *os_command_path(void)
{
    errno = ENOENT;
    return *os_own_file() ? strdup(os_own_file()) : NULL;
}

/* A console that cannot be made to obey escape sequences counts as a file. */
bool os_is_terminal(FILE *stream)
{
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode;
    return GetConsoleMode(console, &mode) && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* This changes both the C library's list and the system's. */
void os_set_variable(const char *name, const char *value)
{
    _putenv_s(name, value ? value : "");
}

struct thread {
    void *(*function)(void *item);
    void *item;
    HANDLE handle;
};

static unsigned WINAPI run_thread(void *data)
{
    const struct thread *thread = data;
    thread->function(thread->item);
    return 0;
}

int os_run_threads(void *(*function)(void *item), void *items, size_t count, size_t item_size)
{
    struct thread *threads = calloc(count, sizeof *threads);
    int error = threads ? 0 : ENOMEM;
    size_t started = 0;
    while (!error && started < count) {
        struct thread *thread = &threads[started];
        *thread = (struct thread){.function = function, .item = (char *)items + started * item_size};
        thread->handle = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
        error = thread->handle ? 0 : EAGAIN;
        started += !error;
    }
    for (size_t index = 0; index < started; index++) {
        WaitForSingleObject(threads[index].handle, INFINITE);
        CloseHandle(threads[index].handle);
    }
    free(threads);
    return error;
}

static LONG WINAPI own_handler(EXCEPTION_POINTERS *exception)
{
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

/* Each C library has signals of its own. The one handler that they share is that for exceptions. */
void os_catch_signals(void)
{
    SetUnhandledExceptionFilter(own_handler);
}

void os_list_lost_signals(void (*visit)(const char *name, void *data), void *data)
{
    if (SetUnhandledExceptionFilter(own_handler) != own_handler)
        visit("SetUnhandledExceptionFilter", data);
}
