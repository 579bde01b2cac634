/* Device-side queues, from the host and in kernels. */
#include "support/objects.h"

#define ON_DEVICE (CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
#define AS_DEFAULT (ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)

/* OpenCL C's errors. */
enum { FAILURE = -101, BAD_QUEUE = -102, BAD_RANGE = -160, BAD_LIST = -57, FULL = -161, BAD_SIZE = -51, NO_ROOM = -5 };

enum { ITEMS = 100, SMALL_QUEUE = 16384 };

static cl_command_queue device_queue(struct fixture *cl, cl_command_queue_properties flags, cl_uint size)
{
    if (!QUERY(cl_uint, clGetDeviceInfo, cl->device, CL_DEVICE_MAX_ON_DEVICE_QUEUES))
        skip();
    cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, size ? CL_QUEUE_SIZE : 0, size, 0};
    return own_queue(cl, clCreateCommandQueueWithProperties(cl->context, cl->device, properties, NULL));
}

static cl_program build_with(struct fixture *cl, const char *source, const char *options)
{
    return build_program(
        cl,
        format_text(cl,
                    "#define ENQUEUE(...) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, __VA_ARGS__)\n"
                    "#define ONE ndrange_1D(1)\n%s",
                    source),
        options);
}

static cl_kernel parent(struct fixture *cl, const char *source)
{
    return create_kernel(cl, build_with(cl, source, "-cl-std=CL2.0"), "k");
}

TEST(a_block_may_be_called_on_any_device)
{
    cl_int out[4];
    LAUNCH(cl,
           parent(cl, "int (^const twice)(int) = ^(int x) { return 2 * x; };"
                      "kernel void k(global int *out, int step) {"
                      "    int (^place)(int) = ^(int x) { return twice(x) + step * (int)get_global_id(0); };"
                      "    step = 0; out[get_global_id(0)] = place(1); }"),
           GLOBAL(4), OUT(out), VALUE(10));
    ASSERT_ELEMENTS(out, 2, 12, 22, 32);
}

TEST_AT_WIDTHS(children_get_what_each_work_item_captured, 0, 1, 8)
{
    device_queue(cl, AS_DEFAULT, 0);
    static cl_int out[ITEMS][ITEMS];
    cl_kernel kernel =
        parent(cl, "typedef struct { char tag; int4 parts; global int *row; } bundle; global int bias = 3;"
                   "kernel void k(global int *out, int width) { int id = get_global_id(0);"
                   "    bundle b = {1, (int4)(id), out + id * width}; int *generic_bias = &bias; bool odd = id & 1;"
                   "    if (id % 3) ENQUEUE(ndrange_1D(id), ^{"
                   "        b.row[get_global_id(0)] = b.tag + b.parts.w + *generic_bias + odd; }); }");
    LAUNCH(cl, kernel, GLOBAL(ITEMS), OUT(out), VALUE((cl_int)ITEMS));
    for (int row = 0; row < ITEMS; row++)
        for (int column = 0; column < ITEMS; column++)
            assert_int_equal(out[row][column], row % 3 && column < row ? 4 + row + row % 2 : 0);
}

TEST(two_captured_pointers_may_meet)
{
    device_queue(cl, AS_DEFAULT, 0);
    cl_int data[2] = {0}, counts[2048] = {0};
    LAUNCH(
        cl,
        parent(
            cl,
            "kernel void k(global int *data, global int *counts) { global int *second = data + 1, *middle = counts + 1024;"
            "    ENQUEUE(ONE, ^{ data[1] = 1; *second = 2; data[0] = data[1]; });"
            "    ENQUEUE(ndrange_1D(1 << 16), ^{ atomic_inc(middle - get_global_id(0) * get_global_id(0) % 2); }); }"),
        GLOBAL(1), IN_OUT(data), IN_OUT(counts));
    ASSERT_ELEMENTS(data, 2, 2);
    ASSERT_ELEMENTS(counts + 1022, 0, 1 << 15, 1 << 15, 0);
}

TEST(a_child_has_ranges_groups_and_local_memory)
{
    device_queue(cl, AS_DEFAULT, 0);
    cl_int out[16];
    cl_program program = build_with(
        cl,
        "kernel void turn(global int *out, local int *a, local int *b) { int id = get_local_id(0);"
        "    a[id] = get_global_id(0); b[id] = 100; barrier(CLK_LOCAL_MEM_FENCE);"
        "    out[get_global_id(0) - 10] = a[get_local_size(0) - 1 - id] + b[0]; }"
        "kernel void k(global int *out) {"
        "    void (^block)(local void *, local void *) = ^(local void *a, local void *b) { turn(out, a, b); };"
        "    ENQUEUE(ndrange_1D(10, 6, 4), block, 16u, 16u);"
        "    size_t offset[] = {1, 2, 3}, size[] = {2, 3, 4}, part[] = {1, 3, 2};"
        "    ENQUEUE(ndrange_3D(offset, size, part), ^{ atomic_add(out + 6, get_global_id(2) * get_local_size(1)); });"
        "    ENQUEUE(ndrange_2D(size), ^{ atomic_add(out + 7, get_work_dim()); });"
        "    out[8] = ENQUEUE(ndrange_1D(0), ^{ out[8] = 1; });"
        "    out[9] = get_kernel_work_group_size(block);"
        "    int lanes = get_kernel_preferred_work_group_size_multiple(block);"
        "    out[10] = get_kernel_sub_group_count_for_ndrange(ndrange_1D(1000, 2 * lanes + 1), block);"
        "    out[11] = get_kernel_max_sub_group_size_for_ndrange(ndrange_1D(1000, 100), block) - lanes;"
        "    ENQUEUE(ndrange_1D(100, 100), ^{ out[12] = get_max_sub_group_size() - lanes; }); }",
        "-cl-std=CL3.0");
    LAUNCH(cl, create_kernel(cl, program, "k"), GLOBAL(1), OUT(out));
    cl_int most = (cl_int)QUERY(size_t, clGetDeviceInfo, cl->device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    ASSERT_ELEMENTS(out, 113, 112, 111, 110, 115, 114, 6 * 18 * 3, 12, 0, most, 3, 0, 0);
    assert_int_equal(QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 2);
}

TEST(a_block_captures_images_and_samplers)
{
    device_queue(cl, AS_DEFAULT, 0);
    cl_int pixels[] = {5, 6}, out[2];
    cl_mem image = own_memory(
        cl, clCreateImage(cl->context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_SIGNED_INT32},
                          &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 2}, pixels, NULL));
    cl_sampler sampler =
        own_sampler(cl, clCreateSampler(cl->context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL));
    LAUNCH(
        cl,
        parent(
            cl,
            "kernel void k(global int *out, sampler_t s, read_only image1d_t image) { ENQUEUE(ONE, ^{"
            "    out[0] = read_imagei(image, s, 0).x; ENQUEUE(ONE, ^{ out[1] = read_imagei(image, s, 9).x; }); }); }"),
        GLOBAL(1), OUT(out), VALUE(sampler), VALUE(image));
    ASSERT_ELEMENTS(out, 5, 6);
}

TEST_AT_WIDTHS(an_event_ends_after_all_descendants, 0, 8)
{
    device_queue(cl, AS_DEFAULT, 0);
    cl_int out[ITEMS];
    cl_ulong times[ITEMS][2];
    LAUNCH(
        cl,
        parent(
            cl,
            "#define NOTE(digit) (*own = *own * 10 + digit)\n"
            "kernel void k(global int *out, global ulong2 *times) { global int *own = out + get_global_id(0);"
            "    clk_event_t gate = create_user_event(), first, marker;"
            "    ENQUEUE(ONE, 1, &gate, &first, ^{ NOTE(3); ENQUEUE(ONE, ^{ NOTE(4); ENQUEUE(ONE, ^{ NOTE(5); }); }); });"
            "    capture_event_profiling_info(first, CLK_PROFILING_COMMAND_EXEC_TIME, times + get_global_id(0));"
            "    enqueue_marker(get_default_queue(), 1, &first, &marker);"
            "    ENQUEUE(ONE, 1, &marker, NULL, ^{ NOTE(6); ENQUEUE(ONE, ^{ NOTE(7 + is_valid_event(first)); }); });"
            "    retain_event(first); release_event(first); release_event(first); release_event(marker);"
            "    ENQUEUE(ONE, ^{ NOTE(2); set_user_event_status(gate, CL_COMPLETE); release_event(gate); });"
            "    NOTE(is_valid_event(gate) && !is_valid_event(CLK_NULL_EVENT) && gate != CLK_NULL_EVENT); }"),
        GLOBAL(ITEMS), OUT(out), OUT(times));
    for (int i = 0; i < ITEMS; i++) {
        assert_int_equal(out[i], 1234567);
        assert_in_range(times[i][0], 1, times[i][1] - 1);
    }
}

TEST(the_times_of_an_event_that_has_ended_arrive_at_once)
{
    device_queue(cl, AS_DEFAULT, 0);
    cl_ulong times[3];
    LAUNCH(cl,
           parent(cl, "kernel void k(global ulong *times) { clk_event_t first; ENQUEUE(ONE, 0, NULL, &first, ^{});"
                      "    ENQUEUE(ONE, 1, &first, NULL, ^{"
                      "        capture_event_profiling_info(first, CLK_PROFILING_COMMAND_EXEC_TIME, times);"
                      "        times[2] = times[0]; release_event(first); }); }"),
           GLOBAL(1), OUT(times));
    assert_in_range(times[0], 1, times[1]);
    assert_int_equal(times[2], times[0]);
}

/* On a GPU, such a call is longer than its mailbox. */
TEST(a_child_may_capture_much_and_wait_for_many)
{
    device_queue(cl, AS_DEFAULT, 0);
    cl_int out[ITEMS];
    LAUNCH(cl,
           parent(cl, "typedef struct { uchar bytes[1001]; } table;"
                      "kernel void k(global int *out) { int id = get_global_id(0); clk_event_t events[70]; table t;"
                      "    for (int i = 0; i < 1001; i++) t.bytes[i] = i + id;"
                      "    for (int i = 0; i < 70; i++) ENQUEUE(ONE, 0, NULL, events + i, ^{ atomic_inc(out + id); });"
                      "    ENQUEUE(ONE, 70, events, NULL, ^(local void *p) {"
                      "        for (int i = 0; i < 1001; i++) out[id] += 100 * (t.bytes[i] == (uchar)(i + id));"
                      "        out[id] *= 2; }, 4u); }"),
           GLOBAL(ITEMS), OUT(out));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], 2 * (70 + 100 * 1001));
}

TEST(more_work_items_than_run_at_once_may_each_enqueue)
{
    enum { PARENTS = 300000 };
    device_queue(cl, AS_DEFAULT, 0);
    cl_int counts[2];
    LAUNCH(cl,
           parent(cl,
                  "kernel void k(global int *counts) { int id = get_global_id(0);"
                  "    if (!ENQUEUE(ndrange_1D(id % 100 == 0), ^{ atomic_inc(counts + 1); })) atomic_inc(counts); }"),
           GLOBAL(PARENTS), OUT(counts));
    ASSERT_ELEMENTS(counts, PARENTS, PARENTS / 100);
}

TEST(a_failed_or_forgotten_user_event_fails_the_launch)
{
    listen_to_errors(cl);
    device_queue(cl, AS_DEFAULT, 0);
    cl_kernel kernel =
        parent(cl, "kernel void k(global int *out, int sets) { clk_event_t gate = create_user_event(), next;"
                   "    ENQUEUE(ONE, 1, &gate, &next, ^{ out[0] = 1; });"
                   "    ENQUEUE(ONE, 1, &next, NULL, ^{ out[1] = 1; }); ENQUEUE(ONE, ^{ out[2] = 1; });"
                   "    if (sets) set_user_event_status(gate, -7); }");
    for (cl_int sets = 1; sets >= 0; sets--) {
        cl_int out[3];
        cl_mem buffer = create_buffer(cl, NULL, sizeof out);
        cl_event event;
        ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
        ASSERT_SUCCESS(clSetKernelArg(kernel, 1, sizeof sets, &sets));
        ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, 0, NULL, &event));
        ASSERT_SUCCESS(clFinish(cl->queue));
        ASSERT_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, STATUS_OF(own_event(cl, event)));
        read_buffer(cl, buffer, out, sizeof out);
        ASSERT_ELEMENTS(out, 0, 0, 1);
    }
    ASSERT_CONTAINS(last_message, "2 of kernel k's children wait for an event that never ends");
}

TEST(a_wrong_call_has_its_own_error_under_g)
{
    listen_to_errors(cl);
    device_queue(cl, AS_DEFAULT, 0);
    const char *source =
        "kernel void k(global int *out) { void (^block)(void) = ^{ out[15] = 1; };"
        "    void (^tiled)(local void *) = ^(local void *tile) { out[15] = 1; };"
        "    clk_event_t none = CLK_NULL_EVENT, some = create_user_event(); ndrange_t empty = {0};"
        "    out[0] = enqueue_kernel(CLK_NULL_QUEUE, 0, ONE, block);"
        "    out[1] = ENQUEUE(empty, block); out[2] = ENQUEUE(ndrange_1D(8192, 8192), block);"
        "    out[3] = ENQUEUE(ndrange_1D(5, 2), block); out[4] = ENQUEUE(ndrange_1D(-1L, 2, 1), block);"
        "    out[5] = ENQUEUE(ONE, 1, NULL, NULL, block); out[6] = ENQUEUE(ONE, 0, &some, NULL, block);"
        "    out[7] = ENQUEUE(ONE, 1, &none, NULL, block);"
        "    out[8] = enqueue_marker(get_default_queue(), 0, NULL, &none);"
        "    out[9] = ENQUEUE(ONE, tiled, 0u); out[10] = ENQUEUE(ONE, tiled, 1u << 30);"
        "    out[11] = get_default_queue() == CLK_NULL_QUEUE; }";
    cl_int out[16];
    LAUNCH(cl, create_kernel(cl, build_with(cl, source, "-cl-std=CL2.0 -cl-uniform-work-group-size -g"), "k"),
           GLOBAL(1), OUT(out));
    ASSERT_ELEMENTS(out, BAD_QUEUE, BAD_RANGE, BAD_RANGE, BAD_RANGE, BAD_RANGE, BAD_LIST, BAD_LIST, BAD_LIST, BAD_LIST,
                    BAD_SIZE, NO_ROOM, 0, 0, 0, 0, 0);
    ASSERT_CONTAINS(last_message, "11 of their calls refused; the first: CLK_INVALID_QUEUE: the queue is null");
    LAUNCH(cl, parent(cl, source), GLOBAL(1), OUT(out));
    ASSERT_ELEMENTS(out, FAILURE, FAILURE, FAILURE, 0, FAILURE);
}

TEST(a_full_queue_refuses_and_loses_nothing)
{
    enum { TRIES = 1000 };
    cl_command_queue queue = device_queue(cl, ON_DEVICE, SMALL_QUEUE);
    cl_int results[TRIES], ran[TRIES], accepted = 0;
    cl_program program = build_with(
        cl,
        "kernel void k(queue_t queue, global int *results, global int *ran) { int id = get_global_id(0);"
        "    results[id] = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ONE, ^{ ran[id]++; }); }",
        "-cl-std=CL2.0 -g");
    LAUNCH(cl, create_kernel(cl, program, "k"), GLOBAL(TRIES), VALUE(queue), OUT(results), OUT(ran));
    for (int i = 0; i < TRIES; i++) {
        assert_int_equal(results[i], ran[i] == 1 ? 0 : FULL);
        accepted += ran[i];
    }
    assert_in_range(accepted, SMALL_QUEUE / 128, SMALL_QUEUE / 64);
}

/* The last one waits for its sibling by putting itself back. */
TEST(deep_and_wide_families_fit_a_small_queue)
{
    device_queue(cl, AS_DEFAULT, SMALL_QUEUE);
    cl_int counts[4];
    LAUNCH(
        cl,
        parent(
            cl,
            "void line(global int *count, int left) { clk_event_t event; ++*count;"
            "    if (left) { ENQUEUE(ONE, 0, NULL, &event, ^{ line(count, left - 1); }); release_event(event); } }"
            "void tree(global int *count, int left) { atomic_inc(count);"
            "    if (left) ENQUEUE(ndrange_1D(2), ^{ tree(count, left - 1); }); }"
            "void poll(global int *flag) { if (atomic_or(flag, 0)) atomic_inc(flag + 1); else ENQUEUE(ONE, ^{ poll(flag); }); }"
            "kernel void k(global int *counts) { clk_event_t first, second;"
            "    ENQUEUE(ONE, 0, NULL, &first, ^{ line(counts, 50000); });"
            "    ENQUEUE(ONE, 1, &first, &second, ^{ tree(counts + 1, 14); });"
            "    ENQUEUE(ONE, 1, &second, NULL, ^{ ENQUEUE(ONE, ^{ atomic_inc(counts + 2); });"
            "        for (int i = 0; i < 150; i++) ENQUEUE(ONE, ^{ poll(counts + 2); }); }); }"),
        GLOBAL(1), OUT(counts));
    ASSERT_ELEMENTS(counts, 50001, (1 << 15) - 1, 1, 150);
}

TEST(blocks_survive_linking_and_binaries)
{
    device_queue(cl, AS_DEFAULT, 0);
    const char *body =
        "(global int *p) { queue_t q = get_default_queue(); if (q != CLK_NULL_QUEUE) enqueue_kernel(q, 0, ndrange_1D(1), ^{";
    cl_program linked = link_programs(
        cl,
        create_program(cl, format_text(cl, "static void f%s p[0] = 1; }); } void g(global int *p) { f(p); }", body)),
        create_program(
            cl,
            format_text(
                cl,
                "static void f%s p[1] = 2; }); } void g(global int *); kernel void k(global int *p) { f(p); g(p); }",
                body)),
        "-cl-std=CL3.0");
    size_t size = QUERY(size_t, clGetProgramInfo, linked, CL_PROGRAM_BINARY_SIZES);
    const unsigned char *binary = allocate(cl, size);
    ASSERT_SUCCESS(clGetProgramInfo(linked, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    cl_program loaded =
        own_program(cl, clCreateProgramWithBinary(cl->context, 1, &cl->device, &size, &binary, NULL, NULL));
    ASSERT_SUCCESS(clBuildProgram(loaded, 0, NULL, "", NULL, NULL));
    cl_int out[2];
    LAUNCH(cl, create_kernel(cl, loaded, "k"), GLOBAL(1), OUT(out));
    ASSERT_ELEMENTS(out, 1, 2);
}

TEST(a_launch_completes_after_it_ends)
{
    device_queue(cl, AS_DEFAULT, 0);
    cl_event event;
    ASSERT_SUCCESS(clEnqueueTask(create_queue(cl, CL_QUEUE_PROFILING_ENABLE),
                                 parent(cl, "kernel void k() { ENQUEUE(ONE, ^{}); }"), 0, NULL, &event));
    ASSERT_SUCCESS(clWaitForEvents(1, (cl_event[]){own_event(cl, event)}));
    assert_in_range(QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END),
                    QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START),
                    QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_COMPLETE) - 1);
}

#define DEFAULT_OF(queue) QUERY(cl_command_queue, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE_DEFAULT)

TEST(there_is_one_default_queue)
{
    assert_null(DEFAULT_OF(cl->queue));
    cl_command_queue first = device_queue(cl, AS_DEFAULT, SMALL_QUEUE);
    assert_ptr_equal(device_queue(cl, AS_DEFAULT, 0), first);
    assert_int_equal(QUERY(cl_uint, clGetCommandQueueInfo, first, CL_QUEUE_REFERENCE_COUNT), 2);
    assert_int_equal(QUERY(cl_uint, clGetCommandQueueInfo, first, CL_QUEUE_SIZE), SMALL_QUEUE);
    assert_ptr_equal(DEFAULT_OF(cl->queue), first);

    cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, ON_DEVICE, 0};
    cl_command_queue second = clCreateCommandQueueWithProperties(cl->context, cl->device, properties, NULL);
    ASSERT_SUCCESS(clSetDefaultDeviceCommandQueue(cl->context, cl->device, second));
    assert_ptr_equal(DEFAULT_OF(first), second);
    ASSERT_SUCCESS(clReleaseCommandQueue(second));
    assert_null(DEFAULT_OF(first));
}

TEST(queues_of_the_host_and_of_the_device_do_not_mix)
{
    listen_to_errors(cl);
    cl_command_queue queue = device_queue(cl, ON_DEVICE, 0);
    cl_kernel kernel = parent(cl, "kernel void k(queue_t queue) {}");
    ASSERT_REFUSED(CL_INVALID_DEVICE_QUEUE, "queue_t", clSetKernelArg, kernel, 0, sizeof(cl_command_queue), &cl->queue);
    ASSERT_REFUSED(CL_INVALID_ARG_SIZE, "queue_t", clSetKernelArg, kernel, 0, 1, &queue);
    ASSERT_REFUSED(CL_INVALID_COMMAND_QUEUE, "on the device", clEnqueueMarkerWithWaitList, queue, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_COMMAND_QUEUE, "on the device", clFinish, queue);
    ASSERT_REFUSED(CL_INVALID_COMMAND_QUEUE, "device-side", clSetDefaultDeviceCommandQueue, cl->context, cl->device,
                   cl->queue);
    cl_queue_properties in_order[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE, 0};
    cl_queue_properties huge[] = {CL_QUEUE_PROPERTIES, ON_DEVICE, CL_QUEUE_SIZE, CL_UINT_MAX, 0};
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "OUT_OF_ORDER", clCreateCommandQueueWithProperties, cl->context, cl->device,
                       in_order);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "the most is", clCreateCommandQueueWithProperties, cl->context, cl->device,
                       huge);
}
