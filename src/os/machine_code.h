/* Kernels follow the System V calling convention on every system. This is how they meet the driver's own code. */
#ifndef CLARION_OS_MACHINE_CODE_H
#define CLARION_OS_MACHINE_CODE_H

/* SYSTEM_V marks a function that a kernel calls, or that is a kernel. The prefix makes the name of such a function from
 * that of one in the C library or in the compiler's. */
#ifdef _WIN32
#define SYSTEM_V __attribute__((sysv_abi))
#define SYSTEM_V_PREFIX "system_v_"
#define CONSTANT_SECTION ".rdata"
#else
#define SYSTEM_V
#define SYSTEM_V_PREFIX ""
#define CONSTANT_SECTION ".rodata"
#endif

#ifndef __OPENCL_C_VERSION__
#include <stdint.h>

/* Calls the entry with the first five arguments, on a stack from os_stack_allocate that runs from limit to top. */
__attribute__((visibility("hidden"))) SYSTEM_V void call_on_stack(const void *arguments, const void *launch,
                                                                  uint64_t first, uint64_t end, const void *limit,
                                                                  void (*entry)(void), void *top);
#endif

#endif
