#include "cli/profile/replay.h"

#include "cli/opencl/session.h"
#include "os/command.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

struct replay {
    const char *source, *options, *folder, *kernel, *arguments;
    struct {
        size_t offset[3], global[3], local[3];
        cl_uint dimensions;
    } range;
    uint64_t nanoseconds;
};

static void carry_replay(struct parcel *parcel, void *value)
{
    struct replay *replay = value;
    const char **texts[] = {&replay->source, &replay->options, &replay->folder, &replay->kernel, &replay->arguments};
    for (size_t i = 0; i < ARRAY_LENGTH(texts); i++)
        carry_text(parcel, (void *)texts[i]);
    CARRY(parcel, replay->range);
    CARRY(parcel, replay->nanoseconds);
}

static struct replay describe_launch(const struct traced_command *launch, uint64_t nanoseconds)
{
    const struct traced_build *build = source_build(launch);
    struct replay replay = {.source = build->program->text,
                            .options = build->options,
                            .folder = build->directory,
                            .kernel = command_name(launch),
                            .arguments = launch->arguments->text,
                            .range.dimensions = (cl_uint)launch->record->dimensions,
                            .nanoseconds = nanoseconds};
    for (size_t i = 0; i < 3; i++) {
        replay.range.offset[i] = (size_t)launch->arguments->record->offset[i];
        replay.range.global[i] = (size_t)launch->record->global[i];
        replay.range.local[i] = (size_t)launch->record->local[i];
    }
    return replay;
}

/* In the child, which makes one launch. */
static struct launch_counts received = {.outcome = COUNTING_FAILED};

static uint64_t only_command(void)
{
    return 1;
}

static void ignore_compiling(uint64_t command, uint64_t start, uint64_t end)
{
    (void)command, (void)start, (void)end;
}

static void receive_counts(uint64_t command, struct launch_counts counts)
{
    (void)command;
    received = counts;
}

static void observe(cl_platform_id platform, uint64_t nanoseconds)
{
    static struct observer observer = {only_command, ignore_compiling, NULL, receive_counts, .lacks_data = true};
    observer.counting_nanoseconds = nanoseconds;
    const cl_icd_dispatch *driver = *(const cl_icd_dispatch **)platform;
    observer_setter *set =
        (observer_setter *)driver->clGetExtensionFunctionAddressForPlatform(platform, OBSERVER_FUNCTION);
    if (!set)
        child_fail("the driver is of another release");
    set(&observer);
}

static bool set_value(cl_kernel kernel, cl_uint index, const char *digits)
{
    unsigned char value[LONGEST_RECORDED_VALUE];
    size_t size = min_size(strcspn(digits, " ") / 2, sizeof value);
    for (size_t i = 0; i < size; i++)
        value[i] = (unsigned char)strtoul((char[]){digits[2 * i], digits[2 * i + 1], '\0'}, NULL, 16);
    return cl.SetKernelArg(kernel, index, size, value) == CL_SUCCESS;
}

/* See struct arguments_record. */
static bool set_arguments(struct session *session, cl_kernel kernel, const char *text)
{
    struct buffer {
        unsigned long long id;
        cl_mem memory;
    } *buffers = session_allocate(session, strlen(text) + 1, sizeof *buffers);
    bool is_set = true;
    for (cl_uint index = 0; is_set && *text; index++) {
        char *rest;
        unsigned long long number = strtoull(text + 1, &rest, 10);
        if (*text == 'm' && *rest == ':') {
            struct buffer *buffer = buffers;
            while (buffer->memory && buffer->id != number)
                buffer++;
            if (!buffer->memory)
                *buffer =
                    (struct buffer){number, session_buffer(session, 0, (size_t)strtoull(rest + 1, NULL, 10), NULL)};
            is_set = cl.SetKernelArg(kernel, index, sizeof(cl_mem), (void *)&buffer->memory) == CL_SUCCESS;
        } else if (*text == 'n') {
            is_set = cl.SetKernelArg(kernel, index, (size_t)number, NULL) == CL_SUCCESS;
        } else {
            is_set = *text == 'v' && set_value(kernel, index, text + 1);
        }
        text += strcspn(text, " ");
        text += *text == ' ';
    }
    return is_set;
}

static json_t *rehearse(struct session *session, size_t step, void *context)
{
    (void)step;
    const struct replay *replay = context;
    observe(session->platform, replay->nanoseconds);
    os_enter_folder(replay->folder);
    /* Lines tell the program's functions from the builtins. */
    char *options = string_format("%s -g", replay->options);
    cl_kernel kernel = session_kernel(session, session_build(session, replay->source, options), replay->kernel);
    free(options);
    if (!set_arguments(session, kernel, replay->arguments))
        return json_pack("{s:i}", "outcome", COUNTING_NEEDS_ARGUMENTS);
    CHECKED(EnqueueNDRangeKernel, session->queue, kernel, replay->range.dimensions, replay->range.offset,
            replay->range.global, replay->range.local[0] ? replay->range.local : NULL, 0, NULL, NULL);
    CHECKED(Finish, session->queue);
    return json_pack("{s:I, s:I, s:I, s:I, s:I, s:I}", "outcome", (json_int_t)received.outcome, "read",
                     (json_int_t)received.bytes_read, "written", (json_int_t)received.bytes_written, "singles",
                     (json_int_t)received.single_operations, "doubles", (json_int_t)received.double_operations,
                     "is_estimate", (json_int_t)received.is_estimate);
}

/* The usual code is compiled too, though it never runs, and narrow code takes less time. */
static void choose_settings(void)
{
    os_set_variable("CLARION_WIDTH", "1");
    os_set_variable("CLARION_PROFILE_LINES", NULL);
}

static const struct device *own_cpu(const struct device_list *devices)
{
    for (size_t i = devices->count; i-- > 0;) /* This command's own driver is the last. */
        if (strcmp(devices->devices[i].platform, OWN_PLATFORM) == 0 &&
            strcmp(member_text(devices->devices[i].summary, "type"), "cpu") == 0)
            return &devices->devices[i];
    return NULL;
}

struct launch_counts replay_launch(const struct device_list *devices, const struct traced_command *launch,
                                   uint64_t nanoseconds)
{
    if (!own_cpu(devices))
        return (struct launch_counts){.outcome = COUNTING_NEEDS_OWN_DRIVER};
    if (!source_build(launch))
        return (struct launch_counts){.outcome = COUNTING_NEEDS_SOURCE};
    if (!launch->arguments || strchr(launch->arguments->text, '?'))
        return (struct launch_counts){.outcome = COUNTING_NEEDS_ARGUMENTS};
    struct replay replay = describe_launch(launch, nanoseconds);
    json_t *result = session_run_one(own_cpu(devices), (struct steps){.run = rehearse,
                                                                      .prepare = choose_settings,
                                                                      .context = CARGO(replay, carry_replay),
                                                                      .seconds = 60 + (double)nanoseconds * 1e-9});
    struct launch_counts counts = {
        .bytes_read = (uint64_t)member_integer(result, "read"),
        .bytes_written = (uint64_t)member_integer(result, "written"),
        .single_operations = (uint64_t)member_integer(result, "singles"),
        .double_operations = (uint64_t)member_integer(result, "doubles"),
        .outcome = json_object_get(result, "outcome") ? (uint64_t)member_integer(result, "outcome") : COUNTING_FAILED,
        .is_estimate = (uint64_t)member_integer(result, "is_estimate")};
    json_decref(result);
    return counts;
}
