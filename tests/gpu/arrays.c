/* Private arrays that a GPU keeps in shared memory. */
#include "support/harness.h"

enum { ITEMS = 1000, ROUNDS = 50 };

TEST(arrays_of_each_width_stay_a_work_items_own)
{
    const char *source = "kernel void k(global uint *out, int rounds) {"
                         "  uint seed = get_global_id(0), sum = 0;"
                         "  uchar bytes[21] = {0}; ulong longs[5] = {0}; uint4 rows[2][2] = {0};"
                         "  uint *now = (uint *)rows[0], *next = (uint *)rows[1];"
                         "  for (int i = 0; i < rounds; i++) {"
                         "    seed = seed * 1664525 + 1013904223; uint pick = seed >> 16;"
                         "    sum += bytes[pick % 21] += pick; sum += (longs[pick % 5] += (ulong)seed << 9) >> 24;"
                         "    next[pick % 8] = now[pick / 8 % 8] + sum; sum ^= rows[pick & 1][pick >> 1 & 1].z;"
                         "    uint *other = now; now = next; next = other; }"
                         "  out[get_global_id(0)] = sum; }";
    cl_uint out[ITEMS], expected[ITEMS] = {0};
    for (cl_uint item = 0; item < ITEMS; item++) {
        cl_uchar bytes[21] = {0};
        cl_ulong longs[5] = {0};
        cl_uint rows[2][8] = {0}, seed = item, *sum = &expected[item];
        for (int i = 0; i < ROUNDS; i++) {
            seed = seed * 1664525 + 1013904223;
            cl_uint pick = seed >> 16;
            *sum += bytes[pick % 21] += (cl_uchar)pick;
            *sum += (cl_uint)((longs[pick % 5] += (cl_ulong)seed << 9) >> 24);
            rows[~i & 1][pick % 8] = rows[i & 1][pick / 8 % 8] + *sum;
            *sum ^= rows[pick & 1][(pick >> 1 & 1) * 4 + 2];
        }
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), OUT(out), VALUE(ROUNDS));
    ASSERT_ARRAYS_EQUAL(out, expected, ITEMS);
}

GPU_TEST(arrays_leave_a_kernel_all_of_its_local_memory)
{
    const char *source = "kernel void k(global int *p, local int *all, int last) {"
                         "  int own[30]; for (int i = 0; i < 30; i++) own[i] = p[0] + i;"
                         "  all[last] = own[p[1]]; barrier(CLK_LOCAL_MEM_FENCE); p[2] = all[last] + own[p[1] / 2]; }";
    cl_ulong size;
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof size, &size, NULL));
    cl_int numbers[] = {100, 20, 0};
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {64}, .local = {64}), IN_OUT(numbers), LOCAL_BYTES(size),
           VALUE((cl_int)(size / sizeof(cl_int) - 1)));
    assert_int_equal(numbers[2], 230);
}

TEST_AT_WIDTHS(a_small_array_may_index_itself, 0, 1, 4)
{
    const char *source = "kernel void k(global uint *out) {"
                         "  uint x = get_global_id(0), next[3][2] = {{x % 3, 2}, {0, x / 3 % 3}, {1, 1}};"
                         "  union { uint word; uchar bytes[4]; } split = {x * 0x01030507};"
                         "  next[next[x % 3][x & 1]][1] = 2; split.bytes[x / 5 % 4] = 9;"
                         "  out[x] = next[next[x / 2 % 3][1]][x / 7 & 1] + split.word + split.bytes[x % 4]; }";
    cl_uint out[ITEMS];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), OUT(out));
    for (cl_uint x = 0; x < ITEMS; x++) {
        cl_uint next[3][2] = {{x % 3, 2}, {0, x / 3 % 3}, {1, 1}}, shift = x / 5 % 4 * 8;
        cl_uint word = (x * 0x01030507 & ~(0xffU << shift)) | 9U << shift;
        next[next[x % 3][x & 1]][1] = 2;
        assert_int_equal(out[x], next[next[x / 2 % 3][1]][x / 7 & 1] + word + (word >> x % 4 * 8 & 0xff));
    }
}
