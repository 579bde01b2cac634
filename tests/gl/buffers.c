/* Shared buffers, and the order of commands around them. */
#include "gl/sharing.h"

#include <pthread.h>

static void read_bound_buffer(void *bytes, size_t size)
{
    memcpy(bytes, glMapBufferRange(GL_ARRAY_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT), size);
    glUnmapBuffer(GL_ARRAY_BUFFER);
}

SHARING_TEST(kernels_and_opengl_take_turns_on_a_buffer)
{
    cl_int data[] = {1, 2, 3, 4};
    GLuint name = new_buffer(data, sizeof data), found_name;
    cl_mem buffer = share_buffer(cl, name);
    cl_gl_object_type type;
    ASSERT_SUCCESS(clGetGLObjectInfo(buffer, &type, &found_name));
    assert_true(type == CL_GL_OBJECT_BUFFER && found_name == name);
    assert_int_equal(QUERY(size_t, clGetMemObjectInfo, buffer, CL_MEM_SIZE), sizeof data);

    cl_kernel kernel = build_kernel(cl, "kernel void k(global int *p) { p[get_global_id(0)] *= 10; }", "");
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    for (cl_int turn = 5; turn <= 6; turn++) {
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof turn, &turn);
        ACQUIRE(buffer);
        ASSERT_SUCCESS(clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &(size_t){3}, NULL, NO_EVENTS));
        RELEASE(buffer);
    }
    read_bound_buffer(data, sizeof data);
    ASSERT_ELEMENTS(data, 60, 200, 300, 4);
}

SHARING_TEST(an_acquire_waits_for_its_events_and_orders_an_out_of_order_queue)
{
    cl_int data[] = {1, 2};
    cl_mem buffer = share_buffer(cl, new_buffer(data, sizeof data));
    cl_command_queue queue = create_queue(cl, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = create_gate(cl), acquired, released;
    ASSERT_SUCCESS(clEnqueueAcquireGLObjects(queue, 1, &buffer, 1, &gate, &acquired));
    ASSERT_SUCCESS(clEnqueueCopyBuffer(queue, buffer, buffer, 0, sizeof *data, sizeof *data, NO_EVENTS));
    assert_true(STATUS_OF(own_event(cl, acquired)) > CL_COMPLETE);
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_SUCCESS(clEnqueueReleaseGLObjects(queue, 1, &buffer, 0, NULL, &released));
    read_bound_buffer(data, sizeof data);
    ASSERT_ELEMENTS(data, 1, 1);
    ASSERT_SUCCESS(clWaitForEvents(2, (cl_event[]){acquired, own_event(cl, released)}));
    assert_int_equal(QUERY(cl_uint, clGetEventInfo, acquired, CL_EVENT_COMMAND_TYPE), CL_COMMAND_ACQUIRE_GL_OBJECTS);
    assert_int_equal(QUERY(cl_uint, clGetEventInfo, released, CL_EVENT_COMMAND_TYPE), CL_COMMAND_RELEASE_GL_OBJECTS);
}

static cl_command_queue queue_of_kind(struct fixture *cl, int is_out_of_order)
{
    return create_queue(cl, is_out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
}

SHARING_TEST(a_release_may_wait_for_a_user_event_that_its_thread_sets_later)
{
    for (int way = 0; way < 6; way++) {
        cl_int data[] = {1, 2};
        cl_mem buffer = share_buffer(cl, new_buffer(data, sizeof data));
        cl_command_queue queue = queue_of_kind(cl, way % 2), other = create_queue(cl, 0);
        cl_event gate = create_gate(cl), awaited = gate, released;
        ASSERT_SUCCESS(clEnqueueAcquireGLObjects(queue, 1, &buffer, NO_EVENTS));
        ASSERT_SUCCESS(clEnqueueCopyBuffer(queue, buffer, buffer, 0, sizeof *data, sizeof *data, NO_EVENTS));
        if (way / 2) { /* through a command of its own queue, or of another */
            ASSERT_SUCCESS(clEnqueueMarkerWithWaitList(way / 2 == 1 ? queue : other, 1, &gate, &awaited));
            own_event(cl, awaited);
        }
        bool has_list = way / 2 != 1;
        ASSERT_SUCCESS(clEnqueueReleaseGLObjects(queue, 1, &buffer, has_list, has_list ? &awaited : NULL, &released));
        assert_int_equal(STATUS_OF(own_event(cl, released)), CL_QUEUED);
        ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
        ASSERT_SUCCESS(clWaitForEvents(1, &released));
        assert_int_equal(QUERY(cl_uint, clGetEventInfo, released, CL_EVENT_COMMAND_TYPE),
                         CL_COMMAND_RELEASE_GL_OBJECTS);
        read_bound_buffer(data, sizeof data);
        ASSERT_ELEMENTS(data, 1, 1);
    }
}

SHARING_TEST(an_acquire_reads_opengl_only_when_its_events_have_ended)
{
    for (int is_out_of_order = 0; is_out_of_order < 2; is_out_of_order++) {
        cl_int data[] = {1, 2};
        cl_mem buffer = share_buffer(cl, new_buffer(data, sizeof data));
        cl_command_queue queue = queue_of_kind(cl, is_out_of_order);
        cl_event gate = create_gate(cl);
        ASSERT_SUCCESS(clEnqueueAcquireGLObjects(queue, 1, &buffer, 1, &gate, NULL));
        ASSERT_SUCCESS(clEnqueueCopyBuffer(queue, buffer, buffer, 0, sizeof *data, sizeof *data, NO_EVENTS));
        ASSERT_SUCCESS(clEnqueueReleaseGLObjects(queue, 1, &buffer, NO_EVENTS));
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof *data, &(cl_int){9});
        glFinish();
        ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
        ASSERT_SUCCESS(clEnqueueAcquireGLObjects(queue, 1, &buffer, NO_EVENTS));
        ASSERT_SUCCESS(clEnqueueReleaseGLObjects(queue, 1, &buffer, NO_EVENTS));
        read_bound_buffer(data, sizeof data);
        ASSERT_ELEMENTS(data, 9, 9);
    }
}

SHARING_TEST(a_release_whose_user_event_fails_leaves_opengl_alone)
{
    cl_int data[] = {1, 2};
    cl_mem buffer = share_buffer(cl, new_buffer(data, sizeof data));
    cl_event gate = create_gate(cl), released;
    ASSERT_SUCCESS(clEnqueueReleaseGLObjects(cl->queue, 1, &buffer, 1, &gate, &released));
    ASSERT_SUCCESS(clSetUserEventStatus(gate, -1));
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_true(STATUS_OF(own_event(cl, released)) < 0);
    read_bound_buffer(data, sizeof data);
    ASSERT_ELEMENTS(data, 1, 2);
}

struct errand {
    cl_command_queue queue;
    cl_mem buffer;
    cl_int status;
};

static void *copy_first_to_second(void *argument)
{
    struct errand *errand = argument;
    errand->status = clEnqueueAcquireGLObjects(errand->queue, 1, &errand->buffer, NO_EVENTS);
    errand->status |= clEnqueueCopyBuffer(errand->queue, errand->buffer, errand->buffer, 0, 4, 4, NO_EVENTS);
    errand->status |= clEnqueueReleaseGLObjects(errand->queue, 1, &errand->buffer, NO_EVENTS);
    return NULL;
}

SHARING_TEST(a_thread_needs_no_current_context)
{
    cl_int data[] = {7, 0};
    struct errand errand = {cl->queue, share_buffer(cl, new_buffer(data, sizeof data)), CL_SUCCESS};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, copy_first_to_second, &errand), 0);
    pthread_join(thread, NULL);
    ASSERT_SUCCESS(errand.status);
    read_bound_buffer(data, sizeof data);
    ASSERT_ELEMENTS(data, 7, 7);

    set_current(&window, false);
    ACQUIRE(errand.buffer);
    assert_false(is_current(&window));
    set_current(&window, true);
}

SHARING_TEST(immutable_storage_needs_no_flags)
{
    cl_int data[] = {3, 0};
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(GL_COPY_READ_BUFFER, name);
    glBufferStorage(GL_COPY_READ_BUFFER, sizeof data, data, 0);
    struct errand errand = {cl->queue, share_buffer(cl, name), CL_SUCCESS};
    copy_first_to_second(&errand);
    ASSERT_SUCCESS(errand.status);
    new_buffer(NULL, sizeof data);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, sizeof data);
    read_bound_buffer(data, sizeof data);
    ASSERT_ELEMENTS(data, 3, 3);
}
