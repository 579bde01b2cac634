/* Commands on a GPU's streams: their order, their cost in calls of CUDA, and their failures. */
#include "gpus.h"

GPU_TEST(commands_join_the_stream_at_once_and_cost_one_call_each)
{
    cl_mem buffer = create_buffer(cl, NULL, 64);
    unsigned records = CALLS(cuEventRecord), fills = CALLS(cuMemsetD8Async);
    fake.is_paused = true;
    for (unsigned char value = 1; value <= 100; value++)
        ASSERT_SUCCESS(fill_with(cl->queue, buffer, value, 64, NULL, NULL));
    fills = CALLS(cuMemsetD8Async) - fills;
    fake.is_paused = false;
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_int_equal(fills, 100);
    assert_int_equal(CALLS(cuEventRecord), records);
    assert_holds(cl, cl->queue, buffer, "dddd", 4);
}

GPU_TEST(a_user_event_or_another_queue_keeps_a_command_out_of_the_stream)
{
    cl_mem buffer = create_buffer(cl, NULL, 4);
    cl_command_queue other = create_queue(cl, 0);
    cl_event gate = create_gate(cl), first;
    unsigned fills = CALLS(cuMemsetD8Async);
    fake.is_paused = true;
    ASSERT_SUCCESS(fill_with(cl->queue, buffer, 'a', 4, gate, NULL));
    ASSERT_SUCCESS(fill_with(cl->queue, buffer, 'b', 3, NULL, &first));
    ASSERT_SUCCESS(fill_with(other, buffer, 'c', 2, own_event(cl, first), NULL));
    unsigned while_shut = CALLS(cuMemsetD8Async) - fills;
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    unsigned while_paused = CALLS(cuMemsetD8Async) - fills;
    fake.is_paused = false;
    assert_holds(cl, other, buffer, "ccba", 4);
    assert_int_equal(while_shut, 0);
    assert_int_equal(while_paused, 2);
}

GPU_TEST(a_failed_command_ends_after_those_ahead_of_it)
{
    cl_mem buffer = create_buffer(cl, NULL, 4);
    cl_event gate = create_gate(cl), failed;
    fake.is_paused = true;
    ASSERT_SUCCESS(fill_with(cl->queue, buffer, 'a', 4, NULL, NULL));
    ASSERT_SUCCESS(fill_with(cl->queue, buffer, 'b', 3, gate, &failed));
    ASSERT_SUCCESS(clSetUserEventStatus(gate, -1));
    ASSERT_SUCCESS(fill_with(cl->queue, buffer, 'c', 2, own_event(cl, failed), NULL));
    ASSERT_SUCCESS(fill_with(cl->queue, buffer, 'd', 1, NULL, NULL));
    cl_int status_while_paused = STATUS_OF(failed);
    fake.is_paused = false;
    assert_holds(cl, cl->queue, buffer, "daaa", 4);
    assert_true(status_while_paused > CL_COMPLETE);
    assert_int_equal(STATUS_OF(failed), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

GPU_TEST(a_write_sees_what_a_read_ahead_of_it_brings)
{
    const size_t sizes[] = {16, 3 * MIB};
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        size_t size = sizes[index];
        unsigned char *bytes = numbered_bytes(cl, size), *between = allocate(cl, size);
        cl_mem from = create_buffer(cl, bytes, size), to = buffer_with_flags(cl, 0, size, NULL);
        fake.is_paused = true;
        ASSERT_SUCCESS(clEnqueueReadBuffer(cl->queue, from, CL_FALSE, 0, size, between, NO_EVENTS));
        ASSERT_SUCCESS(clEnqueueWriteBuffer(cl->queue, to, CL_FALSE, 0, size, between, NO_EVENTS));
        fake.is_paused = false;
        assert_holds(cl, cl->queue, to, bytes, size);
    }
}

GPU_TEST(more_small_transfers_than_there_are_slots_keep_their_order)
{
    enum { COUNT = 200 };
    unsigned char *bytes = numbered_bytes(cl, COUNT), *read = allocate(cl, COUNT);
    cl_mem buffer = buffer_with_flags(cl, 0, COUNT, NULL);
    fake.is_paused = true;
    for (size_t index = 0; index < COUNT; index++)
        ASSERT_SUCCESS(clEnqueueWriteBuffer(cl->queue, buffer, CL_FALSE, index, 1, bytes + index, NO_EVENTS));
    for (size_t index = 0; index < COUNT; index++)
        ASSERT_SUCCESS(clEnqueueReadBuffer(cl->queue, buffer, CL_FALSE, index, 1, read + index, NO_EVENTS));
    fake.is_paused = false;
    ASSERT_SUCCESS(clFinish(cl->queue));
    ASSERT_ARRAYS_EQUAL(read, bytes, COUNT);
}

#define TIME_OF(event, name) QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_##name)

GPU_TEST(profiled_times_lie_in_order_on_the_hosts_clock)
{
    cl_command_queue queue = create_queue(cl, CL_QUEUE_PROFILING_ENABLE);
    cl_mem buffer = buffer_with_flags(cl, 0, MIB, NULL);
    cl_event events[4];
    cl_ulong last, now;
    ASSERT_SUCCESS(clGetHostTimer(cl->device, &last));
    ASSERT_SUCCESS(fill_with(queue, buffer, 1, MIB, NULL, &events[0]));
    ASSERT_SUCCESS(clEnqueueMarkerWithWaitList(queue, 0, NULL, &events[1]));
    ASSERT_SUCCESS(fill_with(queue, buffer, 2, MIB, NULL, &events[2]));
    ASSERT_SUCCESS(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, MIB, allocate(cl, MIB), 0, NULL, &events[3]));
    ASSERT_SUCCESS(clGetHostTimer(cl->device, &now));
    for (size_t index = 0; index < COUNT_OF(events); index++) {
        cl_event event = own_event(cl, events[index]);
        assert_true(TIME_OF(event, SUBMIT) <= TIME_OF(event, START) && last <= TIME_OF(event, START));
        assert_true(index == 1 || TIME_OF(event, START) < TIME_OF(event, END));
        last = TIME_OF(event, END);
    }
    assert_true(last <= now);
}

GPU_TEST(a_call_that_cuda_refuses_fails_its_command_and_spares_the_queue)
{
    listen_to_errors(cl);
    cl_mem buffer = create_buffer(cl, "abc", 4);
    cl_event refused, behind;
    fake.is_paused = true;
    ASSERT_SUCCESS(fill_with(cl->queue, buffer, 'x', 1, NULL, NULL));
    fake.next_result[FAKE_cuMemsetD8Async] = CUDA_OUT_OF_MEMORY;
    ASSERT_SUCCESS(fill_with(cl->queue, buffer, 'y', 2, NULL, &refused));
    ASSERT_SUCCESS(fill_with(cl->queue, buffer, 'z', 3, NULL, &behind));
    fake.is_paused = false;
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_int_equal(STATUS_OF(own_event(cl, refused)), CL_OUT_OF_RESOURCES);
    assert_int_equal(STATUS_OF(own_event(cl, behind)), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ASSERT_CONTAINS(last_message, "a transfer: CUDA_ERROR_OUT_OF_MEMORY");
    assert_holds(cl, cl->queue, buffer, "xbc", 4);
}

struct latecomer {
    cl_command_queue queue;
    cl_mem buffer;
    cl_event after, event;
    _Atomic bool is_enqueued;
};

static void CL_CALLBACK enqueue_latecomer(__attribute__((unused)) cl_event event, __attribute__((unused)) cl_int status,
                                          void *data)
{
    struct latecomer *late = data;
    fill_with(late->queue, late->buffer, 'l', 3, late->after, &late->event);
    late->is_enqueued = true;
}

GPU_TEST(a_command_fails_if_it_waits_for_one_that_a_failure_has_reached_but_not_ended)
{
    struct latecomer late = {.queue = cl->queue, .buffer = create_buffer(cl, "abc", 4)};
    cl_event refused;
    fake.is_paused = true;
    ASSERT_SUCCESS(fill_with(cl->queue, late.buffer, 'x', 1, NULL, NULL));
    fake.next_result[FAKE_cuMemsetD8Async] = CUDA_OUT_OF_MEMORY;
    ASSERT_SUCCESS(fill_with(cl->queue, late.buffer, 'y', 2, NULL, &refused));
    ASSERT_SUCCESS(fill_with(cl->queue, late.buffer, 'z', 3, NULL, &late.after));
    own_event(cl, late.after);
    ASSERT_SUCCESS(clSetEventCallback(own_event(cl, refused), CL_COMPLETE, enqueue_latecomer, &late));
    fake.is_paused = false;
    AWAIT(late.is_enqueued);
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_int_equal(STATUS_OF(own_event(cl, late.event)), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_holds(cl, cl->queue, late.buffer, "xbc", 4);
}

GPU_TEST(a_failure_reaches_a_command_that_a_user_event_keeps_out_of_the_stream)
{
    const cl_command_queue queues[] = {cl->queue, create_queue(cl, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
    for (size_t index = 0; index < COUNT_OF(queues); index++) {
        cl_mem buffer = create_buffer(cl, "abc", 4);
        cl_event gate = create_gate(cl), refused, held;
        fake.is_paused = true;
        ASSERT_SUCCESS(fill_with(queues[index], buffer, 'x', 1, NULL, NULL));
        fake.next_result[FAKE_cuMemsetD8Async] = CUDA_OUT_OF_MEMORY;
        ASSERT_SUCCESS(fill_with(queues[index], buffer, 'y', 2, NULL, &refused));
        const cl_event waits[] = {gate, own_event(cl, refused)};
        ASSERT_SUCCESS(clEnqueueFillBuffer(queues[index], buffer, "z", 1, 0, 3, 2, waits, &held));
        fake.is_paused = false;
        ASSERT_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &refused));
        ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
        ASSERT_SUCCESS(clFinish(queues[index]));
        assert_int_equal(STATUS_OF(own_event(cl, held)), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        assert_holds(cl, queues[index], buffer, "xbc", 4);
    }
}

GPU_TEST(out_of_order_a_refused_command_fails_only_those_that_depend_on_it)
{
    cl_command_queue queue = create_queue(cl, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem buffer = create_buffer(cl, "abc", 4), other = create_buffer(cl, "abc", 4);
    cl_event gate = create_gate(cl), ahead, refused, child, grandchild, unrelated, held;
    fake.is_paused = true;
    ASSERT_SUCCESS(fill_with(queue, other, 'u', 3, NULL, &ahead));
    fake.next_result[FAKE_cuMemsetD8Async] = CUDA_OUT_OF_MEMORY;
    ASSERT_SUCCESS(fill_with(queue, buffer, 'x', 1, NULL, &refused));
    ASSERT_SUCCESS(fill_with(queue, buffer, 'y', 2, own_event(cl, refused), &child));
    ASSERT_SUCCESS(fill_with(queue, other, 'v', 2, own_event(cl, ahead), &unrelated));
    ASSERT_SUCCESS(fill_with(queue, buffer, 'z', 3, own_event(cl, child), &grandchild));
    const cl_event waits[] = {gate, own_event(cl, unrelated)};
    ASSERT_SUCCESS(clEnqueueFillBuffer(queue, other, "w", 1, 0, 1, 2, waits, &held));
    fake.is_paused = false;
    ASSERT_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &refused));
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_SUCCESS(clFinish(queue));
    assert_int_equal(STATUS_OF(own_event(cl, grandchild)), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(STATUS_OF(own_event(cl, held)), CL_COMPLETE);
    assert_holds(cl, queue, buffer, "abc", 4);
    assert_holds(cl, queue, other, "wvu", 4);
}
