/* For tests that disguise the GPU, and so need a process of their own. */
#ifndef CLARION_TESTS_VULKAN_GPUS_H
#define CLARION_TESTS_VULKAN_GPUS_H

#include "spy/spy.h"
#include "support/objects.h"
#include "support/process.h"
#include "support/settings.h"

#include <stdlib.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

#define PROCESS_TEST(name)                                                                                             \
    static void name##_body(void);                                                                                     \
    static bool name##_process(void)                                                                                   \
    {                                                                                                                  \
        name##_body();                                                                                                 \
        return true;                                                                                                   \
    }                                                                                                                  \
    HOST_TEST(name)                                                                                                    \
    {                                                                                                                  \
        assert_true(process_succeeds(start_process(name##_process)));                                                  \
    }                                                                                                                  \
    static void name##_body(void)

static inline unsigned count_gpus(void)
{
    cl_device_id devices[MAX_TEST_DEVICES];
    return find_test_devices(CL_DEVICE_TYPE_GPU, devices);
}

static inline struct fixture *open_gpu(void)
{
    static struct fixture fixture;
    cl_device_id devices[MAX_TEST_DEVICES];
    assert_true(find_test_devices(CL_DEVICE_TYPE_GPU, devices));
    fixture_open(&fixture, devices[0]);
    return &fixture;
}

#define ADD_ONE "kernel void k(global int *p) { p[get_global_id(0)]++; }"

/* It does not wait. */
static inline cl_int enqueue_on(cl_command_queue queue, cl_kernel kernel, cl_mem buffer, size_t items, cl_event *event)
{
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, event);
}

static inline void assert_all_are(const cl_int *numbers, size_t count, cl_int expected)
{
    for (size_t i = 0; i < count; i++)
        if (numbers[i] != expected)
            FAIL("element %zu is %d, not %d", i, numbers[i], expected);
}

static inline void assert_buffer_is(struct fixture *cl, cl_mem buffer, size_t count, cl_int expected)
{
    cl_int *numbers = allocate(cl, count * sizeof *numbers);
    read_buffer(cl, buffer, numbers, count * sizeof *numbers);
    assert_all_are(numbers, count, expected);
}

#endif
