/* Kernels whose launches count as too large for the caches. */
#include "vectoriser/mechanism.h"

#include <string.h>

__attribute__((constructor)) static void ask_for_streams(void)
{
    setenv("CLARION_STREAM_FROM", "1", 1);
}

ITEM(shifted_copy, out[x + n] = 3 * in[x] + 1;)
ITEM(columns, int sum = 0; for (int i = 0; i < 12; i++) out[x + i * n] = sum += in[x + i * n];)
ITEM(overwritten, out[x] = in[x]; if (in[x + 1] % 5 == 0) out[x + in[x] / 2000] = n;)

MECHANISM(results_go_past_the_caches_at_any_alignment, "results go past the caches")
{
    const int shifts[] = {0, 1, 8, 16};
    for (size_t i = 0; i < COUNT_OF(shifts); i++)
        COMPARE(shifted_copy, GLOBAL(1003), shifts[i]);
}

MECHANISM(rows_go_past_the_caches_where_they_start_a_line, "results go past the caches")
{
    COMPARE(columns, GLOBAL(264), 264);
}

MECHANISM(a_later_store_replaces_one_that_went_past_the_caches, "results go past the caches")
{
    COMPARE(overwritten, GLOBAL(1003), -7);
}

ITEM(in_place, out[x] += in[x];)

static bool run_in_place(void)
{
    struct fixture *cl = open_cpu();
    COMPARE(in_place, GLOBAL(1003), 0);
    return true;
}

HOST_TEST(a_buffer_that_is_read_stays_in_the_caches)
{
    const char *explanation = in_new_process("CLARION_EXPLAIN", "1", run_in_place);
    ASSERT_CONTAINS(explanation, "vectorised");
    assert_null(strstr(explanation, "past the caches"));
}

ITEM(stored_twice, out[x] = 0; if (in[x] % 3) out[x] = in[x + 1];)

static bool run_stored_twice(void)
{
    struct fixture *cl = open_cpu();
    COMPARE(stored_twice, GLOBAL(1003), 0);
    return true;
}

HOST_TEST(an_element_that_is_stored_twice_stays_in_the_caches)
{
    assert_null(strstr(in_new_process("CLARION_EXPLAIN", "1", run_stored_twice), "past the caches"));
}
