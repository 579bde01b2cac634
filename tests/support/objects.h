/* For tests of the API's objects: queries, commands that run host code, and wrong calls with their messages. */
#ifndef CLARION_TESTS_OBJECTS_H
#define CLARION_TESTS_OBJECTS_H

#include "support/harness.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

#define NO_EVENTS 0, NULL, NULL

/* The answer to a query, which must have exactly that type's size. */
#define QUERY(type, function, object, name)                                                                            \
    ({                                                                                                                 \
        type answer_;                                                                                                  \
        size_t size_ = 0;                                                                                              \
        ASSERT_SUCCESS(function(object, name, sizeof(type), &answer_, &size_));                                        \
        assert_int_equal(size_, sizeof(type));                                                                         \
        answer_;                                                                                                       \
    })

#define STATUS_OF(event) QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS)

/* Waits without any OpenCL call, so that only the driver's own threads can make it true. */
#define AWAIT(condition)                                                                                               \
    while (!(condition))                                                                                               \
    sched_yield()

static char last_message[512];

static inline void CL_CALLBACK keep_message(const char *message, const void *data, size_t size, void *user_data)
{
    (void)data, (void)size;
    snprintf(user_data, sizeof last_message, "%s", message);
}

/* Gives the fixture a context that puts its messages in last_message. Call it first. */
static inline void listen_to_errors(struct fixture *cl)
{
    fixture_close(cl);
    cl->context = clCreateContext(NULL, 1, &cl->device, keep_message, last_message, NULL);
    cl->queue = clCreateCommandQueueWithProperties(cl->context, cl->device, NULL, NULL);
    assert_non_null(cl->queue);
}

/* The call fails, and its message names the function and the error, and has that part. */
#define ASSERT_REFUSED(expected, part, function, ...)                                                                  \
    do {                                                                                                               \
        last_message[0] = '\0';                                                                                        \
        ASSERT_STATUS(expected, function(__VA_ARGS__));                                                                \
        ASSERT_CONTAINS(last_message, #function ": " #expected ": ");                                                  \
        ASSERT_CONTAINS(last_message, part);                                                                           \
    } while (0)

/* The same for a call that ends with errcode_ret, which is left out. */
#define ASSERT_NOT_CREATED(expected, part, function, ...)                                                              \
    do {                                                                                                               \
        cl_int status_ = CL_SUCCESS;                                                                                   \
        last_message[0] = '\0';                                                                                        \
        assert_null(function(__VA_ARGS__, &status_));                                                                  \
        ASSERT_STATUS(expected, status_);                                                                              \
        ASSERT_CONTAINS(last_message, #function ": " #expected ": ");                                                  \
        ASSERT_CONTAINS(last_message, part);                                                                           \
    } while (0)

static inline cl_event create_gate(struct fixture *cl)
{
    return own_event(cl, clCreateUserEvent(cl->context, NULL));
}

static inline cl_command_queue create_queue(struct fixture *cl, cl_command_queue_properties flags)
{
    return own_queue(cl, clCreateCommandQueue(cl->context, cl->device, flags, NULL));
}

struct host_call {
    void (*function)(void *);
    void *data;
};

static inline void CL_CALLBACK run_host_call(void *arguments)
{
    const struct host_call *call = arguments;
    call->function(call->data);
}

static inline void CL_CALLBACK call_in_place_of_freeing(cl_command_queue queue, cl_uint count, void *pointers[],
                                                        void *data)
{
    (void)queue, (void)count;
    ((void (*)(void *))pointers[0])(data);
}

static inline bool has_native_kernels(cl_command_queue queue)
{
    cl_device_id device = NULL;
    cl_device_exec_capabilities capabilities = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    clGetDeviceInfo(device, CL_DEVICE_EXECUTION_CAPABILITIES, sizeof capabilities, &capabilities, NULL);
    return capabilities & CL_EXEC_NATIVE_KERNEL;
}

/* Runs the function as a command: a native kernel, where the device has them; or else it needs shared virtual memory.
 * Both events may be NULL. */
static inline cl_int enqueue_call(cl_command_queue queue, void (*function)(void *), void *data, cl_event after,
                                  cl_event *event)
{
    if (!has_native_kernels(queue))
        return clEnqueueSVMFree(queue, 1, (void *[]){(void *)function}, call_in_place_of_freeing, data, after != NULL,
                                after ? &after : NULL, event);
    struct host_call call = {function, data};
    return clEnqueueNativeKernel(queue, run_host_call, &call, sizeof call, 0, NULL, NULL, after != NULL,
                                 after ? &after : NULL, event);
}

static inline void count_up(void *counter)
{
    atomic_fetch_add((atomic_int *)counter, 1);
}

/* Bytes with a period that is no power of two, so that any misplaced copy shows. */
static inline unsigned char *numbered_bytes(struct fixture *cl, size_t size)
{
    unsigned char *bytes = allocate(cl, size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(i % 251 + 1);
    return bytes;
}

#endif
