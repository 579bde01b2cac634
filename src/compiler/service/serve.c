#include "compiler/service/service.h"
#include "compiler/support/arena.h"
#include "compiler/support/fail.h"
#include "compiler/support/outputs.h"
#include "os/service.h"

#include <errno.h>
#include <string.h>

enum { IDLE_SECONDS = 5 };

static bool receive_job(const struct os_handle *channel, struct job *job)
{
    if (!os_channel_receive(channel, &job->request, sizeof job->request))
        return false;
    job->inputs = NEW(struct bytes, job->request.input_count);
    for (size_t i = 0; i < job->request.input_count; i++) {
        uint64_t size;
        if (!os_channel_receive(channel, &size, sizeof size))
            return false;
        char *data = arena_allocate(size + 1);
        if (!os_channel_receive(channel, data, size))
            return false;
        job->inputs[i] = (struct bytes){data, size};
    }
    return true;
}

static bool create_outputs(void)
{
    for (enum job_output output = 0; output < JOB_OUTPUT_COUNT; output++)
        if (!os_file_create(output_file_number(output)))
            return false;
    return true;
}

static const char *explain_file_error(void)
{
    return arena_format("error: the compiler cannot keep its files in memory: %s\n", strerror(errno));
}

static void send_reply(const struct os_handle *channel, const char *failure)
{
    struct job_reply reply = {0};
    const void *contents[JOB_OUTPUT_COUNT] = {0};
    for (enum job_output output = failure ? JOB_LOG : 0; output < JOB_OUTPUT_COUNT; output++) {
        size_t size = 0;
        contents[output] = os_file_contents(output_file_number(output), &size);
        if (contents[output])
            reply.sizes[output] = output == JOB_LOG && size > MOST_LOG_BYTES ? LOG_BYTES_KEPT : size;
        else if (!failure)
            failure = explain_file_error();
    }
    reply.has_succeeded = !failure;
    struct job_reply announced = reply;
    announced.sizes[JOB_LOG] += failure ? strlen(failure) : 0;
    os_channel_send(channel, &announced, sizeof announced);
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++)
        os_channel_send(channel, contents[output], reply.sizes[output]);
    if (failure)
        os_channel_send(channel, failure, strlen(failure));
}

static void answer(struct os_handle *channel)
{
    os_handle_renumber(channel, CHANNEL_FILE_NUMBER);
    struct job job;
    if (!receive_job(channel, &job))
        return;
    struct os_worker worker = {0};
    send_reply(channel, create_outputs() ? run_within_limits(&job, &worker, channel) : explain_file_error());
    os_worker_stop(&worker);
}

void serve(const char *protocol)
{
    if (strcmp(protocol, SERVICE_PROTOCOL) != 0)
        fail("Clarion was upgraded while this program ran; start the program again");
    if (!os_serve(answer, IDLE_SECONDS))
        fail("`clarion-cc serve` is run by the driver, not by hand");
}
