/* What a launch costs, and whether host threads can launch side by side. */
#include "cli/bench/benchmarks.h"
#include "os/command.h"

#include <string.h>

static void check_count(struct trial *trial)
{
    expect(trial, 0, *(const uint32_t *)read_output(trial), (uint32_t)trial->runs);
}

static struct trial counting_trial(struct bench *bench, cl_program program)
{
    struct trial trial = {
        .bench = bench, .work = 1, .reset = zero_output, .check = check_count, .output_size = sizeof(cl_uint)};
    trial.output = session_buffer(bench->session, CL_MEM_READ_WRITE, trial.output_size, &(cl_uint){0});
    trial.launch = (struct launch){session_kernel(bench->session, program, "count"), {1}, 1};
    set_arguments(trial.launch.kernel, MEMORY(trial.output), VALUES(1));
    return trial;
}

static void launch_and_wait(struct trial *trial)
{
    enqueue(trial->bench->session->queue, &trial->launch);
    CHECKED(Finish, trial->bench->session->queue);
}

void bench_launch(struct bench *bench, int choice)
{
    struct trial trial = counting_trial(bench, bench_build(bench, "count.cl", "-DWIDTH=1"));
    trial.run = choice == LAUNCH_ROUND_TRIP ? launch_and_wait : NULL;
    trial_measure(&trial, "one work-item");
}

struct worker {
    struct trial trial;
    cl_command_queue queue;
    size_t launches; /* Enough to hide the thread's start. */
};

struct team {
    struct worker *workers;
    size_t count;
};

static void *work(void *context)
{
    struct worker *worker = context;
    for (size_t i = 0; i < worker->launches; i++) {
        enqueue(worker->queue, &worker->trial.launch);
        CHECKED(Finish, worker->queue);
    }
    worker->trial.runs += worker->launches;
    return NULL;
}

static void run_team(struct trial *trial)
{
    const struct team *team = trial->context;
    int error = os_run_threads(work, team->workers, team->count, sizeof *team->workers);
    if (error)
        child_fail("cannot start a thread: %s", strerror(error));
}

static void reset_team(struct trial *trial)
{
    const struct team *team = trial->context;
    for (size_t i = 0; i < team->count; i++) {
        zero_output(&team->workers[i].trial);
        team->workers[i].trial.runs = 0;
    }
}

static void check_team(struct trial *trial)
{
    const struct team *team = trial->context;
    for (size_t i = 0; i < team->count; i++)
        check_count(&team->workers[i].trial);
}

void bench_threads(struct bench *bench, int count)
{
    struct session *session = bench->session;
    if (!require(bench, session->version >= 110, "OpenCL 1.0 is not thread-safe"))
        return;
    cl_program program = bench_build(bench, "count.cl", "-DWIDTH=1");
    struct team team = {session_allocate(session, (size_t)count, sizeof(struct worker)), (size_t)count};
    size_t launches = bench->quick ? 8 : 512;
    for (size_t i = 0; i < team.count; i++) {
        cl_int error;
        team.workers[i] = (struct worker){.trial = counting_trial(bench, program), .launches = launches};
        team.workers[i].queue = cl.CreateCommandQueue(session->context, session->device, 0, &error);
        child_check(error, "clCreateCommandQueue");
    }
    struct trial trial = {.bench = bench,
                          .work = (double)(launches * team.count),
                          .run = run_team,
                          .reset = reset_team,
                          .check = check_team,
                          .context = &team};
    trial_measure(&trial, "a queue for each thread");
    for (size_t i = 0; i < team.count; i++)
        CHECKED(ReleaseCommandQueue, team.workers[i].queue);
}
