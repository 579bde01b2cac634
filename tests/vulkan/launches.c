/* How launches become dispatches and submissions, and what a failure does. */
#include "gpus.h"

#define COUNT_VISITS                                                                                                                 \
    "kernel void k(global int *p) { local int n; n = 0; barrier(CLK_LOCAL_MEM_FENCE); atomic_inc(&n); barrier(CLK_LOCAL_MEM_FENCE);" \
    "    p[get_global_linear_id()] += n == get_local_size(0) * get_local_size(1) * get_local_size(2); }"
#define COUNT_PLAIN_VISITS "kernel void k(global int *p) { p[get_global_linear_id()]++; }"

static void visit_each_once(struct fixture *cl, const char *source, struct test_range range)
{
    size_t count = range.global[0] * range.global[1] * range.global[2];
    cl_int *visits = allocate(cl, count * sizeof *visits);
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), range, OUT_BYTES(visits, count * sizeof *visits));
    assert_all_are(visits, count, 1);
}

PROCESS_TEST(a_range_may_have_more_groups_than_a_dispatch)
{
    spy.most_groups = 3;
    struct fixture *cl = open_gpu();
    visit_each_once(cl, COUNT_VISITS, RANGE(.global = {29, 15, 9}, .local = {4, 2, 2}, .offset = {5, 6, 7}));
    visit_each_once(cl, COUNT_VISITS, RANGE(.global = {12, 8, 5}, .local = {4, 2, 1}));
    visit_each_once(cl, COUNT_PLAIN_VISITS, GLOBAL(700, 37, 4));
}

GPU_TEST(each_size_of_group_is_compiled_once)
{
    cl_kernel kernel = build_kernel(cl, COUNT_VISITS, "-cl-std=CL3.0");
    cl_mem visits = create_buffer(cl, NULL, 10 * sizeof(cl_int));
    unsigned pipelines = spy.pipelines;
    for (int round = 0; round < 3; round++)
        LAUNCH(cl, kernel, RANGE(.global = {10}, .local = {4}), VALUE(visits));
    assert_int_equal(spy.pipelines - pipelines, 2);
    assert_buffer_is(cl, visits, 10, 3);
}

static unsigned dispatches_of(struct fixture *cl, cl_kernel kernel, struct test_range range, cl_mem buffer,
                              cl_int rounds)
{
    unsigned before = spy.dispatches;
    spy.most_groups_dispatched = 0;
    LAUNCH(cl, kernel, range, VALUE(buffer), VALUE(rounds));
    return spy.dispatches - before;
}

PROCESS_TEST(a_launch_is_split_while_it_may_be_long)
{
    enum { SIDE = 32, GROUPS = SIDE * SIDE * 16, ITEMS = 64 * GROUPS, GROUPS_IN_A_PART = 1500 };
    spy.is_discrete = true;
    struct fixture *cl = open_gpu();
    const char *source = "kernel void k(volatile global int *p, int rounds) { barrier(CLK_LOCAL_MEM_FENCE);"
                         "    for (int i = 0; i < rounds; i++) p[get_global_linear_id()]++; }";
    cl_kernel kernel = build_kernel(cl, source, "-cl-std=CL3.0");
    struct test_range range = RANGE(.global = {64 * SIDE, SIDE, 16}, .local = {64, 1, 1});
    cl_mem buffer = create_buffer(cl, NULL, ITEMS * sizeof(cl_int));
    spy.nanoseconds_for_a_group = 1;
    assert_true(dispatches_of(cl, kernel, range, buffer, 1) > 1);
    assert_int_equal(dispatches_of(cl, kernel, range, buffer, 1), 1);
    spy.nanoseconds_for_a_group = 150000000 / (2 * GROUPS_IN_A_PART);
    assert_true(dispatches_of(cl, kernel, range, buffer, 9) > GROUPS / (2 * GROUPS_IN_A_PART));
    assert_true(dispatches_of(cl, kernel, range, buffer, 9) > GROUPS / (2 * GROUPS_IN_A_PART));
    assert_true(spy.most_groups_dispatched <= (uint64_t)2 * GROUPS_IN_A_PART);
    assert_buffer_is(cl, buffer, ITEMS, 20);
}

PROCESS_TEST(short_launches_gather_while_the_gpu_is_busy)
{
    enum { LAUNCHES = 1000 };
    struct fixture *cl = open_gpu();
    cl_kernel kernel = build_kernel(cl, ADD_ONE, "");
    cl_mem buffer = create_buffer(cl, NULL, sizeof(cl_int));
    spy.nanoseconds_for_a_group = 1;
    unsigned before = spy.submissions;
    LAUNCH(cl, kernel, GLOBAL(1), VALUE(buffer));
    assert_int_equal(spy.submissions - before, 1);
    spy.holds_fences = true;
    for (int i = 1; i < LAUNCHES; i++)
        ASSERT_SUCCESS(enqueue_on(cl->queue, kernel, buffer, 1, NULL));
    assert_true(spy.submissions - before < LAUNCHES / 4);

    /* The GPU's memory is the host's, so this sees the launches run with no further call. */
    spy.holds_fences = false;
    volatile cl_int *number = map_bytes(cl, buffer, CL_MAP_READ, 0, sizeof *number);
    assert_int_equal(*number, LAUNCHES);
    spy.holds_fences = true;
    for (int i = 0; i < 2; i++)
        ASSERT_SUCCESS(enqueue_on(cl->queue, kernel, buffer, 1, NULL));
    ASSERT_SUCCESS(clFlush(cl->queue));
    assert_true(spy.submissions >= before + 4);
    AWAIT(*number == LAUNCHES + 2);
    spy.holds_fences = false;
    ASSERT_SUCCESS(clFinish(cl->queue));
}

static void time_launches(struct fixture *cl)
{
    enum { LAUNCHES = 200, ITEMS = 4096 };
    cl_command_queue queue = create_queue(cl, CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = build_kernel(cl, ADD_ONE, "");
    cl_mem buffer = create_buffer(cl, NULL, ITEMS * sizeof(cl_int));
    cl_event events[LAUNCHES];
    for (int i = 0; i < LAUNCHES; i++) {
        ASSERT_SUCCESS(enqueue_on(queue, kernel, buffer, ITEMS, &events[i]));
        own_event(cl, events[i]);
    }
    ASSERT_SUCCESS(clFinish(queue));
    cl_ulong last = 0, total = 0, now;
    for (int i = 0; i < LAUNCHES; i++) {
        cl_ulong start = QUERY(cl_ulong, clGetEventProfilingInfo, events[i], CL_PROFILING_COMMAND_START);
        assert_true(start >= last);
        last = QUERY(cl_ulong, clGetEventProfilingInfo, events[i], CL_PROFILING_COMMAND_END);
        total += last - start;
    }
    ASSERT_SUCCESS(clGetHostTimer(cl->device, &now));
    assert_true(total > 0 && last <= now);
    assert_buffer_is(cl, buffer, ITEMS, LAUNCHES);
}

GPU_TEST(launches_in_one_submission_are_timed_apart)
{
    time_launches(cl);
}

PROCESS_TEST(a_gpu_without_a_clock_is_timed_by_the_host)
{
    spy.lacks_timestamps = true;
    time_launches(open_gpu());
}

PROCESS_TEST(sub_groups_that_vary_are_pinned_for_a_kernel_that_uses_them)
{
    spy.varies_sub_groups = true;
    struct fixture *cl = open_gpu();
    cl_int numbers[64] = {0};
    unsigned before = spy.pinned_pipelines;
    LAUNCH(cl, build_kernel(cl, ADD_ONE, ""), GLOBAL(64), IN_OUT(numbers));
    assert_int_equal(spy.pinned_pipelines, before);
    const char *source =
        "kernel void k(global int *p) { p += get_global_id(0); *p = sub_group_reduce_add(*p) - get_max_sub_group_size(); }";
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {64}, .local = {32}), IN_OUT(numbers));
    assert_int_equal(spy.pinned_pipelines, before + 1);
    assert_all_are(numbers, 64, 0);
}

GPU_TEST(a_kernel_that_the_driver_refuses_leaves_the_queue_usable)
{
    listen_to_errors(cl);
    cl_kernel kernel = build_kernel(cl, ADD_ONE, "");
    cl_mem buffer = create_buffer(cl, NULL, sizeof(cl_int));
    spy.refuses_pipelines = true;
    cl_int status = enqueue_on(cl->queue, kernel, buffer, 1, NULL);
    spy.refuses_pipelines = false;
    ASSERT_STATUS(CL_OUT_OF_RESOURCES, status);
    ASSERT_CONTAINS(last_message, "cannot compile kernel k");
    ASSERT_SUCCESS(enqueue_on(cl->queue, kernel, buffer, 1, NULL));
    assert_buffer_is(cl, buffer, 1, 1);
}

PROCESS_TEST(a_process_may_exit_with_launches_in_flight)
{
    unsetenv("VK_INSTANCE_LAYERS"); /* The validation layer's tables are destroyed before any handler of ours runs. */
    struct fixture *cl = open_gpu();
    cl_kernel kernel = build_kernel(cl, ADD_ONE, "");
    cl_mem buffer = create_buffer(cl, NULL, 1000 * sizeof(cl_int));
    /* lavapipe compiles at the first dispatch, on a thread of its own, and its LLVM does not survive an exit. */
    ASSERT_SUCCESS(enqueue_on(cl->queue, kernel, buffer, 1000, NULL));
    ASSERT_SUCCESS(clFinish(cl->queue));
    for (int i = 0; i < 100; i++)
        ASSERT_SUCCESS(enqueue_on(cl->queue, kernel, buffer, 1000, NULL));
    exit(EXIT_SUCCESS);
}

static void lose_device(bool is_running, size_t items)
{
    struct fixture *cl = open_gpu();
    listen_to_errors(cl);
    cl_kernel kernel = build_kernel(cl, ADD_ONE, "");
    cl_mem buffer = create_buffer(cl, NULL, items * sizeof(cl_int));
    cl_event event;
    spy.holds_fences = true;
    spy.is_lost = !is_running;
    ASSERT_SUCCESS(enqueue_on(cl->queue, kernel, buffer, items, &event));
    spy.is_lost = true;
    ASSERT_REFUSED(CL_OUT_OF_RESOURCES, "VK_ERROR_DEVICE_LOST", clFinish, cl->queue);
    assert_int_equal(STATUS_OF(own_event(cl, event)), CL_OUT_OF_RESOURCES);
    ASSERT_STATUS(CL_OUT_OF_RESOURCES, enqueue_on(cl->queue, kernel, buffer, 1, NULL));
    assert_false(QUERY(cl_bool, clGetDeviceInfo, cl->device, CL_DEVICE_AVAILABLE));
    fixture_close(cl);
}

PROCESS_TEST(a_device_may_be_lost_as_it_runs)
{
    lose_device(true, 1);
}

PROCESS_TEST(a_device_may_be_lost_at_a_submission)
{
    lose_device(false, 1);
}

PROCESS_TEST(a_device_may_be_lost_in_a_launch_of_several_parts)
{
    lose_device(true, 8 * MIB);
}
