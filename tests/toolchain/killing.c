/* The compiler or its host ends in the middle of a build. */
#include "support/sandbox.h"

#include <pthread.h>
#include <signal.h>

static void *kill_our_compiler(void *score)
{
    pid_t compiler = await_compiler(COMPILER_WORKER);
    read_about_process(compiler, "oom_score_adj", score, sizeof "1000");
    kill(compiler, SIGKILL);
    return NULL;
}

static bool survives_a_kill(void)
{
    mark_own_compilers();
    struct fixture *cl = open_sandbox("killed");
    char score[sizeof "1000"] = "";
    pthread_t killer;
    assert_int_equal(pthread_create(&killer, NULL, kill_our_compiler, score), 0);
    ASSERT_CONTAINS(log_of(cl, endless_source(cl), "", CL_BUILD_PROGRAM_FAILURE), "was killed");
    pthread_join(killer, NULL);
    assert_string_equal(score, "1000"); /* Linux would have chosen it too. */
    assert_int_equal(answer(cl, ANSWER_KERNEL, "-DANSWER=8"), 8);
    return true;
}

HOST_TEST(a_killed_compiler_fails_the_build)
{
    in_new_process(NULL, NULL, survives_a_kill);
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
