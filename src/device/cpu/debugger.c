/* gdb's interface for JIT compilers: a list of symbol files, and a function on which gdb keeps a breakpoint. */
#include "device/cpu/observers.h"

#include "os/library.h"
#include "os/process.h"
#include "toolchain/inspection.h"
#include "util/lock.h"

enum action { NO_ACTION, ADD_CODE, REMOVE_CODE };

/* gdb looks for these names in each library. They are exported so that it finds them in a stripped driver, and
 * -Bsymbolic keeps them apart from those of any other JIT in the process. */
__attribute__((visibility("default"))) struct code_list __jit_debug_descriptor = {.version = 1};

__attribute__((visibility("default"), noinline)) void __jit_debug_register_code(void)
{
    __asm__ volatile("" : : : "memory");
}

static struct lock lock;

/* If the executable has a list too, gdb takes ours for a copy, and reads each change there. Only a run that is for
 * the debugger borrows it. */
static struct code_list *list_that_gdb_reads(void)
{
    static struct code_list *list;
    if (!list && chosen_inspections() & INSPECTION_DEBUG)
        list = os_executable_variable("__jit_debug_descriptor");
    if (!list)
        list = &__jit_debug_descriptor;
    return list;
}

static void announce(enum action action, struct shown_code *code)
{
    struct code_list *list = list_that_gdb_reads(), before = *list;
    list->action = action;
    list->changed = code;
    __jit_debug_register_code();
    list->action = before.action;
    list->changed = before.changed;
}

static void lock_list(void)
{
    lock_acquire(&lock);
}

static void unlock_list(void)
{
    lock_release(&lock);
}

__attribute__((constructor)) static void watch_forks(void)
{
    os_watch_forks(lock_list, unlock_list, unlock_list);
}

void show_to_debugger(struct shown_code *code)
{
    lock_list();
    code->previous = NULL;
    code->next = __jit_debug_descriptor.first;
    if (code->next)
        code->next->previous = code;
    __jit_debug_descriptor.first = code;
    announce(ADD_CODE, code);
    unlock_list();
}

void hide_from_debugger(struct shown_code *code)
{
    lock_list();
    *(code->previous ? &code->previous->next : &__jit_debug_descriptor.first) = code->next;
    if (code->next)
        code->next->previous = code->previous;
    announce(REMOVE_CODE, code);
    unlock_list();
}
