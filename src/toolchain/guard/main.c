#include "toolchain/guard/protocol.h"
#include "util/clock.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_STAGES = 4,
    DEFAULT_SECONDS = 600,
    DEFAULT_MEGABYTES = 4096,
    STACK_BYTES = 64 << 20,
    MOST_LOG_MEGABYTES = 64,
    LOG_BYTES_KEPT = 64 << 10,
    POLL_NANOSECONDS = 20 * 1000 * 1000,
};

struct stage {
    const char *name;
    pid_t process; /* 0 once it has ended */
    int pipe_end;  /* held open until it has succeeded, so that the next stage never complains of half an input */
};

static struct stage stages[MAX_STAGES];
static int stage_count;
static size_t most_seconds, most_megabytes;

/* Compilers recurse, whatever stack the host chose for itself, and their crashes should leave no core files. */
static void set_resource_limits(void)
{
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0) {
        stack.rlim_cur = stack.rlim_max < STACK_BYTES ? stack.rlim_max : STACK_BYTES;
        setrlimit(RLIMIT_STACK, &stack);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

/* When the machine or the container runs out of memory, Linux should kill a compiler rather than the host. */
static void offer_to_be_killed_first(void)
{
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score) {
        fputs("1000", score);
        fclose(score);
    }
}

static _Noreturn void become(char **arguments, int input, int output, pid_t guard)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != guard) /* It died too soon for that signal. */
        _exit(1);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    execv(arguments[0], arguments);
    fprintf(stderr, "error: cannot run %s: %s\n", arguments[0], strerror(errno));
    _exit(1);
}

static bool start_stages(char **arguments)
{
    pid_t guard = getpid();
    for (int input = STDIN_FILENO; arguments && *arguments && stage_count < MAX_STAGES;) {
        char **end = arguments + 1;
        while (*end && **end)
            end++;
        bool is_last = !*end;
        *end = NULL;
        int ends[2] = {-1, STDOUT_FILENO};
        pid_t process = is_last || pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
        if (process < 0) {
            fprintf(stderr, "error: cannot start %s: %s\n", arguments[0], strerror(errno));
            return false;
        }
        if (process == 0)
            become(arguments, input, ends[1], guard);
        stages[stage_count++] = (struct stage){basename(arguments[0]), process, ends[1]};
        close(input);
        input = ends[0];
        arguments = is_last ? NULL : end + 1;
    }
    return true;
}

static size_t resident_megabytes(pid_t process)
{
    char path[64], line[128] = "";
    snprintf(path, sizeof path, "/proc/%d/statm", process);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    const char *second_field = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return second_field ? strtoul(second_field, NULL, 10) * (size_t)getpagesize() / MIB : 0;
}

/* Returns false once the stage has failed. */
static bool check_stage(struct stage *stage, size_t seconds)
{
    int status;
    if (waitpid(stage->process, &status, WNOHANG) == stage->process) {
        stage->process = 0;
        if (WIFSIGNALED(status))
            fprintf(stderr, "error: the compiler (%s) %s: signal %d, %s\n", stage->name,
                    WTERMSIG(status) == SIGKILL ? "was killed, perhaps for lack of memory" : "crashed",
                    WTERMSIG(status), strsignal(WTERMSIG(status)));
        if (status == 0)
            close(stage->pipe_end);
        return status == 0;
    }
    if (seconds >= most_seconds) {
        fprintf(stderr, "error: the compiler (%s) did not finish in %zu s; CLARION_COMPILE_SECONDS sets this limit\n",
                stage->name, most_seconds);
        return false;
    }
    if (resident_megabytes(stage->process) > most_megabytes) {
        fprintf(stderr, "error: the compiler (%s) needed more than %zu MB; CLARION_COMPILE_MEGABYTES sets this limit\n",
                stage->name, most_megabytes);
        return false;
    }
    return true;
}

/* The log is a file in memory, which counts as no stage's, and the host will read all of it. */
static bool log_is_too_long(void)
{
    struct stat status;
    return fstat(STDERR_FILENO, &status) == 0 && (uint64_t)status.st_size > MOST_LOG_MEGABYTES * MIB;
}

static void cut_log_short(void)
{
    if (ftruncate(STDERR_FILENO, LOG_BYTES_KEPT) == 0)
        lseek(STDERR_FILENO, 0, SEEK_END);
    fprintf(stderr, "\nerror: the compiler wrote more than %d MB of messages; -w turns warnings off\n",
            MOST_LOG_MEGABYTES);
}

static bool watch_stages(const sigset_t *child_ended)
{
    uint64_t start = clock_nanoseconds();
    for (bool is_running = true; is_running;) {
        sigtimedwait(child_ended, NULL, &(struct timespec){.tv_nsec = POLL_NANOSECONDS});
        if (log_is_too_long())
            return false;
        is_running = false;
        for (struct stage *stage = stages; stage < stages + stage_count; stage++) {
            if (stage->process && !check_stage(stage, (clock_nanoseconds() - start) / 1000000000))
                return false;
            is_running |= stage->process != 0;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc < 2 || fcntl(GUARD_VERDICT_DESCRIPTOR, F_SETFD, FD_CLOEXEC) != 0) {
        fputs("clarion-guard is run by Clarion, not by hand\n", stderr);
        return 2;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* The thread that started us waits for us, so it ends only with its process. */
    most_seconds = environment_number("CLARION_COMPILE_SECONDS", 1, UINT32_MAX, DEFAULT_SECONDS);
    most_megabytes = environment_number("CLARION_COMPILE_MEGABYTES", 1, UINT32_MAX, DEFAULT_MEGABYTES);
    set_resource_limits();
    offer_to_be_killed_first();
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_ended, NULL);

    bool succeeded = start_stages(argv + 1) && watch_stages(&child_ended);
    for (int index = stage_count - 1; index >= 0; index--) {
        if (stages[index].process) {
            kill(stages[index].process, SIGKILL);
            waitpid(stages[index].process, NULL, 0);
        }
    }
    if (!succeeded && log_is_too_long())
        cut_log_short();
    char verdict = succeeded ? GUARD_SUCCEEDED : GUARD_FAILED;
    return write(GUARD_VERDICT_DESCRIPTOR, &verdict, 1) == 1 ? 0 : 1;
}
