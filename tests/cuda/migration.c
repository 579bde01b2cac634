/* A context with two GPUs and the CPU. */
#include "gpus.h"

#include <pthread.h>
#include <stdlib.h>

static cl_command_queue queues[DEVICE_COUNT];

static void open_all_devices(struct fixture *cl, cl_command_queue_properties flags)
{
    fixture_close(cl);
    const cl_device_id devices[] = {device_numbered(FIRST_GPU), device_numbered(SECOND_GPU), device_numbered(THE_CPU)};
    cl->context = clCreateContext(NULL, DEVICE_COUNT, devices, keep_message, last_message, NULL);
    cl->queue = clCreateCommandQueue(cl->context, cl->device, 0, NULL);
    for (size_t index = 0; index < DEVICE_COUNT; index++)
        queues[index] = own_queue(cl, clCreateCommandQueue(cl->context, devices[index], flags, NULL));
}

enum { MODEL_SIZE = 2048 };

/* Does one thing to a range of the buffer, and the same to a model of it. */
static void take_random_step(cl_mem buffer, unsigned char *model, unsigned *seed)
{
    cl_command_queue queue = queues[rand_r(seed) % DEVICE_COUNT];
    size_t size = 1 + (size_t)rand_r(seed) % (MODEL_SIZE / 4), offset = (size_t)rand_r(seed) % (MODEL_SIZE - size);
    size_t other = offset >= MODEL_SIZE / 2 ? 0 : MODEL_SIZE - size;
    unsigned char value = (unsigned char)rand_r(seed), read[MODEL_SIZE], *mapped;
    switch (rand_r(seed) % 5) {
    case 0:
        ASSERT_SUCCESS(clEnqueueFillBuffer(queue, buffer, &value, 1, offset, size, NO_EVENTS));
        memset(model + offset, value, size);
        break;
    case 1:
        ASSERT_SUCCESS(clEnqueueCopyBuffer(queue, buffer, buffer, other, offset, size, NO_EVENTS));
        memcpy(model + offset, model + other, size);
        break;
    case 2:
        mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, offset, size, NO_EVENTS, NULL);
        ASSERT_ARRAYS_EQUAL(mapped, model + offset, size);
        mapped[size / 2] = model[offset + size / 2] = value;
        queue = queues[value % DEVICE_COUNT];
        ASSERT_SUCCESS(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
        break;
    case 3:
        ASSERT_SUCCESS(
            clEnqueueMigrateMemObjects(queue, 1, &buffer, value % 2 * CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS));
        break;
    default:
        ASSERT_SUCCESS(clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, read, NO_EVENTS));
        ASSERT_ARRAYS_EQUAL(read, model + offset, size);
        break;
    }
    ASSERT_SUCCESS(clFinish(queue));
}

CPU_TEST(random_commands_on_three_devices_match_a_model)
{
    open_all_devices(cl, 0);
    const cl_mem_flags origins[] = {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR};
    for (unsigned index = 0, seed = 1; index < COUNT_OF(origins); index++) {
        cl_mem buffer = buffer_with_flags(cl, origins[index], MODEL_SIZE, numbered_bytes(cl, MODEL_SIZE));
        unsigned char *model = numbered_bytes(cl, MODEL_SIZE);
        for (int step = 0; step < 400; step++)
            take_random_step(buffer, model, &seed);
    }
}

CPU_TEST(bytes_move_when_a_command_is_ready_not_when_it_is_enqueued)
{
    open_all_devices(cl, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem buffer = create_buffer(cl, "....", 4);
    cl_event gate = create_gate(cl), last = gate, now;
    for (size_t index = 0; index < DEVICE_COUNT; index++) {
        ASSERT_SUCCESS(fill_with(queues[index], buffer, (unsigned char)('a' + index), 3 - index, last, &last));
        own_event(cl, last);
    }
    char read[5] = "";
    ASSERT_SUCCESS(clEnqueueReadBuffer(queues[FIRST_GPU], buffer, CL_FALSE, 0, 4, read, 1, &last, NULL));
    ASSERT_SUCCESS(fill_with(queues[SECOND_GPU], buffer, 'n', 4, NULL, &now));
    ASSERT_SUCCESS(clWaitForEvents(1, (cl_event[]){own_event(cl, now)}));
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_SUCCESS(clFinish(queues[FIRST_GPU]));
    assert_string_equal(read, "cban");
}

CPU_TEST(devices_fill_their_own_sub_buffers_at_once_and_nothing_is_copied)
{
    open_all_devices(cl, 0);
    const size_t part = 256, copied = fake.bytes_copied;
    cl_mem buffer = buffer_with_flags(cl, 0, DEVICE_COUNT * part, NULL);
    unsigned char *expected = allocate(cl, DEVICE_COUNT * part);
    for (size_t index = 0; index < DEVICE_COUNT; index++) {
        memset(expected + index * part, (int)index + 1, part);
        ASSERT_SUCCESS(fill_with(queues[index], sub_buffer(cl, buffer, 0, index * part, part), expected[index * part],
                                 part, NULL, NULL));
    }
    for (size_t index = 0; index < DEVICE_COUNT; index++)
        ASSERT_SUCCESS(clFinish(queues[index]));
    assert_int_equal(fake.bytes_copied, copied);
    assert_int_equal(
        GROWTH(fake.bytes_copied, assert_holds(cl, queues[THE_CPU], buffer, expected, DEVICE_COUNT * part)), 2 * part);
}

enum { RELAY_BYTES = 128 };

struct relay {
    pthread_t thread;
    unsigned seed;
    cl_mem input, own;
    unsigned char result[RELAY_BYTES];
    cl_int status;
};

/* Passes one byte along its own sub-buffer, each step on any queue and after the one before. */
static void *run_relay(void *argument)
{
    struct relay *relay = argument;
    cl_event last = NULL, next;
    for (size_t step = 0; step < RELAY_BYTES && !relay->status; step++, last = next) {
        cl_command_queue queue = queues[rand_r(&relay->seed) % DEVICE_COUNT];
        relay->status = step ? clEnqueueCopyBuffer(queue, relay->own, relay->own, step - 1, step, 1, 1, &last, &next)
                             : clEnqueueCopyBuffer(queue, relay->input, relay->own, 0, 0, 1, 0, NULL, &next);
        if (last)
            clReleaseEvent(last);
        if (step % 50 == 0)
            clFinish(queue);
    }
    relay->status |=
        clEnqueueReadBuffer(queues[FIRST_GPU], relay->own, CL_TRUE, 0, RELAY_BYTES, relay->result, 1, &last, NULL);
    clReleaseEvent(last);
    return NULL;
}

CPU_TEST(threads_share_the_queues_and_a_buffer)
{
    for (cl_command_queue_properties flags = 0; flags < 4; flags++) { /* out of order, and profiling */
        open_all_devices(cl, flags);
        cl_mem input = create_buffer(cl, "x", 1);
        struct relay relays[4];
        cl_mem buffer = buffer_with_flags(cl, 0, COUNT_OF(relays) * RELAY_BYTES, NULL);
        for (unsigned index = 0; index < COUNT_OF(relays); index++) {
            relays[index] =
                (struct relay){.seed = index, input, sub_buffer(cl, buffer, 0, index * RELAY_BYTES, RELAY_BYTES)};
            assert_int_equal(pthread_create(&relays[index].thread, NULL, run_relay, &relays[index]), 0);
        }
        for (unsigned index = 0; index < COUNT_OF(relays); index++) {
            pthread_join(relays[index].thread, NULL);
            ASSERT_SUCCESS(relays[index].status);
            assert_memory_equal(relays[index].result, memset(allocate(cl, RELAY_BYTES), 'x', RELAY_BYTES), RELAY_BYTES);
        }
    }
}

CPU_TEST(a_move_that_fails_fails_its_command_and_loses_nothing)
{
    open_all_devices(cl, 0);
    cl_mem buffer = buffer_with_flags(cl, 0, 4, NULL);
    ASSERT_SUCCESS(clEnqueueWriteBuffer(queues[FIRST_GPU], buffer, CL_TRUE, 0, 4, "abc", NO_EVENTS));
    for (size_t index = SECOND_GPU; index < DEVICE_COUNT; index++) {
        fake.next_result[FAKE_cuMemcpyAsync] = CUDA_OUT_OF_MEMORY;
        ASSERT_STATUS(CL_OUT_OF_RESOURCES,
                      clEnqueueReadBuffer(queues[index], buffer, CL_TRUE, 0, 4, (char[4]){0}, NO_EVENTS));
    }
    assert_holds(cl, queues[SECOND_GPU], buffer, "abc", 4);
}

CPU_TEST(a_move_that_fails_fails_the_commands_behind_it)
{
    open_all_devices(cl, 0);
    cl_mem from = buffer_with_flags(cl, 0, 4, NULL), to = create_buffer(cl, "old", 4);
    ASSERT_SUCCESS(clEnqueueWriteBuffer(queues[FIRST_GPU], from, CL_TRUE, 0, 4, "new", NO_EVENTS));
    for (size_t index = SECOND_GPU; index < DEVICE_COUNT; index++) {
        cl_event gate = create_gate(cl), copied, behind;
        fake.is_paused = true; /* This fill keeps the move from starting until all are in the stream. */
        ASSERT_SUCCESS(fill_with(queues[index], buffer_with_flags(cl, 0, 1, NULL), 0, 1, NULL, NULL));
        ASSERT_SUCCESS(clEnqueueCopyBuffer(queues[index], from, to, 0, 0, 4, 1, &gate, &copied));
        ASSERT_SUCCESS(fill_with(queues[index], to, 'x', 1, own_event(cl, copied), &behind));
        fake.next_result[FAKE_cuMemcpyAsync] = CUDA_OUT_OF_MEMORY;
        ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
        fake.is_paused = false;
        ASSERT_SUCCESS(clFinish(queues[index]));
        assert_int_equal(STATUS_OF(copied), CL_OUT_OF_RESOURCES);
        assert_int_equal(STATUS_OF(own_event(cl, behind)), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    }
    assert_holds(cl, queues[THE_CPU], to, "old", 4);
}

CPU_TEST(shared_memory_has_one_address_on_all_devices)
{
    open_all_devices(cl, 0);
    char *shared = clSVMAlloc(cl->context, 0, DEVICE_COUNT, 4096);
    assert_true(shared && (uintptr_t)shared % 4096 == 0);
    for (size_t index = 0; index < DEVICE_COUNT; index++) {
        ASSERT_SUCCESS(clEnqueueSVMMemFill(queues[index], shared + index, &"abc"[index], 1, 1, NO_EVENTS));
        ASSERT_SUCCESS(clFinish(queues[index]));
    }
    assert_holds(cl, queues[SECOND_GPU], buffer_with_flags(cl, CL_MEM_USE_HOST_PTR, DEVICE_COUNT, shared), "abc",
                 DEVICE_COUNT);
    assert_memory_equal(shared, "abc", DEVICE_COUNT);
}

static cuda_result increment(const struct fake_launch *launch)
{
    ++*(cl_int *)launch->arguments[0];
    return CUDA_SUCCESS;
}

CPU_TEST(one_program_runs_on_all_devices_and_its_buffer_follows)
{
    open_all_devices(cl, 0);
    fake.kernel = increment;
    fake.argument_size = sizeof(void *);
    cl_program program = create_program(cl, "kernel void k(global int *p) { ++*p; }");
    ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = create_kernel(cl, program, "k");
    cl_mem buffer = create_buffer(cl, &(cl_int){10}, sizeof(cl_int));
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    cl_event last = NULL;
    for (size_t turn = 0; turn < 7; turn++) {
        ASSERT_SUCCESS(
            clEnqueueTask(queues[turn % DEVICE_COUNT], kernel, last != NULL, last ? (cl_event[]){last} : NULL, &last));
        own_event(cl, last);
    }
    assert_holds(cl, queues[FIRST_GPU], buffer, &(cl_int){17}, sizeof(cl_int));
}

static cl_kernel kernel_for_all_devices(struct fixture *cl, const char *source, cl_mem first_argument)
{
    cl_program program = create_program(cl, source);
    ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
    cl_kernel kernel = create_kernel(cl, program, "k");
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), &first_argument));
    return kernel;
}

static void run_on_each_device_twice(cl_kernel kernel)
{
    for (size_t turn = 0; turn < 2 * DEVICE_COUNT; turn++) {
        ASSERT_SUCCESS(clEnqueueTask(queues[turn % DEVICE_COUNT], kernel, NO_EVENTS));
        ASSERT_SUCCESS(clFinish(queues[turn % DEVICE_COUNT]));
    }
}

CPU_TEST(writes_to_read_only_memory_follow_it_between_devices)
{
    static const char *const sources[] = {
        "kernel void k(global int *p) { ++*p; }",
        "kernel void k(global const int *p) { ++*(global int *)p; }",
        "kernel void k(constant int *p) { ++*(global int *)(ulong)p; }",
        "kernel void k(global int *p) { atomic_inc(p); }",
        "kernel void k(global int *p) { vstore2(vload2(0, p) + (int2)(1, 0), 0, p); }",
        "int *pass(int *p) { return p; } kernel void k(global int *p) { ++*pass(p); }",
        "void add(int *a, int *b) { *b = *a + 1; } kernel void k(global int *p) { add(p, p); }",
        "kernel void k(global int *p) { global int *a[] = {p, p + 1}; ++*a[p[1]]; }",
        "kernel void k(read_write image1d_buffer_t p) { write_imagei(p, 0, read_imagei(p, 0) + 1); }",
    };
    open_all_devices(cl, 0);
    fake.kernel = increment;
    fake.argument_size = sizeof(void *);
    for (size_t index = 0; index < COUNT_OF(sources); index++) {
        cl_mem buffer = buffer_with_flags(cl, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 8, (cl_int[]){10, 0});
        cl_mem argument = buffer;
        if (strstr(sources[index], "image"))
            argument = own_memory(cl, clCreateImage(cl->context, 0, &(cl_image_format){CL_R, CL_SIGNED_INT32},
                                                    &(cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 2, .buffer = buffer},
                                                    NULL, NULL));
        run_on_each_device_twice(kernel_for_all_devices(cl, sources[index], argument));
        assert_holds(cl, queues[FIRST_GPU], buffer, &(cl_int){16}, sizeof(cl_int));
    }
}

CPU_TEST(read_only_memory_that_a_kernel_only_reads_goes_to_each_gpu_once)
{
    static const char *const sources[] = {
        "kernel void k(global int *p, global int *out) { for (global int *q = p; q < p + *p; q++) *out += *q; }",
        "kernel void k(constant int *p, global int *out) { *out = vload2(0, p).y; }",
        "int get(int *p) { return p[1]; } kernel void k(global int *p, global int *out) { *out = get(p); }",
        "struct s { int a[2]; }; kernel void k(global struct s *p, global struct s *out) { *out = *p; }",
    };
    open_all_devices(cl, 0);
    fake.kernel = NULL;
    for (size_t index = 0; index < COUNT_OF(sources); index++) {
        cl_mem buffer = buffer_with_flags(cl, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 8, (cl_int[]){2, 0});
        cl_kernel kernel = kernel_for_all_devices(cl, sources[index], buffer);
        ASSERT_SUCCESS(clSetKernelArgSVMPointer(kernel, 1, clSVMAlloc(cl->context, 0, 8, 0)));
        assert_int_equal(GROWTH(fake.bytes_copied, run_on_each_device_twice(kernel)), 2 * 8);
    }
}

CPU_TEST(a_kernel_that_asks_for_the_hosts_memory_runs_only_on_the_cpu)
{
    open_all_devices(cl, 0);
    cl_program program = create_program(cl, "kernel void k(void) {}");
    ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = create_kernel(cl, program, "k");
    const cl_bool wanted = CL_TRUE;
    ASSERT_SUCCESS(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof wanted, &wanted));
    assert_int_equal(clEnqueueTask(queues[FIRST_GPU], kernel, NO_EVENTS), CL_INVALID_OPERATION);
    ASSERT_SUCCESS(clEnqueueTask(queues[THE_CPU], kernel, NO_EVENTS));
    ASSERT_SUCCESS(clFinish(queues[THE_CPU]));
}
