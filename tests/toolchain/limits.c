/* A compiler that goes wrong fails its build, says why, and leaves the host as it was. */
#include "support/sandbox.h"

#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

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

static const char *endless_source(struct fixture *cl)
{
    const char *source = "#define M0 1\n";
    for (int level = 1; level <= 60; level++)
        source = format_text(cl, "%s#define M%d (M%d + M%d)\n", source, level, level - 1, level - 1);
    return format_text(cl, "%s#if M60\n#endif\n", source);
}

CPU_TEST(limits_stop_a_compiler_that_never_ends)
{
    enter_sandbox(cl, "limits");
    setenv("CLARION_COMPILE_SECONDS", "1", 1);
    expect_failure(cl, endless_source(cl), "did not finish in 1 s");
    unsetenv("CLARION_COMPILE_SECONDS");
    setenv("CLARION_COMPILE_MEGABYTES", "10", 1);
    expect_failure(cl, endless_source(cl), "more than 10 MB");
    unsetenv("CLARION_COMPILE_MEGABYTES");
    expect_next_build_to_work(cl);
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

CPU_TEST(source_and_headers_have_a_limit_on_their_size)
{
    enter_sandbox(cl, "large");
    const char *half = repeat(cl, "       \n", (1 << 19) / 8), *name = "header.h";
    setenv("CLARION_SOURCE_MEGABYTES", "1", 1);
    build_program(cl, repeat(cl, half, 2), "");
    expect_failure(cl, format_text(cl, "%s%s ", half, half), "larger than 1 MB; CLARION_SOURCE_MEGABYTES");
    cl_program header = create_program(cl, repeat(cl, half, 2));
    ASSERT_STATUS(CL_COMPILE_PROGRAM_FAILURE,
                  clCompileProgram(create_program(cl, half), 0, NULL, "", 1, &header, &name, NULL, NULL));
}

/* Of a process's first thread; 0 if it has none. */
static pid_t first_child(pid_t process)
{
    char path[64], line[64] = "";
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", process, process);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    pid_t child = fgets(line, sizeof line, file) ? (pid_t)strtol(line, NULL, 10) : 0;
    fclose(file);
    return child;
}

static pid_t await_compiler(void)
{
    pid_t compiler = 0;
    while (!compiler) {
        usleep(10000);
        pid_t guard = first_child(getpid());
        compiler = guard ? first_child(guard) : 0;
    }
    return compiler;
}

static void skip_without_lists_of_children(void)
{
    if (access("/proc/thread-self/children", R_OK) != 0)
        skip();
}

static void *kill_our_compiler(void *score)
{
    pid_t compiler = await_compiler();
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/oom_score_adj", compiler);
    FILE *file = fopen(path, "r");
    if (file) {
        (void)!fgets(score, sizeof "1000", file);
        fclose(file);
    }
    kill(compiler, SIGKILL);
    return NULL;
}

CPU_TEST(a_killed_or_crashed_compiler_fails_the_build)
{
    enter_sandbox(cl, "killed");
    expect_failure(cl, "#pragma clang __debug crash\n", "crashed: signal");
    skip_without_lists_of_children();
    char score[sizeof "1000"] = "";
    pthread_t killer;
    assert_int_equal(pthread_create(&killer, NULL, kill_our_compiler, score), 0);
    expect_failure(cl, endless_source(cl), "was killed");
    pthread_join(killer, NULL);
    assert_string_equal(score, "1000"); /* Linux would have chosen it too. */
    expect_next_build_to_work(cl);
}

static void *exit_once_compiling(void *unused)
{
    (void)unused;
    await_compiler();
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

/* This process adopts the orphans, and so sees how they end. */
HOST_TEST(exit_does_not_wait_for_a_build_and_ends_its_compiler)
{
    skip_without_lists_of_children();
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    in_new_process("CLARION_COMPILE_SECONDS", "30", exits_during_a_build);
    int killed = 0;
    for (int status; wait(&status) > 0;)
        killed += WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    assert_true(killed >= 1);
}
