/* The child writes one JSON object a line to a pipe: {"record": ...} any number of times, then {"failure": ...} or {}.
 * If that last line never comes, the driver ended the process. */
#include "cli/opencl/child.h"

#include "cli/opencl/errors.h"
#include "cli/support/options.h"
#include "cli/support/terminal.h"
#include "os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 50, REAP_MILLISECONDS = 2000, READ_SIZE = 65536, KEPT_OUTPUT = 8192 };

static FILE *to_parent;

static void send_line(json_t *line)
{
    json_dumpf(line, to_parent, JSON_COMPACT);
    fputc('\n', to_parent);
    fflush(to_parent);
    json_decref(line);
}

/* Skips the driver's exit handlers, which may hang. */
static _Noreturn void end_child(json_t *last_line)
{
    fflush(stdout);
    send_line(last_line);
    _exit(0);
}

static json_t *new_failure(const char *status, json_t *reason, const char *details)
{
    return json_pack("{s:s, s:o, s:o*}", "status", status, "reason", reason, "details",
                     *details ? json_text(details) : NULL);
}

void child_send(json_t *record)
{
    send_line(json_pack("{s:o?}", "record", record));
}

void child_forget_output(void)
{
    fflush(stdout);
    if (ftruncate(STDOUT_FILENO, 0) == 0)
        lseek(STDOUT_FILENO, 0, SEEK_SET);
}

void child_fail_with_details(const char *reason, const char *details)
{
    end_child(json_pack("{s:o}", "failure", new_failure("error", json_text(reason), details)));
}

void child_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason = string_format_list(format, arguments);
    va_end(arguments);
    child_fail_with_details(reason, "");
}

void child_check(cl_int error, const char *call)
{
    if (error != CL_SUCCESS)
        child_fail("%s returned %s (%d)", call, error_name(error), error);
}

static _Noreturn void be_child(const struct child *job, int pipe, int output)
{
    /* A group of its own lets the parent end a driver's compiler processes with it. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* A sanitiser's handler would disguise a driver's crash as an exit. */
    signal(SIGSEGV, SIG_DFL);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    to_parent = fdopen(pipe, "w");
    job->work(job->context);
    end_child(json_object());
}

struct listener {
    const struct child *job;
    json_t *result;
    pid_t child;
    int pipe;
    char *pending; /* the start of a line */
    size_t pending_size;
    double seconds, deadline;
    bool ended; /* the child sent its last line */
};

static double now(void)
{
    return (double)clock_nanoseconds() * 1e-9;
}

static void take_line(struct listener *listener, const char *text, size_t size)
{
    json_t *line = json_loadb(text, size, 0, NULL), *record = json_object_get(line, "record");
    if (record) {
        json_array_append(json_object_get(listener->result, "records"), record);
        if (listener->job->receive)
            listener->job->receive(record, listener->job->context);
        listener->deadline = now() + listener->seconds;
    } else if (line) {
        json_object_update(listener->result, line);
        listener->ended = true;
    }
    json_decref(line);
}

/* Returns false at the end of the pipe. */
static bool read_lines(struct listener *listener)
{
    char *bytes = listener->pending = reallocate(listener->pending, listener->pending_size + READ_SIZE, 1);
    ssize_t count = read(listener->pipe, bytes + listener->pending_size, READ_SIZE);
    if (count <= 0)
        return false;
    char *line = bytes, *end = bytes + listener->pending_size + count;
    for (char *newline; (newline = memchr(line, '\n', (size_t)(end - line))); line = newline + 1)
        take_line(listener, line, (size_t)(newline - line));
    listener->pending_size = (size_t)(end - line);
    memmove(bytes, line, listener->pending_size);
    return true;
}

static bool has_exited(pid_t child)
{
    siginfo_t state = {0};
    return waitid(P_PID, (id_t)child, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid;
}

/* Returns false if time ran out. The end of the pipe proves nothing: a driver can close it, or leave it to a daemon. */
static bool listen_until_end(struct listener *listener)
{
    struct pollfd source = {.fd = listener->pipe, .events = POLLIN};
    listener->deadline = now() + listener->seconds;
    while (!listener->ended) {
        bool exited = has_exited(listener->child);
        if (poll(&source, 1, exited ? 0 : POLL_MILLISECONDS) > 0)
            source.fd = read_lines(listener) ? source.fd : -1;
        else if (exited)
            break;
        else if (now() > listener->deadline)
            return false;
    }
    return true;
}

/* Returns the wait status. A process that is stuck inside a kernel driver cannot die, so the wait has a limit. */
static int end_process_group(pid_t child)
{
    int status = 0;
    kill(-child, SIGKILL);
    for (int waited = 0; waited < REAP_MILLISECONDS && waitpid(child, &status, WNOHANG) == 0; waited++)
        poll(NULL, 0, 1);
    return status;
}

static json_t *last_output(int output)
{
    char text[KEPT_OUTPUT + 1] = "";
    off_t size = lseek(output, 0, SEEK_END);
    return json_text(pread(output, text, KEPT_OUTPUT, size > KEPT_OUTPUT ? size - KEPT_OUTPUT : 0) > 0 ? text : "");
}

static json_t *describe_death(const struct listener *listener, bool in_time, int status)
{
    if (!in_time)
        return new_failure("hung", json_format("gave no answer in %g s", listener->seconds), "");
    if (WIFSIGNALED(status))
        return new_failure("crashed", json_format("crashed (%s)", strsignal(WTERMSIG(status))), "");
    return new_failure("crashed", json_format("ended the process with status %d", WEXITSTATUS(status)), "");
}

json_t *child_run(const struct child *job)
{
    int ends[2], output = memfd_create("driver output", MFD_CLOEXEC);
    fflush(NULL);
    pid_t child = output < 0 || pipe2(ends, O_CLOEXEC) != 0 ? -1 : fork();
    if (child < 0)
        fail(STATUS_FAULT, "cannot start a process: %s", strerror(errno));
    if (child == 0) {
        close(ends[0]);
        be_child(job, ends[1], output);
    }
    setpgid(child, child);
    close(ends[1]);

    struct listener listener = {.job = job, .result = json_pack("{s:[]}", "records"), .child = child, .pipe = ends[0]};
    listener.seconds = shared_options.timeout > 0 ? shared_options.timeout : job->seconds;
    bool in_time = listen_until_end(&listener);
    int status = end_process_group(child);
    json_object_set_new(listener.result, "output", last_output(output));
    if (!listener.ended)
        json_object_set_new(listener.result, "failure", describe_death(&listener, in_time, status));
    json_t *failure = json_object_get(listener.result, "failure"),
           *printed = json_object_get(listener.result, "output");
    if (json_string_length(printed) && !json_object_get(failure, "details"))
        json_object_set(failure, "details", printed);
    free(listener.pending);
    close(ends[0]);
    close(output);
    return listener.result;
}
