#include "cli/verify/standalone/trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const size_t element_sizes[] = {
    [ELEMENT_UINT] = 4, [ELEMENT_UCHAR] = 1, [ELEMENT_USHORT] = 2, [ELEMENT_FLOAT] = 4, [ELEMENT_DOUBLE] = 8};

static void *zeroed(size_t size)
{
    void *memory = calloc(size + 1, 1);
    if (!memory)
        abort();
    return memory;
}

static void build(struct session *session, cl_program program)
{
    if (CL(BuildProgram)(program, 1, &session->device, "", NULL, NULL) == CL_SUCCESS)
        return;
    static char log[65536];
    CL(GetProgramBuildInfo)(program, session->device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
    child_fail_with_details("a valid program does not build", log);
}

static cl_program rebuild_from_binary(struct session *session, cl_program original)
{
    size_t size;
    CHECKED(GetProgramInfo, original, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    if (!size)
        return NULL;
    unsigned char *binary = zeroed(size);
    CHECKED(GetProgramInfo, original, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    CHECKED(ReleaseProgram, original);
    cl_int error;
    cl_program program = CL(CreateProgramWithBinary)(session->context, 1, &session->device, &size,
                                                     (const unsigned char **)&binary, NULL, &error);
    free(binary);
    child_check(error, "clCreateProgramWithBinary");
    build(session, program);
    return program;
}

cl_kernel trial_build(struct session *session, const struct trial *trial)
{
    cl_int error;
    const char *source = trial->source;
    cl_program program = CL(CreateProgramWithSource)(session->context, 1, &source, NULL, &error);
    child_check(error, "clCreateProgramWithSource");
    if (trial->largest_group && CL(BuildProgram)(program, 1, &session->device, "", NULL, NULL) != CL_SUCCESS)
        return NULL;
    if (!trial->largest_group)
        build(session, program);
    if (trial->through_binary && !(program = rebuild_from_binary(session, program)))
        return NULL;
    cl_kernel kernel = CL(CreateKernel)(program, trial->kernel, &error);
    child_check(error, "clCreateKernel");
    CHECKED(ReleaseProgram, program);
    return kernel;
}

static cl_mem set_memory_argument(struct session *session, const struct trial *trial, cl_kernel kernel, cl_uint index,
                                  struct input input)
{
    cl_int error;
    cl_mem_flags flags = CL_MEM_COPY_HOST_PTR | (index ? CL_MEM_READ_ONLY : 0);
    cl_mem memory = input.kind == INPUT_IMAGE
                        ? CL(CreateImage2D)(session->context, flags | (index ? 0 : CL_MEM_WRITE_ONLY), &trial->format,
                                            trial->width, trial->height, 0, (void *)input.bytes, &error)
                        : CL(CreateBuffer)(session->context, flags, input.size, (void *)input.bytes, &error);
    child_check(error, input.kind == INPUT_IMAGE ? "clCreateImage2D" : "clCreateBuffer");
    CHECKED(SetKernelArg, kernel, index, sizeof(cl_mem), &memory);
    return memory;
}

static cl_int launch(struct session *session, cl_kernel kernel, const size_t global[2], const size_t local[2])
{
    cl_event event;
    cl_int error = CL(EnqueueNDRangeKernel)(session->queue, kernel, global[1] ? 2 : 1, NULL, global,
                                            local[0] ? local : NULL, 0, NULL, &event);
    if (error)
        return error;
    cl_int status = CL_COMPLETE;
    error = CL(Finish)(session->queue);
    CL(GetEventInfo)(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    CL(ReleaseEvent)(event);
    return status < 0 ? status : error;
}

static void launch_and_check_text(struct session *session, const struct trial *trial, cl_kernel kernel)
{
    char text[1024] = "";
    begin_capture();
    cl_int error = launch(session, kernel, trial->global, trial->local);
    end_capture(text, sizeof text, trial->printed);
    child_check(error, "the launch");
    if (!strstr(text, trial->printed))
        wrong_result("the kernel printed the wrong text\nexpected: %sactual:   %s", trial->printed, text);
}

static double element(const void *output, enum element_type type, size_t index)
{
    switch (type) {
    case ELEMENT_UCHAR: return ((const cl_uchar *)output)[index];
    case ELEMENT_USHORT: return ((const cl_ushort *)output)[index];
    case ELEMENT_FLOAT: return ((const cl_float *)output)[index];
    case ELEMENT_DOUBLE: return ((const cl_double *)output)[index];
    default: return ((const cl_uint *)output)[index];
    }
}

static void compare(const struct trial *trial, const void *output)
{
    size_t wrong = 0, first = 0;
    for (size_t i = trial->count; i--;) {
        if (!(fabs(element(output, trial->type, i) - trial->expected[i].value) <= trial->expected[i].tolerance)) {
            wrong++;
            first = i;
        }
    }
    if (!wrong)
        return;
    const struct expectation *expected = &trial->expected[first];
    char place[32], margin[32] = "";
    snprintf(place, sizeof place, "element %zu", first);
    if (expected->tolerance > 0)
        snprintf(margin, sizeof margin, " within %.2g", expected->tolerance);
    int digits = trial->type == ELEMENT_DOUBLE ? 17 : 10;
    wrong_result("%zu of %zu values are wrong\n%s: expected %.*g%s, actual %.*g", wrong, trial->count,
                 expected->label ? expected->label : place, digits, expected->value, margin, digits,
                 element(output, trial->type, first));
}

static const char *launch_trial(struct session *session, const struct trial *trial, cl_kernel kernel)
{
    size_t limit, by_dimension[16];
    CHECKED(GetKernelWorkGroupInfo, kernel, session->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
    CHECKED(GetDeviceInfo, session->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof by_dimension, by_dimension, NULL);
    if (trial->largest_group) {
        size_t size[2] = {limit < by_dimension[0] ? limit : by_dimension[0], 0};
        return launch(session, kernel, size, size) ? "the driver refuses the launch, as it may" : NULL;
    }
    if (trial->local[0] * (trial->local[1] ? trial->local[1] : 1) > limit || trial->local[0] > by_dimension[0] ||
        trial->local[1] > by_dimension[1])
        return "the device's work-groups are too small";
    if (trial->printed)
        launch_and_check_text(session, trial, kernel);
    else
        child_check(launch(session, kernel, trial->global, trial->local), "the launch");
    return NULL;
}

const char *trial_run(struct session *session, const struct trial *trial, cl_kernel kernel)
{
    if (!kernel)
        return trial->through_binary ? "the driver gives no binaries" : "the driver refuses the kernel, as it may";
    size_t size = trial->count * element_sizes[trial->type];
    void *output = zeroed(size);
    struct input zeros = {trial->output_is_image ? INPUT_IMAGE : INPUT_BUFFER, output, size};
    cl_mem memory[1 + MAX_INPUTS] = {set_memory_argument(session, trial, kernel, 0, zeros)};
    for (cl_uint i = 0; i < MAX_INPUTS && trial->inputs[i].kind; i++) {
        if (trial->inputs[i].kind == INPUT_VALUE)
            CHECKED(SetKernelArg, kernel, i + 1, trial->inputs[i].size, trial->inputs[i].bytes);
        else
            memory[i + 1] = set_memory_argument(session, trial, kernel, i + 1, trial->inputs[i]);
    }

    const char *obstacle = launch_trial(session, trial, kernel);
    size_t origin[3] = {0}, region[3] = {trial->width, trial->height, 1};
    if (!obstacle && trial->output_is_image)
        CHECKED(EnqueueReadImage, session->queue, memory[0], CL_TRUE, origin, region, 0, 0, output, 0, NULL, NULL);
    else if (!obstacle)
        CHECKED(EnqueueReadBuffer, session->queue, memory[0], CL_TRUE, 0, size, output, 0, NULL, NULL);
    if (!obstacle)
        compare(trial, output);
    for (size_t i = 0; i <= MAX_INPUTS; i++)
        if (memory[i])
            CHECKED(ReleaseMemObject, memory[i]);
    free(output);
    return obstacle;
}
