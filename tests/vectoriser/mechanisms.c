#include "vectoriser/mechanism.h"

#include <math.h>

ITEM(absolute_window, int sum = 0;
     for (int i = max(x - 3, 0); i <= min(x + 3, n - 1); i++) sum = sum * 3 + in[i] * (i - x); out[x] = sum;)
ITEM(
    relative_window, int sum = 0;
    for (int j = max(-y, -1); j < min(3 - y, 2); j++) for (int i = max(x + 3 - n, 0); i < min(x + 3, 5); i++) {
        if (in[i] % 5 == x % 7)
            break;
        sum += in[j * 5 + 5 + i] * in[(y + j) * n + x + 2 - i];
    } out[y * n + x] = sum;)

MECHANISM(a_clipped_loop_runs_whole, "clipped loops run whole")
{
    COMPARE(absolute_window, GLOBAL(203), 200);
    COMPARE(relative_window, GLOBAL(131, 3), 131);
}

MECHANISM(a_sum_by_exchange_needs_no_retry, "lanes make one atomic sum together")
{
    enum { ITEMS = 200, BINS = 5 };
    const char *source =
        "kernel void k(volatile global float *sums, global float *seen) {\n"
        "    local float bins[5];\n"
        "    int g = get_global_id(0);\n"
        "    if (g < 5) bins[g] = 0;\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    volatile local uint *bin = (volatile local uint *)&bins[g * g % 5];\n"
        "    uint old = 12345, guess;\n"
        "    do guess = old, old = atomic_cmpxchg(bin, guess, as_uint(as_float(guess) - g));\n"
        "    while (old != guess);\n"
        "    if (g % 3) do old = as_uint(*sums);\n"
        "        while (atomic_cmpxchg((volatile global uint *)sums, old, as_uint(as_float(old) + g)) != old);\n"
        "    do old = as_uint(sums[1]);\n"
        "    while (atomic_cmpxchg((volatile global uint *)sums + 1, old, as_uint(1 + as_float(old))) != old);\n"
        "    seen[(int)as_float(old)] = 1;\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    if (g < 5) sums[2 + g] = bins[g];\n"
        "}";
    cl_float sums[2 + BINS] = {0}, expected[2 + BINS] = {0, ITEMS}, seen[ITEMS];
    for (int g = 0; g < ITEMS; g++) {
        expected[0] += g % 3 ? (float)g : 0;
        expected[2 + g * g % BINS] -= (float)g;
    }
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {ITEMS}, .local = {ITEMS}), IN_OUT(sums), OUT(seen));
    ASSERT_ARRAYS_EQUAL(sums, expected, COUNT_OF(sums));
    for (int g = 0; g < ITEMS; g++)
        assert_true(seen[g] == 1);
}

MECHANISM(a_small_table_is_read_from_registers, "small tables")
{
    enum { ITEMS = 256 };
    const char *source =
        "constant char odd[7] = {3, -1, 4, -1, 5, -9, 2};\n"
        "kernel void k(global const int *in, global int *out) {\n"
        "    local int words[300];\n"
        "    local ushort halves[256];\n"
        "    int g = get_global_id(0), v = in[g];\n"
        "    words[g + 44] = v * 3, halves[g] = v * 200;\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    out[g] = odd[v % 7] + words[44 + (v & 255)] + words[270 + (v >> 3 & 15)] + halves[v / 3];\n"
        "    if (v % 5 < 2) out[g] += odd[v % 5 * 6];\n"
        "}";
    static const int odd[] = {3, -1, 4, -1, 5, -9, 2};
    cl_int in[ITEMS], out[ITEMS];
    for (int g = 0; g < ITEMS; g++)
        in[g] = g * 331 % 768;
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {ITEMS}, .local = {ITEMS}), IN(in), OUT(out));
    for (int g = 0; g < ITEMS; g++) {
        int v = in[g], extra = v % 5 < 2 ? odd[v % 5 ? 6 : 0] : 0;
        assert_int_equal(out[g], odd[v % 7] + 3 * in[v & 255] + 3 * in[226 + (v >> 3 & 15)] +
                                     (cl_ushort)(in[v / 3] * 200) + extra);
    }
}

/* The first two fit a window, the third is too wide for one, and the last runs backwards. */
ITEM(resampled, int at = (int)((float)x * 0.625F) + y;
     out[y * 300 + x] = in[at] - 3 * in[at + 1] + in[x * 5 / n] + 5 * in[x * 22 / 7] +
                        (in[x] % 64 ? 7 * in[min(900 - at, 880)] : 0);)

MECHANISM(a_resampled_row_is_read_through_a_window, "pick from a window")
{
    COMPARE(resampled, GLOBAL(299, 3), 3);
}

ITEM(projected, for (int k = 0; k < n; k++) out[x] += k * in[(int)((float)(x * (k - 9)) * 0.25F + 900)];)

MECHANISM(a_projection_reads_its_windows_in_both_directions, "windows may be read backwards")
{
    COMPARE(projected, GLOBAL(299), 19);
}

ITEM(bands, int sum = 0; for (int k = x * x / 8; k < x * x / 4 + n; k++) sum += in[y * 301 % 3000 + k] * k;
     out[y * 33 + x] = sum;)

MECHANISM(lanes_lie_where_their_loops_are_equally_long, "along dimension 1")
{
    COMPARE(bands, GLOBAL(33, 70), 3);
}

ITEM(short_bins, int bins[11] = {1, 2, 3, 4}; for (int i = 0; i < n; i++) if (in[x + i] % 3) bins[in[x + i] % 11] += i;
     out[x] = bins[x & 3] - bins[0];)

MECHANISM(a_short_private_array_is_blended, "short private arrays")
{
    COMPARE(short_bins, GLOBAL(101), 20);
}

ITEM(transposed_product, int sum = 0; for (int k = 0; k < n; k++) sum += in[x * n + k] * in[y * n + k];
     out[y * 70 + x] = sum;)

MECHANISM(rows_share_a_transposed_matrix, "rows share")
{
    COMPARE(transposed_product, GLOBAL(70, 19), 50);
}

ITEM(blocked, int sums[5][4] = {0}; for (int k = 0; k < n; k++) for (int i = 0; i < 5; i++) for (int j = 0; j < 4; j++)
                                        sums[i][j] += in[k * 5 + i] * in[k + j * 64 + x];
     for (int i = 0; i < 20; i++) out[i * 64 + x] = sums[i / 4][i % 4];)

MECHANISM(blocked_sums_are_split, "blocked sums are split")
{
    COMPARE(blocked, GLOBAL(61), 9);
}

MECHANISM(threads_keep_their_own_sums, "its own sums")
{
    enum { ITEMS = 50000, BINS = 100 };
    const char *source = "kernel void k(global TYPE *bins) {\n"
                         "    uint g = get_global_id(0);\n"
                         "    atom_add(bins + g * 7 % 99, (TYPE)g << 20);\n"
                         "    if (g % 3) atom_dec(bins + 99);\n"
                         "}";
    cl_kernel words = build_kernel(cl, source, "-DTYPE=uint"), long_words = build_kernel(cl, source, "-DTYPE=ulong");
    for (size_t items = 10; items <= ITEMS; items *= ITEMS / 10) { /* too few to pay for copies, and then enough */
        cl_uint bins[BINS] = {5};
        cl_ulong long_bins[BINS] = {5}, expected[BINS] = {5};
        for (cl_ulong g = 0; g < items; g++)
            expected[g * 7 % 99] += g << 20, expected[99] -= g % 3 != 0;
        LAUNCH(cl, words, GLOBAL(items), IN_OUT(bins));
        LAUNCH(cl, long_words, GLOBAL(items), IN_OUT(long_bins));
        ASSERT_ARRAYS_EQUAL(long_bins, expected, BINS);
        for (int i = 0; i < BINS; i++)
            assert_int_equal(bins[i], (cl_uint)expected[i]);
    }
}

ITEM(
    long_bins, int bins[64 * 4]; for (int i = 0; i < 64 * 4 + n % 2; i++) bins[i] = 0; for (int i = 0; i < n; i++) {
        int *bin = &bins[in[x + i] & 0xfc];
        bin[0]++, bin[1] += i, bin[2] ^= i, bin[3] |= i;
        bins[in[x + i] >> 2]++;
    } out[x] = bins[x];)

MECHANISM(scattered_updates_stay_scalar, "packets would be slower")
{
    COMPARE(long_bins, GLOBAL(101), 30);
}

ITEM(sparse_row, int sum = 0;
     for (int i = in[x], end = i + in [x + 1] % n; i < end; i++) sum += in[n + in[i]] * in[2000 + i]; out[x] = sum;)

MECHANISM(rows_of_their_own_lengths_stay_scalar, "packets would be slower")
{
    COMPARE(sparse_row, GLOBAL(101), 30);
}

/* The last two stores that always run cannot be joined, since another comes between them. */
ITEM(
    stores_around_branches,
    for (int i = 0; i < 4; i++) {
        int value = in[x + i];
        if (value % 3)
            value = in[x + n + i];
        out[4 * x + i] = value;
    } out[2000 + 2 * x] = 1;
    if (in[x] % 2) out[2000 + 2 * x] = 2; out[2001 + 2 * x] = 3;)

MECHANISM(a_run_of_stores_is_joined_across_branches, "joined across branches")
{
    COMPARE(stores_around_branches, GLOBAL(203), 30);
}

MECHANISM(look_ups_in_large_tables_stay_scalar, "packets would be slower")
{
    enum { ITEMS = 64, ROUNDS = 6 };
    const char *source = "kernel void k(global const uint *table, global uint *data) {\n"
                         "    uint s = data[get_global_id(0)];\n"
                         "    for (int i = 0; i < 6; i++)\n"
                         "        s = table[s & 255] ^ table[256 + (s >> 8 & 255)] ^ table[512 + (s >> 24)];\n"
                         "    data[get_global_id(0)] = s;\n"
                         "}";
    cl_uint table[768], data[ITEMS], expected[ITEMS];
    for (cl_uint i = 0; i < COUNT_OF(table); i++)
        table[i] = i * i * 2654435761U;
    for (cl_uint i = 0; i < ITEMS; i++) {
        cl_uint s = data[i] = table[5 * i];
        for (int round = 0; round < ROUNDS; round++)
            s = table[s & 255] ^ table[256 + (s >> 8 & 255)] ^ table[512 + (s >> 24)];
        expected[i] = s;
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN(table), IN_OUT(data));
    ASSERT_ARRAYS_EQUAL(data, expected, ITEMS);
}

ITEM(range_stride, int sum = 0; for (int i = x; i < n; i += 96) sum = sum * 3 + in[i]; out[x] = sum;)

MECHANISM(a_loop_that_strides_by_the_range_prefetches, "loops prefetch for their later turns")
{
    COMPARE(range_stride, GLOBAL(96), 1000);
}

ITEM(guarded_copy, if (in[x] % 3) out[x] = in[x + n];)

MECHANISM(a_masked_access_prefetches, "accesses prefetch for later packets")
{
    COMPARE(guarded_copy, GLOBAL(203), 5);
}

TEST_AT_EACH_LEVEL_AND_WIDTHS(a_table_of_bytes_fills_a_run, 0, 4, 16, 64)
{
    enum { ITEMS = 300, LENGTH = 121 };
    const char *values = "";
    for (int i = 0; i < LENGTH; i++)
        values = format_text(cl, "%s%d,", values, i * 37 % 256);
    const char *source = format_text(cl,
                                     "constant uchar table[] = {%s};"
                                     "kernel void k(global const uint *in, global uchar *out) {"
                                     "    uint g = get_global_id(0), v = in[g];"
                                     "    out[4 * g] = table[v %% 121], out[4 * g + 1] = table[v & 15];"
                                     "    out[4 * g + 2] = table[50 + (v >> 2 & 63)], out[4 * g + 3] = table[v %% 17];"
                                     "    if (v < 121) out[4 * g] += table[120 - v]; }",
                                     values);
    cl_uint in[ITEMS];
    cl_uchar out[ITEMS][4];
    for (cl_uint g = 0; g < ITEMS; g++)
        in[g] = g * 331 % 509;
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN(in), OUT(out));
    for (int g = 0; g < ITEMS; g++) {
        cl_uint v = in[g], first = v % LENGTH + (v < LENGTH ? 120 - v : 0);
        ASSERT_ELEMENTS(out[g], first * 37 % 256, (v & 15) * 37 % 256, (50 + (v >> 2 & 63)) * 37 % 256,
                        v % 17 * 37 % 256);
    }
}

ITEM(
    arms_store_alike, if (x >= n) return; if (in[x] % 3 == 0) {
        out[2 * x] = in[in[x]];
        out[2 * x + 1] = 1;
    } else if (in[x] % 3 == 1) {
        out[2 * x] = in[x + 9] / (x + 1);
        out[2 * x + 1] = out[2 * x] + 1;
    } else if (in[x] % 5) {
        out[2 * x + 1] = in[x + 3];
        out[2 * x] = x;
    } else {
        out[2 * x] = in[x + 2];
        out[2 * x + 1] = 4;
    })

MECHANISM(arms_that_store_to_one_place_store_once, "branches that store to one place")
{
    COMPARE(arms_store_alike, GLOBAL(256), 203);
}

ITEM(splits_position, int at = x * (y ? -2 : 1) + 40; out[y * 300 + x] = in[500 + at % n] * 3 + in[500 + at / n];)

TEST_AT_WIDTHS(a_position_is_divided_by_any_argument, 8, 32)
{
    const int divisors[] = {1, 300, 33, 257, -257, -9};
    for (size_t i = 0; i < COUNT_OF(divisors); i++)
        COMPARE(splits_position, GLOBAL(250, 2), divisors[i]);
}

MECHANISM(vectors_are_packed, "vectors share a register")
{
    enum { ITEMS = 77 };
    const char *source = "kernel void k(global const float4 *a, global const uchar4 *b, global float4 *sums,\n"
                         "              global uchar4 *bytes, int n) {\n"
                         "    int g = get_global_id(0);\n"
                         "    float4 sum = (float4)(1, 2, 3, 4);\n"
                         "    for (int i = 0; i < n; i++) sum += a[g + i] * a[i];\n"
                         "    if (g % 3) sum.zw = sum.yx * g;\n"
                         "    sums[g] = sum, bytes[g] = add_sat(b[g], b[g + 1]);\n"
                         "}";
    cl_float a[ITEMS + 2][4], sums[ITEMS][4];
    cl_uchar b[ITEMS + 2][4], bytes[ITEMS][4];
    for (int i = 0; i < 4 * (ITEMS + 2); i++)
        a[i / 4][i % 4] = (float)(i % 11), b[i / 4][i % 4] = (cl_uchar)(i * 7);
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN(a), IN(b), OUT(sums), OUT(bytes), VALUE(2));
    for (int g = 0; g < ITEMS; g++) {
        for (int part = 0; part < 4; part++) {
            bool is_moved = g % 3 && part >= 2;
            int from = is_moved ? 3 - part : part;
            float sum = (float)(from + 1) + a[g][from] * a[0][from] + a[g + 1][from] * a[1][from];
            assert_true(sums[g][part] == (is_moved ? sum * (float)g : sum));
            assert_int_equal(bytes[g][part], min(b[g][part] + b[g + 1][part], CL_UCHAR_MAX));
        }
    }
}

MECHANISM(groups_of_one_share_a_packet, "groups of one work-item run as one range")
{
    enum { WIDTH = 45, HEIGHT = 3 };
    const char *source = "kernel void k(global int *out) {\n"
                         "    out[get_group_id(1) * get_num_groups(0) + get_group_id(0)] =\n"
                         "        get_global_id(0) * get_local_size(0) + get_local_id(1) + 1000 * get_num_groups(1);\n"
                         "}";
    cl_int out[WIDTH * HEIGHT];
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {WIDTH, HEIGHT}, .local = {1, 1}, .offset = {7, 2}),
           OUT(out));
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_int_equal(out[i], i % WIDTH + 7 + 1000 * HEIGHT);
}

ITEM(rounded_down, out[x] = in[(x & ~63) * 2 + (x & 63)] + in[(x * 4 & ~255) + 1] + in[(x * 2 & 126) / 2];)

MECHANISM(an_index_that_is_rounded_down_is_shared, "0 scattered")
{
    COMPARE(rounded_down, GLOBAL(300), 0);
    COMPARE(rounded_down, RANGE(.global = {300}, .offset = {5}), 0);
}

/* In the first packet, idle lanes hold indices near 2^32. */
ITEM(wrapping, uint i = (uint)x - 5; if (in[x] % 3 && i < 1000) out[i] = in[i] + in[(uint)in[i] + (uint)n];)

CPU_TEST_AT_EACH_LEVEL(an_unsigned_index_may_wrap_in_idle_lanes)
{
    COMPARE(wrapping, GLOBAL(300), 7);
}

MECHANISM(a_block_is_widened_as_a_kernel_is, "accesses: 2 contiguous, 0 uniform, 0 strided, 0 scattered")
{
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        0};
    own_queue(cl, clCreateCommandQueueWithProperties(cl->context, cl->device, properties, NULL));
    const char *source = "kernel void k(global int *out, global const int *in, int factor) {"
                         "    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(100),"
                         "                   ^{ out[get_global_id(0)] = in[get_global_id(0)] * factor; }); }";
    cl_int in[100] = {1, 2, [99] = 3}, out[100];
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL2.0"), GLOBAL(1), OUT(out), IN(in), VALUE(5));
    ASSERT_ARRAYS_EQUAL(out, ((cl_int[100]){5, 10, [99] = 15}), 100);
}

MECHANISM(an_idle_atomic_only_reads, "would change nothing only read")
{
    enum { ITEMS = 1000, BINS = 7 };
    const char *source = "kernel void k(global int *least, global uint *bits, global int *own, global int *old) {\n"
                         "    int g = get_global_id(0);\n"
                         "    atomic_min(least + g % 7, g * 37 % 101 - g / 10);\n"
                         "    atomic_or(bits + g % 7, 1u << g * g % 32);\n"
                         "    old[g] = atomic_max(own + g, 500);\n"
                         "}";
    cl_int least[BINS] = {0}, expected_least[BINS] = {0}, own[ITEMS], old[ITEMS];
    cl_uint bits[BINS] = {0}, expected_bits[BINS] = {0};
    for (int g = 0; g < ITEMS; g++) {
        expected_least[g % BINS] = min(expected_least[g % BINS], g * 37 % 101 - g / 10);
        expected_bits[g % BINS] |= 1U << g * g % 32;
        own[g] = g;
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN_OUT(least), IN_OUT(bits), IN_OUT(own), OUT(old));
    ASSERT_ARRAYS_EQUAL(least, expected_least, BINS);
    ASSERT_ARRAYS_EQUAL(bits, expected_bits, BINS);
    for (int g = 0; g < ITEMS; g++)
        assert_true(old[g] == g && own[g] == max(g, 500));
}

MECHANISM(stages_are_unrolled, "a loop of stages is unrolled")
{
    enum { ITEMS = 64 };
    const char *source =
        "kernel void k(global int *data) {\n"
        "    local int row[128];\n"
        "    int l = get_local_id(0);\n"
        "    row[l] = data[l], row[l + 64] = data[l + 64];\n"
        "    for (int span = 1; span < 128; span *= 2) {\n"
        "        barrier(CLK_LOCAL_MEM_FENCE);\n"
        "        int low = l & (span - 1), at = 2 * (l - low) + low, a = row[at], b = row[at + span];\n"
        "        row[at] = a + b, row[at + span] = a - b;\n"
        "    }\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    data[l] = row[l], data[l + 64] = row[l + 64];\n"
        "}";
    cl_int data[2 * ITEMS], expected[2 * ITEMS] = {0};
    for (int i = 0; i < 2 * ITEMS; i++) {
        data[i] = i * i % 19;
        for (int j = 0; j < 2 * ITEMS; j++)
            expected[j] += __builtin_parity((unsigned)(i & j)) ? -data[i] : data[i];
    }
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {ITEMS}, .local = {ITEMS}), IN_OUT(data));
    ASSERT_ARRAYS_EQUAL(data, expected, COUNT_OF(data));
}

/* Unless `out` is known to lie apart from `tile` and `in`, their elements would be loaded twice. */
MECHANISM(objects_are_told_apart_between_barriers, "accesses: 4 contiguous, 2 uniform")
{
    enum { ITEMS = 64 };
    const char *source = "kernel void k(global const int *in, global int *out, int n) {\n"
                         "    local int tile[64];\n"
                         "    int l = get_local_id(0);\n"
                         "    tile[l] = in[l];\n"
                         "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "    int first = in[n] + tile[n];\n"
                         "    out[l] += first;\n"
                         "    out[l] += in[n] * tile[n];\n"
                         "}";
    cl_int in[ITEMS] = {[5] = 7}, out[ITEMS] = {1};
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {ITEMS}, .local = {ITEMS}), IN(in), IN_OUT(out), VALUE(5));
    for (int l = 0; l < ITEMS; l++)
        assert_int_equal(out[l], 63 + !l);
}

MECHANISM(a_power_of_one_base_takes_one_logarithm, "maths that is the same in each turn comes before the loop")
{
    enum { ITEMS = 100, TURNS = 3 };
    const char *source = "kernel void k(global const float *in, global float *out, int n) {"
                         "  int x = get_global_id(0); float base = in[x], sum = 0;"
                         "  for (int i = 0; i < n + x % 2; i++) sum += powr(base, 0.25f * (i + 1));"
                         "  out[x] = sum; }";
    cl_float in[ITEMS], out[ITEMS];
    for (int x = 0; x < ITEMS; x++)
        in[x] = x % 7 ? (float)x : (float)x * 0x1p-140F;
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {ITEMS}), IN(in), OUT(out), VALUE(TURNS));
    for (int x = 0; x < ITEMS; x++) {
        double sum = 0;
        for (int i = 0; i < TURNS + x % 2; i++)
            sum += pow(in[x], 0.25 * (i + 1));
        assert_true(fabs(out[x] - sum) <= 1e-5 * sum);
    }
}

ITEM(own_row, for (int i = 0; i < n; i++) out[x * n + i] = in[x * n + i] * 3 + i;)

MECHANISM(a_row_of_its_own_is_filled_by_turns, "each fills its own row")
{
    COMPARE(own_row, GLOBAL(40), 77);
}

MECHANISM(a_row_that_was_unrolled_for_runs_keeps_its_packets, "should be the fastest of")
{
    enum { ITEMS = 64, ROW = 32 };
    const char *source =
        "kernel void k(global const float *in, global char *out, global float *scales) {"
        "  size_t x = get_global_id(0); float most = 0;"
        "  for (int i = 0; i < 32; i++) most = fmax(most, fabs(in[x * 32 + i]));"
        "  scales[x] = most;"
        "  for (int i = 0; i < 32; i++) out[x * 32 + i] = convert_char_sat_rte(in[x * 32 + i] * (64 / most)); }";
    cl_float in[ITEMS * ROW], scales[ITEMS];
    cl_char out[ITEMS * ROW];
    for (int i = 0; i < ITEMS * ROW; i++)
        in[i] = i % ROW == i / ROW % ROW ? 32 : (float)(i % 61 - 30);
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {ITEMS}), IN(in), OUT(out), OUT(scales));
    for (int i = 0; i < ITEMS * ROW; i++)
        assert_true(out[i] == 2 * in[i] && scales[i / ROW] == 32);
}

ITEM(overwritten, out[x] = 7; for (int k = 0; k < n; k++) if (in[x + k] > out[x] * 3) out[x] += in[k];)

MECHANISM(an_element_that_all_have_stored_is_stored_again_whole, "a second store to an element needs no mask")
{
    COMPARE(overwritten, GLOBAL(203), 9);
}

MECHANISM(a_group_of_one_row_runs_as_the_tile_it_stands_for, "each group runs as 6 rows of 16")
{
    enum { GROUP = 96, ITEMS = 3 * GROUP, OFFSET = 5 };
    const char *source = "kernel void k(global int *out) {"
                         "  local int tile[6][16]; int l = get_local_id(0), g = get_global_id(0);"
                         "  tile[l / 16][l % 16] = g * g; barrier(CLK_LOCAL_MEM_FENCE);"
                         "  out[g] = tile[l % 6][l / 6] + get_local_size(0) * get_group_id(0) + get_local_id(1); }";
    cl_int out[OFFSET + ITEMS];
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {ITEMS}, .local = {GROUP}, .offset = {OFFSET}), OUT(out));
    for (int i = 0; i < ITEMS; i++) {
        int l = i % GROUP, source_id = OFFSET + i - l + l % 6 * 16 + l / 6;
        assert_int_equal(out[OFFSET + i], source_id * source_id + i - l);
    }
}

MECHANISM(a_tile_is_shared_out_without_a_loop, "a loop that shares out a tile is unrolled")
{
    enum { GROUP = 24, TILE = 61 };
    const char *source = "kernel void k(global const int *in, global int *out) {"
                         "  local int tile[61]; int l = get_local_id(0);"
                         "  for (int i = l; i < 61; i += get_local_size(0)) tile[i] = in[i];"
                         "  barrier(CLK_LOCAL_MEM_FENCE); out[l] = tile[60 - l] + tile[2 * l]; }";
    cl_int in[TILE], out[GROUP];
    for (int i = 0; i < TILE; i++)
        in[i] = i * i;
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {GROUP}, .local = {GROUP}), IN(in), OUT(out));
    for (int l = 0; l < GROUP; l++)
        assert_int_equal(out[l], in[TILE - 1 - l] + 4 * l * l);
}

/* The padded rows are no power of two, and the last loop's index runs on from one row into the next. */
MECHANISM(rows_of_a_local_array_become_columns, "a local array is transposed")
{
    enum { GROUP = 32, MOST_ROW = 17 };
    const char *source = "kernel void k(global const uint *in, global uint *out, int n) {"
                         "  local uint rows[32][ROW]; int l = get_local_id(0); local uint *flat = rows[0];"
                         "  for (int j = 0; j < ROW; j++) rows[l][j] = in[j * 32 + l];"
                         "  for (int i = 0; i < n; i++) for (int j = i; j < n; j++) rows[l][j] += rows[l][j - i] * 3;"
                         "  barrier(CLK_LOCAL_MEM_FENCE);"
                         "  for (int j = 0; j < ROW; j++) out[j * 32 + l] = flat[32 * ROW - 1 - j * 32 - l]; }";
    for (cl_int row = MOST_ROW - 1; row <= MOST_ROW; row++) {
        cl_uint in[GROUP * MOST_ROW], out[GROUP * MOST_ROW], rows[GROUP * MOST_ROW];
        for (int i = 0; i < GROUP * MOST_ROW; i++)
            in[i] = (cl_uint)(i * i);
        for (int l = 0; l < GROUP; l++) {
            for (int j = 0; j < row; j++)
                rows[l * row + j] = in[j * GROUP + l];
            for (int i = 0; i < row; i++)
                for (int j = i; j < row; j++)
                    rows[l * row + j] += rows[l * row + j - i] * 3;
        }
        LAUNCH(cl, build_kernel(cl, source, format_text(cl, "-DROW=%d", row)),
               RANGE(.global = {GROUP}, .local = {GROUP}), IN(in), OUT(out), VALUE(row));
        for (int i = 0; i < GROUP * row; i++)
            assert_int_equal(out[i], rows[GROUP * row - 1 - i]);
    }
}
