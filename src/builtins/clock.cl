/* cl_khr_kernel_clock. One clock serves every scope. */
#include "abi/primitives.h"
#include "builtins/types.h"

#define DEFINE_CLOCK(scope)                                                                                            \
    BUILTIN ulong clock_read_##scope(void)                                                                             \
    {                                                                                                                  \
        return clarion_read_clock();                                                                                   \
    }                                                                                                                  \
    BUILTIN uint2 clock_read_hilo_##scope(void)                                                                        \
    {                                                                                                                  \
        return as_uint2(clarion_read_clock());                                                                         \
    }

DEFINE_CLOCK(device)
DEFINE_CLOCK(work_group)
DEFINE_CLOCK(sub_group)
