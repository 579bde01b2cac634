#include "cli/opencl/session.h"

#include "cli/opencl/errors.h"

#include <stdlib.h>

enum owned_kind { OWNED_PROGRAM, OWNED_KERNEL, OWNED_MEMORY, OWNED_HOST_MEMORY };

struct owned_object {
    enum owned_kind kind;
    void *object;
    struct owned_object *older;
};

static void *own(struct session *session, enum owned_kind kind, void *object)
{
    struct owned_object *owned = allocate(1, sizeof *owned);
    *owned = (struct owned_object){kind, object, session->owned};
    session->owned = owned;
    return object;
}

static void release_owned(struct session *session)
{
    CHECKED(Finish, session->queue);
    while (session->owned) {
        struct owned_object *owned = session->owned;
        switch (owned->kind) {
        case OWNED_PROGRAM: CHECKED(ReleaseProgram, owned->object); break;
        case OWNED_KERNEL: CHECKED(ReleaseKernel, owned->object); break;
        case OWNED_MEMORY: CHECKED(ReleaseMemObject, owned->object); break;
        case OWNED_HOST_MEMORY: free(owned->object); break;
        }
        session->owned = owned->older;
        free(owned);
    }
}

char *session_build_log(struct session *session, cl_program program)
{
    size_t size = 0;
    cl.GetProgramBuildInfo(program, session->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size + 1, 1);
    cl.GetProgramBuildInfo(program, session->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

unsigned char *program_binary(cl_program program, size_t *size)
{
    CHECKED(GetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof *size, size, NULL);
    if (!*size)
        return NULL;
    unsigned char *binary = allocate(*size, 1);
    CHECKED(GetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    return binary;
}

cl_program session_build(struct session *session, const char *source, const char *options)
{
    cl_int error;
    cl_program program = cl.CreateProgramWithSource(session->context, 1, &source, NULL, &error);
    child_check(error, "clCreateProgramWithSource");
    error = cl.BuildProgram(program, 1, &session->device, options, NULL, NULL);
    if (error)
        child_fail_with_details(string_format("clBuildProgram returned %s (%d)", error_name(error), error),
                                session_build_log(session, program));
    return own(session, OWNED_PROGRAM, program);
}

cl_kernel session_kernel(struct session *session, cl_program program, const char *name)
{
    cl_int error;
    cl_kernel kernel = cl.CreateKernel(program, name, &error);
    child_check(error, "clCreateKernel");
    return own(session, OWNED_KERNEL, kernel);
}

static cl_mem_flags with_copy(cl_mem_flags flags, const void *bytes)
{
    return bytes && !(flags & CL_MEM_USE_HOST_PTR) ? flags | CL_MEM_COPY_HOST_PTR : flags;
}

cl_mem session_buffer(struct session *session, cl_mem_flags flags, size_t size, const void *bytes)
{
    cl_int error;
    cl_mem buffer = cl.CreateBuffer(session->context, with_copy(flags, bytes), size, (void *)bytes, &error);
    child_check(error, "clCreateBuffer");
    return own(session, OWNED_MEMORY, buffer);
}

cl_mem session_image(struct session *session, cl_mem_flags flags, cl_image_format format, size_t width, size_t height,
                     const void *pixels)
{
    cl_int error;
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
    flags = with_copy(flags, pixels);
    cl_mem image = session->version >= 120 && cl.CreateImage
                       ? cl.CreateImage(session->context, flags, &format, &shape, (void *)pixels, &error)
                       : cl.CreateImage2D(session->context, flags, &format, width, height, 0, (void *)pixels, &error);
    child_check(error, "clCreateImage");
    return own(session, OWNED_MEMORY, image);
}

void *session_allocate(struct session *session, size_t count, size_t size)
{
    return own(session, OWNED_HOST_MEMORY, allocate(count, size));
}

void session_read(struct session *session, cl_mem buffer, size_t size, void *bytes)
{
    CHECKED(EnqueueReadBuffer, session->queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL);
}

size_t session_group_limit(struct session *session, cl_kernel kernel)
{
    enum { MAX_DIMENSIONS = 16 };
    size_t limit, by_dimension[MAX_DIMENSIONS];
    CHECKED(GetKernelWorkGroupInfo, kernel, session->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
    CHECKED(GetDeviceInfo, session->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof by_dimension, by_dimension, NULL);
    return limit < by_dimension[0] ? limit : by_dimension[0];
}

static int version_of(cl_device_id device, cl_device_info query)
{
    char *text = device_text(device, query);
    int version = parse_version(text);
    free(text);
    return version;
}

/* Some drivers say why a call failed only here. */
static void CL_CALLBACK print_notice(const char *notice, const void *data, size_t size, void *context)
{
    (void)data, (void)size, (void)context;
    fprintf(stderr, "%s\n", notice);
}

static void session_open(struct session *session, const struct device *device, cl_command_queue_properties properties)
{
    session->device = device_open(device, &session->platform);
    session->version = version_of(session->device, CL_DEVICE_VERSION);
    int language = session->version >= 110 ? version_of(session->device, CL_DEVICE_OPENCL_C_VERSION) : 100;
    session->language_version = language < 120 ? language : 120;
    char *profile = device_text(session->device, CL_DEVICE_PROFILE);
    session->embedded = string_starts_with(profile, "EMBEDDED");
    free(profile);
    session->extensions = device_text(session->device, CL_DEVICE_EXTENSIONS);

    cl_int error;
    cl_context_properties platform[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)session->platform, 0};
    session->context = cl.CreateContext(platform, 1, &session->device, print_notice, NULL, &error);
    child_check(error, "clCreateContext");
    session->queue = cl.CreateCommandQueue(session->context, session->device, properties, &error);
    child_check(error, "clCreateCommandQueue");
}

struct series {
    const struct device *device;
    struct steps steps;
    size_t first; /* the current child's first step */
    json_t *results;
    json_t *partial; /* what the current step has sent */
    bool opened;     /* the current child got as far as its first step */
};

static void carry_series(struct parcel *parcel, void *value)
{
    struct series *series = value;
    carry_device(parcel, (void *)&series->device);
    CARRY(parcel, series->first);
    CARRY(parcel, series->steps.count);
    CARRY(parcel, series->steps.queue_properties);
    carry_static(parcel, (void *)&series->steps.run);
    carry_static(parcel, (void *)&series->steps.prepare);
    carry_cargo(parcel, &series->steps.context);
}

/* Sends true once the device is open, and each result inside an array, which tells it from a step's other records. */
static void run_remaining_steps(void *context)
{
    const struct series *series = context;
    static struct session session;
    if (series->steps.prepare)
        series->steps.prepare();
    session_open(&session, series->device, series->steps.queue_properties);
    child_forget_output();
    child_send(json_true());
    for (size_t step = series->first; step < series->steps.count; step++) {
        json_t *result = series->steps.run(&session, step, series->steps.context.value);
        release_owned(&session);
        child_forget_output();
        child_send(json_pack("[o?]", result));
    }
}

static void finish_step(struct series *series, json_t *outcome)
{
    json_t *result = series->partial;
    json_object_update(result, outcome);
    json_array_append_new(series->results, result);
    series->partial = json_object();
    if (series->steps.done)
        series->steps.done(json_array_size(series->results) - 1, result, series->steps.context.value);
}

static void receive(json_t *record, void *context)
{
    struct series *series = context;
    if (json_is_true(record))
        series->opened = true;
    else if (json_is_array(record))
        finish_step(series, json_array_get(record, 0));
    else
        json_object_update(series->partial, record);
}

json_t *session_run(const struct device *device, const struct steps *steps)
{
    struct series series = {.device = device, .steps = *steps, .results = json_array(), .partial = json_object()};
    struct child request = {.work = run_remaining_steps,
                            .receive = receive,
                            .context = CARGO(series, carry_series),
                            .seconds = steps->seconds};
    while (json_array_size(series.results) < steps->count) {
        series.opened = false;
        series.first = json_array_size(series.results);
        json_t *result = child_run(&request);
        /* A device that cannot be opened fails every step in the same way, so it is not tried again. */
        size_t end = series.opened ? json_array_size(series.results) + 1 : steps->count;
        while (json_array_size(series.results) < (end < steps->count ? end : steps->count))
            finish_step(&series, json_object_get(result, "failure"));
        json_decref(result);
    }
    json_decref(series.partial);
    return series.results;
}

json_t *session_run_one(const struct device *device, struct steps steps)
{
    steps.count = 1;
    json_t *results = session_run(device, &steps), *result = json_incref(json_array_get(results, 0));
    json_decref(results);
    return result;
}
