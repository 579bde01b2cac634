#include "device/cpu/imports.h"

#include "abi/cpu_imports.h"

#ifdef __aarch64__
#define IMPORTS ARM_IMPORTS
#else
#define IMPORTS X86_IMPORTS
#endif

/* Only the addresses matter, and no header declares the compiler's own routines. */
#define DECLARE_IMPORT(name) void import_##name(void) __asm__(#name);
IMPORTS(DECLARE_IMPORT)

uintptr_t import_address(uint32_t index)
{
#define IMPORT_ROW(name) import_##name,
    static void (*const functions[])(void) = {IMPORTS(IMPORT_ROW)};
    return (uintptr_t)functions[index];
}
