#include "device/cpu/imports.h"

#include "abi/cpu_imports.h"
#include "os/clock.h"

#ifdef __aarch64__
#define IMPORTS ARM_IMPORTS
#define JUMP(name) "hint 34\nb " #name "\n" /* bti c, for a driver that is built with guarded branches */
#else
#define IMPORTS X86_IMPORTS
#define JUMP(name) "jmp " #name "@PLT\n"
#endif

enum { JUMP_BYTES = 8 };

__attribute__((used)) uint64_t clarion_read_clock(void);
uint64_t clarion_read_clock(void)
{
    return clock_nanoseconds();
}

/* A table of jumps. With one of addresses, every program would look all of these functions up as it started. */
#define TABLE_ROW(name) ".balign 8\n" JUMP(name)
__asm__(".pushsection .text\n"
        ".balign 8\n"
        ".globl import_jumps\n"
        ".hidden import_jumps\n"
        "import_jumps:\n" IMPORTS(TABLE_ROW) ".popsection");

extern const char import_jumps[] __attribute__((visibility("hidden")));

uintptr_t import_address(uint32_t index)
{
    return (uintptr_t)import_jumps + index * JUMP_BYTES;
}
