/* A compiler that goes wrong fails its build, says why, and leaves the host as it was. */
#include "support/sandbox.h"

#include <pthread.h>
#include <signal.h>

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

static void *kill_our_compiler(void *score)
{
    pid_t compiler = await_compiler(COMPILER_WORKER);
    read_about_process(compiler, "oom_score_adj", score, sizeof "1000");
    kill(compiler, SIGKILL);
    return NULL;
}

static bool survives_a_crash_and_a_kill(void)
{
    mark_own_compilers();
    struct fixture *cl = open_sandbox("killed");
    expect_failure(cl, "#pragma clang __debug crash\n", "crashed: signal");
    char score[sizeof "1000"] = "";
    pthread_t killer;
    assert_int_equal(pthread_create(&killer, NULL, kill_our_compiler, score), 0);
    expect_failure(cl, endless_source(cl), "was killed");
    pthread_join(killer, NULL);
    assert_string_equal(score, "1000"); /* Linux would have chosen it too. */
    expect_next_build_to_work(cl);
    return true;
}

HOST_TEST(a_killed_or_crashed_compiler_fails_the_build)
{
    in_new_process(NULL, NULL, survives_a_crash_and_a_kill);
}

static void *exit_once_compiling(void *unused)
{
    (void)unused;
    await_compiler(COMPILER_WORKER);
    exit(EXIT_SUCCESS);
}

static bool exits_during_a_build(void)
{
    struct fixture *cl = open_cpu();
    pthread_t quitter;
    assert_int_equal(pthread_create(&quitter, NULL, exit_once_compiling, NULL), 0);
    build_program(cl, endless_source(cl), "");
    return false;
}

HOST_TEST(exit_does_not_wait_for_a_build_and_ends_its_compiler)
{
    mark_own_compilers();
    in_new_process(NULL, NULL, exits_during_a_build);
    await_no_compiler();
}
