#include "device/cpu/stack.h"

#include "device/cpu/processor.h"
#include "util/numbers.h"

#include <pthread.h>
#include <sys/mman.h>

#define GUARD_BYTES (64 * KIB)
#define SPARE_BYTES (256 * KIB) /* for the C library, and for the host's signal handlers */
#define MOST_BYTES_KEPT (128 * MIB)

struct stack {
    char *limit; /* its lowest address, just above the guard */
    size_t size;
};

static _Thread_local struct stack thread_stack;
static pthread_key_t stack_key;
static bool has_stack_key;

static void free_stack(void *pointer)
{
    struct stack *stack = pointer;
    if (stack->limit)
        munmap(stack->limit - GUARD_BYTES, GUARD_BYTES + stack->size);
    *stack = (struct stack){0};
}

static void create_stack_key(void)
{
    has_stack_key = pthread_key_create(&stack_key, free_stack) == 0;
}

static bool grow_stack(struct stack *stack, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_stack_key);
    if (!has_stack_key || pthread_setspecific(stack_key, stack) != 0)
        return false;
    free_stack(stack);
    size = round_up(size, MIB);
    char *block = mmap(NULL, GUARD_BYTES + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (block == MAP_FAILED)
        return false;
    *stack = (struct stack){block + GUARD_BYTES, size};
    if (mprotect(stack->limit, size, PROT_READ | PROT_WRITE) == 0)
        return true;
    free_stack(stack);
    return false;
}

bool run_groups(const struct cpu_kernel *kernel, const struct launch_work *launch, uint64_t first, uint64_t end)
{
    struct stack *stack = &thread_stack;
    size_t needed = launch->stack_bytes + SPARE_BYTES;
    if (stack->size < needed && !grow_stack(stack, needed))
        return false;
    uint64_t float_state = enter_kernel_float_mode();
    call_on_stack(launch->arguments, &launch->range, first, end, stack->limit, kernel->entry,
                  stack->limit + stack->size);
    restore_float_state(float_state);
    if (stack->size > MOST_BYTES_KEPT)
        free_stack(stack);
    return true;
}
