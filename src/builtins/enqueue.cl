/* Enqueueing kernels from kernels. Queues and events are integers here, so some functions spell out their symbols. */
#include "abi/enqueue.h"

#include "builtins/types.h"

_Static_assert(sizeof(struct child_range) == sizeof(ndrange_t), "the driver reads an ndrange_t");

HELPER ndrange_t make_range(uint count, const private size_t *offset, const private size_t *size,
                            const private size_t *local_size)
{
    ndrange_t range = {.workDimension = count};
#pragma unroll
    for (uint i = 0; i < count; i++) {
        range.globalWorkOffset[i] = offset ? offset[i] : 0;
        range.globalWorkSize[i] = size[i];
        range.localWorkSize[i] = local_size ? local_size[i] : 0;
    }
    return range;
}

#define DEFINE_RANGES(count, type, address_of)                                                                         \
    BUILTIN ndrange_t ndrange_##count##D(type size)                                                                    \
    {                                                                                                                  \
        return make_range(count, 0, address_of size, 0);                                                               \
    }                                                                                                                  \
    BUILTIN ndrange_t ndrange_##count##D(type size, type local_size)                                                   \
    {                                                                                                                  \
        return make_range(count, 0, address_of size, address_of local_size);                                           \
    }                                                                                                                  \
    BUILTIN ndrange_t ndrange_##count##D(type offset, type size, type local_size)                                      \
    {                                                                                                                  \
        return make_range(count, address_of offset, address_of size, address_of local_size);                           \
    }
DEFINE_RANGES(1, size_t, &)
DEFINE_RANGES(2, const private size_t *, )
DEFINE_RANGES(3, const private size_t *, )

bool is_event(ulong event) __asm__("_Z14is_valid_event12ocl_clkevent");
bool is_event(ulong event)
{
    return clarion_act_on_event(EVENT_TEST, event, 0, 0);
}

/* What enqueue_kernel is lowered to: see compiler/link/blocks.c. */
int __clarion_block_enqueue(ulong queue, const struct child_range *range, uint wait_count, const ulong *wait_list,
                            ulong *event, ulong block, const void *captures, const ulong *local_sizes)
{
    /* Checked mode does not see what the driver reads, so the list is read here first. It ends at a bad entry. */
    for (uint i = 0; wait_list && i < wait_count; i++)
        if (!is_event(wait_list[i]))
            wait_count = i + 1;
    struct child_request request = {queue, block, range, captures, local_sizes, wait_list, wait_count, event != 0};
    long result = clarion_enqueue(&request);
    if (event)
        *event = max(result, 0L);
    return min(result, 0L);
}

uint __clarion_block_query(uint query, ulong block, const struct child_range *range)
{
    return clarion_query_block(query, block, range);
}

int mark(ulong queue, uint wait_count, const ulong *wait_list,
         ulong *event) __asm__("_Z14enqueue_marker9ocl_queuejPU3AS4K12ocl_clkeventPU3AS4S0_");
int mark(ulong queue, uint wait_count, const ulong *wait_list, ulong *event)
{
    return __clarion_block_enqueue(queue, 0, wait_count, wait_list, event, 0, 0, 0);
}

ulong default_queue(void) __asm__("_Z17get_default_queuev");
ulong default_queue(void)
{
    return clarion_default_queue();
}

ulong create(void) __asm__("_Z17create_user_eventv");
ulong create(void)
{
    return clarion_act_on_event(EVENT_CREATE, 0, 0, 0);
}

void retain(ulong event) __asm__("_Z12retain_event12ocl_clkevent");
void retain(ulong event)
{
    clarion_act_on_event(EVENT_RETAIN, event, 0, 0);
}

void release(ulong event) __asm__("_Z13release_event12ocl_clkevent");
void release(ulong event)
{
    clarion_act_on_event(EVENT_RELEASE, event, 0, 0);
}

void set_status(ulong event, int status) __asm__("_Z21set_user_event_status12ocl_clkeventi");
void set_status(ulong event, int status)
{
    clarion_act_on_event(EVENT_SET, event, status, 0);
}

void capture(ulong event, int name,
             global ulong *times) __asm__("_Z28capture_event_profiling_info12ocl_clkeventiPU3AS1v");
void capture(ulong event, int name, global ulong *times)
{
    /* On a GPU, what the driver stores arrives only after this launch. */
    for (int i = 0; i < 2; i++)
        times[i] = clarion_act_on_event(EVENT_TIME, event, i, 0);
    if (!times[0])
        clarion_act_on_event(EVENT_CAPTURE, event, 0, times);
}

/* For CLK_NULL_QUEUE and CLK_NULL_EVENT, of which clang's own definitions give invalid code. */
ulong __clarion_no_queue(void)
{
    return 0;
}

ulong __clarion_no_event(void)
{
    return 0;
}
