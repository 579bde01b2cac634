/* Code that does without its mask, or without a second register, while that changes nothing. */
#include "vectoriser/mechanism.h"

ITEM(
    strides, int sum = x, turns = 0, i = x; for (; i < n; i += 80, turns++) {
        if (in[i] % 3)
            sum = sum * 3 + in[i + 1];
        out[400 + i] = sum;
    } out[x] = sum + 1000 * turns;
    out[200 + x] = i;)
ITEM(triangle, int sum = 0; for (int i = x + 1; i < n; i++) sum = sum / 2 + in[i - x]; out[x] = sum;)
ITEM(causal, int sum = 0; for (int i = 0; i < n && i <= x; i++) sum = sum / 2 + in[x - i]; out[x] = sum;)
ITEM(shifted, int sum = 0; for (int i = x; i < x + n; i++) sum = sum / 2 + in[i]; out[x] = sum;)

MECHANISM(a_loop_drops_its_mask_until_a_lane_leaves, "a loop runs without a mask")
{
    const int ends[] = {0, 37, 80, 83, 800, 1001};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        COMPARE(strides, GLOBAL(80), ends[i]);
    COMPARE(triangle, GLOBAL(150), 141);
    COMPARE(causal, GLOBAL(300), 70);
    COMPARE(shifted, GLOBAL(150), 9);
}

ITEM(
    inner_part, out[x] = in[x]; int value = 7; if (x > 2) {
        value = in[2 * x - 3];
        if (x < n)
            out[500 + x] = in[in[x]] + value;
    } out[1000 + x] = value;)

MECHANISM(a_branch_on_the_position_drops_its_mask, "full packets take a branch without a mask")
{
    COMPARE(inner_part, GLOBAL(300), 203);
}

/* The loop has two ways out, and each work-item's results are those of its own last turn. */
ITEM(
    leaves_apart, int value = in[x], count = 5; do {
        if (value % 11 == 3) {
            value = -value;
            break;
        }
        value = value * 5 % 1021;
    } while (++count < n && value % 7);
    out[x] = value * 100 + count;)

MECHANISM(a_loop_keeps_the_results_of_lanes_that_left, "vectorised")
{
    COMPARE(leaves_apart, GLOBAL(203), 30);
}

ITEM(gated_pairs, out[x] = in[x] % 3 ? in[n + 2 * x] - 3 * in[n + 2 * x + 1] : 5;)

MECHANISM(a_masked_run_is_loaded_whole_within_a_page, "drop their mask within a page")
{
    COMPARE(gated_pairs, GLOBAL(1500), 1001);
}

/* Idle lanes have indices far outside the buffer. */
ITEM(wild_when_idle, int at = in[x] % 3 ? in[x] - 40 : 1 << 28;
     if (in[x] % 3) out[x] = in[at + n] + in[at + 41 + n * y];)

MECHANISM(idle_lanes_read_the_start_of_the_buffer, "vectorised")
{
    COMPARE(wild_when_idle, GLOBAL(203), 50);
}

ITEM(
    both_arms, int v = in[x]; if (v % 2) {
        if (in[v] % 3)
            out[x] = (v * v + x) * n ^ v;
    } else if (in[v + 1] % 5) { out[x + 300] = ((v * v + x) * n ^ v) + 1; })

MECHANISM(common_work_of_arms_is_done_once, "what both arms of a branch compute")
{
    COMPARE(both_arms, GLOBAL(203), 9);
}

MECHANISM(statements_on_components_are_joined, "statements on single components are joined")
{
    enum { ITEMS = 45, TURNS = 7 };
    const char *source = "kernel void k(global const float4 *a, global const float *b, global float4 *sums, int n) {\n"
                         "    int g = get_global_id(0);\n"
                         "    float x = 1, y = 2, z = 3, w = 4;\n"
                         "    for (int i = 0; i < n; i++) {\n"
                         "        float4 v = a[g + i];\n"
                         "        x += v.x * b[i], y += v.y * b[i], z += v.z * b[i], w += v.w * b[i];\n"
                         "    }\n"
                         "    sums[g] = (float4)(x, y, z, w);\n"
                         "}";
    cl_float a[ITEMS + TURNS][4], b[TURNS] = {3, 1, 4, 1, 5, 9, 2}, sums[ITEMS][4];
    for (int i = 0; i < 4 * (ITEMS + TURNS); i++)
        a[i / 4][i % 4] = (float)(i % 13);
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN(a), IN(b), OUT(sums), VALUE((int)TURNS));
    for (int i = 0; i < 4 * ITEMS; i++) {
        float sum = (float)(i % 4 + 1);
        for (int turn = 0; turn < TURNS; turn++)
            sum += a[i / 4 + turn][i % 4] * b[turn];
        assert_true(sums[i / 4][i % 4] == sum);
    }
}

/* `lagging` is read after its next value is made, so it needs a place of its own. */
MECHANISM(a_sum_across_barriers_keeps_one_place, "keeps one place in memory")
{
    enum { ITEMS = 64, TURNS = 5 };
    const char *source = "kernel void k(global int *data, int n) {\n"
                         "    local int tile[64];\n"
                         "    int l = get_local_id(0), sum = data[l], lagging = data[63 - l];\n"
                         "    for (int i = 0; i < n; i++) {\n"
                         "        tile[l] = data[l] + i;\n"
                         "        int next = data[(l + i) % 64];\n"
                         "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "        sum = sum * 3 + tile[63 - l] + lagging;\n"
                         "        lagging = next;\n"
                         "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "    }\n"
                         "    data[l] = sum - lagging;\n"
                         "}";
    cl_int data[ITEMS], expected[ITEMS];
    for (int l = 0; l < ITEMS; l++)
        data[l] = l * l % 17;
    for (int l = 0; l < ITEMS; l++) {
        int sum = data[l], lagging = data[ITEMS - 1 - l];
        for (int i = 0; i < TURNS; i++)
            sum = sum * 3 + data[ITEMS - 1 - l] + i + lagging, lagging = data[(l + i) % ITEMS];
        expected[l] = sum - lagging;
    }
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {ITEMS}, .local = {ITEMS}), IN_OUT(data),
           VALUE((int)TURNS));
    ASSERT_ARRAYS_EQUAL(data, expected, ITEMS);
}
