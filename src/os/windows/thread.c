#include "os/thread.h"

#include "os/library.h"
#include "os/windows/groups.h"
#include "util/numbers.h"

#include <process.h>
#include <stdatomic.h>
#include <stdlib.h>

/* As on Linux, whatever the application's file asks for. Only what is touched takes memory. */
#define STACK_BYTES (8 * MIB)

struct start {
    void *(*function)(void *argument);
    void *argument;
};

static unsigned run_thread(void *data)
{
    struct start start = *(struct start *)data;
    free(data);
    start.function(start.argument);
    return 0;
}

bool os_thread_start(void *(*function)(void *argument), void *argument, const struct cores *cores)
{
    static _Atomic unsigned next_rank;
    struct start *start = malloc(sizeof *start);
    if (!start)
        return false;
    *start = (struct start){function, argument};
    HANDLE thread = (HANDLE)_beginthreadex(NULL, STACK_BYTES, run_thread, start,
                                           CREATE_SUSPENDED | STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!thread) {
        free(start);
        return false;
    }
    /* A thread stays in one group, so each group gets threads in proportion to its cores. */
    if (cores && cores_count(cores)) {
        GROUP_AFFINITY group = group_of_rank(cores, atomic_fetch_add(&next_rank, 1));
        SetThreadGroupAffinity(thread, &group, NULL);
    }
    ResumeThread(thread);
    CloseHandle(thread);
    return true;
}

void os_thread_set_name(const char *name)
{
    /* mingw-w64 10 cannot import it. */
    HRESULT (*describe)(HANDLE, const wchar_t *) = (HRESULT (*)(HANDLE, const wchar_t *))os_library_symbol(
        GetModuleHandleW(L"kernel32.dll"), "SetThreadDescription");
    wchar_t wide[16];
    if (describe && MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, ARRAY_LENGTH(wide)))
        describe(GetCurrentThread(), wide);
}

uint32_t os_thread_id(void)
{
    return GetCurrentThreadId();
}

unsigned os_thread_core(void)
{
    PROCESSOR_NUMBER core;
    GetCurrentProcessorNumberEx(&core);
    return (unsigned)core.Group * CORES_IN_WORD + core.Number;
}

void os_thread_yield(void)
{
    SwitchToThread();
}

/* No wait here lets a thread be cancelled. */
int os_thread_defer_cancelling(void)
{
    return 0;
}

void os_thread_allow_cancelling(__attribute__((unused)) int state)
{
}

void os_once(struct os_once *once, void (*function)(void))
{
    BOOL is_first;
    if (InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_first, NULL) && is_first) {
        function();
        InitOnceComplete((INIT_ONCE *)once, 0, NULL);
    }
}

struct os_farewell os_farewell_create(void (*function)(void *argument))
{
    DWORD key = FlsAlloc(function);
    return (struct os_farewell){key != FLS_OUT_OF_INDEXES, key};
}

bool os_farewell_request(struct os_farewell farewell, void *argument)
{
    return farewell.exists && FlsSetValue(farewell.key, argument);
}
