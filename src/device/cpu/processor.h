/* What the driver does differently on each architecture: see processor_x86.c and processor_arm.c. */
#ifndef CLARION_DEVICE_CPU_PROCESSOR_H
#define CLARION_DEVICE_CPU_PROCESSOR_H

#include "abi/launch.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void processor_name(char *name, size_t size);

/* Its family, model and stepping. */
uint32_t processor_signature(void);

bool processor_is_intels(void);
/* See abi/variant.h. */
bool processor_has_late_avx512(void);

/* Round to nearest, keep denormals, trap nothing. Returns the thread's former mode and exception flags. */
uint64_t enter_kernel_float_mode(void);
void restore_float_state(uint64_t state);

/* Calls the entry with the first five arguments, and with the stack pointer at top. Debuggers can unwind through it. */
__attribute__((visibility("hidden"))) void call_on_stack(const void *arguments, const struct launch *launch,
                                                         uint64_t first, uint64_t end, const void *limit,
                                                         cpu_kernel_entry *entry, void *top);

#define DEFINE_CALL_ON_STACK(instructions)                                                                             \
    __asm__(".pushsection .text\n"                                                                                     \
            ".p2align 4\n"                                                                                             \
            ".globl call_on_stack\n"                                                                                   \
            ".hidden call_on_stack\n"                                                                                  \
            ".type call_on_stack, @function\n"                                                                         \
            "call_on_stack:\n"                                                                                         \
            ".cfi_startproc\n" instructions ".cfi_endproc\n"                                                           \
            ".size call_on_stack, . - call_on_stack\n"                                                                 \
            ".popsection")

#endif
