/* The driver's half of device-side queues. Functions of this file stand in for the kernels, and make their calls. */
#include "abi/switchboard.h"
#include "gpus.h"

#include <sched.h>

enum { PARENT_ITEMS = 1, CHILD_ITEMS = 7, CHILDREN = 2 * MAILBOX_COUNT + 3, WAITS = 100 };

#define SOURCE                                                                                                         \
    "kernel void k(global long *out, long turn) {"                                                                     \
    "    enqueue_kernel(get_default_queue(), 0, ndrange_1D(7), ^{ *out += turn; }); }"

/* As clang lays it out. */
struct literal {
    uint64_t header[2];
    cl_long *out;
    cl_long turn;
};

struct enqueue_call {
    struct driver_call head;
    uint64_t rest[WAITS + sizeof(struct literal) / sizeof(uint64_t)];
};

static uint64_t call_driver(struct switchboard *board, const struct driver_call *call)
{
    struct mailbox *mailbox = (struct mailbox *)board->mailboxes + board->call_count++ % MAILBOX_COUNT;
    for (size_t sent = 0; sent < call->word_count; sent += MAILBOX_WORDS) {
        size_t count = call->word_count - sent < MAILBOX_WORDS ? call->word_count - sent : MAILBOX_WORDS;
        memcpy(mailbox->words, (const uint64_t *)call + sent, count * sizeof(uint64_t));
        __atomic_store_n(&mailbox->is_full, 1, __ATOMIC_RELEASE);
        while (__atomic_load_n(&mailbox->is_full, __ATOMIC_ACQUIRE))
            sched_yield();
    }
    return mailbox->result;
}

static uint64_t call_about_event(struct switchboard *board, enum event_action action, uint64_t event, void *times)
{
    return call_driver(board, &(struct driver_call){.word_count = sizeof(struct driver_call) / sizeof(uint64_t),
                                                    .function = CALL_ACT_ON_EVENT,
                                                    .question = action,
                                                    .handle = event,
                                                    .times = (uintptr_t)times});
}

/* A wait list is longer than a mailbox. Returns the child's event. */
static uint64_t enqueue(struct switchboard *board, cl_long *out, cl_long turn, uint64_t after)
{
    struct literal literal = {.out = out, .turn = turn};
    unsigned wait_count = after ? WAITS : 0;
    struct enqueue_call call = {{.word_count = sizeof call / sizeof(uint64_t) - WAITS + wait_count,
                                 .function = CALL_ENQUEUE,
                                 .handle = board->default_queue,
                                 .has_range = true,
                                 .has_wait_list = after != 0,
                                 .wait_count = wait_count,
                                 .wants_event = true,
                                 .range = {.work_dim = 1, .global_size = {CHILD_ITEMS}}},
                                {0}};
    for (unsigned i = 0; i < wait_count; i++)
        call.rest[i] = after;
    memcpy(call.rest + wait_count, &literal, sizeof literal);
    return call_driver(board, &call.head);
}

static bool forgets_its_event;

static cuda_result run_parent(struct switchboard *board, cl_long *out)
{
    out[3] = ((const struct block_shape *)(board + 1))->capture_bytes;
    uint64_t event = forgets_its_event ? call_about_event(board, EVENT_CREATE, 0, NULL) : 0;
    for (cl_long child = 0; child < CHILDREN; child++)
        event = enqueue(board, out, child, event);
    call_about_event(board, EVENT_CAPTURE, event, out + 1);
    return CUDA_SUCCESS;
}

/* A child counts only in its turn. */
static cuda_result run_kernel(const struct fake_launch *launch)
{
    cl_long *out = launch->arguments[0];
    if (launch->header.range.global_size[0] == PARENT_ITEMS)
        return run_parent(launch->header.switchboard, out);
    *out += launch->header.range.global_size[0] == CHILD_ITEMS && (cl_long)launch->arguments[1] == *out;
    return CUDA_SUCCESS;
}

static cl_int run_family(struct fixture *cl, cl_mem buffer)
{
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        0};
    own_queue(cl, clCreateCommandQueueWithProperties(cl->context, cl->device, properties, NULL));
    fake.kernel = run_kernel;
    fake.argument_size = 2 * sizeof(cl_long);
    cl_kernel kernel = build_kernel(cl, SOURCE, "-cl-std=CL2.0");
    cl_event event;
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    ASSERT_SUCCESS(clSetKernelArg(kernel, 1, sizeof(cl_long), &(cl_long){0}));
    ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, 0, NULL, &event));
    ASSERT_SUCCESS(clFinish(cl->queue));
    return STATUS_OF(own_event(cl, event));
}

GPU_TEST(children_run_in_their_order_with_what_they_captured)
{
    cl_long out[4] = {0};
    cl_mem buffer = create_buffer(cl, out, sizeof out);
    forgets_its_event = false;
    ASSERT_SUCCESS(run_family(cl, buffer));
    read_buffer(cl, buffer, out, sizeof out);
    assert_int_equal(out[0], CHILDREN);
    assert_in_range(out[1], 1, out[2]);
    assert_int_equal(out[3], sizeof(struct literal));
}

GPU_TEST(children_that_can_never_run_fail_their_command)
{
    listen_to_errors(cl);
    forgets_its_event = true;
    ASSERT_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, run_family(cl, create_buffer(cl, NULL, 32)));
    ASSERT_CONTAINS(last_message, "children wait for an event that never ends");
}
