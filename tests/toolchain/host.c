/* The compiler's processes must suit any host program, and their failures must not become its own. */
#include "sandbox.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

static void check_success_and_failure(struct fixture *cl)
{
    assert_int_equal(answer_of(cl, build_program(cl, ANSWER_KERNEL, "-DANSWER=4")), 4);
    ASSERT_CONTAINS(log_of(cl, ANSWER_KERNEL, "", CL_BUILD_PROGRAM_FAILURE), "ANSWER");
}

TEST(the_host_may_ignore_children)
{
    enter_sandbox(cl, "ignore");
    signal(SIGCHLD, SIG_IGN);
    check_success_and_failure(cl);
    signal(SIGCHLD, SIG_DFL);
}

static void reap_children(int number)
{
    (void)number;
    int saved = errno;
    while (waitpid(-1, NULL, WNOHANG) > 0) {
    }
    errno = saved;
}

TEST(the_host_may_reap_children)
{
    enter_sandbox(cl, "reap");
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = reap_children}, NULL);
    check_success_and_failure(cl);
    signal(SIGCHLD, SIG_DFL);
}

TEST(the_host_may_have_closed_its_standard_descriptors)
{
    enter_sandbox(cl, "closed");
    setenv("CLARION_CACHE", "0", 1);
    int saved[3], reopened = 0;
    for (int descriptor = 0; descriptor < 3; descriptor++) {
        saved[descriptor] = fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
        close(descriptor);
    }
    cl_int answer = answer_of(cl, build_program(cl, ANSWER_KERNEL, "-DANSWER=5"));
    for (int descriptor = 0; descriptor < 3; descriptor++) {
        reopened += fcntl(descriptor, F_GETFD) >= 0;
        dup2(saved[descriptor], descriptor);
        close(saved[descriptor]);
    }
    assert_int_equal(answer, 5);
    assert_int_equal(reopened, 0);
}

static const char *endless_source(struct fixture *cl)
{
    const char *source = "#define M0 1\n";
    for (int level = 1; level <= 60; level++)
        source = format_text(cl, "%s#define M%d (M%d + M%d)\n", source, level, level - 1, level - 1);
    return format_text(cl, "%s#if M60\n#endif\n", source);
}

TEST(limits_stop_a_compiler_that_never_ends)
{
    enter_sandbox(cl, "limits");
    setenv("CLARION_COMPILE_SECONDS", "1", 1);
    ASSERT_CONTAINS(log_of(cl, endless_source(cl), "", CL_BUILD_PROGRAM_FAILURE), "did not finish in 1 s");
    unsetenv("CLARION_COMPILE_SECONDS");
    setenv("CLARION_COMPILE_MEGABYTES", "10", 1);
    ASSERT_CONTAINS(log_of(cl, endless_source(cl), "", CL_BUILD_PROGRAM_FAILURE), "more than 10 MB");
    unsetenv("CLARION_COMPILE_MEGABYTES");
    build_program(cl, "", "");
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

static void *kill_our_compiler(void *unused)
{
    pid_t compiler = 0;
    while (!compiler) {
        usleep(10000);
        pid_t guard = first_child(getpid());
        compiler = guard ? first_child(guard) : 0;
    }
    kill(compiler, SIGKILL);
    return unused;
}

TEST(a_killed_or_crashed_compiler_fails_the_build)
{
    enter_sandbox(cl, "killed");
    ASSERT_CONTAINS(log_of(cl, "#pragma clang __debug crash\n", "", CL_BUILD_PROGRAM_FAILURE), "crashed: signal");
    if (access("/proc/thread-self/children", R_OK) != 0)
        skip();
    pthread_t killer;
    assert_int_equal(pthread_create(&killer, NULL, kill_our_compiler, NULL), 0);
    ASSERT_CONTAINS(log_of(cl, endless_source(cl), "", CL_BUILD_PROGRAM_FAILURE), "was killed");
    pthread_join(killer, NULL);
}

static int count_descriptors(void)
{
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

TEST(a_released_program_leaves_no_descriptor_or_child)
{
    enter_sandbox(cl, "leaks");
    setenv("CLARION_CACHE", "0", 1);
    int before = count_descriptors();
    struct fixture brief;
    fixture_open(&brief, cl->device);
    check_success_and_failure(&brief);
    fixture_close(&brief);
    assert_int_equal(count_descriptors(), before);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

TEST(the_compiler_finds_its_libraries_by_the_library_path)
{
    enter_sandbox(cl, "library-path");
    write_file("libstdc++.so.6", "not a library");
    setenv("LD_LIBRARY_PATH", ".", 1);
    const char *log = log_of(cl, ANSWER_KERNEL, "-D ANSWER=1", CL_BUILD_PROGRAM_FAILURE);
    unsetenv("LD_LIBRARY_PATH");
    ASSERT_CONTAINS(log, "./libstdc++.so.6");
}
