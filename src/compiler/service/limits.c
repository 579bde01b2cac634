#include "compiler/service/service.h"
#include "compiler/support/arena.h"
#include "compiler/support/outputs.h"
#include "os/clock.h"
#include "os/program.h"
#include "os/service.h"
#include "util/environment.h"

#include <errno.h>
#include <string.h>

enum { DEFAULT_SECONDS = 600, DEFAULT_MEGABYTES = 4096, POLL_MILLISECONDS = 20 };

struct limits {
    uint64_t start;
    size_t seconds, megabytes;
};

static void work(const void *task, size_t size)
{
    struct job job = unpack_job((struct bytes){task, size});
    save_if_asked(&job);
    run_job(&job);
}

static const char *explain_end(int status)
{
    if (status >= 0)
        return status ? "" : NULL;
    return arena_format("error: the compiler %s: signal %d, %s\n",
                        os_signal_is_kill(-status) ? "was killed, perhaps for lack of memory" : "crashed", -status,
                        os_signal_meaning(-status));
}

/* The log is a file in memory, which counts as no process's, and the application will read all of it. */
static const char *check_log(void)
{
    if (os_file_is_full(output_file_number(JOB_LOG)))
        return arena_format("\nerror: the compiler cannot keep its messages in memory: %s\n", strerror(EFBIG));
    if (os_file_size(output_file_number(JOB_LOG)) <= MOST_LOG_BYTES)
        return NULL;
    return arena_format("\nerror: the compiler wrote more than %d MB of messages; -w turns warnings off\n",
                        MOST_LOG_BYTES >> 20);
}

static const char *check_limits(const struct limits *limits, const struct os_worker *worker)
{
    if ((clock_nanoseconds() - limits->start) / 1000000000 >= limits->seconds)
        return arena_format("error: the compiler did not finish in %zu s; CLARION_COMPILE_SECONDS sets this limit\n",
                            limits->seconds);
    if (os_worker_is_too_large(worker))
        return arena_format("error: the compiler needed more than %zu MB; CLARION_COMPILE_MEGABYTES sets this limit\n",
                            limits->megabytes);
    return check_log();
}

const char *run_within_limits(const struct job *job, struct os_worker *worker, const struct os_handle *channel)
{
    struct limits limits = {clock_nanoseconds(),
                            environment_number("CLARION_COMPILE_SECONDS", 1, UINT32_MAX, DEFAULT_SECONDS),
                            environment_number("CLARION_COMPILE_MEGABYTES", 1, UINT32_MAX, DEFAULT_MEGABYTES)};
    worker->most_bytes = limits.megabytes << 20;
    struct bytes task = pack_job(job);
    if (!os_worker_start(worker, work, task.data, task.size))
        return arena_format("error: cannot start the compiler: %s\n", strerror(errno));
    while (!os_worker_wait(worker, POLL_MILLISECONDS)) {
        const char *failure = os_channel_is_abandoned(channel) ? "" : check_limits(&limits, worker);
        if (failure) {
            os_worker_stop(worker);
            return failure;
        }
    }
    const char *failure = check_log();
    return failure ? failure : explain_end(worker->status);
}
