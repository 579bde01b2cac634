/* The compiler must suit any application, which cannot tell that it is there. Each test has a process of its own. */
#include "support/sandbox.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

static void without_cache(bool (*body)(void))
{
    mark_own_compilers();
    in_new_process("CLARION_CACHE", "0", body);
}

static bool builds(struct fixture *cl)
{
    ASSERT_CONTAINS(log_of(cl, ANSWER_KERNEL, "", CL_BUILD_PROGRAM_FAILURE), "ANSWER");
    return answer(cl, ANSWER_KERNEL, "-DANSWER=4") == 4;
}

static bool ignores_children(void)
{
    signal(SIGCHLD, SIG_IGN);
    return builds(open_cpu());
}

HOST_TEST(the_host_may_ignore_children)
{
    without_cache(ignores_children);
}

static volatile sig_atomic_t signals_taken;

static void take_signal(int number)
{
    (void)number;
    signals_taken++;
}

static bool has_no_child(int kinds)
{
    return waitpid(-1, NULL, WNOHANG | kinds) == -1 && errno == ECHILD;
}

static bool sees_no_child(void)
{
    signal(SIGCHLD, take_signal);
    struct fixture *cl = open_cpu();
    assert_true(builds(cl) && has_no_child(0));
    kill(await_compiler(COMPILER_SERVICE), SIGKILL);
    await_no_compiler();
    assert_true(builds(cl) && has_no_child(0));
    await_no_compiler();
    /* No zombie stays, not even one that an ordinary wait passes over. */
    for (siginfo_t child; waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;)
        usleep(1000);
    return builds(cl) && has_no_child(0) && signals_taken == 0;
}

HOST_TEST(the_host_sees_no_child_as_the_compiler_starts_is_killed_and_idles)
{
    without_cache(sees_no_child);
}

static bool sees_no_child_as_a_subreaper(void)
{
    return prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && sees_no_child();
}

HOST_TEST(a_subreaper_sees_no_child)
{
    without_cache(sees_no_child_as_a_subreaper);
}

static bool sees_no_child_as_the_first_process(void)
{
    signal(SIGCHLD, take_signal);
    return getpid() == 1 && builds(open_cpu()) && has_no_child(0) && signals_taken == 0;
}

static bool starts_a_container(void)
{
    mount_privately("/mnt", 0, "");
    assert_int_equal(unshare(CLONE_NEWPID), 0);
    return process_succeeds(start_process(sees_no_child_as_the_first_process));
}

HOST_TEST(the_first_process_of_a_container_sees_no_child)
{
    if (IS_SANITISED) /* They look a process up in /proc, which has the numbers from outside the container. */
        skip();
    skip_without_private_mounts();
    without_cache(starts_a_container);
}

static bool closes_its_standard_descriptors(void)
{
    struct fixture *cl = open_cpu();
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
    return result == 5 && reopened == 0;
}

HOST_TEST(the_host_may_have_closed_its_standard_descriptors)
{
    without_cache(closes_its_standard_descriptors);
}

enum { REUSED_PAIRS = 16 };
static int reused[REUSED_PAIRS][2];

static bool reused_descriptors_are_untouched(void)
{
    for (int pair = 0; pair < REUSED_PAIRS; pair++)
        for (int end = 0; end < 2; end++)
            assert_int_equal(poll(&(struct pollfd){.fd = reused[pair][end], .events = POLLIN}, 1, 0), 0);
    return true;
}

static bool reuses_every_descriptor(void)
{
    struct fixture *cl = open_cpu();
    build_program(cl, "", "");
    closefrom(3);
    for (int pair = 0; pair < REUSED_PAIRS; pair++)
        assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, reused[pair]), 0);
    assert_true(process_succeeds(start_process(reused_descriptors_are_untouched)));
    return builds(cl) && reused_descriptors_are_untouched();
}

HOST_TEST(the_host_may_close_and_reuse_every_descriptor)
{
    without_cache(reuses_every_descriptor);
}

static bool sees_the_end_of_its_pipe(void)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    dup2(ends[1], STDOUT_FILENO);
    assert_true(builds(open_cpu()));
    close(ends[1]);
    close(STDOUT_FILENO);
    return poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, 0) == 1;
}

HOST_TEST(the_compiler_holds_none_of_the_hosts_pipes)
{
    without_cache(sees_the_end_of_its_pipe);
}

static bool survives_an_interrupt(void)
{
    assert_true(setsid() > 0);
    signal(SIGINT, take_signal);
    struct fixture *cl = open_cpu();
    assert_true(builds(cl));
    pid_t service = await_compiler(COMPILER_SERVICE);
    assert_int_equal(getsid(service), service); /* So it has no terminal. */
    kill(0, SIGINT);
    return builds(cl) && await_compiler(COMPILER_SERVICE) == service && signals_taken == 1;
}

HOST_TEST(the_compiler_starts_once_and_is_spared_the_terminals_interrupt)
{
    without_cache(survives_an_interrupt);
}

static bool has_a_limit_on_file_size(void)
{
    struct fixture *cl = open_cpu();
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, 10}), 0);
    ASSERT_CONTAINS(log_of(cl, ANSWER_KERNEL, "-DANSWER=6", CL_BUILD_PROGRAM_FAILURE), "File too large");
    return true;
}

static bool has_a_soft_limit_on_file_size(void)
{
    struct fixture *cl = open_sandbox("file-size");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max});
    cl_program program = build_program(cl, ANSWER_KERNEL, "-DANSWER=6");
    setrlimit(RLIMIT_FSIZE, &usual);
    return answer_of(cl, program) == 6;
}

HOST_TEST(the_hosts_limit_on_file_size_raises_no_signal)
{
    without_cache(has_a_limit_on_file_size);
    in_new_process(NULL, NULL, has_a_soft_limit_on_file_size);
}

static bool leaves_one_socket(void)
{
    cl_device_id device = find_cpu();
    size_t before = count_paths("/proc/self/fd/*");
    struct fixture brief;
    fixture_open(&brief, device);
    assert_true(builds(&brief));
    fixture_close(&brief);
    return count_paths("/proc/self/fd/*") == before + 1 && has_no_child(__WALL);
}

HOST_TEST(a_released_program_leaves_no_child_and_no_descriptor_of_its_own)
{
    without_cache(leaves_one_socket);
}

static bool has_harmful_libraries(void)
{
    const char *folder = TEST_BUILD_DIR "/tests/toolchain/sandbox-libraries";
    setenv("LD_LIBRARY_PATH", folder, 1);
    setenv("LD_PRELOAD", "libstdc++.so.6", 1);
    struct fixture *cl = open_sandbox("libraries");
    write_file("libstdc++.so.6", "not a library");
    write_file("libc.so.6", "not a library");
    return strcmp(log_of(cl, "", "", CL_SUCCESS), "") == 0 && builds(cl);
}

HOST_TEST(the_hosts_libraries_are_not_the_compilers)
{
    without_cache(has_harmful_libraries);
}

static bool spoils_its_environment(void)
{
    struct fixture *cl = open_sandbox("environment");
    char **usual = environ;
    environ = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    bool has_built = builds(cl);
    environ = usual;
    return has_built;
}

HOST_TEST(the_environment_is_read_only_at_the_start)
{
    in_new_process(NULL, NULL, spoils_its_environment);
}

static bool changes_its_folder(void)
{
    struct fixture *cl = open_sandbox("folders");
    for (cl_int depth = 1; depth <= 3; depth++) {
        assert_true(mkdir("deeper", 0700) == 0 && chdir("deeper") == 0 && mkdir("headers", 0700) == 0);
        write_file("headers/tens.h", format_text(cl, "#define TENS %d\n", depth));
        write_file("answer.h", format_text(cl, "#include <tens.h>\n#define ANSWER (10 * TENS + %d)\n", depth));
        assert_int_equal(answer(cl, "#include \"answer.h\"\n" ANSWER_KERNEL, "-I headers"), 11 * depth);
    }
    assert_true(mkdir("gone", 0700) == 0 && chdir("gone") == 0 && rmdir("../gone") == 0);
    return builds(cl);
}

HOST_TEST(includes_come_from_the_folder_of_each_build)
{
    in_new_process(NULL, NULL, changes_its_folder);
}

static struct fixture *shared;

static void *build_and_exit(void *main_thread)
{
    pthread_join(*(pthread_t *)main_thread, NULL);
    _exit(!builds(shared));
}

static bool ends_its_main_thread(void)
{
    static pthread_t main_thread, other;
    shared = open_cpu();
    assert_true(builds(shared));
    main_thread = pthread_self();
    assert_int_equal(pthread_create(&other, NULL, build_and_exit, &main_thread), 0);
    pthread_exit(NULL);
}

HOST_TEST(the_main_thread_may_end)
{
    if (IS_SANITISED)
        skip();
    without_cache(ends_its_main_thread);
}

/* Its build lasts until the header is written. */
static void *build_from_pipe(void *name)
{
    struct fixture own;
    fixture_open(&own, shared->device);
    const char *source = format_text(&own, "#include \"%s\"\n" ANSWER_KERNEL, (char *)name);
    bool is_right = answer(&own, source, "") == 7;
    fixture_close(&own);
    return is_right ? name : NULL;
}

struct held_build {
    pthread_t thread;
    int header;
};

/* Returns once the compiler is reading the header. */
static struct held_build hold_build(const char *name)
{
    struct held_build build;
    assert_int_equal(mkfifo(name, 0600), 0);
    assert_int_equal(pthread_create(&build.thread, NULL, build_from_pipe, (void *)name), 0);
    build.header = open(name, O_WRONLY);
    return build;
}

static bool finish_build(struct held_build build)
{
    void *result = NULL;
    dprintf(build.header, "#define ANSWER 7\n");
    close(build.header);
    return pthread_join(build.thread, &result) == 0 && result;
}

static bool builds_side_by_side(void)
{
    shared = open_sandbox("side-by-side");
    struct held_build first = hold_build("first.h"), second = hold_build("second.h");
    assert_int_equal(count_compilers(COMPILER_WORKER, NULL), 2);
    assert_int_equal(count_compilers(COMPILER_SERVICE, NULL), 1);
    return builds(shared) && finish_build(second) && finish_build(first);
}

HOST_TEST(several_threads_build_at_once)
{
    without_cache(builds_side_by_side);
}

static bool loses_its_compiler_during_a_build(void)
{
    shared = open_sandbox("lost");
    struct held_build build = hold_build("answer.h");
    write_file("next.h", "#define ANSWER 7\n");
    assert_int_equal(rename("next.h", "answer.h"), 0);
    signal(SIGPIPE, SIG_IGN);
    kill(-await_compiler(COMPILER_SERVICE), SIGKILL);
    return finish_build(build);
}

HOST_TEST(a_build_starts_again_if_the_service_is_killed)
{
    without_cache(loses_its_compiler_during_a_build);
}

static bool builds_in_a_child(void)
{
    build_program(shared, "kernel void k(void) {}", "");
    return true;
}

static bool forks_during_a_build(void)
{
    shared = open_sandbox("fork");
    struct held_build build = hold_build("answer.h");
    return process_succeeds(start_process(builds_in_a_child)) && finish_build(build);
}

static bool forks_at_any_moment(void)
{
    enum { CHILDREN = 12 };
    shared = open_sandbox("many-forks");
    write_file("answer.h", "#define ANSWER 7\n");
    pthread_t builder;
    pid_t children[CHILDREN];
    assert_int_equal(pthread_create(&builder, NULL, build_from_pipe, "answer.h"), 0);
    for (int i = 0; i < CHILDREN; usleep(i++ * 200))
        children[i] = start_process(builds_in_a_child);
    for (int i = 0; i < CHILDREN; i++)
        assert_true(process_succeeds(children[i]));
    void *result = NULL;
    return pthread_join(builder, &result) == 0 && result;
}

HOST_TEST(a_forked_child_has_a_compiler_of_its_own)
{
    if (IS_SANITISED) /* Their own locks may be held at a fork. */
        skip();
    without_cache(forks_during_a_build);
    without_cache(forks_at_any_moment);
}

static long page_faults(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
}

/* A copy of the page tables would protect each page against writing. */
static bool keeps_its_pages(void)
{
    enum { PAGES = 8192 };
    size_t size = PAGES * (size_t)getpagesize();
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, size, MADV_NOHUGEPAGE);
    memset(memory, 1, size);
    assert_true(builds(open_cpu()));
    long before = page_faults();
    memset(memory, 2, size);
    return page_faults() - before < PAGES / 2;
}

HOST_TEST(starting_the_compiler_does_not_copy_the_host)
{
    without_cache(keeps_its_pages);
}
