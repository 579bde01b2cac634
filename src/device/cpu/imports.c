#include "device/cpu/imports.h"

#include "abi/cpu_imports.h"
#include "os/clock.h"
#include "os/machine_code.h"

#ifdef __aarch64__
#define IMPORTS ARM_IMPORTS
#define JUMP "hint 34\nb " /* bti c, for a driver that is built with guarded branches */
#else
#define IMPORTS X86_IMPORTS
#define JUMP "jmp "
#endif

enum { JUMP_BYTES = 8 };

__attribute__((used)) SYSTEM_V uint64_t clarion_read_clock(void);
SYSTEM_V uint64_t clarion_read_clock(void)
{
    return clock_nanoseconds();
}

/* A table of jumps. With one of addresses, every program would look all of these functions up as it started. */
#define LIBRARY_ROW(name) ".balign 8\n" JUMP SYSTEM_V_PREFIX #name "\n"
#define OWN_ROW(name) ".balign 8\n" JUMP #name "\n"
__asm__(".pushsection .text\n"
        ".balign 8\n"
        "import_jumps:\n" IMPORTS(LIBRARY_ROW, OWN_ROW) ".popsection");

extern const char import_jumps[] __attribute__((visibility("hidden")));

uintptr_t import_address(uint32_t index)
{
    return (uintptr_t)import_jumps + index * JUMP_BYTES;
}
