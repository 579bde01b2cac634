#include "cli/support/command.h"

#define BOARD_NAME "Tiny\uFFFD GPU\uFFFD[2J"

static const char *platforms_of(struct outcome outcome)
{
    ASSERT_EXIT(outcome, 0);
    const char *names = "", *last = "";
    json_t *devices = at(outcome.json, "devices");
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const char *name = TEXT_AT(json_array_get(devices, i), "platform");
        if (strcmp(name, last) != 0)
            names = formatted("%s%s;", names, name);
        last = name;
    }
    return names;
}

HOST_TEST(clarion_is_always_offered_and_never_twice)
{
    json_t *named = at(CLARION("info", "--json").json, "devices");
    assert_true(json_array_size(named) > 0);
    assert_true(json_equal(named, at(CLARION_WITH(scratch(""), "info", "--json").json, "devices")));
    assert_string_equal(platforms_of(CLARION_WITH(POCL_ICD, "info", "--json")), "Portable Computing Language;Clarion;");
}

HOST_TEST(broken_drivers_are_reported_and_the_rest_go_on)
{
    const char *vendors = VENDORS("crashing", "hanging", "refusing", "dependent", "embedded");
    struct outcome outcome = CLARION_WITH(vendors, "info", "--json", "--timeout", "2");
    assert_string_equal(platforms_of(outcome), "Board;Clarion;");
    json_t *problems = at(outcome.json, "problems");
    assert_string_equal(TEXT_AT(problems, "0.status"), "crashed");
    assert_string_equal(TEXT_AT(problems, "0.details"), "board: probing the bus\n");
    assert_string_equal(TEXT_AT(problems, "1.status"), "hung");
    ASSERT_CONTAINS(TEXT_AT(problems, "2.reason"), "CL_INVALID_VALUE (-30)");
    ASSERT_CONTAINS(TEXT_AT(problems, "3.reason"), "libruntime.so");
    ASSERT_CONTAINS(outcome.err, "0-crashing.icd: crashed (Segmentation fault)\n");
}

HOST_TEST(the_table_is_safe_to_print)
{
    struct outcome outcome = CLARION_WITH(DRIVERS "/embedded.icd", "info", "--device", "0");
    assert_string_equal(outcome.out, "#  Platform  Device         Type  OpenCL        Units  Memory\n"
                                     "0  Board     " BOARD_NAME "  gpu   1.1 embedded  4      64 MiB\n");
    assert_string_equal(outcome.err, "");
}

HOST_TEST(one_selector_takes_an_index_a_type_or_a_name)
{
    static const char *const cases[][2] = {
        {"0", "Board;"},
        {"GPU", "Board;"},
        {"tiny", "Board;"},
        {"pocl", "Portable Computing Language;"},
        {"cpu", "Portable Computing Language;Clarion;"},
        {"clarion, 0", "Board;Clarion;"},
    };
    const char *vendors = VENDORS("embedded", "pocl");
    setenv("CLARION_GPU", "0", 1); /* so that the machine's own GPUs do not match */
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(platforms_of(CLARION_WITH(vendors, "info", "--json", "-d", cases[i][0])), cases[i][1]);
    ASSERT_ONE_LINE_ERROR(CLARION_WITH(vendors, "info", "--device", "77"), 3, "no device matches '77'");
}

HOST_TEST(an_old_driver_is_asked_only_what_it_must_know)
{
    struct outcome outcome = CLARION_WITH(DRIVERS "/embedded.icd", "info", "--all", "--json", "--device", "board");
    json_t *properties = at(outcome.json, "devices.0.properties");
    assert_null(strstr(outcome.out, "Aborted"));
    assert_null(json_object_get(properties, "CL_DEVICE_LINKER_AVAILABLE"));
    assert_null(json_object_get(properties, "CL_DEVICE_IMAGE2D_MAX_WIDTH"));
    assert_string_equal(TEXT_AT(properties, "CL_DEVICE_NAME"), BOARD_NAME);
    ASSERT_CONTAINS(TEXT_AT(properties, "CL_DEVICE_VENDOR.error"), "CL_INVALID_VALUE");
    ASSERT_CONTAINS(TEXT_AT(properties, "CL_DEVICE_MAX_CLOCK_FREQUENCY.error"), "crashed");
    ASSERT_CONTAINS(TEXT_AT(properties, "CL_DEVICE_ADDRESS_BITS.error"), "only 1 byte");
    assert_int_equal(NUMBER_AT(properties, "CL_DEVICE_LOCAL_MEM_SIZE"), 1024);
    assert_string_equal(TEXT_AT(properties, "CL_DEVICE_SINGLE_FP_CONFIG.0"), "round to zero");
    assert_string_equal(TEXT_AT(properties, "CL_DEVICE_SINGLE_FP_CONFIG.1"), "0x100000");
    assert_int_equal(NUMBER_AT(properties, "CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM"), 15);
    assert_int_equal(json_array_size(at(properties, "CL_DEVICE_EXTENSIONS")), 3);
}

HOST_TEST(all_shows_every_property_that_clinfo_does)
{
    const char *ours = CLARION_WITH(POCL_ICD, "info", "--all").out;
    const char *theirs = RUN("OCL_ICD_VENDORS=" POCL_ICD, "clinfo", "--raw").out;
    size_t count = 0;
    for (const char *name = theirs; (name = strstr(name + 1, " CL_"));) {
        if (strncmp(name, " CL_DEVICE_", 11) == 0 && name[-1] == ' ' && name[strcspn(name + 1, " \n") + 2] == ' ') {
            ASSERT_CONTAINS(ours, formatted("  %.*s", (int)strcspn(name + 1, " \n"), name + 1));
            count++;
        }
    }
    assert_true(count > 80);
    assert_null(strstr(ours, "(refused"));
}

HOST_TEST(a_vendors_own_libopencl_is_a_driver)
{
    ASSERT_EXIT(RUN("cp", DRIVERS "/libembedded.so", "libOpenCL.so.1"), 0);
    struct outcome outcome = RUN("LD_LIBRARY_PATH=.", "OCL_ICD_VENDORS=.", COMMAND_PATH, "info", "--json");
    assert_string_equal(platforms_of(outcome), "Board;Clarion;");
    assert_string_equal(TEXT_AT(outcome.json, "devices.0.library"), "libOpenCL");
}

HOST_TEST(it_works_with_no_usable_libopencl)
{
    write_text("broken/libOpenCL.so.1", "not a library");
    write_text("broken/libOpenCL.so", "not a library");
    assert_string_equal(platforms_of(RUN("LD_LIBRARY_PATH=broken", COMMAND_PATH, "info", "--json")), "Clarion;");
}
