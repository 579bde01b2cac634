/* Loops whose lanes are made to share a counter, and indices that stay linear. */
#include "vectoriser/mechanism.h"

ITEM(count_down, int sum = 0; for (int i = in[x] % n; i > 0; i--) sum = sum / 2 + in[x + 100 * i]; out[x] = sum;)
ITEM(
    count_up, int sum = 0, last = -1, i = in[x] % n; for (; i < n; i++) {
        if (in[x + 100 * i] % 3)
            sum += in[i] * last;
        last = i;
    } out[x] = sum + 1000 * i + last;)
/* Some lanes start far past the end, and so take one turn of their own. */
ITEM(late_start, int sum = 0, i = in[x] % 5 ? in[x] % n : in[x] << 20;
     do sum = sum / 2 + in[x + 100 * (i & 31)] + i % 7; while (++i < n); out[x] = sum;)
ITEM(back_substitution, int row[32] = {0}, count = in[x] % n + 1; for (int i = 0; i < count; i++) row[i] = in[x + i];
     for (int i = count - 1; i > 0; i--) row[i - 1] -= row[i] / 2; out[x] = row[0];)

MECHANISM(lanes_share_a_counter_that_counts_down, "so as to share its counter")
{
    COMPARE(count_down, GLOBAL(100), 30);
}

MECHANISM(lanes_share_a_counter_that_counts_up, "so as to share its counter")
{
    COMPARE(count_up, GLOBAL(100), 30);
}

TEST_AT_EACH_LEVEL_AND_WIDTHS(a_shared_counter_changes_no_result, 4, 16, 64)
{
    COMPARE(late_start, GLOBAL(100), 30);
    COMPARE(back_substitution, GLOBAL(203), 32);
}

ITEM(joined_bits, out[x] = in[(n << 7) | (x & 127)] + 2 * in[x | n];)

MECHANISM(an_index_made_with_or_is_contiguous, " 0 scattered")
{
    const int others[] = {0, 1, 16, 24};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        COMPARE(joined_bits, GLOBAL(300), others[i]);
}

ITEM(mirrored, int at = x - 2; out[x] = in[at < 0 ? -at : at >= n ? 2 * n - 2 - at : at];)

MECHANISM(an_index_mirrored_at_both_ends_is_contiguous, " 0 scattered")
{
    COMPARE(mirrored, GLOBAL(303), 299);
}

/* Each turn reads what the one before has stored. */
ITEM(
    edit_distance, int row[40] = {0}; for (int j = 0; j <= n; j++) row[j] = j; for (int i = 0; i < in[x] % 9; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= n; j++) {
            int above = row[j];
            row[j] = min(min(above, row[j - 1]) + 1, diagonal + (in[x + i] % 4 != in[j] % 4));
            diagonal = above;
        }
    } out[x] = row[n];)

CPU_TEST_AT_EACH_LEVEL(a_value_stored_in_one_turn_reaches_the_next)
{
    COMPARE(edit_distance, GLOBAL(203), 33);
}

ITEM(ends_in_step, int sum = 0; for (int k = x - 3; k < x + n; k++) sum = sum / 2 + in[k + 3];
     for (const int *p = in + x, *end = p + n; p < end; p++) sum = sum / 2 - *p;
     for (size_t k = (size_t)x; k <= (size_t)(x + n); k += 2) sum = sum / 2 + in[k]; out[x] = sum;)

MECHANISM(a_loop_whose_end_moves_with_its_start_has_no_mask, "lanes leave a loop together")
{
    COMPARE(ends_in_step, GLOBAL(203), 21);
}

/* The first lanes' ends wrap round. */
ITEM(end_wraps, uint start = (uint)x - 45, turns = 0; for (uint k = start; k < start + (uint)n; k += 2) turns += k & 7;
     out[x] = (int)turns;)

TEST_AT_EACH_LEVEL(an_end_in_step_may_wrap_in_some_lanes)
{
    COMPARE(end_wraps, GLOBAL(34), 10);
    COMPARE(end_wraps, RANGE(.global = {100}, .offset = {37}), 10);
}
