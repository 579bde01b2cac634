/* Callbacks that block, as on a lock which the application holds while it calls OpenCL. */
#include "support/objects.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int calls;

static void count_under_lock(void)
{
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
    calls++;
}

static void hold_lock(void)
{
    calls = 0;
    pthread_mutex_lock(&lock);
}

static void release_lock_and_await(int expected_calls)
{
    int early_calls = calls;
    pthread_mutex_unlock(&lock);
    AWAIT(calls == expected_calls);
    assert_int_equal(early_calls, 0);
}

static void CL_CALLBACK lock_for_event(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
    count_under_lock();
}

static cl_event fill_after(struct fixture *cl, cl_command_queue queue, cl_mem buffer, cl_event after)
{
    cl_event event = NULL;
    ASSERT_SUCCESS(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 1, after != NULL, after ? &after : NULL, &event));
    return own_event(cl, event);
}

TEST(a_thread_may_hold_a_callbacks_lock_while_it_sets_a_status_or_waits)
{
    cl_mem buffer = create_buffer(cl, NULL, 1);
    for (int round = 0; round < 30; round++) {
        hold_lock();
        cl_event gate = create_gate(cl), filled = fill_after(cl, cl->queue, buffer, gate);
        ASSERT_SUCCESS(clSetEventCallback(gate, CL_COMPLETE, lock_for_event, NULL));
        for (cl_int trigger = CL_COMPLETE; trigger <= CL_SUBMITTED; trigger++)
            ASSERT_SUCCESS(clSetEventCallback(filled, trigger, lock_for_event, NULL));
        ASSERT_SUCCESS(clSetUserEventStatus(gate, round % 3 ? CL_COMPLETE : -1));
        if (round % 3 == 1)
            ASSERT_SUCCESS(clWaitForEvents(1, &filled));
        if (round % 3 == 2)
            read_buffer(cl, buffer, &(char){0}, 1);
        ASSERT_SUCCESS(clFinish(cl->queue));
        ASSERT_SUCCESS(clSetEventCallback(filled, CL_COMPLETE, lock_for_event, NULL));
        release_lock_and_await(5);
    }
}

static void CL_CALLBACK lock_for_memory(cl_mem memory, void *data)
{
    (void)memory, (void)data;
    count_under_lock();
}

static void CL_CALLBACK lock_for_context(cl_context context, void *data)
{
    (void)context, (void)data;
    count_under_lock();
}

TEST(a_thread_may_hold_a_destructors_lock_while_it_releases_or_waits)
{
    hold_lock();
    cl_context context = clCreateContext(NULL, 1, &cl->device, NULL, NULL, NULL);
    ASSERT_SUCCESS(clSetContextDestructorCallback(context, lock_for_context, NULL));
    ASSERT_SUCCESS(clReleaseContext(context));
    for (int is_in_use = 0; is_in_use < 2; is_in_use++) {
        cl_mem buffer = clCreateBuffer(cl->context, 0, 1, NULL, NULL);
        cl_event gate = create_gate(cl);
        ASSERT_SUCCESS(clSetMemObjectDestructorCallback(buffer, lock_for_memory, NULL));
        if (is_in_use)
            fill_after(cl, cl->queue, buffer, gate);
        ASSERT_SUCCESS(clReleaseMemObject(buffer));
        ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
        ASSERT_SUCCESS(clFinish(cl->queue));
    }
    release_lock_and_await(3);
}

static void CL_CALLBACK lock_for_freeing(cl_command_queue queue, cl_uint count, void *pointers[], void *data)
{
    (void)queue, (void)count, (void)pointers, (void)data;
    count_under_lock();
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
    (void)event;
    clSetUserEventStatus(gate, status);
}

TEST(callbacks_that_block_stall_neither_commands_nor_other_callbacks)
{
    skip_without_svm(cl);
    enum { BLOCKED = 4 };
    cl_command_queue queue = create_queue(cl, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem buffer = create_buffer(cl, NULL, 1);
    cl_event first_gate = create_gate(cl), second_gate = create_gate(cl), last = first_gate;
    hold_lock();
    for (int i = 0; i < BLOCKED; i++) {
        ASSERT_SUCCESS(clEnqueueSVMFree(queue, 1, (void *[]){&lock}, lock_for_freeing, NULL, NO_EVENTS));
        last = fill_after(cl, queue, buffer, last);
        ASSERT_SUCCESS(clSetEventCallback(last, CL_COMPLETE, lock_for_event, NULL));
    }
    ASSERT_SUCCESS(clSetEventCallback(fill_after(cl, queue, buffer, last), CL_COMPLETE, open_gate, second_gate));
    last = fill_after(cl, queue, buffer, second_gate);
    ASSERT_SUCCESS(clSetUserEventStatus(first_gate, CL_COMPLETE));
    AWAIT(STATUS_OF(last) == CL_COMPLETE);
    release_lock_and_await(2 * BLOCKED);
    ASSERT_SUCCESS(clFinish(queue));
}

static void CL_CALLBACK note_status(cl_event event, cl_int status, void *statuses)
{
    (void)event;
    ((cl_int *)statuses)[calls] = status;
    count_under_lock();
}

TEST(the_callbacks_of_one_event_keep_their_order_when_one_blocks)
{
    cl_int statuses[3];
    cl_event gate = create_gate(cl), filled = fill_after(cl, cl->queue, create_buffer(cl, NULL, 1), gate);
    cl_event passed = create_gate(cl), marker = NULL;
    hold_lock();
    for (cl_int trigger = CL_COMPLETE; trigger <= CL_SUBMITTED; trigger++)
        ASSERT_SUCCESS(clSetEventCallback(filled, trigger, note_status, statuses));
    ASSERT_SUCCESS(clEnqueueMarker(cl->queue, &marker));
    ASSERT_SUCCESS(clSetEventCallback(own_event(cl, marker), CL_COMPLETE, open_gate, passed));
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_SUCCESS(clWaitForEvents(1, &passed));
    release_lock_and_await(3);
    ASSERT_ELEMENTS(statuses, CL_SUBMITTED, CL_RUNNING, CL_COMPLETE);
}
