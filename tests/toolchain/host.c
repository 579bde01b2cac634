/* The compiler's processes must suit any host program. */
#include "support/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

static void check_success_and_failure(struct fixture *cl)
{
    assert_int_equal(answer_of(cl, build_program(cl, ANSWER_KERNEL, "-DANSWER=4")), 4);
    ASSERT_CONTAINS(log_of(cl, ANSWER_KERNEL, "", CL_BUILD_PROGRAM_FAILURE), "ANSWER");
}

CPU_TEST(the_host_may_ignore_children)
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

CPU_TEST(the_host_may_reap_children)
{
    enter_sandbox(cl, "reap");
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = reap_children}, NULL);
    check_success_and_failure(cl);
    signal(SIGCHLD, SIG_DFL);
}

CPU_TEST(the_host_may_have_closed_its_standard_descriptors)
{
    enter_sandbox(cl, "closed");
    setenv("CLARION_CACHE", "0", 1);
    int saved[3], reopened = 0;
    for (int descriptor = 0; descriptor < 3; descriptor++) {
        saved[descriptor] = fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
        close(descriptor);
    }
    cl_int result = answer(cl, ANSWER_KERNEL, "-DANSWER=5");
    for (int descriptor = 0; descriptor < 3; descriptor++) {
        reopened += fcntl(descriptor, F_GETFD) >= 0;
        dup2(saved[descriptor], descriptor);
        close(saved[descriptor]);
    }
    assert_int_equal(result, 5);
    assert_int_equal(reopened, 0);
}

CPU_TEST(the_hosts_limit_on_file_size_fails_the_build_and_raises_no_signal)
{
    enter_sandbox(cl, "file-size");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    cl_program program = create_program(cl, ANSWER_KERNEL);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max});
    cl_int status = clBuildProgram(program, 0, NULL, "-DANSWER=6", NULL, NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    ASSERT_STATUS(CL_BUILD_PROGRAM_FAILURE, status);
    ASSERT_CONTAINS(build_log(cl, program), "File too large");

    ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, "-DANSWER=6", NULL, NULL));
    cl_kernel kernel = create_kernel(cl, program, "k");
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max});
    status = clEnqueueTask(cl->queue, kernel, 0, NULL, NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    ASSERT_STATUS(CL_OUT_OF_RESOURCES, status);
    assert_int_equal(answer_of(cl, program), 6);
}

CPU_TEST(a_released_program_leaves_no_descriptor_or_child)
{
    enter_sandbox(cl, "leaks");
    setenv("CLARION_CACHE", "0", 1);
    size_t before = count_paths("/proc/self/fd/*");
    struct fixture brief;
    fixture_open(&brief, cl->device);
    check_success_and_failure(&brief);
    fixture_close(&brief);
    assert_int_equal(count_paths("/proc/self/fd/*"), before);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

CPU_TEST(the_compiler_finds_its_libraries_by_the_library_path)
{
    enter_sandbox(cl, "library-path");
    write_file("libstdc++.so.6", "not a library");
    setenv("LD_LIBRARY_PATH", ".", 1);
    const char *log = log_of(cl, ANSWER_KERNEL, "-D ANSWER=1", CL_BUILD_PROGRAM_FAILURE);
    unsetenv("LD_LIBRARY_PATH");
    ASSERT_CONTAINS(log, "./libstdc++.so.6");
}
