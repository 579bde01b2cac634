/* Windows has no signals. Exceptions get the numbers that their like have on Linux, and the same words. */
#include "os/program.h"
#include "os/windows/spawn.h"

enum { INTERRUPT = 2, ILLEGAL = 4, TRAP = 5, ABORT = 6, BUS_ERROR = 7, ARITHMETIC = 8, KILL = 9, BAD_ACCESS = 11 };

/* windows.h lacks these. */
#define FAIL_FAST 0xC0000409
#define HEAP_CORRUPTION 0xC0000374
#define CXX_EXCEPTION 0xE06D7363

static int signal_of(DWORD code)
{
    if (code >= STATUS_FLOAT_DENORMAL_OPERAND && code <= STATUS_INTEGER_OVERFLOW)
        return ARITHMETIC;
    switch (code) {
    case STATUS_ACCESS_VIOLATION:
    case STATUS_GUARD_PAGE_VIOLATION:
    case STATUS_STACK_OVERFLOW: return BAD_ACCESS;
    case STATUS_ILLEGAL_INSTRUCTION:
    case STATUS_PRIVILEGED_INSTRUCTION: return ILLEGAL;
    case STATUS_IN_PAGE_ERROR:
    case STATUS_DATATYPE_MISALIGNMENT: return BUS_ERROR;
    case STATUS_BREAKPOINT: return TRAP;
    case STATUS_CONTROL_C_EXIT: return INTERRUPT;
    case STATUS_NO_MEMORY: return KILL;
    case FAIL_FAST:
    case HEAP_CORRUPTION:
    case CXX_EXCEPTION: return ABORT;
    default: return 0;
    }
}

struct os_ending ending_from_exit_code(DWORD code)
{
    int signal = signal_of(code);
    return (struct os_ending){signal ? 0 : (int)code, signal};
}

const char *os_signal_meaning(int signal)
{
    switch (signal) {
    case INTERRUPT: return "Interrupt";
    case ILLEGAL: return "Illegal instruction";
    case TRAP: return "Trace/breakpoint trap";
    case ABORT: return "Aborted";
    case BUS_ERROR: return "Bus error";
    case ARITHMETIC: return "Floating point exception";
    case KILL: return "Killed";
    case BAD_ACCESS: return "Segmentation fault";
    default: return "Unknown exception";
    }
}

bool os_signal_is_kill(int signal)
{
    return signal == KILL;
}
