/* The roofline of clarion profile, on the scenarios of support/workload.c. */
#include "cli/support/command.h"

#define WORKLOAD TEST_BUILD_DIR "/tests/cli/workload"
#define OWN_ICD TEST_BUILD_DIR "/vendors"

/* PoCL keeps memory until the process ends. */
#define PROFILE(vendors, ...)                                                                                          \
    RUN("LSAN_OPTIONS=detect_leaks=0", formatted("OCL_ICD_VENDORS=%s", vendors), COMMAND_PATH, "profile", "--json",    \
        __VA_ARGS__)

/* With this much time, no count here is an estimate, however busy the machine is. */
#define AMPLE "--counting", "4000"

static json_t *roofline_in(struct outcome outcome, const char *name)
{
    ASSERT_EXIT(outcome, 0);
    return at(entry_with(at(outcome.json, "kernels"), "name", name), "roofline");
}

HOST_TEST(counts_what_is_touched_on_any_driver_and_changes_no_result)
{
    for (int way = 0; way <= HAS_POCL; way++) {
        struct outcome outcome = PROFILE(way ? POCL_ICD : OWN_ICD, AMPLE, "--", WORKLOAD, "part_of_a_buffer");
        json_t *roofline = roofline_in(outcome, "scale");
        assert_int_equal(NUMBER_AT(roofline, "bytes_read"), 4 * (10000 + 100 + 1));
        assert_int_equal(NUMBER_AT(roofline, "bytes_written"), 4 * (10000 + 1));
        assert_int_equal(NUMBER_AT(roofline, "operations"), 2 * 10000);
        assert_true(json_is_false(at(roofline, "is_estimate")));
        assert_true(json_number_value(at(roofline, "memory_share")) > 0 &&
                    json_number_value(at(roofline, "arithmetic_share")) > 0);
        assert_true(json_equal(CLARION("profile", "--from", "clarion-profile.recording", "--json").json, outcome.json));
    }
}

/* The rehearsal's 2^28 accesses would take far longer than it is given. */
HOST_TEST(by_default_a_long_launch_is_estimated_from_some_groups)
{
    struct outcome outcome = PROFILE(OWN_ICD, "--", WORKLOAD, "product");
    json_t *roofline = roofline_in(outcome, "multiply");
    assert_true(json_is_true(at(roofline, "is_estimate")));
    assert_in_range(NUMBER_AT(roofline, "bytes_read"), 1000000, 1 << 20);
    assert_in_range(NUMBER_AT(roofline, "bytes_written"), 900000, 1 << 20);
    assert_in_range(NUMBER_AT(roofline, "operations"), (1 << 28) - 1, 1 << 28);
    /* The program was waiting all the while. */
    assert_true(NUMBER_AT(outcome.json, "counting_ns") > 0);
    assert_true(NUMBER_AT(outcome.json, "totals_ns.waits") + NUMBER_AT(outcome.json, "totals_ns.builds") <
                NUMBER_AT(outcome.json, "duration_ns"));
}

HOST_TEST(only_the_cpu_device_counts_what_the_data_steers)
{
    struct outcome outcome = PROFILE(OWN_ICD, AMPLE, "--", WORKLOAD, "look_up");
    assert_int_equal(NUMBER_AT(roofline_in(outcome, "look_up"), "bytes_read"), (1 << 20) + 4);
    if (!HAS_POCL)
        return;
    const char *const steered[] = {"look_up", "clip"};
    for (size_t i = 0; i < COUNT_OF(steered); i++) {
        outcome = PROFILE(POCL_ICD, "--", WORKLOAD, steered[i]);
        assert_true(json_is_null(roofline_in(outcome, steered[i])));
        ASSERT_CONTAINS(TEXT_AT(outcome.json, "notes.0"), "depend on what the buffers hold");
    }
    outcome = PROFILE(POCL_ICD, AMPLE, "--", WORKLOAD, "wave");
    assert_int_equal(NUMBER_AT(roofline_in(outcome, "wave"), "bytes_written"), 1 << 20);
}

HOST_TEST(it_can_be_left_out)
{
    struct outcome outcome = PROFILE(OWN_ICD, "--no-roofline", "--", WORKLOAD, "tidy");
    assert_true(json_is_null(roofline_in(outcome, "add")));
    assert_int_equal(NUMBER_AT(outcome.json, "counting_ns"), 0);
    assert_int_equal(json_array_size(at(outcome.json, "notes")), 0);
}
