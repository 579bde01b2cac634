#include "cli/support/command.h"

#include <unistd.h>

static json_t *probe_of(struct outcome outcome, const char *name)
{
    json_t *probe = entry_with(at(outcome.json, "devices.0.probes"), "probe", name);
    if (!probe)
        FAIL("no result for %s", name);
    return probe;
}

/* The reproducer needs nothing of this project. */
static void compile_reproducer(json_t *probe)
{
    ASSERT_EXIT(RUN("cc", "-Wall", "-Wextra", "-Werror", TEXT_AT(probe, "reproducer"), "-o", "repeat", "-lOpenCL",
                    SANITISER_FLAG),
                0);
}

HOST_TEST(clarion_passes_every_probe)
{
    struct outcome outcome = CLARION("verify", "--json");
    ASSERT_EXIT(outcome, 0);
    json_t *probes = at(outcome.json, "devices.0.probes");
    assert_true(json_array_size(probes) > 20);
    assert_int_equal(NUMBER_AT(outcome.json, "devices.0.passed"), json_array_size(probes));
    assert_int_not_equal(access(scratch("clarion-reproducers"), F_OK), 0);
}

HOST_TEST(nearest_in_place_of_linear_is_caught_and_reproduced)
{
    struct outcome outcome = CLARION_WITH(DRIVERS "/nearest.icd", "verify", "--json", "-d", "altered", "-o",
                                          "for the vendor", "linear", "addressing");
    ASSERT_EXIT(outcome, 1);
    assert_string_equal(TEXT_AT(probe_of(outcome, "image-addressing"), "status"), "passed");
    json_t *probe = probe_of(outcome, "linear-filter");
    assert_string_equal(TEXT_AT(probe, "status"), "failed");
    ASSERT_CONTAINS(TEXT_AT(probe, "details"), ": expected 0.");
    ASSERT_CONTAINS(TEXT_AT(probe, "details"), ", actual 0.");

    compile_reproducer(probe);
    struct outcome faulty = RUN("OCL_ICD_VENDORS=" DRIVERS "/nearest.icd", "./repeat");
    ASSERT_EXIT(faulty, 1);
    ASSERT_CONTAINS(faulty.out, TEXT_AT(probe, "details"));
    ASSERT_CONTAINS(RUN("./repeat").out, "No fault");
}

/* PoCL, in 3.1 as in 7.1, shares a struct argument between work-items. */
HOST_TEST(pocl_fails_only_where_it_is_wrong)
{
    struct outcome outcome =
        CLARION_WITH(POCL_ICD, "verify", "--json", "-d", "pocl", "struct", "linear", "binaries", "home");
    ASSERT_EXIT(outcome, 1);
    assert_int_equal(NUMBER_AT(outcome.json, "devices.0.passed"), 3);
    assert_string_equal(TEXT_AT(probe_of(outcome, "struct-copies"), "status"), "failed");
    assert_string_equal(TEXT_AT(probe_of(outcome, "unwritable-home"), "status"), "warning");
}

HOST_TEST(a_driver_that_keeps_hanging_is_given_up)
{
    struct outcome outcome = CLARION_WITH(DRIVERS "/stuck.icd", "verify", "--json", "-d", "altered", "--timeout", "1.5",
                                          "buffer-transfers", "work-item-ids", "home");
    ASSERT_EXIT(outcome, 1);
    assert_string_equal(TEXT_AT(probe_of(outcome, "work-item-ids"), "reason"), "the driver gave no answer in 1.5 s");
    assert_string_equal(TEXT_AT(probe_of(outcome, "unwritable-home"), "reason"), "the driver keeps hanging");
    compile_reproducer(probe_of(outcome, "buffer-transfers"));
    ASSERT_CONTAINS(RUN("./repeat").out, "No fault");
}

HOST_TEST(what_a_device_lacks_is_skipped_and_no_failure)
{
    struct outcome outcome = CLARION_WITH(DRIVERS "/embedded.icd", "verify", "-d", "board");
    ASSERT_EXIT(outcome, 0);
    ASSERT_CONTAINS(outcome.out, "skipped  atomics: the driver has no compiler\n");
    ASSERT_CONTAINS(outcome.out, "0 passed, 0 failed");
}

HOST_TEST(a_driver_that_cannot_list_devices_fails_unless_another_is_chosen)
{
    ASSERT_EXIT(CLARION_WITH(DRIVERS "/crashing.icd", "verify", "transfers"), 1);
    ASSERT_EXIT(CLARION_WITH(DRIVERS "/crashing.icd", "verify", "transfers", "--device", "clarion"), 0);
}
