#include "abi/compiler_service.h"
#include "compiler/commands.h"
#include "compiler/service/service.h"
#include "compiler/support/arena.h"
#include "compiler/support/fail.h"
#include "os/service.h"
#include "os/worker.h"
#include "util/numbers.h"

#include <string.h>

enum { IDLE_SECONDS = 5 };

static const int output_descriptors[JOB_OUTPUT_COUNT] = {
    [JOB_PRODUCT] = JOB_PRODUCT_DESCRIPTOR,
    [JOB_METADATA] = JOB_METADATA_DESCRIPTOR,
    [JOB_INCLUDES] = JOB_INCLUDES_DESCRIPTOR,
    [JOB_LOG] = JOB_LOG_DESCRIPTOR,
};

static bool receive_input(const struct os_handle *channel, int descriptor)
{
    static char piece[64 << 10];
    uint64_t left;
    if (!os_channel_receive(channel, &left, sizeof left) || !os_file_create(descriptor))
        return false;
    for (size_t size; (size = min_size(left, sizeof piece)); left -= size)
        if (!os_channel_receive(channel, piece, size) || !os_file_append(descriptor, piece, size))
            return false;
    return true;
}

static bool create_files(const struct os_handle *channel, uint64_t input_count)
{
    bool is_whole = os_file_create(JOB_PIPE_DESCRIPTOR);
    for (int output = 0; is_whole && output < JOB_OUTPUT_COUNT; output++)
        is_whole = os_file_create(output_descriptors[output]);
    for (uint64_t index = 0; is_whole && index < input_count; index++)
        is_whole = receive_input(channel, JOB_FIRST_INPUT_DESCRIPTOR + (int)index);
    return is_whole;
}

static const char *explain_file_error(void)
{
    return arena_format("error: the compiler cannot keep its files in memory: %m\n");
}

/* Returns what run_within_limits does. */
static const char *run_commands(const struct os_handle *channel, char *word, const char *end)
{
    for (;; word++) {
        ARRAY(char *) arguments = {0};
        for (; word < end && *word; word += strlen(word) + 1)
            PUSH(arguments, word);
        PUSH(arguments, NULL);
        const char *failure = run_within_limits(arguments.items, channel);
        if (failure || word == end)
            return failure;
        if (!os_file_move(JOB_PRODUCT_DESCRIPTOR, JOB_PIPE_DESCRIPTOR) || !os_file_create(JOB_PRODUCT_DESCRIPTOR))
            return explain_file_error();
    }
}

static void send_reply(const struct os_handle *channel, const char *failure)
{
    struct job_reply reply = {0};
    const void *contents[JOB_OUTPUT_COUNT] = {0};
    for (int output = failure ? JOB_LOG : 0; output < JOB_OUTPUT_COUNT; output++) {
        size_t size = 0;
        contents[output] = os_file_contents(output_descriptors[output], &size);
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
    os_handle_renumber(channel, JOB_CHANNEL_DESCRIPTOR);
    struct job_request request;
    if (!os_channel_receive(channel, &request, sizeof request))
        return;
    char *words = arena_allocate(request.word_bytes);
    if (!os_channel_receive(channel, words, request.word_bytes))
        return;
    bool has_files = create_files(channel, request.input_count);
    send_reply(channel, has_files ? run_commands(channel, words, words + request.word_bytes) : explain_file_error());
}

int serve_command(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], SERVICE_PROTOCOL) != 0)
        fail("Clarion was upgraded while this program ran; start the program again");
    if (argc != 2 || !os_serve(answer, IDLE_SECONDS))
        fail("`clarion-cc serve` is run by the driver, not by hand");
    return 0;
}
