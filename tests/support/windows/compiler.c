#include "support/compiler.h"

#include "support/checks.h"

#include <stdatomic.h>
#include <windows.h>

static atomic_long pipes;

/* The service and each job have a pipe. */
static HANDLE count_pipe(const char *name, DWORD access, DWORD mode, DWORD instances, DWORD out, DWORD in, DWORD time,
                         SECURITY_ATTRIBUTES *attributes)
{
    pipes++;
    return CreateNamedPipeA(name, access, mode, instances, out, in, time, attributes);
}

/* The first call puts the counter in the driver's table of imports. */
long compiler_activity(void)
{
    char *driver = (char *)GetModuleHandleA("clarion.dll");
    if (!driver)
        FAIL("the driver is not loaded");
    const IMAGE_NT_HEADERS *headers = (void *)(driver + ((IMAGE_DOS_HEADER *)driver)->e_lfanew);
    IMAGE_DATA_DIRECTORY table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT];
    void **imports = (void **)(driver + table.VirtualAddress);
    for (size_t index = 0; index < table.Size / sizeof *imports; index++)
        if (imports[index] == (void *)CreateNamedPipeA) {
            assert_true(VirtualProtect(&imports[index], sizeof *imports, PAGE_READWRITE, &(DWORD){0}));
            imports[index] = (void *)count_pipe;
        }
    return pipes;
}
