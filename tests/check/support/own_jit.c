/* Gives check-host a JIT compiler of its own, as far as gdb can tell. */
#include <stdio.h>

struct {
    unsigned version, action;
    void *changed, *first;
} __jit_debug_descriptor __attribute__((visibility("default"))) = {.version = 1};

static unsigned calls;

__attribute__((visibility("default"), noinline)) void __jit_debug_register_code(void)
{
    calls++;
}

__attribute__((destructor)) static void report(void)
{
    if (!calls && !__jit_debug_descriptor.action && !__jit_debug_descriptor.changed && !__jit_debug_descriptor.first)
        puts("the host's JIT is as it was");
}
