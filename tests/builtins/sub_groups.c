/* Sub-groups of required sizes: ballots, operations among some lanes, and Intel's builtins. */
#include "support/objects.h"

#include <CL/cl_ext.h>

/* The group ends in a short sub-group at every size. */
enum { ITEMS = 43, MOST_ROWS = 20 };

static const char prelude[] = "#define PUT(value) *out = (value), out += get_global_size(0)\n"
                              "#define BEGIN int id = get_global_id(0), x = id * id % 7 - 2; out += id;\n";

struct lane {
    int size, first, self, count;
    const cl_int *out;
};

static int input_of(int item)
{
    return item * item % 7 - 2;
}

static void check_rows(const struct lane *lane, const cl_int *expected, size_t count)
{
    for (size_t row = 0; row < count; row++)
        if (lane->out[row * ITEMS] != expected[row])
            FAIL("size %d, work-item %d, result %zu: %d, not %d", lane->size, lane->first + lane->self, row,
                 lane->out[row * ITEMS], expected[row]);
}

/* The device lists each power of two from 4 up to this, which is 32 unless Vulkan serves it. */
static int largest_size(struct fixture *cl)
{
    size_t sizes[4], bytes = 0;
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, &bytes));
    ASSERT_ARRAYS_EQUAL(sizes, ((size_t[]){4, 8, 16, 32}), bytes / sizeof *sizes);
    assert_true(bytes == sizeof sizes || !has_svm(cl));
    if (!bytes)
        skip();
    return 2 << bytes / sizeof *sizes;
}

static void check_at_sizes(struct fixture *cl, int largest, const char *body, const char *options,
                           void (*check)(const struct lane *))
{
    for (int size = 4; size <= largest && size <= largest_size(cl); size *= 2) {
        const char *source = format_text(
            cl, "%s __attribute__((intel_reqd_sub_group_size(%d))) kernel void k(global int *out) { BEGIN %s }",
            prelude, size, body);
        cl_int out[MOST_ROWS * ITEMS];
        LAUNCH(cl, build_kernel(cl, source, options), RANGE(.global = {ITEMS}, .local = {ITEMS}), OUT(out));
        for (int item = 0; item < ITEMS; item++) {
            int first = item / size * size;
            check(&(struct lane){size, first, item - first, ITEMS - first < size ? ITEMS - first : size, out + item});
        }
    }
}

/* The lanes that take the same side of `x > 0`. */
static cl_uint companions(const struct lane *lane)
{
    cl_uint lanes = 0;
    for (int other = 0; other < lane->count; other++)
        lanes |= (cl_uint)((input_of(lane->first + other) > 0) == (input_of(lane->first + lane->self) > 0)) << other;
    return lanes;
}

static int sum_over(const struct lane *lane, cl_uint lanes)
{
    int sum = 0;
    for (int other = 0; other < lane->count; other++)
        sum += lanes >> other & 1 ? input_of(lane->first + other) : 0;
    return sum;
}

static void check_ballots(const struct lane *lane)
{
    cl_uint active = companions(lane), below = (1U << lane->self) - 1, cluster = 15U << (lane->self & ~3);
    int lowest = __builtin_ctz(active), x = input_of(lane->first + lane->self);
    const cl_int expected[] = {lane->size,
                               lane->size,
                               (cl_int)(~below & UINT32_MAX >> (32 - lane->count)),
                               (cl_int)active,
                               lowest == lane->self,
                               input_of(lane->first + lowest),
                               __builtin_popcount(active & below),
                               31 - __builtin_clz(active),
                               sum_over(lane, active),
                               sum_over(lane, active & below),
                               sum_over(lane, active & cluster),
                               x > 0,
                               1,
                               x > 0};
    check_rows(lane, expected, COUNT_OF(expected));
}

static const char ballots[] =
    "PUT(get_max_sub_group_size()); PUT(sub_group_ballot_bit_count((uint4)-1));"
    "PUT(get_sub_group_ge_mask().x);\n"
    "#define ALL uint4 b = sub_group_ballot(1); PUT(b.x); PUT(sub_group_elect()); PUT(sub_group_broadcast_first(x));"
    "    PUT(sub_group_ballot_exclusive_scan(b)); PUT(sub_group_ballot_find_msb(b));"
    "    PUT(sub_group_non_uniform_reduce_add(x)); PUT(sub_group_non_uniform_scan_exclusive_add((float)x));"
    "    PUT(sub_group_clustered_reduce_add((char)x, 4)); PUT(sub_group_non_uniform_reduce_logical_or(x > 0));"
    "    PUT(sub_group_non_uniform_all_equal(x > 0));\n"
    "if (x > 0) { ALL PUT(1); } else { ALL PUT(0); }";

TEST(only_the_lanes_that_call_take_part)
{
    check_at_sizes(cl, 32, ballots, "-cl-std=CL3.0", check_ballots);
}

/* A loop that may wait for another work-item has the lanes run one after another. */
TEST(lanes_that_run_in_turn_vote_alike)
{
    const char *body =
        format_text(cl, "local atomic_int flag; atomic_store(&flag, 1); while (!atomic_load(&flag));\n%s", ballots);
    check_at_sizes(cl, 4, body, "-cl-std=CL3.0", check_ballots);
}

static void check_rounds(const struct lane *lane)
{
    int x = input_of(lane->first + lane->self), sum = 0, count = 0;
    for (int round = 0; round < x + 2; round++)
        for (int other = 0; other < lane->count; other++)
            sum += round < input_of(lane->first + other) + 2 ? input_of(lane->first + other) : 0;
    for (int other = 0; other < lane->count; other++)
        count += input_of(lane->first + other) > -2;
    const cl_int expected[] = {sum, lane->first / lane->size % 2 ? sum_over(lane, UINT32_MAX) : 0, x > -2 ? count : 0};
    check_rows(lane, expected, COUNT_OF(expected));
}

TEST(lanes_leave_a_loop_one_by_one_and_meet_again)
{
    check_at_sizes(cl, 32,
                   "int sum = 0, total = 0, count = 0;"
                   "for (int round = 0; round < x + 2; round++) sum += sub_group_non_uniform_reduce_add(x);"
                   "if (get_sub_group_id() % 2) { sub_group_barrier(0); total = sub_group_reduce_add(x); }"
                   "if (x > -2) {"
                   "    for (int round = 0; round < x; round++) ((volatile global int *)out)[0] = round;"
                   "    count = sub_group_ballot_bit_count(sub_group_ballot(1)); }"
                   "PUT(sum); PUT(total); PUT(count);",
                   "-cl-std=CL3.0", check_rounds);
}

static void check_shuffles(const struct lane *lane)
{
    int after = lane->self + 3, before = lane->self - 1;
    if (lane->count < lane->size)
        return;
    const cl_int expected[] = {input_of(lane->first + (lane->self ^ 2)),
                               input_of(lane->first + after % lane->size) + (after < lane->size ? 0 : 100),
                               input_of(lane->first + (before + lane->size) % lane->size) - (before < 0 ? 100 : 0),
                               sum_over(lane, UINT32_MAX)};
    check_rows(lane, expected, COUNT_OF(expected));
}

TEST(intels_shuffles_reach_into_a_second_value)
{
    check_at_sizes(cl, 32,
                   "PUT(intel_sub_group_shuffle_xor((float2)(0, x), 2).y);"
                   "PUT(intel_sub_group_shuffle_down(x, x + 100, 3));"
                   "PUT(intel_sub_group_shuffle_up((long)x - 100, (long)x, 1));"
                   "PUT(intel_sub_group_reduce_add((short)x));",
                   "", check_shuffles);
}

TEST(blocks_of_buffers_and_images)
{
    const char *source =
        "__attribute__((intel_reqd_sub_group_size(4)))\n"
        "kernel void k(global uint *words, global ushort *halves, read_only image2d_t from,"
        "              write_only image2d_t to) {"
        "    intel_sub_group_block_write2(words, intel_sub_group_block_read2(words).yx);"
        "    intel_sub_group_block_write_us2(halves, intel_sub_group_block_read_us2(from, (int2)(4, 1)));"
        "    intel_sub_group_block_write(to, (int2)(4, 0), 0x09090909);"
        "}";
    cl_uint words[] = {0, 1, 2, 3, 4, 5, 6, 7};
    cl_ushort pixels[] = {1, 2, 3, 4, 11, 12, 13, 14}, halves[8];
    cl_image_format format = {CL_R, CL_UNSIGNED_INT16};
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 2};
    cl_mem from = own_memory(cl, clCreateImage(cl->context, CL_MEM_COPY_HOST_PTR, &format, &description, pixels, NULL));
    cl_mem to = own_memory(cl, clCreateImage(cl->context, CL_MEM_COPY_HOST_PTR, &format, &description, pixels, NULL));
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {4}, .local = {4}), IN_OUT(words), OUT(halves),
           VALUE(from), VALUE(to));
    ASSERT_ELEMENTS(words, 4, 5, 6, 7, 0, 1, 2, 3);
    ASSERT_ELEMENTS(halves, 13, 14, 14, 14, 13, 14, 14, 14);
    ASSERT_SUCCESS(
        clEnqueueReadImage(cl->queue, to, CL_TRUE, (size_t[3]){0}, (size_t[]){4, 2, 1}, 0, 0, pixels, NO_EVENTS));
    ASSERT_ELEMENTS(pixels, 1, 2, 0x909, 0x909, 11, 12, 13, 14);
}

TEST(a_kernel_reports_the_size_that_it_requires)
{
    size_t size = largest_size(cl), answer;
    cl_kernel kernel = build_kernel(
        cl, format_text(cl, "__attribute__((intel_reqd_sub_group_size(%zu))) kernel void k(void) {}", size), "");
    ASSERT_SUCCESS(clGetKernelSubGroupInfo(kernel, cl->device, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0, NULL,
                                           sizeof answer, &answer, NULL));
    assert_int_equal(answer, size);
    ASSERT_SUCCESS(clGetKernelSubGroupInfo(kernel, cl->device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof(size_t),
                                           &(size_t){2 * size + 1}, sizeof answer, &answer, NULL));
    assert_int_equal(answer, 3);
}

TEST(work_groups_multiply_and_combine_bits)
{
    const char *source = "kernel void k(global int4 *p) { int x = get_global_id(0) + 2;"
                         "    p[x - 2] = (int4)(work_group_scan_exclusive_mul((float)x), work_group_reduce_xor(x),"
                         "        work_group_scan_inclusive_or(x), work_group_scan_exclusive_logical_and(x != 3)); }";
    cl_int out[12];
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), RANGE(.global = {3}, .local = {3}), OUT(out));
    ASSERT_ELEMENTS(out, 1, 5, 2, 1, 2, 5, 3, 1, 6, 5, 7, 0);
}
