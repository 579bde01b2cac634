/* The driver as a guest in the application's process: its settings, threads and signals, fork and exit. */
#include "support/process.h"
#include "support/objects.h"
#include "support/settings.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __SANITIZE_THREAD__
#define CAN_FORK_WITH_THREADS false
#else
#define CAN_FORK_WITH_THREADS true
#endif

static cl_uint compute_units(void)
{
    return QUERY(cl_uint, clGetDeviceInfo, find_cpu(), CL_DEVICE_MAX_COMPUTE_UNITS);
}

static size_t thread_count(void)
{
    return count_paths("/proc/self/task/*");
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

static bool keeps_within_its_control_group(void)
{
    enum { LIMIT = 256 << 20 };
    mount_privately("/sys/fs/cgroup", 0, "");
    assert_int_equal(mkdir("/sys/fs/cgroup/memory", 0700), 0);
    write_file("/sys/fs/cgroup/memory.max", "268435456\n");
    write_file("/sys/fs/cgroup/memory/memory.limit_in_bytes", "268435456\n");
    struct fixture *cl = open_cpu();
    cl_int status = CL_SUCCESS;
    size_t total = 0;
    for (cl_mem buffer; total < LIMIT && (buffer = clCreateBuffer(cl->context, 0, LIMIT / 8, NULL, &status));) {
        own_memory(cl, buffer);
        total += LIMIT / 8;
    }
    return total == LIMIT / 8 * 7 && status == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

HOST_TEST(memory_beyond_a_containers_limit_is_refused)
{
    skip_without_private_mounts();
    in_new_process(NULL, NULL, keeps_within_its_control_group);
}

static bool transfers_without_threads(void)
{
    size_t threads = thread_count();
    int value = 5, result = 0;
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

CPU_TEST(workers_take_none_of_the_applications_signals)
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

enum { ITEMS = 1 << 18 };

static cl_kernel build_numbering(struct fixture *cl)
{
    return build_kernel(cl, "kernel void k(global int *p) { p[get_global_id(0)] = get_global_id(0); }", "");
}

/* The range is large enough for the pool to share. */
static bool numbers_items(struct fixture *cl, cl_kernel kernel)
{
    cl_int *values = allocate(cl, ITEMS * sizeof *values), count = 0;
    LAUNCH(cl, kernel, GLOBAL(ITEMS), OUT_BYTES(values, ITEMS * sizeof *values));
    while (count < ITEMS && values[count] == count)
        count++;
    return count == ITEMS;
}

static atomic_int signals_taken;

static void take_signal(int number)
{
    (void)number;
    signals_taken++;
}

/* Without SA_RESTART, so the timer interrupts every system call that waits. */
static bool works_under_a_hail_of_signals(void)
{
    bool is_handled[NSIG];
    for (int number = 1; number < NSIG; number++)
        is_handled[number] = sigaction(number, &(struct sigaction){.sa_handler = take_signal}, NULL) == 0;
    setitimer(ITIMER_REAL, &(struct itimerval){{.tv_usec = 500}, {.tv_usec = 500}}, NULL);
    struct fixture *cl = open_cpu();
    cl_kernel kernel = build_numbering(cl);
    for (int round = 0; round < 20; round++)
        assert_true(numbers_items(cl, kernel));
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = {0};
        if (is_handled[number] && (sigaction(number, NULL, &action) != 0 || action.sa_handler != take_signal))
            FAIL("the handler of signal %d was replaced", number);
        signal(number, SIG_DFL);
    }
    return signals_taken > 0;
}

HOST_TEST(the_applications_handlers_stay_and_may_interrupt_any_call)
{
    in_new_process("CLARION_CACHE", "0", works_under_a_hail_of_signals);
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
    struct fixture *cl = open_cpu();
    cl_kernel kernel =
        build_kernel(cl, "kernel void k(volatile global int *p) { for (;;) p[get_global_id(0)] = 1; }", "");
    static volatile cl_int started[64];
    cl_mem buffer = buffer_with_flags(cl, CL_MEM_USE_HOST_PTR, sizeof started, (void *)started);
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    ASSERT_SUCCESS(clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &(size_t){COUNT_OF(started)}, NULL, NO_EVENTS));
    AWAIT(started[0]);
    return clEnqueueTask(cl->queue, kernel, NO_EVENTS) == CL_SUCCESS;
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

static struct fixture *inherited;
static cl_kernel inherited_kernel;

static bool runs_inherited_kernel(void)
{
    return numbers_items(inherited, inherited_kernel);
}

static bool runs_inherited_and_new_kernels(void)
{
    return runs_inherited_kernel() && numbers_items(inherited, build_numbering(inherited));
}

static bool forks_around_the_first_launch(void)
{
    inherited = open_cpu();
    inherited_kernel = build_numbering(inherited);
    assert_true(process_succeeds(start_process(runs_inherited_kernel)));
    assert_true(runs_inherited_kernel());
    assert_true(process_succeeds(start_process(runs_inherited_and_new_kernels)));
    return runs_inherited_kernel();
}

HOST_TEST(a_child_runs_kernels_whether_forked_before_the_first_or_after)
{
    if (!CAN_FORK_WITH_THREADS)
        skip();
    in_new_process("CLARION_CACHE", "1", forks_around_the_first_launch);
    in_new_process("CLARION_CACHE", "0", forks_around_the_first_launch);
}

static void CL_CALLBACK count_callback(cl_event event, cl_int status, void *counter)
{
    (void)event, (void)status;
    count_up(counter);
}

static bool calls_back(void)
{
    atomic_int count = 0;
    cl_event event = NULL;
    ASSERT_SUCCESS(enqueue_call(inherited->queue, count_up, &count, NULL, &event));
    ASSERT_SUCCESS(clSetEventCallback(own_event(inherited, event), CL_COMPLETE, count_callback, &count));
    AWAIT(count == 2);
    return true;
}

static bool calls_back_around_a_fork(void)
{
    inherited = open_cpu();
    return calls_back() && process_succeeds(start_process(calls_back)) && calls_back();
}

HOST_TEST(a_child_has_callbacks_of_its_own)
{
    if (!CAN_FORK_WITH_THREADS)
        skip();
    in_new_process(NULL, NULL, calls_back_around_a_fork);
}

static bool ends_its_main_thread(void)
{
    inherited = open_cpu();
    calls_back();
    size_t busy_count = thread_count();
    while (thread_count() > busy_count - 2) /* a worker and a courier */
        usleep(10000);
    calls_back();
    pthread_exit(NULL);
}

HOST_TEST(idle_threads_end_so_the_process_ends_with_the_applications_last)
{
    if (IS_SANITISED) /* which have threads of their own, or look for the main one */
        skip();
    in_new_process(NULL, NULL, ends_its_main_thread);
}
