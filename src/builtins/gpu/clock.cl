/* Within a work-group, the multiprocessor's count of cycles is far finer than the GPU's timer. */
#include "builtins/types.h"

ulong cycles(void) __asm__("llvm.nvvm.read.ptx.sreg.clock64");

#define DEFINE_CLOCK(scope)                                                                                            \
    BUILTIN ulong __gpu_clock_read_##scope(void)                                                                       \
    {                                                                                                                  \
        return cycles();                                                                                               \
    }                                                                                                                  \
    BUILTIN uint2 __gpu_clock_read_hilo_##scope(void)                                                                  \
    {                                                                                                                  \
        return as_uint2(cycles());                                                                                     \
    }

DEFINE_CLOCK(work_group)
DEFINE_CLOCK(sub_group)
