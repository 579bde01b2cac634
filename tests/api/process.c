/* The driver as a guest in the application's process: its settings, threads and signals, fork and exit. */
#include "objects.h"
#include "support/settings.h"

#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __SANITIZE_THREAD__
#define CAN_FORK_WITH_THREADS false
#else
#define CAN_FORK_WITH_THREADS true
#endif

/* Runs the body in a process that has not used OpenCL, with a variable set unless that is NULL. It must return true.
 * The result is what it wrote to standard error. */
static const char *in_new_process(const char *variable, const char *value, bool (*body)(void))
{
    static char errors[4096];
    int channel[2], status = -1;
    assert_int_equal(pipe(channel), 0);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(channel[1], STDERR_FILENO);
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        unsetenv("CLARION_THREADS");
        unsetenv("CLARION_LOG");
        if (variable)
            setenv(variable, value, 1);
        exit(body() ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(channel[1]);
    size_t length = 0;
    for (ssize_t got; (got = read(channel[0], errors + length, sizeof errors - 1 - length)) > 0;)
        length += (size_t)got;
    errors[length] = '\0';
    close(channel[0]);
    if (waitpid(child, &status, 0) < 0 || status != 0)
        FAIL("the process ended with status 0x%x: %s", status, errors);
    return errors;
}

static cl_device_id find_cpu(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    ASSERT_SUCCESS(clGetPlatformIDs(1, &platform, NULL));
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    return device;
}

static struct fixture *open_cpu(void)
{
    static struct fixture cl;
    fixture_open(&cl, find_cpu());
    return &cl;
}

static cl_uint compute_units(void)
{
    return QUERY(cl_uint, clGetDeviceInfo, find_cpu(), CL_DEVICE_MAX_COMPUTE_UNITS);
}

static int thread_count(void)
{
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        FAIL("/proc is not mounted");
    for (struct dirent *entry; (entry = readdir(tasks));)
        count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

static bool make_wrong_call(void)
{
    return !clCreateBuffer(open_cpu()->context, CL_MEM_USE_HOST_PTR, 4, NULL, NULL);
}

HOST_TEST(a_wrong_call_is_logged_only_on_request)
{
    assert_string_equal(in_new_process(NULL, NULL, make_wrong_call), "");
    assert_string_equal(in_new_process("CLARION_LOG", "0", make_wrong_call), "");
    assert_string_equal(in_new_process("CLARION_LOG", "1", make_wrong_call),
                        "clarion: clCreateBuffer: CL_INVALID_HOST_PTR: host_ptr is NULL, but flags has "
                        "CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR\n");
}

static bool has_no_cpu(void)
{
    return !find_cpu();
}

HOST_TEST(a_level_that_cannot_run_is_refused)
{
#define LISTED(id, name, processor, lanes) " " name
    ASSERT_CONTAINS(in_new_process("CLARION_CPU", "mmx", has_no_cpu),
                    "CLARION_CPU=mmx is not one of:" HOST_LEVELS(LISTED) "\n");
    for (enum cpu_level level = 0; level < CPU_LEVEL_COUNT; level++)
        if (!cpu_level_is_available(level))
            ASSERT_CONTAINS(in_new_process("CLARION_CPU", cpu_level_name(level), has_no_cpu), "highest level is");
}

static bool fills_with_seven_units(void)
{
    enum { COUNT = 1 << 20 };
    struct fixture *cl = open_cpu();
    cl_int *values = allocate(cl, COUNT * sizeof *values);
    cl_long sum = 0;
    ASSERT_SUCCESS(
        clEnqueueSVMMemFill(cl->queue, values, &(cl_int){3}, sizeof *values, COUNT * sizeof *values, NO_EVENTS));
    ASSERT_SUCCESS(clFinish(cl->queue));
    for (size_t i = 0; i < COUNT; i++)
        sum += values[i];
    return sum == 3 * COUNT && compute_units() == 7 && thread_count() >= 7;
}

static bool has_one_unit_on_one_core(void)
{
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(sched_getcpu(), &core);
    return !sched_setaffinity(0, sizeof core, &core) && compute_units() == 1;
}

HOST_TEST(the_pool_follows_the_setting_or_else_the_affinity_mask)
{
    assert_string_equal(in_new_process("CLARION_THREADS", "7", fills_with_seven_units), "");
    ASSERT_CONTAINS(in_new_process("CLARION_THREADS", "many", has_one_unit_on_one_core),
                    "ignoring CLARION_THREADS=many");
}

static bool allocates_half_of_64_megabytes(void)
{
    struct fixture *cl = open_cpu();
    cl_ulong size = 0;
    cl_int error = CL_SUCCESS;
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof size, &size, NULL));
    ASSERT_SUCCESS(clReleaseMemObject(clCreateBuffer(cl->context, CL_MEM_READ_WRITE, 32 << 20, NULL, NULL)));
    clCreateBuffer(cl->context, CL_MEM_READ_WRITE, (32 << 20) + 1, NULL, &error);
    return size == 64 << 20 && error == CL_INVALID_BUFFER_SIZE;
}

HOST_TEST(the_memory_follows_the_setting)
{
    assert_string_equal(in_new_process("CLARION_MEMORY_MEGABYTES", "64", allocates_half_of_64_megabytes), "");
}

static bool transfers_without_threads(void)
{
    int threads = thread_count(), value = 5, result = 0;
    struct fixture *cl = open_cpu();
    cl_mem buffer = create_buffer(cl, &value, sizeof value);
    read_buffer(cl, buffer, &result, sizeof result);
    return clFinish(cl->queue) == CL_SUCCESS && result == value && thread_count() == threads;
}

HOST_TEST(no_thread_starts_until_there_is_work_for_one)
{
    in_new_process(NULL, NULL, transfers_without_threads);
}

static void find_blocked_signals(void *signals)
{
    pthread_sigmask(SIG_BLOCK, NULL, signals);
}

TEST(workers_take_none_of_the_applications_signals)
{
    sigset_t of_worker, of_caller;
    atomic_int done = 0;
    ASSERT_SUCCESS(enqueue_call(cl->queue, find_blocked_signals, &of_worker, NULL, NULL));
    ASSERT_SUCCESS(enqueue_call(cl->queue, count_up, &done, NULL, NULL));
    AWAIT(done);
    find_blocked_signals(&of_caller);
    const int signals[] = {SIGINT, SIGTERM, SIGCHLD, SIGALRM, SIGUSR1};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        assert_true(sigismember(&of_worker, signals[i]) && !sigismember(&of_caller, signals[i]));
}

static void run_for_ever(void *started)
{
    count_up(started);
    for (;;)
        pause();
}

static cl_event start_endless_command(struct fixture *cl)
{
    static atomic_int started;
    cl_event event = NULL;
    ASSERT_SUCCESS(enqueue_call(cl->queue, run_for_ever, &started, NULL, &event));
    AWAIT(started);
    return own_event(cl, event);
}

static bool leaves_work_in_flight(void)
{
    return STATUS_OF(start_endless_command(open_cpu())) == CL_RUNNING;
}

HOST_TEST(exit_does_not_wait_for_work)
{
    in_new_process(NULL, NULL, leaves_work_in_flight);
}

static bool forks_with_work_in_flight(void)
{
    struct fixture *cl = open_cpu();
    cl_event endless = start_endless_command(cl);
    pid_t child = fork();
    if (child == 0) {
        atomic_int count = 0;
        ASSERT_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &endless));
        ASSERT_SUCCESS(enqueue_call(cl->queue, count_up, &count, NULL, NULL));
        AWAIT(count);
        _exit(clFinish(cl->queue) != CL_SUCCESS);
    }
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0 && STATUS_OF(endless) == CL_RUNNING;
}

HOST_TEST(a_forked_child_loses_unfinished_commands_and_runs_its_own)
{
    if (!CAN_FORK_WITH_THREADS)
        skip();
    in_new_process(NULL, NULL, forks_with_work_in_flight);
}
