/* What the tests on the fake driver share. */
#ifndef CLARION_TESTS_CUDA_GPUS_H
#define CLARION_TESTS_CUDA_GPUS_H

#include "fake/fake.h"
#include "support/objects.h"
#include "support/process.h"
#include "support/settings.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* The fake's two GPUs, and the CPU. */
enum { FIRST_GPU, SECOND_GPU, THE_CPU, DEVICE_COUNT };

static inline cl_device_id device_numbered(unsigned number)
{
    cl_device_id devices[MAX_TEST_DEVICES];
    assert_int_equal(find_test_devices(CL_DEVICE_TYPE_ALL, devices), DEVICE_COUNT);
    return devices[number];
}

/* For a process of its own. Messages go to last_message. */
static inline struct fixture *open_gpu(void)
{
    static struct fixture fixture;
    fixture_open(&fixture, device_numbered(FIRST_GPU));
    listen_to_errors(&fixture);
    return &fixture;
}

static inline cl_int fill_with(cl_command_queue queue, cl_mem buffer, unsigned char value, size_t size, cl_event after,
                               cl_event *event)
{
    return clEnqueueFillBuffer(queue, buffer, &value, 1, 0, size, after != NULL, after ? &after : NULL, event);
}

static inline void assert_holds(struct fixture *cl, cl_command_queue queue, cl_mem buffer, const void *expected,
                                size_t size)
{
    void *actual = allocate(cl, size);
    ASSERT_SUCCESS(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, actual, NO_EVENTS));
    assert_true(memcmp(actual, expected, size) == 0);
}

/* How much a counter of the fake's grows while the statement runs. */
#define GROWTH(counter, statement)                                                                                     \
    ({                                                                                                                 \
        size_t before_ = (counter);                                                                                    \
        statement;                                                                                                     \
        (counter) - before_;                                                                                           \
    })

#endif
