/* clarion new. */
#include "cli/support/command.h"

HOST_TEST(the_project_builds_runs_and_shows_a_build_log)
{
    const char *folder = "my work/it's new", *program = scratch("built/hello");
    struct outcome outcome = CLARION("new", folder);
    ASSERT_EXIT(outcome, 0);
    ASSERT_CONTAINS(outcome.out, "cd 'my work/it'\\''s new'\n");
    ASSERT_EXIT(RUN("cmake", "-GNinja", "-S", folder, "-B", "built", "-DCMAKE_C_FLAGS=-Werror " SANITISER_FLAG), 0);
    ASSERT_EXIT(RUN("cmake", "--build", "built"), 0);
    ASSERT_CONTAINS(RUN(program).out, "All 1048576 results are right");

    write_text(formatted("%s/kernel.cl", folder), "kernel void scale_and_add() { misspelt(); }");
    outcome = RUN(program);
    ASSERT_EXIT(outcome, 1);
    ASSERT_CONTAINS(outcome.err, "undeclared identifier 'misspelt'");
    ASSERT_CONTAINS(outcome.err, "`clarion explain -11`");
}

HOST_TEST(no_file_is_replaced)
{
    const char *mine = write_text("taken/main.c", "mine");
    ASSERT_ONE_LINE_ERROR(CLARION("new", "taken/"), 2, "taken/main.c exists already");
    assert_string_equal(read_bytes(mine, NULL), "mine");
    assert_string_equal(RUN("ls", "taken").out, "main.c\n");

    ASSERT_ONE_LINE_ERROR(CLARION("new", "taken/main.c/below"), 2, "Not a directory");
    ASSERT_ONE_LINE_ERROR(CLARION("new"), 2, "needs one folder");
    ASSERT_ONE_LINE_ERROR(CLARION("new", ""), 2, "needs one folder");
}
