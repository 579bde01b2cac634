#include "device/cpu/stack.h"

#include "device/cpu/processor.h"
#include "os/memory.h"
#include "os/thread.h"
#include "util/numbers.h"

#define SPARE_BYTES (256 * KIB) /* for the C library, and for the host's signal handlers */
#define MOST_BYTES_KEPT (128 * MIB)

struct stack {
    char *limit; /* its lowest address */
    size_t size;
    const struct launch_work *launch;
};

static _Thread_local struct stack thread_stack;
static struct os_farewell farewell;

static void free_stack(void *pointer)
{
    struct stack *stack = pointer;
    if (stack->limit)
        os_stack_free(stack->limit, stack->size);
    *stack = (struct stack){0};
}

static void create_farewell(void)
{
    farewell = os_farewell_create(free_stack);
}

static bool grow_stack(struct stack *stack, size_t size)
{
    static struct os_once once;
    os_once(&once, create_farewell);
    if (!os_farewell_request(farewell, stack))
        return false;
    free_stack(stack);
    size = round_up(size, MIB);
    stack->limit = os_stack_allocate(size);
    stack->size = stack->limit ? size : 0;
    return stack->limit != NULL;
}

bool run_groups(const struct cpu_kernel *kernel, const struct launch_work *launch, uint64_t first, uint64_t end)
{
    struct stack *stack = &thread_stack;
    size_t needed = launch->stack_bytes + SPARE_BYTES;
    if (stack->size < needed && !grow_stack(stack, needed))
        return false;
    stack->launch = launch;
    uint64_t float_state = enter_kernel_float_mode();
    call_on_stack(launch->arguments, &launch->range, first, end, stack->limit, (void (*)(void))kernel->entry,
                  stack->limit + stack->size);
    restore_float_state(float_state);
    if (stack->size > MOST_BYTES_KEPT)
        free_stack(stack);
    return true;
}

struct memory_range kernel_stack(void)
{
    return (struct memory_range){thread_stack.limit, .size = thread_stack.size};
}

const struct launch_work *running_launch(void)
{
    return thread_stack.launch;
}
