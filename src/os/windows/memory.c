#include "os/memory.h"

#include "os/windows/error.h"
#include "util/numbers.h"

#include <errno.h>
#include <malloc.h>
#include <string.h>

#define PAGE_BYTES (4 * KIB)
#define STACK_GUARD_BYTES (64 * KIB) /* machine_code.c knows this too. */

/* Addresses come before the pages, at least as many as `lead`, and cannot be accessed. */
static char *allocate(size_t size, size_t alignment, size_t lead)
{
    size_t total;
    errno = ENOMEM;
    if (__builtin_add_overflow(size, lead + alignment, &total))
        return NULL;
    char *block = VirtualAlloc(NULL, total, MEM_RESERVE, PAGE_NOACCESS);
    if (!block)
        return NULL;
    char *start = (char *)round_up((uintptr_t)block + lead, alignment);
    if (VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE))
        return start;
    VirtualFree(block, 0, MEM_RELEASE);
    return NULL;
}

/* The start of those addresses. */
static MEMORY_BASIC_INFORMATION lead_of(const char *start)
{
    MEMORY_BASIC_INFORMATION facts = {0};
    VirtualQuery(start - 1, &facts, sizeof facts);
    VirtualQuery(facts.AllocationBase, &facts, sizeof facts);
    return facts;
}

/* Large pages take a privilege, and Windows sets memory aside even for pages that are never touched. */
void *os_pages_allocate(size_t size, size_t alignment, __attribute__((unused)) unsigned wishes)
{
    return allocate(size, max_size(alignment, PAGE_BYTES), PAGE_BYTES);
}

/* Tells the system what to do with an exception in the code that follows. Positions count from this structure. */
struct code_table {
    RUNTIME_FUNCTION function;
    struct {
        uint8_t version_and_flags, prologue_size, code_count, frame;
        DWORD handler;
    } unwinding;
    struct __attribute__((packed)) {
        uint8_t load[2];
        PEXCEPTION_ROUTINE target;
        uint8_t jump[2];
    } handler;
};

void os_pages_free(void *start, size_t size)
{
    if (!size)
        return;
    MEMORY_BASIC_INFORMATION lead = lead_of(start);
    if (lead.State == MEM_COMMIT)
        RtlDeleteFunctionTable(&((struct code_table *)lead.BaseAddress)->function);
    VirtualFree(lead.BaseAddress, 0, MEM_RELEASE);
}

/* The system cannot unwind a kernel, and would follow whatever its stack holds. This is what it does once no function
 * has handled an exception, so the application's crash reporter and a debugger get their turn. */
static EXCEPTION_DISPOSITION treat_as_unhandled(EXCEPTION_RECORD *record, __attribute__((unused)) void *frame,
                                                CONTEXT *context, __attribute__((unused)) void *dispatcher)
{
    LONG verdict = UnhandledExceptionFilter(&(EXCEPTION_POINTERS){record, context});
    if (verdict == EXCEPTION_CONTINUE_EXECUTION)
        return ExceptionContinueExecution;
    if (verdict == EXCEPTION_CONTINUE_SEARCH)
        RaiseFailFastException(record, context, 0);
    TerminateProcess(GetCurrentProcess(), record->ExceptionCode);
    return ExceptionContinueSearch;
}

static bool make_runnable(void *start, size_t size)
{
    DWORD previous;
    return checked(VirtualProtect(start, size, PAGE_EXECUTE_READ, &previous) &&
                   FlushInstructionCache(GetCurrentProcess(), start, size));
}

bool os_pages_make_code(char *start, size_t size, __attribute__((unused)) const char *path)
{
    enum { VERSION = 1, HAS_HANDLER = 1 << 3 };
    struct code_table *table = VirtualAlloc(lead_of(start).BaseAddress, sizeof *table, MEM_COMMIT, PAGE_READWRITE);
    if (!checked(table != NULL))
        return false;
    DWORD position = (DWORD)(start - (char *)table);
    *table = (struct code_table){
        {position, position + (DWORD)size, offsetof(struct code_table, unwinding)},
        {.version_and_flags = VERSION | HAS_HANDLER, .handler = offsetof(struct code_table, handler)},
        {{0x48, 0xb8}, treat_as_unhandled, {0xff, 0xe0}}, /* mov $target, %rax; jmp *%rax */
    };
    errno = ENOMEM;
    return make_runnable(table, sizeof *table) && make_runnable(start, size) &&
           RtlAddFunctionTable(&table->function, 1, (uintptr_t)table);
}

char *os_stack_allocate(size_t size)
{
    return allocate(size, PAGE_BYTES, STACK_GUARD_BYTES);
}

void os_stack_free(char *limit, size_t size)
{
    os_pages_free(limit, size);
}

size_t os_address_limit(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullAvailPageFile : SIZE_MAX;
}

void *os_aligned_allocate(size_t alignment, size_t size)
{
    return _aligned_malloc(size, alignment);
}

void os_aligned_free(void *block)
{
    _aligned_free(block);
}

struct os_mapping os_mapping_at(uint64_t address)
{
    enum { WRITABLE = PAGE_READWRITE | PAGE_WRITECOPY | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY };
    MEMORY_BASIC_INFORMATION facts;
    if (!VirtualQuery((const void *)address, &facts, sizeof facts) || facts.State != MEM_COMMIT ||
        facts.Protect & (PAGE_NOACCESS | PAGE_GUARD))
        return (struct os_mapping){0};
    return (struct os_mapping){(uintptr_t)facts.BaseAddress, facts.RegionSize, facts.Protect & WRITABLE};
}

bool os_copy_if_readable(void *to, uintptr_t from, size_t size)
{
    return ReadProcessMemory(GetCurrentProcess(), (const void *)from, to, size, NULL);
}
