/* The judging of trials between a hot kernel's codes, on made-up times. */
#include "support/harness.h"

#include "device/cpu/tuning/trial.c" /* NOLINT(bugprone-suspicious-include) */

enum { OVERHEAD = 2000, WARM_UP = 12 };

/* The program repeats a cycle of launches. The challenger takes `cost` times as long for each item. */
static enum verdict judge(const double *items, const double *work, size_t count, double cost, size_t phase)
{
    struct trial trial = {0};
    for (size_t launch = 0; launch < 1000; launch++) {
        bool has_challenger = launch >= WARM_UP + phase;
        size_t i = launch % count;
        double factor = has_challenger && is_challengers_turn(&trial, items[i]) ? cost : 1;
        enum verdict verdict = trial_record(&trial, has_challenger, items[i], OVERHEAD + items[i] * work[i] * factor);
        if (verdict != VERDICT_OPEN)
            return verdict;
    }
    return VERDICT_OPEN;
}

static void check_cycle(const double *items, const double *work, size_t count)
{
    for (size_t phase = 0; phase < count; phase++) {
        assert_int_equal(judge(items, work, count, 1.5, phase), VERDICT_LOST);
        assert_int_equal(judge(items, work, count, 0.2, phase), VERDICT_WON);
    }
}

HOST_TEST(equal_launches_show_a_small_gain)
{
    check_cycle((double[]){1e6}, (double[]){1}, 1);
    assert_int_equal(judge((double[]){1e6}, (double[]){1}, 1, 0.9, 0), VERDICT_WON);
    assert_int_equal(judge((double[]){1e6}, (double[]){1}, 1, 1.0, 0), VERDICT_LOST);
}

HOST_TEST(the_levels_of_a_pyramid_do_not_decide)
{
    check_cycle((double[]){262144, 4096, 64}, (double[]){1, 1, 1}, 3);
}

HOST_TEST(launches_whose_work_differs_do_not_decide)
{
    check_cycle((double[]){1e6, 1e6}, (double[]){1, 3}, 2);
    check_cycle((double[]){1e6, 1e6, 1e6}, (double[]){1, 2, 4}, 3);
    check_cycle((double[]){1e6, 1e6, 1e6, 1e6}, (double[]){3, 1, 1, 3}, 4);
}
