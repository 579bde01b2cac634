/* Memory of the GPU's own, and memory that it shares with the host. */
#include "gpus.h"

static struct fixture *open_discrete_gpu(void)
{
    spy.is_discrete = true;
    struct fixture *cl = open_gpu();
    assert_false(QUERY(cl_bool, clGetDeviceInfo, cl->device, CL_DEVICE_HOST_UNIFIED_MEMORY));
    return cl;
}

GPU_TEST(a_large_buffer_has_memory_that_is_dedicated_to_it)
{
    cl_kernel kernel = build_kernel(cl, ADD_ONE, "");
    ASSERT_SUCCESS(enqueue_on(cl->queue, kernel, create_buffer(cl, NULL, MIB), 1, NULL));
    ASSERT_SUCCESS(clFinish(cl->queue));
    unsigned dedicated = spy.dedicated_allocations;
    ASSERT_SUCCESS(enqueue_on(cl->queue, kernel, create_buffer(cl, NULL, 40 * MIB), 1, NULL));
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_true(spy.dedicated_allocations > dedicated);
}

GPU_TEST(an_integrated_gpu_works_in_the_bytes_that_the_host_maps)
{
    enum { COUNT = 100000 };
    assert_true(QUERY(cl_bool, clGetDeviceInfo, cl->device, CL_DEVICE_HOST_UNIFIED_MEMORY));
    cl_kernel kernel = build_kernel(cl, ADD_ONE, "");
    cl_int *pages = aligned_alloc(4096, MIB), *host = allocate(cl, COUNT * sizeof *host);
    memset(pages, 0, MIB);
    unsigned copies = spy.copies;
    cl_mem own = create_buffer(cl, host, COUNT * sizeof *host);
    cl_mem lent = clCreateBuffer(cl->context, CL_MEM_USE_HOST_PTR, COUNT * sizeof *pages, pages, NULL);
    ASSERT_SUCCESS(enqueue_on(cl->queue, kernel, own, COUNT, NULL));
    ASSERT_SUCCESS(enqueue_on(cl->queue, kernel, lent, COUNT, NULL));
    assert_all_are(map_bytes(cl, own, CL_MAP_READ, 0, COUNT * sizeof *host), COUNT, 1);
    assert_all_are(pages, COUNT, 1);
    assert_buffer_is(cl, lent, COUNT, 1);
    ASSERT_SUCCESS(clEnqueueReadBuffer(cl->queue, lent, CL_TRUE, 0, COUNT * sizeof *pages, pages, NO_EVENTS));
    assert_int_equal(spy.copies, copies);

    /* Its pages are taken, so this one gets a copy. */
    cl_mem twin = clCreateBuffer(cl->context, CL_MEM_USE_HOST_PTR, COUNT * sizeof *pages, pages, NULL);
    ASSERT_SUCCESS(enqueue_on(cl->queue, kernel, twin, COUNT, NULL));
    ASSERT_SUCCESS(clEnqueueWriteBuffer(cl->queue, own, CL_FALSE, 0, COUNT * sizeof *pages, pages, NO_EVENTS));
    ASSERT_SUCCESS(clReleaseMemObject(lent));
    assert_buffer_is(cl, own, COUNT, 1);
    assert_buffer_is(cl, twin, COUNT, 2);
    ASSERT_SUCCESS(clReleaseMemObject(twin));
    free(pages);
}

PROCESS_TEST(small_buffers_share_allocations_but_no_bytes)
{
    enum { COUNT = 3000, MOST_INTS = 700 };
    struct fixture *cl = open_discrete_gpu();
    static cl_mem buffers[COUNT];
    unsigned before = spy.allocations;
    for (int round = 0; round < 3; round++) {
        for (cl_int i = 0; i < COUNT; i += round + 1) {
            size_t size = (size_t)(1 + i * (round + 7) % MOST_INTS) * sizeof i;
            if (buffers[i])
                ASSERT_SUCCESS(clReleaseMemObject(buffers[i]));
            buffers[i] = clCreateBuffer(cl->context, 0, size, NULL, NULL);
            ASSERT_SUCCESS(clEnqueueFillBuffer(cl->queue, buffers[i], &i, sizeof i, 0, size, NO_EVENTS));
        }
        ASSERT_SUCCESS(clFinish(cl->queue));
    }
    assert_true(spy.allocations - before < 10);
    for (cl_int i = 0; i < COUNT; i++) {
        assert_buffer_is(cl, buffers[i], QUERY(size_t, clGetMemObjectInfo, buffers[i], CL_MEM_SIZE) / sizeof i, i);
        ASSERT_SUCCESS(clReleaseMemObject(buffers[i]));
    }
}

PROCESS_TEST(fills_start_and_end_at_any_byte)
{
    enum { SIZE = 40000 };
    struct fixture *cl = open_discrete_gpu();
    unsigned char *expected = numbered_bytes(cl, SIZE), *found = allocate(cl, SIZE),
                  *patterns = numbered_bytes(cl, SIZE);
    cl_mem buffer = create_buffer(cl, expected, SIZE);
    static const size_t counts[] = {1, 2, 3, 6, 7, 201};
    for (size_t size = 1; size <= 128; size *= 2) {
        for (size_t round = 0; round < 4 * COUNT_OF(counts); round++) {
            size_t start = round % 4 * size, length = counts[round / 4] * size;
            ASSERT_SUCCESS(clEnqueueFillBuffer(cl->queue, buffer, ++patterns, size, start, length, NO_EVENTS));
            for (size_t i = 0; i < length; i++)
                expected[start + i] = patterns[i % size];
            read_buffer(cl, buffer, found, SIZE);
            ASSERT_ARRAYS_EQUAL(found, expected, SIZE);
        }
    }
}

PROCESS_TEST(exhausted_memory_is_an_error_until_some_is_released)
{
    setenv("CLARION_MEMORY_MEGABYTES", "128", 1);
    struct fixture *cl = open_discrete_gpu();
    listen_to_errors(cl);
    cl_kernel kernel = build_kernel(cl, ADD_ONE, "");
    cl_mem first = clCreateBuffer(cl->context, 0, 80 * MIB, NULL, NULL),
           second = buffer_with_flags(cl, 0, 90 * MIB, NULL);
    ASSERT_SUCCESS(enqueue_on(cl->queue, kernel, first, 1, NULL));
    ASSERT_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, enqueue_on(cl->queue, kernel, second, 1, NULL));
    ASSERT_CONTAINS(last_message, "no room");
    ASSERT_SUCCESS(clReleaseMemObject(first));
    spy.refuses_memory = true;
    ASSERT_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, enqueue_on(cl->queue, kernel, second, 1, NULL));
    spy.refuses_memory = false;
    ASSERT_SUCCESS(enqueue_on(cl->queue, kernel, second, 1, NULL));
    ASSERT_SUCCESS(clFinish(cl->queue));
}

/* Two GPUs and the CPU. Lavapipe's are the same addresses on all three, but the driver's names for them are not. */
static void take_turns(void)
{
    enum { COUNT = 600000, DEVICES = 3 };
    spy.is_listed_twice = true;
    struct fixture *cl = open_gpu();
    cl_device_id devices[MAX_TEST_DEVICES];
    cl_command_queue queues[DEVICES];
    assert_int_equal(find_test_devices(CL_DEVICE_TYPE_ALL, devices), DEVICES);
    fixture_close(cl);
    cl->context = clCreateContext(NULL, DEVICES, devices, keep_message, last_message, NULL);
    for (int i = 0; i < DEVICES; i++)
        queues[i] = clCreateCommandQueue(cl->context, devices[i], 0, NULL);
    cl->queue = queues[0];
    cl_program program = create_program(cl, ADD_ONE);
    ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = create_kernel(cl, program, "k");
    cl_mem buffer = create_buffer(cl, NULL, COUNT * sizeof(cl_int));
    static const int turns[] = {0, 1, 2, 0, 2, 1, 0};
    cl_event last = NULL;
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        ASSERT_SUCCESS(clEnqueueBarrierWithWaitList(queues[turns[i]], last != NULL, last ? &last : NULL, NULL));
        ASSERT_SUCCESS(enqueue_on(queues[turns[i]], kernel, buffer, COUNT, &last));
        own_event(cl, last);
    }
    for (int round = 0; round < 3; round++) /* The second mapping pins the host's copy. */
        assert_all_are(map_bytes(cl, buffer, CL_MAP_READ, 0, COUNT * sizeof(cl_int)), COUNT, COUNT_OF(turns));

    cl_int *shared = clSVMAlloc(cl->context, 0, sizeof *shared, 0);
    *shared = 1;
    ASSERT_SUCCESS(clSetKernelArgSVMPointer(kernel, 0, shared));
    ASSERT_REFUSED(CL_INVALID_OPERATION, "device has none", clEnqueueTask, queues[0], kernel, NO_EVENTS);
    ASSERT_SUCCESS(clEnqueueTask(queues[2], kernel, NO_EVENTS));
    ASSERT_SUCCESS(clFinish(queues[2]));
    cl_mem over_shared = buffer_with_flags(cl, CL_MEM_USE_HOST_PTR, sizeof *shared, shared);
    ASSERT_SUCCESS(enqueue_on(queues[0], kernel, over_shared, 1, NULL));
    assert_buffer_is(cl, over_shared, 1, 3);
}

PROCESS_TEST(integrated_gpus_and_the_cpu_take_turns_on_a_buffer)
{
    take_turns();
}

PROCESS_TEST(discrete_gpus_and_the_cpu_take_turns_on_a_buffer)
{
    spy.is_discrete = true;
    take_turns();
}
