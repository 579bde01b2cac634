/* The many ways to keep an index within a row. Each is contiguous, but for the packets at a border. */
#include "vectoriser/mechanism.h"

#define NONE_SCATTERED "0 strided, 0 scattered"

static uint sub_sat(uint a, uint b)
{
    return a > b ? a - b : 0;
}

/* clang-format off */
ITEM(stepped,
    out[x] = in[x < n - 1 ? x + 1 : x] + 3 * in[x > 0 ? x - 1 : x] + 5 * in[x == n ? x : x + 1] + 7 * in[x - (x > 70)];)

ITEM(saturated, out[x] = in[x ? x - 1 : 0] + 3 * in[sub_sat((uint)x, (uint)n)] + 5 * in[abs(x - n)];)

ITEM(mirrored,
    int at = x - 40;
    if (at < 0)
        at = -at - 1;
    else if (at >= n)
        at = 2 * n - 1 - at;
    out[x] = in[at];)

ITEM(offsets_in_window,
    int sum = 0;
    for (int k = max(-n, -x); k <= min(n, 299 - x); k++)
        sum = sum / 2 + in[x + k] * in[n + k];
    out[x] = sum;)

ITEM(diagonal_block,
    int sum = 0;
    for (int k = x / 64 == y ? x % 64 + 1 : 0; k < n; k++)
        sum = sum / 2 + (in[y * n + k] ^ x);
    out[y * 200 + x] = sum;)
/* clang-format on */

MECHANISM(a_step_that_stops_at_a_border_is_contiguous, NONE_SCATTERED)
{
    COMPARE(stepped, GLOBAL(301), 150);
}

MECHANISM(a_saturated_or_absolute_index_is_contiguous, NONE_SCATTERED)
{
    COMPARE(saturated, GLOBAL(301), 75);
}

MECHANISM(an_index_that_branches_mirror_is_contiguous, NONE_SCATTERED)
{
    COMPARE(mirrored, GLOBAL(301), 170);
}

MECHANISM(a_window_of_offsets_starts_alike_in_all_lanes, "2 contiguous, 1 uniform")
{
    COMPARE(offsets_in_window, GLOBAL(300), 37);
}

MECHANISM(a_loop_starts_alike_away_from_the_diagonal, "1 contiguous, 1 uniform")
{
    COMPARE(diagonal_block, GLOBAL(200, 4), 64);
}

TEST_AT_EACH_LEVEL(a_window_may_be_clipped_by_the_range)
{
    enum { ITEMS = 203, TAPS = 9 };
    const char *source = "kernel void k(global int *out, int taps) {"
                         "  int x = get_global_id(0), size = get_global_size(0), sum = 0;"
                         "  for (int k = x + taps >= size ? x + taps + 1 - size : 0; k < taps; k++)"
                         "    sum += out[256 + x - k + taps] + k;"
                         "  out[x] = sum; }";
    cl_int data[512];
    for (int i = 0; i < 512; i++)
        data[i] = i - 256;
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN_OUT(data), VALUE(TAPS));
    for (int x = 0; x < ITEMS; x++)
        assert_int_equal(data[x], (x + TAPS) * min(TAPS, ITEMS - 1 - x));
}

/* clang-format off */
ITEM(flat_id,
    int column = x % 26, row = x / 26, sum = 0;
    for (int k = 0; k < n; k++)
        sum = sum / 2 + in[(row + k) * 29 + column + k] * in[row + k];
    out[x] = sum;)

ITEM(flat_id_in_turns,
    for (int at = x + 5; at < 1000; at += 301) {
        int column = at % n, row = at / n, sum = 0;
        for (int k = 0; k < in[at] % 7 * 9; k++)
            sum = sum / 2 + in[row * 3 + column];
        out[at] = sum + in[column] + 1;
    })
/* clang-format on */

MECHANISM(packets_end_with_the_rows_of_a_flat_id, "packets end with the rows that the kernel finds in its id")
{
    COMPARE(flat_id, GLOBAL(1003), 9);
    COMPARE(flat_id, RANGE(.global = {640}, .local = {64}, .offset = {7}), 9);
}

TEST_AT_EACH_LEVEL(a_flat_id_may_have_rows_of_any_length)
{
    static const int lengths[] = {1, 3, 4, 9, 33, 500};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        COMPARE(flat_id_in_turns, GLOBAL(301), lengths[i]);
}

/* clang-format off */
ITEM(padded_window,
    int sum = 0;
    for (int k = 0; k < n; k++)
        for (int i = -1; i <= 1; i++)
            if (x + i >= 0 && x + i < 28)
                sum = sum * 3 % 1009 + in[(y + k) * 28 + x + i];
    out[y * 28 + x] = sum;)

ITEM(by_parity,
    if (x % 2)
        out[x] = in[x / 2 + n] - in[x / 2 + n + 1];
    else if (in[x] % 3)
        out[x] = in[x / 2 + n];)
/* clang-format on */

MECHANISM(a_short_row_with_tests_for_its_ends_is_one_packet, "the packets at a row's ends are wide too")
{
    COMPARE(padded_window, GLOBAL(28, 9), 20);
    COMPARE(padded_window, GLOBAL(25, 9), 20);
}

/* The loads cross a page at some packet, wherever the buffer lies. */
MECHANISM(a_cluster_is_loaded_whole_under_a_mask, "loads drop their mask within a page")
{
    COMPARE(by_parity, GLOBAL(4001), 3);
}
