#include "cli/support/command.h"

#include <signal.h>

#define LIST_PLATFORMS TEST_BUILD_DIR "/tests/cli/list-platforms"

HOST_TEST(a_program_sees_clarion_alone)
{
    struct outcome outcome = CLARION_WITH(VENDORS("crashing"), "run", "--", LIST_PLATFORMS);
    ASSERT_EXIT(outcome, 0);
    assert_string_equal(outcome.out, "Clarion\n");
}

HOST_TEST(arguments_and_status_pass_through)
{
    assert_string_equal(CLARION("run", "printf", "%s|", "a b", "--help", "$HOME").out, "a b|--help|$HOME|");
    assert_string_equal(CLARION("run", "--log", "printenv", "CLARION_LOG").out, "1\n");
    ASSERT_EXIT(CLARION("run", "--", "sh", "-c", "exit 42"), 42);
    ASSERT_EXIT(CLARION("run", "--", "sh", "-c", "kill -TERM $$"), 128 + SIGTERM);
    ASSERT_ONE_LINE_ERROR(CLARION("run", "--", "no-such-program"), 127, "no-such-program");
    ASSERT_ONE_LINE_ERROR(CLARION("run", "--", write_text("notes.txt", "")), 126, "Permission denied");
    ASSERT_ONE_LINE_ERROR(CLARION("run"), 2, "needs a program");
}

HOST_TEST(a_moved_tree_uses_its_own_driver)
{
    ASSERT_EXIT(RUN("mkdir", "-p", "moved here/bin", "moved here/lib"), 0);
    ASSERT_EXIT(RUN("cp", COMMAND_PATH, "moved here/bin"), 0);
    ASSERT_EXIT(RUN("ln", "-s", "moved here/bin/clarion", "link"), 0);
    ASSERT_ONE_LINE_ERROR(RUN("./link", "run", "true"), 3, "moved here/lib/libclarion.so");

    ASSERT_EXIT(RUN("cp", TEST_BUILD_DIR "/lib/libclarion.so", "moved here/lib"), 0);
    ASSERT_CONTAINS(RUN("./link", "run", LIST_PLATFORMS).out, "Clarion");
    json_t *devices = at(RUN("./link", "run", COMMAND_PATH, "info", "--json").json, "devices");
    assert_int_equal(json_array_size(devices), json_array_size(at(CLARION("info", "--json").json, "devices")));
    assert_string_equal(TEXT_AT(devices, "0.library"), scratch("moved here/lib/libclarion.so"));
}

HOST_TEST(explain_says_how_each_kernel_was_vectorised)
{
    struct outcome outcome =
        RUN("CLARION_GPU=0", COMMAND_PATH, "run", "--explain", TEST_BUILD_DIR "/samples/mandelbrot");
    ASSERT_EXIT(outcome, 0);
    ASSERT_CONTAINS(outcome.err, "kernel mandelbrot, for ");
    ASSERT_CONTAINS(outcome.err, " wide along dimension 0, as ");
    ASSERT_CONTAINS(outcome.err, "accesses: 1 contiguous, 0 uniform, 0 strided, 0 scattered");
}
