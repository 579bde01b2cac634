#include "toolchain/service.h"

#include "os/service.h"
#include "os/thread.h"
#include "toolchain/cache.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <errno.h>
#include <string.h>

/* A request is lost if the service has just ended, or if the application closes the channel. */
enum { MOST_ATTEMPTS = 3 };

/* The application's libraries are meant for the application, and its locale would change the log. */
static bool is_passed_on(const char *variable)
{
    static const char *const prefixes[] = {"CLARION_", "ASAN_OPTIONS=", "TSAN_OPTIONS=", "UBSAN_OPTIONS="};
    for (size_t index = 0; index < ARRAY_LENGTH(prefixes); index++)
        if (strncmp(variable, prefixes[index], strlen(prefixes[index])) == 0)
            return true;
    return false;
}

static void list_environment(struct text *pointers)
{
    char *const *variable = environment_variables();
    for (; *variable; variable++)
        if (is_passed_on(*variable))
            text_append(pointers, (const void *)variable, sizeof *variable);
    text_append(pointers, (const void *)variable, sizeof *variable);
}

/* A service that stops reading may still reply, to say why. */
static void send_request(const struct os_handle *channel, const struct job *job)
{
    os_channel_send(channel, &job->request, sizeof job->request);
    for (size_t index = 0; index < job->request.input_count; index++) {
        uint64_t size = job_inputs(job)[index].size;
        os_channel_send(channel, &size, sizeof size);
        os_channel_send(channel, job_inputs(job)[index].data, size);
    }
}

/* Returns false, with the outputs as they were, if the reply is cut short. */
static bool receive_reply(const struct os_handle *channel, struct text *outputs, enum build_result *result)
{
    while (!os_channel_await(channel, CLAIM_RENEWAL_MILLISECONDS))
        cache_renew_claim();
    struct job_reply reply;
    if (!os_channel_receive(channel, &reply, sizeof reply))
        return false;
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++) {
        char *room = text_extend(&outputs[output], reply.sizes[output]);
        if (!room) {
            *result = BUILD_NO_MEMORY;
            return true;
        }
        if (!os_channel_receive(channel, room, reply.sizes[output])) {
            for (; output >= 0; output--)
                text_truncate(&outputs[output], outputs[output].size - reply.sizes[output]);
            return false;
        }
    }
    *result = reply.has_succeeded ? BUILD_SUCCEEDED : BUILD_FAILED;
    return true;
}

static enum build_result ask(const struct os_service *service, struct job *job)
{
    struct text *log = &job->outputs[JOB_LOG];
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        struct os_handle channel = {0};
        int error = os_service_connect(service, &channel);
        if (error) {
            text_print(log, "error: cannot start the compiler: %s\n", strerror(error));
            return error == ENOMEM ? BUILD_NO_MEMORY : BUILD_FAILED;
        }
        enum build_result result;
        send_request(&channel, job);
        bool is_answered = receive_reply(&channel, job->outputs, &result);
        os_handle_close(&channel);
        if (is_answered)
            return result;
    }
    char words[1024];
    text_append(log, words, os_service_last_words(words, sizeof words));
    text_print(log, "error: the compiler (clarion-cc) ended without an answer\n");
    return BUILD_FAILED;
}

enum build_result service_run(struct job *job)
{
    struct text environment = {0};
    list_environment(&environment);
    enum build_result result = BUILD_NO_MEMORY;
    if (!environment.failed) {
        char *arguments[] = {job->compiler_path.data, "serve", SERVICE_PROTOCOL, NULL};
        int cancel_state = os_thread_defer_cancelling();
        /* Results are cached as those of the compiler that is on the disk now. */
        result = ask(&(struct os_service){arguments, (char **)environment.data, job->compiler_id.low}, job);
        os_thread_allow_cancelling(cancel_state);
    }
    text_free(&environment);
    return result;
}
