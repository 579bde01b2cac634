/* Linear ids, work-group and sub-group collectives, and async copies. */
#include "support/harness.h"

#include <math.h>

#ifndef CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR
#define CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR 0x1076
#endif

/* Groups of 21 end in a short sub-group at every width, and the last group in each dimension is smaller. */
enum { WIDTH = 10, HEIGHT = 5, ITEMS = WIDTH * HEIGHT, LOCAL_WIDTH = 7, LOCAL_HEIGHT = 3 };
#define ODD_RANGE RANGE(.global = {WIDTH, HEIGHT}, .local = {LOCAL_WIDTH, LOCAL_HEIGHT}, .offset = {3, 2})

#define PRELUDE                                                                                                        \
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"                                                                  \
    "#define PUT(value) *out = (value), out += get_global_size(0) * get_global_size(1)\n"                              \
    "#define BEGIN out += get_global_linear_id(); int x = in[get_global_linear_id()];\n"                               \
    "#define COLLECT(level, op, T) PUT(level##_reduce_##op((T)x)); PUT(level##_scan_inclusive_##op((T)x));"            \
    "    PUT(level##_scan_exclusive_##op((T)x));\n"                                                                    \
    "#define ALL(level, T) COLLECT(level, add, T) COLLECT(level, min, T) COLLECT(level, max, T)\n"

/* The work-items that collect together, by global linear id. */
struct team {
    int members[ITEMS];
    int count, self;
};

static int smaller(int left, int right)
{
    return left < right ? left : right;
}

static struct team work_group_of(int item)
{
    struct team team = {0};
    for (int other = 0; other < ITEMS; other++) {
        if (other % WIDTH / LOCAL_WIDTH != item % WIDTH / LOCAL_WIDTH ||
            other / WIDTH / LOCAL_HEIGHT != item / WIDTH / LOCAL_HEIGHT)
            continue;
        if (other == item)
            team.self = team.count;
        team.members[team.count++] = other;
    }
    return team;
}

static struct team sub_group_of(int item, int size)
{
    struct team group = work_group_of(item);
    int first = group.self / size * size;
    struct team team = {.count = smaller(size, group.count - first), .self = group.self - first};
    memcpy(team.members, group.members + first, team.count * sizeof *team.members);
    return team;
}

static void fill_inputs(cl_int *in, int lowest)
{
    for (int item = 0; item < ITEMS; item++)
        in[item] = lowest + (item * item * 7 + item / 3) % 6;
}

static double add(double left, double right)
{
    return left + right;
}

/* Checks the nine rows that ALL puts, and returns the next. */
static const double *check_collectives(const double *out, const cl_int *in, const struct team *team, double lowest,
                                       double highest)
{
    double (*const operations[])(double, double) = {add, fmin, fmax};
    const double identities[] = {0, highest, lowest};
    const int ends[] = {team->count, team->self + 1, team->self};
    for (size_t operation = 0; operation < COUNT_OF(operations); operation++) {
        for (size_t kind = 0; kind < COUNT_OF(ends); kind++, out += ITEMS) {
            double expected = identities[operation];
            for (int member = 0; member < ends[kind]; member++)
                expected = operations[operation](expected, in[team->members[member]]);
            if (*out != expected)
                FAIL("operation %zu, kind %zu, member %d: %g, not %g", operation, kind, team->self, *out, expected);
        }
    }
    return out;
}

TEST_AT_WIDTHS(work_groups_reduce_and_scan, 0, 1)
{
    const char *source = PRELUDE "kernel void k(global int *in, global double *out) {"
                                 "    BEGIN ALL(work_group, int) ALL(work_group, float) x += 2; ALL(work_group, ulong)"
                                 "}";
    cl_int in[ITEMS], raised[ITEMS];
    double out[27 * ITEMS];
    fill_inputs(in, -2);
    fill_inputs(raised, 0);
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), ODD_RANGE, IN(in), OUT(out));
    for (int item = 0; item < ITEMS; item++) {
        struct team team = work_group_of(item);
        const double *row = check_collectives(out + item, in, &team, CL_INT_MIN, CL_INT_MAX);
        row = check_collectives(row, in, &team, -INFINITY, INFINITY);
        check_collectives(row, raised, &team, 0, (double)CL_ULONG_MAX);
    }
}

static void check_column(const cl_int *out, int item, const cl_int *expected, size_t count)
{
    for (size_t row = 0; row < count; row++)
        if (out[row * ITEMS + item] != expected[row])
            FAIL("result %zu of work-item %d is %d, not %d", row, item, out[row * ITEMS + item], expected[row]);
}

static int count_equal(const struct team *team, const cl_int *in, int value)
{
    int count = 0;
    for (int member = 0; member < team->count; member++)
        count += in[team->members[member]] == value;
    return count;
}

TEST(work_groups_vote_and_broadcast)
{
    const char *source =
        PRELUDE "kernel void k(global int *in, global int *out) {"
                "    BEGIN PUT(get_local_linear_id());"
                "    PUT(!!work_group_any(x == 4 ? -8 : 0)); PUT(!!work_group_all(x - 4));"
                "    PUT(work_group_broadcast((half)x, 2, 1)); PUT(work_group_broadcast((double)x, 1, 0, 0));"
                "}";
    cl_int in[ITEMS], out[5 * ITEMS];
    fill_inputs(in, 0);
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), ODD_RANGE, IN(in), OUT(out));
    for (int item = 0; item < ITEMS; item++) {
        struct team team = work_group_of(item);
        int fours = count_equal(&team, in, 4), first = team.members[0];
        cl_int expected[] = {team.self, fours > 0, fours == 0, in[first + WIDTH + 2], in[first + 1]};
        check_column(out, item, expected, COUNT_OF(expected));
    }
}

static int sub_group_size(struct fixture *cl, cl_kernel kernel)
{
    size_t local[] = {LOCAL_WIDTH, LOCAL_HEIGHT}, size;
    ASSERT_SUCCESS(clGetKernelSubGroupInfo(kernel, cl->device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof local,
                                           local, sizeof size, &size, NULL));
    return (int)size;
}

TEST_AT_EACH_LEVEL(sub_groups_reduce_and_scan)
{
    const char *source = PRELUDE "kernel void k(global int *in, global double *out) {"
                                 "    BEGIN ALL(sub_group, char) ALL(sub_group, long) ALL(sub_group, float)"
                                 "}";
    cl_int in[ITEMS];
    double out[27 * ITEMS];
    fill_inputs(in, -2);
    cl_kernel kernel = build_kernel(cl, source, "-cl-std=CL3.0");
    LAUNCH(cl, kernel, ODD_RANGE, IN(in), OUT(out));
    for (int item = 0; item < ITEMS; item++) {
        struct team team = sub_group_of(item, sub_group_size(cl, kernel));
        const double *row = check_collectives(out + item, in, &team, CL_CHAR_MIN, CL_CHAR_MAX);
        row = check_collectives(row, in, &team, (double)CL_LONG_MIN, (double)CL_LONG_MAX);
        check_collectives(row, in, &team, -INFINITY, INFINITY);
    }
}

TEST(sub_groups_know_their_shape_and_vote)
{
    const char *source =
        PRELUDE "kernel void k(global int *in, global int *out) {"
                "    BEGIN PUT(get_sub_group_id()); PUT(get_sub_group_local_id()); PUT(get_sub_group_size());"
                "    PUT(get_max_sub_group_size()); PUT(get_num_sub_groups()); PUT(get_enqueued_num_sub_groups());"
                "    PUT(!!sub_group_any(x == 4 ? -8 : 0)); PUT(!!sub_group_all(x - 4));"
                "    PUT(sub_group_broadcast((short3)(0, 1, x), 0).z);"
                "}";
    cl_int in[ITEMS], out[9 * ITEMS];
    fill_inputs(in, 0);
    cl_kernel kernel = build_kernel(cl, source, "-cl-std=CL3.0");
    LAUNCH(cl, kernel, ODD_RANGE, IN(in), OUT(out));
    int size = sub_group_size(cl, kernel);
    for (int item = 0; item < ITEMS; item++) {
        struct team group = work_group_of(item), team = sub_group_of(item, size);
        int fours = count_equal(&team, in, 4);
        int count = (group.count + size - 1) / size, enqueued_count = (LOCAL_WIDTH * LOCAL_HEIGHT + size - 1) / size;
        cl_int expected[] = {group.self / size, team.self,  team.count,         size, count, enqueued_count,
                             fours > 0,         fours == 0, in[team.members[0]]};
        check_column(out, item, expected, COUNT_OF(expected));
    }
}

TEST_AT_EACH_LEVEL(sub_groups_shuffle_and_rotate)
{
    const char *source =
        PRELUDE "kernel void k(global int *in, global int *out) {"
                "    BEGIN int id = get_global_linear_id();"
                "    PUT(sub_group_shuffle((double)id, x)); PUT(sub_group_shuffle_xor((uchar)id, 3));"
                "    PUT(sub_group_shuffle_up((half)id, x)); PUT(sub_group_shuffle_down((long)id << 32, 2) >> 32);"
                "    PUT(sub_group_rotate(id, -1)); PUT(sub_group_clustered_rotate((float)id, 3, 4));"
                "}";
    cl_int in[ITEMS], out[6 * ITEMS];
    fill_inputs(in, 0);
    cl_kernel kernel = build_kernel(cl, source, "-cl-std=CL3.0");
    LAUNCH(cl, kernel, ODD_RANGE, IN(in), OUT(out));
    int size = sub_group_size(cl, kernel);
    for (int item = 0; item < ITEMS; item++) {
        struct team team = sub_group_of(item, size);
        int lane = team.self;
        int sources[] = {
            in[item], lane ^ 3, lane - in[item], lane + 2, (lane + size - 1) % size, lane / 4 * 4 + (lane + 3) % 4};
        for (size_t row = 0; row < COUNT_OF(sources); row++)
            if (sources[row] >= 0 && sources[row] < team.count)
                assert_int_equal(out[row * ITEMS + item], team.members[sources[row]]);
    }
}

TEST_AT_WIDTHS(async_copies_gather_and_scatter, 0, 1)
{
    const char *source = "kernel void k(global short3 *in, global short3 *out) {"
                         "    local short3 staged[2 * 29];"
                         "    event_t event = async_work_group_copy(staged, in, 29, 0);"
                         "    event = async_work_group_strided_copy(staged + 29, in + 1, 29, 3, event);"
                         "    prefetch(in, 29);"
                         "    wait_group_events(1, &event);"
                         "    event_t events[] = {async_work_group_strided_copy(out, staged, 29, 2, 0),"
                         "                        async_work_group_copy(out + 60, staged + 29, 29, 0)};"
                         "    wait_group_events(2, events);"
                         "}";
    cl_ulong in[90], out[90], expected[90] = {0};
    for (size_t i = 0; i < COUNT_OF(in); i++)
        in[i] = (i + 1) * 0x0004000300020001;
    for (size_t i = 0; i < 29; i++) {
        expected[2 * i] = in[i];
        expected[60 + i] = in[1 + 3 * i];
    }
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {5, 2}, .local = {5, 2}), IN(in), OUT(out));
    ASSERT_ARRAYS_EQUAL(out, expected, COUNT_OF(out));
}

TEST(async_copies_of_rectangles_and_boxes)
{
    const char *source = "kernel void k(global short *from, global short *to) { local short tile[8];"
                         "    event_t in = async_work_group_copy_3D3D(tile, 0, from, 1, 2, 2, 2, 2, 3, 9, 2, 4, 0);"
                         "    wait_group_events(1, &in);"
                         "    event_t out = async_work_group_copy_2D2D(to, 1, tile, 0, 2, 4, 2, 4, 5, 0);"
                         "    wait_group_events(1, &out); }";
    cl_short from[18], to[10];
    for (size_t i = 0; i < COUNT_OF(from); i++)
        from[i] = (cl_short)(1000 + i);
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {3}, .local = {3}), IN(from), OUT(to));
    ASSERT_ELEMENTS(to, 0, 1001, 1002, 1004, 1005, 0, 1010, 1011, 1013, 1014);
}

CPU_TEST_AT_WIDTHS(a_kernel_reads_the_clock_of_the_host_timer, 0, 4)
{
    const char *source = "kernel void k(global ulong *p) { p += 2 * get_global_id(0);"
                         "    p[0] = clock_read_device(); p[1] = as_ulong(clock_read_hilo_work_group()); }";
    cl_ulong times[2 * 9], before, after;
    ASSERT_SUCCESS(clGetHostTimer(cl->device, &before));
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), GLOBAL(9), OUT(times));
    ASSERT_SUCCESS(clGetHostTimer(cl->device, &after));
    for (size_t i = 0; i < COUNT_OF(times); i += 2)
        assert_true(before <= times[i] && times[i] <= times[i + 1] && times[i + 1] <= after);
}

TEST(each_clock_goes_forwards_while_a_kernel_works)
{
    cl_bitfield scopes = 0;
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, sizeof scopes, &scopes, NULL));
    if (!scopes)
        skip();
    const char *source = "#define READ (ulong4)(clock_read_device(), clock_read_work_group(), clock_read_sub_group(),"
                         "    as_ulong(clock_read_hilo_sub_group()))\n"
                         "kernel void k(global ulong4 *p, volatile global int *n) {"
                         "    p[0] = READ; for (int i = 0; i < 20000; i++) ++*n; p[1] = READ; }";
    cl_ulong times[8];
    cl_int count[1];
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), GLOBAL(1), OUT(times), OUT(count));
    for (size_t i = 0; i < 4; i++)
        assert_true(times[i] < times[4 + i]);
}
