/* clarion bench, at sizes that check results and measure nothing. */
#include "cli/support/command.h"

#define BENCH(vendors, ...) CLARION_WITH(vendors, "bench", "--quick", __VA_ARGS__)

static void assert_measured(json_t *results)
{
    size_t i;
    json_t *result;
    json_array_foreach (results, i, result) {
        if (strcmp(TEXT_AT(result, "name"), "arithmetic.half") == 0 &&
            strcmp(TEXT_AT(result, "status"), "skipped") == 0) {
            ASSERT_CONTAINS(TEXT_AT(result, "reason"), "cl_khr_fp16");
            continue;
        }
        assert_string_equal(TEXT_AT(result, "status"), "ok");
        double least = json_real_value(at(result, "min")), median = json_real_value(at(result, "median"));
        assert_true(least > 0 && least <= median && median <= json_real_value(at(result, "max")));
        assert_true(NUMBER_AT(result, "samples") >= 3);
    }
}

HOST_TEST(every_benchmark_is_right_on_clarion)
{
    struct outcome outcome = CLARION("bench", "--quick", "--json", "-d", "cpu");
    ASSERT_EXIT(outcome, 0);
    json_t *results = at(outcome.json, "devices.0.results");
    assert_measured(results);
    assert_true(json_is_true(at(entry_with(results, "name", "transfer.map-host-pointer"), "zero_copy")));
    size_t listed = 0;
    for (const char *at = CLARION("bench", "--list").out; *at; at++)
        listed += *at == '\n';
    assert_int_equal(json_array_size(results), listed);
}

HOST_TEST(runs_on_pocl)
{
    struct outcome outcome =
        BENCH(POCL_ICD, "--json", "-d", "0", "--only", "memory.global-read,arithmetic.float,transfer,threads.2");
    ASSERT_EXIT(outcome, 0);
    assert_int_equal(json_array_size(at(outcome.json, "devices.0.results")), 9);
    assert_measured(at(outcome.json, "devices.0.results"));
}

HOST_TEST(a_wrong_result_gets_no_figure)
{
    struct outcome outcome = BENCH(VENDORS("nearest"), "--json", "-d", "altered", "--only", "application.resize");
    ASSERT_EXIT(outcome, 1);
    assert_string_equal(TEXT_AT(outcome.json, "devices.0.results.0.status"), "wrong");
    ASSERT_CONTAINS(TEXT_AT(outcome.json, "devices.0.results.0.reason"), "and should be");
    assert_null(json_object_get(at(outcome.json, "devices.0.results.0"), "median"));
}

HOST_TEST(a_hang_is_that_benchmarks_result)
{
    struct outcome outcome =
        BENCH(VENDORS("stuck"), "--json", "-d", "altered", "--timeout", "2", "--only", "launch.queued");
    ASSERT_EXIT(outcome, 1);
    assert_string_equal(TEXT_AT(outcome.json, "devices.0.results.0.status"), "hung");
}

HOST_TEST(puts_devices_side_by_side_and_says_why_it_skips)
{
    struct outcome outcome = BENCH(VENDORS("crashing", "embedded"), "--only", "launch");
    ASSERT_EXIT(outcome, 0);
    ASSERT_CONTAINS(outcome.err, "crash");
    ASSERT_CONTAINS(outcome.out, "Device 0  Device 1");
    ASSERT_CONTAINS(outcome.out, "±");
    ASSERT_CONTAINS(outcome.out, "Device 0, launch.queued: skipped: the device has no compiler");
}

HOST_TEST(names_an_unknown_benchmark)
{
    ASSERT_ONE_LINE_ERROR(CLARION("bench", "--only", "memory,flaot"), 2, "'flaot'");
}
