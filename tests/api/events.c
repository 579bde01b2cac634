/* The order of commands, events and their callbacks. */
#include "support/objects.h"

#include <pthread.h>

#ifdef __SANITIZE_THREAD__
#define LONG_CHAIN 10000 /* it makes each event thirty times as slow */
#else
#define LONG_CHAIN 200000
#endif

/* Plain data, so that the thread sanitiser sees any two commands that are not ordered. */
static void double_it(void *number)
{
    *(unsigned *)number *= 2;
}

static void add_one(void *number)
{
    *(unsigned *)number += 1;
}

static void open_gate(cl_event gate)
{
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
}

static cl_event counted_after(struct fixture *cl, cl_command_queue queue, atomic_int *counter, cl_event after)
{
    cl_event event = NULL;
    ASSERT_SUCCESS(enqueue_call(queue, count_up, counter, after, &event));
    return own_event(cl, event);
}

TEST(an_in_order_queue_holds_all_behind_a_user_event)
{
    skip_without_svm(cl);
    unsigned number = 3;
    cl_event gate = create_gate(cl), last = NULL;
    ASSERT_SUCCESS(enqueue_call(cl->queue, add_one, &number, gate, NULL));
    ASSERT_SUCCESS(enqueue_call(cl->queue, double_it, &number, NULL, &last));
    assert_int_equal(STATUS_OF(own_event(cl, last)), CL_QUEUED);
    open_gate(gate);
    ASSERT_SUCCESS(clWaitForEvents(1, &last));
    assert_int_equal(number, 8);
    assert_int_equal(QUERY(cl_uint, clGetEventInfo, last, CL_EVENT_REFERENCE_COUNT), 1);
    assert_int_equal(QUERY(cl_command_type, clGetEventInfo, last, CL_EVENT_COMMAND_TYPE),
                     has_native_kernels(cl->queue) ? CL_COMMAND_NATIVE_KERNEL : CL_COMMAND_SVM_FREE);
}

TEST(work_finishes_when_nobody_waits_and_the_queue_is_released)
{
    skip_without_svm(cl);
    atomic_int count = 0;
    for (int round = 1; round <= 20; round++) {
        cl_command_queue queue = clCreateCommandQueue(cl->context, cl->device, 0, NULL);
        ASSERT_SUCCESS(enqueue_call(queue, count_up, &count, NULL, NULL));
        ASSERT_SUCCESS(clReleaseCommandQueue(queue));
        AWAIT(count == round);
        nanosleep(&(struct timespec){.tv_nsec = 20000L * round}, NULL); /* workers spin, doze off or sleep */
    }
}

TEST(an_out_of_order_queue_passes_a_blocked_command_but_not_a_barrier)
{
    skip_without_svm(cl);
    atomic_int count = 0;
    cl_command_queue queue = create_queue(cl, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = create_gate(cl), marker = NULL;
    counted_after(cl, queue, &count, gate);
    ASSERT_SUCCESS(clEnqueueMarker(queue, &marker));
    cl_event passing = counted_after(cl, queue, &count, NULL);
    ASSERT_SUCCESS(clWaitForEvents(1, &passing));
    ASSERT_SUCCESS(clEnqueueBarrier(queue));
    cl_event held = counted_after(cl, queue, &count, NULL);
    assert_int_equal(STATUS_OF(own_event(cl, marker)), CL_QUEUED);
    assert_int_equal(STATUS_OF(held), CL_QUEUED);
    assert_int_equal(count, 1);
    open_gate(gate);
    ASSERT_SUCCESS(clFinish(queue));
    assert_int_equal(count, 3);
    assert_int_equal(STATUS_OF(marker), CL_COMPLETE);
}

TEST(a_barrier_with_a_wait_list_waits_only_for_that)
{
    skip_without_svm(cl);
    atomic_int count = 0;
    cl_command_queue queue = create_queue(cl, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event unrelated = create_gate(cl), gate = create_gate(cl);
    counted_after(cl, queue, &count, unrelated);
    ASSERT_SUCCESS(clEnqueueWaitForEvents(queue, 1, &gate));
    cl_event held = counted_after(cl, queue, &count, NULL);
    assert_int_equal(STATUS_OF(held), CL_QUEUED);
    open_gate(gate);
    ASSERT_SUCCESS(clWaitForEvents(1, &held));
    assert_int_equal(count, 1);
    open_gate(unrelated);
    ASSERT_SUCCESS(clFinish(queue));
    assert_int_equal(count, 2);
}

static void await_flag(void *flag)
{
    AWAIT(*(atomic_int *)flag);
}

CPU_TEST(a_waiting_thread_takes_on_no_work_that_it_does_not_wait_for)
{
    cl_command_queue other = create_queue(cl, 0);
    for (int round = 0; round < 20; round++) {
        atomic_int count = 0, released = 0;
        cl_event gate = create_gate(cl), awaited = counted_after(cl, cl->queue, &count, gate);
        ASSERT_SUCCESS(enqueue_call(cl->queue, await_flag, &released, NULL, NULL));
        ASSERT_SUCCESS(enqueue_call(other, await_flag, &released, awaited, NULL));
        open_gate(gate);
        ASSERT_SUCCESS(clWaitForEvents(1, &awaited));
        released = 1;
        ASSERT_SUCCESS(clFinish(cl->queue));
        ASSERT_SUCCESS(clFinish(other));
        assert_int_equal(count, 1);
    }
}

TEST(a_failure_ends_what_is_queued_behind_it_and_nothing_later)
{
    skip_without_svm(cl);
    listen_to_errors(cl);
    atomic_int count = 0;
    cl_int value = 0;
    cl_event gate = create_gate(cl);
    counted_after(cl, cl->queue, &count, gate);
    cl_event behind = counted_after(cl, cl->queue, &count, NULL);
    ASSERT_SUCCESS(clSetUserEventStatus(gate, -77));
    assert_int_equal(STATUS_OF(gate), -77);
    ASSERT_REFUSED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event_list[0]", clWaitForEvents, 1, &behind);
    ASSERT_REFUSED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event_wait_list", clEnqueueReadBuffer, cl->queue,
                   create_buffer(cl, NULL, 4), CL_TRUE, 0, 4, &value, 1, &gate, NULL);
    counted_after(cl, cl->queue, &count, NULL);
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_int_equal(count, 1);
}

/* Returns the last event's status, and leaves the number of commands that ran. */
static cl_int run_chain(struct fixture *cl, cl_command_queue queue, cl_int gate_status, unsigned *count)
{
    cl_event gate = create_gate(cl), last = gate;
    ASSERT_SUCCESS(clRetainEvent(gate));
    for (int i = 0; i < LONG_CHAIN; i++) {
        cl_event previous = last;
        ASSERT_SUCCESS(i < LONG_CHAIN / 2 ? enqueue_call(queue, add_one, count, previous, &last)
                                          : clEnqueueMarkerWithWaitList(queue, 1, &previous, &last));
        ASSERT_SUCCESS(clReleaseEvent(previous));
    }
    ASSERT_SUCCESS(clSetUserEventStatus(gate, gate_status));
    ASSERT_SUCCESS(clFinish(queue));
    return STATUS_OF(own_event(cl, last));
}

TEST(long_chains_succeed_or_fail_to_their_end)
{
    skip_without_svm(cl);
    unsigned count = 0;
    assert_int_equal(run_chain(cl, cl->queue, CL_COMPLETE, &count), CL_COMPLETE);
    assert_int_equal(count, LONG_CHAIN / 2);
    assert_true(run_chain(cl, create_queue(cl, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), -1, &count) < 0);
    assert_int_equal(count, LONG_CHAIN / 2);
}

static void CL_CALLBACK keep_status(cl_event event, cl_int status, void *place)
{
    (void)event;
    *(atomic_int *)place = status;
}

TEST(callbacks_get_their_trigger_or_the_error)
{
    skip_without_svm(cl);
    enum { NOT_CALLED = 99 };
    for (cl_int outcome = CL_COMPLETE; outcome >= -1; outcome--) {
        atomic_int count = 0, seen[] = {NOT_CALLED, NOT_CALLED, NOT_CALLED}, late = NOT_CALLED;
        cl_event gate = create_gate(cl), event = counted_after(cl, cl->queue, &count, gate);
        for (cl_int trigger = CL_COMPLETE; trigger <= CL_SUBMITTED; trigger++)
            ASSERT_SUCCESS(clSetEventCallback(event, trigger, keep_status, &seen[trigger]));
        assert_int_equal(seen[CL_SUBMITTED], NOT_CALLED);
        ASSERT_SUCCESS(clSetUserEventStatus(gate, outcome));
        for (cl_int trigger = CL_COMPLETE; trigger <= CL_SUBMITTED; trigger++) {
            AWAIT(seen[trigger] != NOT_CALLED);
            assert_int_equal(seen[trigger], outcome ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : trigger);
        }
        ASSERT_SUCCESS(clSetEventCallback(gate, CL_COMPLETE, keep_status, &late));
        AWAIT(late != NOT_CALLED);
        assert_int_equal(late, outcome);
    }
}

static void CL_CALLBACK open_next(cl_event event, cl_int status, void *next)
{
    clSetUserEventStatus(next, status);
    clReleaseEvent(event);
}

TEST(a_long_chain_of_callbacks_needs_no_stack)
{
    cl_event last = create_gate(cl), first = last;
    for (int i = 0; i < LONG_CHAIN; i++) {
        cl_event next = first;
        first = clCreateUserEvent(cl->context, NULL);
        ASSERT_SUCCESS(clSetEventCallback(first, CL_COMPLETE, open_next, next));
    }
    open_gate(first);
    ASSERT_SUCCESS(clWaitForEvents(1, &last));
}

static void CL_CALLBACK count_on_same_queue(cl_event event, cl_int status, void *counter)
{
    cl_command_queue queue = NULL;
    clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, NULL);
    if (status == CL_COMPLETE && enqueue_call(queue, count_up, counter, NULL, NULL) == CL_SUCCESS &&
        clFinish(queue) == CL_SUCCESS)
        count_up(counter);
}

TEST(a_callback_may_enqueue_and_wait)
{
    skip_without_svm(cl);
    atomic_int count = 0;
    cl_event gate = create_gate(cl);
    ASSERT_SUCCESS(
        clSetEventCallback(counted_after(cl, cl->queue, &count, gate), CL_COMPLETE, count_on_same_queue, &count));
    counted_after(cl, cl->queue, &count, NULL);
    open_gate(gate);
    AWAIT(count == 4);
}

TEST(profiling_times_rise_and_match_the_timers)
{
    skip_without_svm(cl);
    listen_to_errors(cl);
    atomic_int count = 0;
    cl_ulong previous = 0, device_time = 0, host_time = 0;
    ASSERT_SUCCESS(clGetHostTimer(cl->device, &previous));
    cl_event gate = create_gate(cl),
             event = counted_after(cl, create_queue(cl, CL_QUEUE_PROFILING_ENABLE), &count, gate);
    ASSERT_REFUSED(CL_PROFILING_INFO_NOT_AVAILABLE, "not completed", clGetEventProfilingInfo, event,
                   CL_PROFILING_COMMAND_END, 0, NULL, NULL);
    open_gate(gate);
    ASSERT_SUCCESS(clWaitForEvents(1, &event));
    ASSERT_SUCCESS(clGetDeviceAndHostTimer(cl->device, &device_time, &host_time));
    for (cl_profiling_info query = CL_PROFILING_COMMAND_QUEUED; query <= CL_PROFILING_COMMAND_COMPLETE; query++) {
        cl_ulong time = QUERY(cl_ulong, clGetEventProfilingInfo, event, query);
        assert_in_range(time, previous, device_time);
        previous = time;
    }
    ASSERT_REFUSED(CL_PROFILING_INFO_NOT_AVAILABLE, "CL_QUEUE_PROFILING_ENABLE", clGetEventProfilingInfo, gate,
                   CL_PROFILING_COMMAND_END, 0, NULL, NULL);
}

enum { THREADS = 8, ROUNDS = 200, FILL_SIZE = 600 << 10 };

struct crowd {
    struct fixture *cl;
    cl_command_queue out_of_order;
    unsigned in_order_count;
    atomic_int out_of_order_count, faults;
};

static void *join_crowd(void *argument)
{
    struct crowd *crowd = argument;
    struct fixture *cl = crowd->cl;
    cl_command_queue own = clCreateCommandQueue(cl->context, cl->device, 0, NULL);
    cl_mem buffer = clCreateBuffer(cl->context, 0, FILL_SIZE, NULL, NULL);
    for (cl_int round = 0; round < ROUNDS; round++) {
        cl_event event = NULL;
        cl_int last = -1;
        cl_int status = enqueue_call(cl->queue, add_one, &crowd->in_order_count, NULL, &event);
        status |= enqueue_call(crowd->out_of_order, count_up, &crowd->out_of_order_count, event, NULL);
        if (round % 8 == 0) {
            status |= clEnqueueBarrier(crowd->out_of_order);
            status |= clEnqueueFillBuffer(own, buffer, &round, sizeof round, 0, FILL_SIZE, 1, &event, NULL);
            status |= clEnqueueReadBuffer(own, buffer, CL_TRUE, FILL_SIZE - sizeof last, sizeof last, &last, NO_EVENTS);
            status |= last != round;
        }
        crowd->faults += (status | clReleaseEvent(event)) != CL_SUCCESS;
    }
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(own);
    return NULL;
}

TEST(many_threads_share_queues_and_events)
{
    skip_without_svm(cl);
    struct crowd crowd = {.cl = cl, .out_of_order = create_queue(cl, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, join_crowd, &crowd), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    ASSERT_SUCCESS(clFinish(crowd.out_of_order));
    assert_int_equal(crowd.faults, 0);
    assert_int_equal(crowd.in_order_count, THREADS * ROUNDS);
    assert_int_equal(crowd.out_of_order_count, THREADS * ROUNDS);
}

TEST(wrong_calls_on_events_are_refused)
{
    listen_to_errors(cl);
    cl_event gate = create_gate(cl), marker = NULL, list[] = {gate, (cl_event)cl->queue};
    ASSERT_REFUSED(CL_INVALID_EVENT_WAIT_LIST, "event_wait_list is NULL", clEnqueueMarkerWithWaitList, cl->queue, 1,
                   NULL, NULL);
    ASSERT_REFUSED(CL_INVALID_EVENT_WAIT_LIST, "is 0", clEnqueueMarkerWithWaitList, cl->queue, 0, list, NULL);
    ASSERT_REFUSED(CL_INVALID_EVENT_WAIT_LIST, "event_wait_list[1]", clEnqueueBarrierWithWaitList, cl->queue, 2, list,
                   NULL);
    ASSERT_REFUSED(CL_INVALID_EVENT, "event_list", clWaitForEvents, 2, list);
    ASSERT_REFUSED(CL_INVALID_VALUE, "callback_type 3", clSetEventCallback, gate, CL_QUEUED, keep_status, NULL);
    ASSERT_REFUSED(CL_INVALID_VALUE, "execution_status 1", clSetUserEventStatus, gate, CL_RUNNING);
    open_gate(gate);
    ASSERT_REFUSED(CL_INVALID_OPERATION, "already", clSetUserEventStatus, gate, CL_COMPLETE);
    ASSERT_SUCCESS(clEnqueueMarker(cl->queue, &marker));
    ASSERT_REFUSED(CL_INVALID_EVENT, "not a user event", clSetUserEventStatus, own_event(cl, marker), CL_COMPLETE);
}
