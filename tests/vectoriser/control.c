#include "compare.h"

/* clang-format off */
ITEM(loops,
    int total = 0, i = 0;
    for (; i < in[x] % 23; i++) {
        if (in[x + i] % 5 == 0)
            continue;
        for (int j = 0; j < n; j++) {
            if (in[j + i] == in[x] / 2)
                goto found;
            if (j > in[x] % 7)
                break;
            total += j ^ i;
        }
        if (total > 90) {
            out[x] = -total;
            return;
        }
    }
    total += 1000;
found:
    out[x] = total * 32 + i;)

ITEM(irreducible,
    int value = in[x], steps = 0;
    if (value & 1)
        goto odd;
even:
    value /= 2;
    steps++;
odd:
    value += steps & 3;
    if (value > n)
        goto even;
    out[x] = value * 100 + steps;)

ITEM(branch_to_both_entries,
    int value = in[x], steps = 0;
    if (value & 1)
        goto second;
first:
    value += 77;
    if (value % 3 && steps++ < n)
        goto first;
second:
    value ^= steps;
    if (steps++ < n)
        goto first;
    out[x] = value;)

ITEM(private_arrays,
    int words[16];
    for (int i = 0; i < 16; i++)
        words[i] = in[x + i];
    for (int i = 0; i < n; i++)
        if (in[x + i] & 2)
            words[i] += words[in[x] % 16];
    ((unsigned char *)words)[in[x] % 64] ^= 0x55;
    for (const int *word = words; word < words + n; word++)
        out[x] = out[x] / 2 + *word / 4;)

ITEM(swapped_arrays,
    int first[8], second[8], *from = first, *to = second;
    for (int i = 0; i < 8; i++)
        first[i] = in[x + i];
    for (int round = 0; round < n + in[x] % 3; round++) {
        for (int i = 0; i < 8; i++)
            to[i] = (from[i] + from[(i + round) % 8] * 3) % 1000;
        int *old = from;
        from = to;
        to = old;
    }
    out[x] = from[n] * 1000 + to[in[x] % 8];)
/* clang-format on */

TEST_AT_WIDTHS(lanes_leave_loops_at_different_times, 0, 1, 4, 32)
{
    COMPARE(loops, GLOBAL(333), 9);
}

TEST(a_loop_may_have_two_entries)
{
    COMPARE(irreducible, GLOBAL(100), 12);
    COMPARE(branch_to_both_entries, GLOBAL(100), 4);
}

TEST_AT_EACH_LEVEL(each_lane_has_its_own_array)
{
    COMPARE(private_arrays, GLOBAL(77), 13);
}

TEST_AT_WIDTHS(a_pointer_may_stand_for_either_of_two_arrays, 0, 4)
{
    COMPARE(swapped_arrays, GLOBAL(77), 5);
}

/* `peek` gets the same arguments in every lane and writes nothing, and `poke` gets a different place in each. */
TEST_AT_WIDTHS(each_lane_keeps_its_own_array_in_calls_and_across_barriers, 0, 4, 64)
{
    const char *source =
        "struct state { long total; int words[8]; };"
        "__attribute__((noinline)) int peek(const int *words, int i) { return words[i]; }"
        "__attribute__((noinline)) void poke(int *word) { ((uchar *)word)[1] = 1; }"
        "__attribute__((noinline)) void add(struct state *s, int *from, int n) {"
        "    for (int i = 0; i < n; i++) s->total += s->words[i] = peek(from, i); }"
        "kernel void k(global long *out, int n) { int x = get_global_id(0), own[8]; struct state s = {1L << 40};"
        "    for (int i = 0; i < n; i++) own[i] = x + i;"
        "    if (x % 3) poke(own + x % n);"
        "    barrier(CLK_LOCAL_MEM_FENCE);"
        "    add(&s, own, n);"
        "    out[x] = s.total + 10000 * peek(s.words + 1, n - 2); }";
    cl_long actual[140], expected[COUNT_OF(actual)];
    for (int x = 0; x < (int)COUNT_OF(actual); x++) {
        int poked = x % 3 ? 256 : 0;
        expected[x] = (1LL << 40) + 8L * x + 28 + poked + 10000L * (x + 7 + (x % 8 == 7 ? poked : 0));
    }
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {140}, .local = {70}), OUT(actual), VALUE(8));
    ASSERT_ARRAYS_EQUAL(actual, expected, COUNT_OF(actual));
}

TEST(a_huge_function_may_get_both_uniform_and_varying_numbers)
{
    const char *source = "#define TEN(x) x x x x x x x x x x\n"
                         "__attribute__((noinline)) uint mix_up(uint *own, uint by) {"
                         "    uint a = *own; TEN(TEN(TEN(a = a * a + by; a ^= a >> 7;))) return *own = a; }"
                         "kernel void k(global uint *out, uint n) { uint x = get_global_id(0), own = x;"
                         "    mix_up(&own, n); out[x] = mix_up(&own, x); }";
    cl_uint actual[19], expected[COUNT_OF(actual)];
    for (cl_uint x = 0; x < COUNT_OF(actual); x++) {
        expected[x] = x;
        for (int step = 0; step < 2000; step++) {
            expected[x] = expected[x] * expected[x] + (step < 1000 ? 5 : x);
            expected[x] ^= expected[x] >> 7;
        }
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(COUNT_OF(actual)), OUT(actual), VALUE(5));
    ASSERT_ARRAYS_EQUAL(actual, expected, COUNT_OF(actual));
}

TEST_AT_WIDTHS(a_huge_kernel_is_right_with_fewer_passes, 1)
{
    const char *source = "#define FOUR(x) x x x x\n"
                         "uint step0(uint a, uint x) { return a; }";
    for (int i = 1; i <= 64; i++)
        source = format_text(cl,
                             "%s __attribute__((noinline)) uint step%d(uint a, uint x) {"
                             "    FOUR(FOUR(FOUR(a = a * a + x; a ^= a >> 7;))) return step%d(a, x); }",
                             source, i, i - 1);
    source = format_text(cl,
                         "%s kernel void k(global uint *p) { uint x = get_global_id(0), a = p[x ^ 1];"
                         "    barrier(CLK_GLOBAL_MEM_FENCE); p[x] = step64(a, x); }",
                         source);
    cl_uint actual[] = {3, 8}, expected[] = {8, 3};
    for (cl_uint step = 0; step < 2 * 64 * 64; step++) {
        cl_uint x = step % 2, value = expected[x] * expected[x] + x;
        expected[x] = value ^ value >> 7;
    }
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {2}, .local = {2}), IN_OUT(actual));
    ASSERT_ARRAYS_EQUAL(actual, expected, COUNT_OF(actual));
}

TEST(a_function_may_take_both_private_and_global_pointers)
{
    const char *source = "__attribute__((noinline)) void twice(int *p) { *p *= 2; }"
                         "kernel void k(global int *p) { int i = get_global_id(0), own = i;"
                         "twice(&own); twice(p + i); p[i] += own; }";
    cl_int data[] = {10, 20, 30};
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), GLOBAL(3), IN_OUT(data));
    ASSERT_ELEMENTS(data, 20, 42, 64);
}

TEST_AT_WIDTHS(a_call_that_remains_runs_only_the_active_lanes, 1, 8)
{
    const char *source =
        "__attribute__((noinline)) int2 bump(global int *p, int *own) { *p += ++*own; return (int2)(*p, 1); }"
        "kernel void k(global int *p) { int i = get_global_id(0), own = i;"
        "if (i % 3) p[i] += bump(p + i, &own).y * 10 * own; }";
    cl_int data[5] = {0};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(5), IN_OUT(data));
    ASSERT_ELEMENTS(data, 0, 22, 33, 0, 55);
}

TEST(lanes_that_share_a_counter_get_different_numbers)
{
    const char *source = "kernel void k(global int *count, global int *seen) {"
                         "if (get_global_id(0) % 3) seen[atomic_inc(count)]++; }";
    cl_int count = 0, seen[201];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(300), IN_OUT(count), OUT(seen));
    assert_int_equal(count, 200);
    for (size_t i = 0; i < COUNT_OF(seen); i++)
        assert_int_equal(seen[i], i < 200);
}

TEST(lanes_that_count_down_each_see_what_the_last_one_left)
{
    const char *source = "kernel void k(global int *out) { local int left; int i = get_local_id(0);"
                         "left = 5000; barrier(CLK_LOCAL_MEM_FENCE); int old = i % 3 ? atomic_sub(&left, i) : 0;"
                         "barrier(CLK_LOCAL_MEM_FENCE); out[i] = i ? old : left; }";
    cl_int data[64], left = 5000;
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {64}, .local = {64}), OUT(data));
    for (int turn = 0; turn < 64; turn++)
        for (int i = 1; i < 64; i++)
            if (data[i] == left)
                left -= i;
    assert_int_equal(left, 5000 - (63 * 64 / 2 - 3 * (21 * 22 / 2)));
    assert_int_equal(data[0], left);
}

TEST_AT_WIDTHS(an_endless_loop_that_no_lane_enters_is_passed_by, 0, 1)
{
    const char *source = "__attribute__((noinline)) int checked(int v) { if (v > 8) for (;;); return v; }"
                         "kernel void k(global int *p) { int i = get_global_id(0); if (p[i] > 9) for (;;);"
                         "barrier(CLK_GLOBAL_MEM_FENCE); p[i] += checked(p[i]); }";
    cl_int data[] = {1, 2, 3, 4, 5};
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {5}, .local = {5}), IN_OUT(data));
    ASSERT_ELEMENTS(data, 2, 4, 6, 8, 10);
}

/* The branch is short enough to run without a test, but for the intrinsic, which goes lane by lane. */
TEST_AT_EACH_LEVEL(a_loop_over_lanes_is_skipped_when_none_is_active)
{
    const char *source = "kernel void k(global int *p) { int i = get_global_id(0), v = p[i], w = v;"
                         "if (v > 500) { w = __builtin_expect((v * v + i) ^ (v >> 3), 0) * v + 7; v += w * w; }"
                         "p[i] = v + w; }";
    cl_int data[100];
    for (int i = 0; i < 100; i++)
        data[i] = i;
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(100), IN_OUT(data));
    for (int i = 0; i < 100; i++)
        assert_int_equal(data[i], 2 * i);
}

/* LLVM crashes here if it is told to hoist branches. */
TEST_AT_WIDTHS(nested_branches_that_are_the_same_for_a_group_compile, 0, 1)
{
    const char *source =
        "kernel void k(global uint *out, global double *d, global const uint2 *in, int n, uint m) {"
        "  uint item = get_global_id(0), h = 1; uint2 v = 3, w = in[0].yx;"
        "  if ((uint)(ulong)((float)(uint)n * 2.375f) * 6u == 84u && (h += 77, 3.0 != m)) {"
        "    if (!any(convert_double2(w.yy) >= (double2)3)) {"
        "      v += (m - 2u - n / 33u) * 4u >= 4294967292u &&"
        "           min((int)get_local_size(0), (int)get_group_id(0)) * (int)m >= 0 ? in[0] : (uint2)3;"
        "      if (all((uint2)3 >= v)) d[(14 - item) * 4] = 3; }"
        "  } else vstore3((double3)3, 0, &d[(14 - item) * 4]);"
        "  out[item] = h; }";
    cl_uint out[15], in[] = {0, 0}, m = 1;
    cl_double d[60];
    cl_int n = 6;
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), RANGE(.global = {15}, .local = {6}), OUT(out), OUT(d), IN(in),
           VALUE(n), VALUE(m));
    for (size_t i = 0; i < 15; i++)
        assert_true(out[i] == 78 && d[i * 4] == 3 && d[i * 4 + 1] == 0);
}
