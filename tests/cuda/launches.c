/* What the driver asks of CUDA to run a kernel. Functions of this file stand in for the kernels' code. */
#include "abi/printf.h"
#include "gpus.h"

#include <unistd.h>

#define PLAIN_SOURCE "kernel void k(global int *p, int n) { p[get_global_id(0)] = n; }"

static struct fake_launch last_launch;

static cuda_result keep_launch(const struct fake_launch *launch)
{
    last_launch = *launch;
    return CUDA_SUCCESS;
}

static cl_kernel plain_kernel(struct fixture *cl, cuda_result (*stand_in)(const struct fake_launch *launch))
{
    fake.kernel = stand_in;
    fake.argument_size = 0;
    cl_kernel kernel = build_kernel(cl, PLAIN_SOURCE, "");
    LAUNCH(cl, kernel, GLOBAL(1), VALUE(create_buffer(cl, NULL, 4)), VALUE(0));
    return kernel;
}

GPU_TEST(a_streamed_launch_costs_one_call_of_cuda)
{
    cl_kernel kernel = plain_kernel(cl, NULL);
    unsigned before[FAKE_FUNCTION_COUNT];
    for (int function = 0; function < FAKE_FUNCTION_COUNT; function++)
        before[function] = fake.calls[function];
    for (int round = 0; round < 100; round++)
        ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, NO_EVENTS));
    for (int function = 0; function < FAKE_FUNCTION_COUNT; function++)
        if (function != FAKE_cuStreamQuery && function != FAKE_cuMemFree_v2 && function != FAKE_cuModuleUnload)
            assert_int_equal(fake.calls[function] - before[function], function == FAKE_cuLaunchKernel ? 100 : 0);
    ASSERT_SUCCESS(clFinish(cl->queue));
}

static _Atomic int launches_run;

static cuda_result count_launch(const struct fake_launch *launch)
{
    (void)launch;
    launches_run++;
    return CUDA_SUCCESS;
}

GPU_TEST(a_launch_is_over_when_its_wait_ends_with_or_without_a_word_to_watch)
{
    launches_run = 0;
    cl_kernel kernel = plain_kernel(cl, count_launch);
    for (int round = 2; round <= 40; round++) {
        fake.next_result[FAKE_cuStreamWriteValue32_v2] = round > 20 ? CUDA_INVALID_VALUE : CUDA_SUCCESS;
        ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, NO_EVENTS));
        ASSERT_SUCCESS(clFinish(cl->queue));
        assert_int_equal(launches_run, round);
    }
    fake.next_result[FAKE_cuStreamWriteValue32_v2] = CUDA_SUCCESS;
}

static _Atomic uint64_t groups_run;

static cuda_result count_groups_of_four(const struct fake_launch *launch)
{
    last_launch = *launch;
    if (launch->header.first_group[0] == groups_run)
        groups_run += (uint64_t)launch->grid[0] * launch->block[0] / 4;
    return CUDA_SUCCESS;
}

GPU_TEST(small_groups_share_blocks_and_their_local_memory_adds_up)
{
    enum { GROUPS = 12001 };
    const char *source = "kernel void k(global int *p, local int *all) {"
                         "  all[get_local_id(0)] = *p; barrier(CLK_LOCAL_MEM_FENCE); p[get_global_id(0)] = *all; }";
    fake.kernel = count_groups_of_four;
    fake.argument_size = 0;
    cl_kernel kernel = build_kernel(cl, source, "");
    for (size_t rows = 3; rows > 0; rows--) { /* The third variant does not know the size. */
        groups_run = 0;
        LAUNCH(cl, kernel, RANGE(.global = {(size_t)4 * GROUPS}, .local = {4}), VALUE(create_buffer(cl, NULL, 4)),
               LOCAL_BYTES(rows * 128 - 112));
    }
    unsigned groups = last_launch.block[0] / 4;
    assert_true(groups > 1 && last_launch.header.first_group[0] && groups_run - GROUPS < groups);
    assert_int_equal(last_launch.shared_bytes, groups * 128);
}

static _Atomic int launches_allowed;

static cuda_result wait_for_leave(const struct fake_launch *launch)
{
    (void)launch;
    AWAIT(launches_allowed > 0);
    launches_allowed--;
    return CUDA_SUCCESS;
}

GPU_TEST(an_event_ends_while_a_later_kernel_still_runs)
{
    launches_allowed = 1;
    cl_kernel kernel = plain_kernel(cl, wait_for_leave);
    cl_event first, second;
    ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, 0, NULL, &first));
    ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, 0, NULL, &second));
    launches_allowed = 1;
    ASSERT_SUCCESS(clWaitForEvents(1, (cl_event[]){own_event(cl, first)}));
    cl_int status = STATUS_OF(own_event(cl, second));
    launches_allowed = 1;
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_int_equal(status, CL_SUBMITTED);
}

GPU_TEST(out_of_order_large_copies_pass_a_kernel_unless_they_wait_for_it)
{
    launches_allowed = 1;
    cl_kernel kernel = plain_kernel(cl, wait_for_leave);
    cl_command_queue queue = create_queue(cl, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    unsigned char *bytes = numbered_bytes(cl, 2 * MIB), *early = allocate(cl, 2 * MIB), *late = allocate(cl, 2 * MIB);
    cl_mem buffer = buffer_with_flags(cl, 0, 2 * MIB, NULL);
    cl_event running, written, waiting;
    ASSERT_SUCCESS(clEnqueueTask(queue, kernel, 0, NULL, &running));
    ASSERT_SUCCESS(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 2 * MIB, bytes, 0, NULL, &written));
    const cl_event both[] = {own_event(cl, written), own_event(cl, running)};
    ASSERT_SUCCESS(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 2 * MIB, late, 2, both, &waiting));
    ASSERT_SUCCESS(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 2 * MIB, early, 1, &written, NULL));
    bool both_are_pending = STATUS_OF(running) > CL_COMPLETE && STATUS_OF(own_event(cl, waiting)) > CL_COMPLETE;
    launches_allowed = 1;
    ASSERT_SUCCESS(clFinish(queue));
    assert_true(both_are_pending && !memcmp(early, bytes, 2 * MIB) && !memcmp(late, bytes, 2 * MIB));
}

GPU_TEST(an_integer_that_is_round_now_and_then_costs_one_variant)
{
    cl_kernel kernel = plain_kernel(cl, NULL);
    unsigned loads = CALLS(cuModuleLoadDataEx);
    for (cl_int value = 0; value < 40; value++) {
        ASSERT_SUCCESS(clSetKernelArg(kernel, 1, sizeof value, &value));
        ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, NO_EVENTS));
    }
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_int_equal(CALLS(cuModuleLoadDataEx) - loads, 1);
}

enum { GROUPS_X = FAKE_MAX_GRID_X + 1, GROUPS_Y = 2 * FAKE_MAX_GRID_Y_AND_Z, GROUPS_Z = FAKE_MAX_GRID_Y_AND_Z + 3 };
static unsigned char visits[GROUPS_Z][GROUPS_Y][GROUPS_X];

/* For a kernel whose axes the compiler leaves alone. */
static cuda_result visit_groups(const struct fake_launch *launch)
{
    const uint64_t *first = launch->header.first_group;
    for (unsigned z = 0; z < launch->grid[2]; z++)
        for (unsigned y = 0; y < launch->grid[1]; y++)
            for (unsigned x = 0; x < launch->grid[0]; x++)
                visits[first[2] + z][first[1] + y][first[0] + x]++;
    return keep_launch(launch);
}

GPU_TEST(a_range_beyond_the_grids_limits_runs_each_group_once)
{
    memset(visits, 0, sizeof visits);
    fake.kernel = visit_groups;
    const char *source = "kernel void k(global int *p) { p[get_global_linear_id()] = get_local_id(0); }";
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"),
           RANGE(.global = {4 * GROUPS_X - 1, 2 * GROUPS_Y, GROUPS_Z}, .local = {4, 2, 1}),
           VALUE(create_buffer(cl, NULL, 4)));
    for (size_t index = 0; index < sizeof visits; index++)
        assert_int_equal(((unsigned char *)visits)[index], 1);
    assert_int_equal(last_launch.block[0] * last_launch.block[1] * last_launch.block[2], 8);
}

GPU_TEST(shared_memory_beyond_the_usual_is_asked_for)
{
    fake.kernel = keep_launch;
    const char *source = "kernel void k(local int *a, local int *b) { *a = 1; barrier(CLK_LOCAL_MEM_FENCE); *b = *a; }";
    cl_kernel kernel = build_kernel(cl, source, "");
    assert_int_equal(GROWTH(CALLS(cuFuncSetAttribute), LAUNCH(cl, kernel, GLOBAL(1), LOCAL_BYTES(4), LOCAL_BYTES(4))),
                     0);
    LAUNCH(cl, kernel, GLOBAL(1), LOCAL_BYTES(48 * KIB - 4), LOCAL_BYTES(4));
    assert_true(last_launch.shared_bytes >= 48 * KIB + 128);
}

static cuda_result count_in_variable(const struct fake_launch *launch)
{
    ++*(cl_int *)launch->header.range.variables;
    return keep_launch(launch);
}

GPU_TEST(program_scope_variables_are_initialised_once_and_kept)
{
    fake.kernel = count_in_variable;
    cl_kernel kernel = build_kernel(cl, "global int n = 5; kernel void k(int step) { n += step; }", "-cl-std=CL3.0");
    LAUNCH(cl, kernel, GLOBAL(1), VALUE(1));
    LAUNCH(cl, kernel, GLOBAL(1), VALUE(1));
    assert_int_equal(*(cl_int *)last_launch.header.range.variables, 3);
}

static cuda_result print_a_letter(const struct fake_launch *launch)
{
    static uint64_t letter = 'a';
    struct printf_buffer *buffer = launch->header.range.printf_buffer;
    if (buffer->capacity != PRINTF_BUFFER_SIZE / sizeof(uint64_t) || buffer->requested || buffer->written)
        return FAKE_ILLEGAL_ADDRESS;
    const uint64_t call[] = {PRINTF_HEAD(PRINTF_FORMAT, 1, 1), letter++};
    memcpy(buffer + 1, call, sizeof call);
    buffer->requested = buffer->written = COUNT_OF(call);
    return CUDA_SUCCESS;
}

static bool prints_three_times(void)
{
    dup2(STDERR_FILENO, STDOUT_FILENO);
    struct fixture *cl = open_gpu();
    fake.kernel = print_a_letter;
    cl_kernel kernel = build_kernel(cl, "kernel void k(void) { printf(\"%d\", 1); }", "");
    for (int round = 0; round < 3; round++)
        ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, NO_EVENTS));
    return clFinish(cl->queue) == CL_SUCCESS;
}

HOST_TEST(each_launch_prints_from_an_empty_buffer_and_in_turn)
{
    assert_string_equal(in_new_process(NULL, NULL, prints_three_times), "abc");
}

static bool prints_from_a_constructor(void)
{
    dup2(STDERR_FILENO, STDOUT_FILENO);
    struct fixture *cl = open_gpu();
    fake.kernel = print_a_letter;
    const char *source =
        "struct S { int x; S() { x = printf(\"%d\", 1); } } s; kernel void k() { printf(\"%d\", s.x); }";
    cl_kernel kernel = build_kernel(cl, source, "-cl-std=CLC++");
    return clEnqueueTask(cl->queue, kernel, NO_EVENTS) == CL_SUCCESS && clFinish(cl->queue) == CL_SUCCESS;
}

HOST_TEST(a_constructor_prints_before_the_first_kernel)
{
    assert_string_equal(in_new_process(NULL, NULL, prints_from_a_constructor), "ab");
}

static cuda_result print_too_much(const struct fake_launch *launch)
{
    struct printf_buffer *buffer = launch->header.range.printf_buffer;
    buffer->requested = buffer->capacity + 1;
    return CUDA_SUCCESS;
}

static bool overfills_the_printf_buffer(void)
{
    struct fixture *cl = open_gpu();
    fake.kernel = print_too_much;
    cl_kernel kernel = build_kernel(cl, "kernel void k(void) { printf(\"%d\", 1); }", "");
    return clEnqueueTask(cl->queue, kernel, NO_EVENTS) == CL_SUCCESS && clFinish(cl->queue) == CL_SUCCESS;
}

HOST_TEST(output_that_does_not_fit_is_reported)
{
    ASSERT_CONTAINS(in_new_process(NULL, NULL, overfills_the_printf_buffer), "kernel k lost printf output: 4194312 of");
}

GPU_TEST(what_nvidias_compiler_says_reaches_the_application)
{
    listen_to_errors(cl);
    fake.kernel = NULL;
    cl_kernel kernel = build_kernel(cl, "kernel void k(void) { asm volatile(\"membar.cta; // unheard_of\"); }", "");
    ASSERT_REFUSED(CL_OUT_OF_RESOURCES, "CUDA's error 218: " FAKE_LOAD_LOG, clEnqueueTask, cl->queue, kernel,
                   NO_EVENTS);
    kernel = build_kernel(cl, "kernel void k(void) {}", "");
    fake.next_result[FAKE_cuLaunchKernel] = CUDA_OUT_OF_MEMORY;
    ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, NO_EVENTS));
    ASSERT_SUCCESS(clFinish(cl->queue));
    ASSERT_CONTAINS(last_message, "kernel k: CUDA_ERROR_OUT_OF_MEMORY");
}

GPU_TEST(inline_ptx_may_need_the_drivers_version_and_the_gpus_own_target)
{
    launches_run = 0;
    fake.kernel = count_launch;
    cl_kernel kernel = build_kernel(cl, "kernel void k(void) { asm volatile(\"membar.cta; // newest\"); }", "");
    ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, NO_EVENTS));
    ASSERT_SUCCESS(clFinish(cl->queue));
    assert_int_equal(launches_run, 1);
}

static cuda_result fault(const struct fake_launch *launch)
{
    (void)launch;
    return FAKE_ILLEGAL_ADDRESS;
}

static bool survives_a_fault(void)
{
    struct fixture *cl = open_gpu();
    cl_kernel kernel = plain_kernel(cl, NULL);
    cl_command_queue other = create_queue(cl, 0);
    cl_event faulting, read, held, gate = create_gate(cl);
    fake.kernel = fault;
    fake.is_paused = true;
    ASSERT_SUCCESS(clEnqueueTask(other, kernel, 1, &gate, &held));
    ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, 0, NULL, &faulting));
    ASSERT_SUCCESS(clEnqueueReadBuffer(cl->queue, buffer_with_flags(cl, 0, MIB, NULL), CL_FALSE, 0, MIB,
                                       allocate(cl, MIB), 0, NULL, &read));
    fake.is_paused = false;
    const char *reason = "CUDA_ERROR_ILLEGAL_ADDRESS (a stray access)";
    ASSERT_STATUS(CL_OUT_OF_RESOURCES, clFinish(cl->queue)); /* until now, another thread may write the message */
    ASSERT_REFUSED(CL_OUT_OF_RESOURCES, reason, clFinish, cl->queue);
    ASSERT_REFUSED(CL_OUT_OF_RESOURCES, reason, clEnqueueTask, other, kernel, NO_EVENTS);
    ASSERT_NOT_CREATED(CL_OUT_OF_RESOURCES, reason, clCreateBuffer, cl->context, CL_MEM_COPY_HOST_PTR, 4, "abc");
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &held));
    assert_int_equal(STATUS_OF(own_event(cl, faulting)), CL_OUT_OF_RESOURCES);
    assert_true(STATUS_OF(own_event(cl, read)) < 0 && STATUS_OF(own_event(cl, held)) < 0);
    assert_false(QUERY(cl_bool, clGetDeviceInfo, cl->device, CL_DEVICE_AVAILABLE));
    fixture_close(cl);
    fixture_open(cl, device_numbered(SECOND_GPU));
    assert_holds(cl, cl->queue, create_buffer(cl, "abc", 4), "abc", 4);
    return true;
}

static bool waits_for_a_lone_fault(void)
{
    struct fixture *cl = open_gpu();
    cl_kernel kernel = plain_kernel(cl, NULL);
    fake.kernel = fault;
    return clEnqueueTask(cl->queue, kernel, NO_EVENTS) == CL_SUCCESS && clFinish(cl->queue) == CL_OUT_OF_RESOURCES;
}

HOST_TEST(a_fault_ends_a_wait_for_a_word_that_is_never_written)
{
    in_new_process(NULL, NULL, waits_for_a_lone_fault);
}

HOST_TEST(after_a_fault_every_command_of_that_gpu_fails_with_the_reason)
{
    in_new_process(NULL, NULL, survives_a_fault);
}
