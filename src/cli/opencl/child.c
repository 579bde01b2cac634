/* The child writes one JSON object a line to a pipe: {"record": ...} any number of times, then {"failure": ...} or {}.
 * If that last line never comes, the driver ended the process. */
#include "cli/opencl/child.h"

#include "cli/opencl/errors.h"
#include "cli/support/options.h"
#include "cli/support/terminal.h"
#include "os/clock.h"
#include "os/isolation.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { POLL_MILLISECONDS = 50, READ_SIZE = 65536, KEPT_OUTPUT = 8192 };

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
    _Exit(0);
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
    os_isolated_forget_output();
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

static void carry_request(struct parcel *parcel, struct child *request)
{
    carry_static(parcel, (void *)&request->work);
    carry_cargo(parcel, &request->context);
}

static _Noreturn void be_child(FILE *messages, void *data)
{
    static struct child request;
    to_parent = messages;
    carry_request(&(struct parcel){.bytes = data, .is_delivered = true}, &request);
    request.work(request.context.value);
    end_child(json_object());
}

struct listener {
    const struct child *request;
    json_t *result;
    struct os_isolated child;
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
        if (listener->request->receive)
            listener->request->receive(record, listener->request->context.value);
        listener->deadline = now() + listener->seconds;
    } else if (line) {
        json_object_update(listener->result, line);
        listener->ended = true;
    }
    json_decref(line);
}

/* Returns whether anything came. */
static bool read_lines(struct listener *listener, unsigned milliseconds)
{
    char *bytes = listener->pending = reallocate(listener->pending, listener->pending_size + READ_SIZE, 1);
    size_t count = os_isolated_read(&listener->child, bytes + listener->pending_size, READ_SIZE, milliseconds);
    if (!count)
        return false;
    char *line = bytes, *end = bytes + listener->pending_size + count;
    for (char *newline; (newline = memchr(line, '\n', (size_t)(end - line))); line = newline + 1)
        take_line(listener, line, (size_t)(newline - line));
    listener->pending_size = (size_t)(end - line);
    memmove(bytes, line, listener->pending_size);
    return true;
}

/* Returns false if time ran out. The end of the pipe proves nothing: a driver can close it, or leave it to a daemon. */
static bool listen_until_end(struct listener *listener)
{
    listener->deadline = now() + listener->seconds;
    while (!listener->ended) {
        bool exited = os_isolated_has_ended(&listener->child);
        if (read_lines(listener, exited ? 0 : POLL_MILLISECONDS))
            continue;
        if (exited)
            break;
        if (now() > listener->deadline)
            return false;
    }
    return true;
}

static json_t *describe_death(const struct listener *listener, bool in_time, struct os_ending ending)
{
    if (!in_time)
        return new_failure("hung", json_format("gave no answer in %g s", listener->seconds), "");
    if (ending.signal)
        return new_failure("crashed", json_format("crashed (%s)", os_signal_meaning(ending.signal)), "");
    return new_failure("crashed", json_format("ended the process with status %d", ending.status), "");
}

static void start_child(struct os_isolated *child, struct child request)
{
    struct parcel parcel = {0};
    carry_request(&parcel, &request);
    if (!os_isolate(child, be_child, parcel.bytes, parcel.size))
        fail(STATUS_FAULT, "cannot start a process: %s", strerror(errno));
    free(parcel.bytes);
}

json_t *child_run(const struct child *request)
{
    struct listener listener = {.request = request};
    start_child(&listener.child, *request);
    listener.result = json_pack("{s:[]}", "records");
    listener.seconds = shared_options.timeout > 0 ? shared_options.timeout : request->seconds;
    bool in_time = listen_until_end(&listener);
    char output[KEPT_OUTPUT + 1];
    struct os_ending ending = os_isolated_finish(&listener.child, output, sizeof output);
    json_object_set_new(listener.result, "output", json_text(output));
    if (!listener.ended)
        json_object_set_new(listener.result, "failure", describe_death(&listener, in_time, ending));
    json_t *failure = json_object_get(listener.result, "failure"),
           *printed = json_object_get(listener.result, "output");
    if (json_string_length(printed) && !json_object_get(failure, "details"))
        json_object_set(failure, "details", printed);
    free(listener.pending);
    return listener.result;
}
