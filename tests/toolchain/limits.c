/* A compiler that goes wrong fails its build, says why, and leaves the host as it was. */
#include "support/sandbox.h"

static void expect_failure(struct fixture *cl, const char *source, const char *reason)
{
    ASSERT_CONTAINS(log_of(cl, source, "", CL_BUILD_PROGRAM_FAILURE), reason);
}

static void expect_next_build_to_work(struct fixture *cl)
{
    assert_int_equal(answer(cl, ANSWER_KERNEL, "-DANSWER=8"), 8);
}

static const char *repeat(struct fixture *cl, const char *part, size_t count)
{
    char *text = allocate(cl, strlen(part) * count + 1);
    for (char *end = text; count; count--)
        end = stpcpy(end, part);
    return text;
}

static bool stops_after_a_second(void)
{
    struct fixture *cl = open_sandbox("seconds");
    expect_failure(cl, endless_source(cl), "did not finish in 1 s");
    return true;
}

static bool stops_at_ten_megabytes(void)
{
    struct fixture *cl = open_sandbox("megabytes");
    expect_failure(cl, endless_source(cl), "more than 10 MB");
    return true;
}

HOST_TEST(limits_stop_a_compiler_that_never_ends)
{
    in_new_process("CLARION_COMPILE_SECONDS", "1", stops_after_a_second);
    in_new_process("CLARION_COMPILE_MEGABYTES", "10", stops_at_ten_megabytes);
}

/* Its messages are long, so that it is quick. */
CPU_TEST(a_flood_of_warnings_is_cut_short)
{
    enter_sandbox(cl, "flood");
    write_file("noisy.h", format_text(cl, "#warning %s\n", repeat(cl, "x", 1 << 16)));
    const char *log = log_of(cl, repeat(cl, "#include \"noisy.h\"\n", 1 << 16), "", CL_BUILD_PROGRAM_FAILURE);
    assert_true(strlen(log) < 1 << 17);
    ASSERT_CONTAINS(log, "more than 64 MB of messages");
}

CPU_TEST(deep_nesting_fails_the_build)
{
    enum { DEPTH = 100000 };
    enter_sandbox(cl, "nested");
    expect_failure(cl,
                   format_text(cl, "int f(int x) { return %sx%s; }", repeat(cl, "-(", DEPTH), repeat(cl, ")", DEPTH)),
                   "nesting level exceeded");
    expect_failure(cl, format_text(cl, "int f(int x) { return %sx; }", repeat(cl, "~", DEPTH)), "nested too deeply");
    expect_next_build_to_work(cl);
}

static bool takes_a_megabyte_of_source(void)
{
    struct fixture *cl = open_sandbox("large");
    const char *half = repeat(cl, "       \n", (1 << 19) / 8), *name = "header.h";
    build_program(cl, repeat(cl, half, 2), "");
    expect_failure(cl, format_text(cl, "%s%s ", half, half), "larger than 1 MB; CLARION_SOURCE_MEGABYTES");
    cl_program header = create_program(cl, repeat(cl, half, 2));
    ASSERT_STATUS(CL_COMPILE_PROGRAM_FAILURE,
                  clCompileProgram(create_program(cl, half), 0, NULL, "", 1, &header, &name, NULL, NULL));
    return true;
}

HOST_TEST(source_and_headers_have_a_limit_on_their_size)
{
    in_new_process("CLARION_SOURCE_MEGABYTES", "1", takes_a_megabyte_of_source);
}

CPU_TEST(a_crashed_compiler_fails_the_build)
{
    enter_sandbox(cl, "crashed");
    expect_failure(cl, "#pragma clang __debug crash\n", "crashed: signal");
    expect_next_build_to_work(cl);
}
