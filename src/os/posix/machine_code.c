#include "os/machine_code.h"

/* Debuggers can unwind through it. */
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

#if defined(__x86_64__)
DEFINE_CALL_ON_STACK("push %rbp\n"
                     ".cfi_def_cfa_offset 16\n"
                     ".cfi_offset %rbp, -16\n"
                     "mov %rsp, %rbp\n"
                     ".cfi_def_cfa_register %rbp\n"
                     "mov 16(%rbp), %rsp\n"
                     "call *%r9\n"
                     "leave\n"
                     ".cfi_def_cfa %rsp, 8\n"
                     "ret\n");
#elif defined(__aarch64__)
DEFINE_CALL_ON_STACK("stp x29, x30, [sp, #-16]!\n"
                     ".cfi_def_cfa_offset 16\n"
                     ".cfi_offset x29, -16\n"
                     ".cfi_offset x30, -8\n"
                     "mov x29, sp\n"
                     ".cfi_def_cfa_register x29\n"
                     "mov sp, x6\n"
                     "blr x5\n"
                     "mov sp, x29\n"
                     "ldp x29, x30, [sp], #16\n"
                     ".cfi_def_cfa sp, 0\n"
                     ".cfi_restore x29\n"
                     ".cfi_restore x30\n"
                     "ret\n");
#endif
