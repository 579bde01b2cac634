#include "abi/compiler_service.h"
#include "compiler/commands.h"
#include "compiler/service/service.h"
#include "compiler/support/arena.h"
#include "compiler/support/fail.h"
#include "os/clock.h"
#include "os/service.h"
#include "os/worker.h"
#include "util/environment.h"

#include <signal.h>
#include <string.h>

enum { DEFAULT_SECONDS = 600, DEFAULT_MEGABYTES = 4096, POLL_MILLISECONDS = 20 };

static struct {
    uint64_t start;
    size_t seconds, megabytes;
} limits;

static bool is_own(char **arguments)
{
    return strcmp(arguments[0], JOB_OWN_PROGRAM) == 0;
}

static int run(char **arguments)
{
    if (is_own(arguments))
        return run_command(arguments + 1);
    os_run_program(arguments);
    fail("cannot run %s: %m", arguments[0]);
}

static const char *explain_end(const char *name, int status)
{
    if (status >= 0)
        return status ? "" : NULL;
    return arena_format("error: the compiler (%s) %s: signal %d, %s\n", name,
                        -status == SIGKILL ? "was killed, perhaps for lack of memory" : "crashed", -status,
                        strsignal(-status));
}

/* The log is a file in memory, which counts as no process's, and the application will read all of it. */
static const char *check_log(void)
{
    if (os_file_size(JOB_LOG_DESCRIPTOR) <= MOST_LOG_BYTES)
        return NULL;
    return arena_format("\nerror: the compiler wrote more than %d MB of messages; -w turns warnings off\n",
                        MOST_LOG_BYTES >> 20);
}

static const char *check_limits(const char *name, const struct os_worker *worker)
{
    if ((clock_nanoseconds() - limits.start) / 1000000000 >= limits.seconds)
        return arena_format(
            "error: the compiler (%s) did not finish in %zu s; CLARION_COMPILE_SECONDS sets this limit\n", name,
            limits.seconds);
    if (os_worker_is_too_large(worker))
        return arena_format(
            "error: the compiler (%s) needed more than %zu MB; CLARION_COMPILE_MEGABYTES sets this limit\n", name,
            limits.megabytes);
    return check_log();
}

const char *run_within_limits(char **arguments, const struct os_handle *channel)
{
    if (!limits.start) { /* A job's commands share them. */
        limits.start = clock_nanoseconds();
        limits.seconds = environment_number("CLARION_COMPILE_SECONDS", 1, UINT32_MAX, DEFAULT_SECONDS);
        limits.megabytes = environment_number("CLARION_COMPILE_MEGABYTES", 1, UINT32_MAX, DEFAULT_MEGABYTES);
    }
    const char *name = is_own(arguments) ? arguments[1] : basename(arguments[0]);
    struct os_worker worker = {.most_bytes = limits.megabytes << 20};
    if (!os_worker_start(&worker, run, arguments))
        return arena_format("error: cannot start the compiler (%s): %m\n", name);
    while (!os_worker_wait(&worker, POLL_MILLISECONDS)) {
        const char *failure = os_channel_is_abandoned(channel) ? "" : check_limits(name, &worker);
        if (failure) {
            os_worker_stop(&worker);
            return failure;
        }
    }
    const char *failure = check_log();
    return failure ? failure : explain_end(name, worker.status);
}
