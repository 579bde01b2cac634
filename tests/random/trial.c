#include "trial.h"

#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "generator/text.h"
#include "reference.h"
#include "support/kept_programs.h"

/* A kernel that loops for ever soon uses up the second limit, which does not count the compiler's processes. A GPU's
 * driver compiles in ours. */
#define TIME_LIMIT_SECONDS 180
#define PROCESSOR_LIMIT_SECONDS(type) ((type) == CL_DEVICE_TYPE_GPU ? 60 : 5)

struct progress {
    size_t next; /* the kernel that runs, or ran when the process died */
    struct verdict verdicts[SEEDS_PER_PROGRAM];
};

struct trial {
    cl_device_type device_type;
    struct kernel *const *kernels;
    const struct results *expected;
    size_t count;
    struct progress *progress;
};

struct target {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_int status;
};

static struct target open_target(const struct trial *trial, cl_device_id device)
{
    const char *sources[SEEDS_PER_PROGRAM];
    for (size_t i = 0; i < trial->count; i++)
        sources[i] = render(trial->kernels[i]->source);
    struct target target = {device, clCreateContext(NULL, 1, &device, NULL, NULL, NULL)};
    target.queue = clCreateCommandQueueWithProperties(target.context, device, NULL, NULL);
    target.program = clCreateProgramWithSource(target.context, (cl_uint)trial->count, sources, NULL, NULL);
    target.status = clBuildProgram(target.program, 1, &device, trial->kernels[0]->options, NULL, NULL);
    return target;
}

static void close_target(const struct target *target)
{
    clReleaseProgram(target->program);
    clReleaseCommandQueue(target->queue);
    clReleaseContext(target->context);
}

static const char *describe_error(const struct target *target, cl_int status)
{
    size_t size = 0;
    clGetProgramBuildInfo(target->program, target->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = pool_allocate(size + 1);
    clGetProgramBuildInfo(target->program, target->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return text("OpenCL error %d%s%s", status, *log ? "\n" : "", log);
}

/* Buffers use the results' memory itself, so a stray access by a CPU device faults. */
static cl_int set_argument(const struct target *target, cl_kernel handle, cl_uint index,
                           const struct parameter *parameter, void *memory, cl_mem *buffer)
{
    if (parameter->kind != PARAMETER_BUFFER)
        return clSetKernelArg(handle, index, parameter->size, parameter->contents);
    cl_int status = CL_SUCCESS;
    *buffer = clCreateBuffer(target->context, CL_MEM_USE_HOST_PTR, parameter->size, memory, &status);
    return status != CL_SUCCESS ? status : clSetKernelArg(handle, index, sizeof(cl_mem), buffer);
}

static cl_int launch(const struct target *target, const struct kernel *kernel, const struct results *results)
{
    cl_int status = CL_SUCCESS;
    cl_kernel handle = clCreateKernel(target->program, kernel->name, &status);
    cl_mem buffers[MAX_PARAMETERS] = {0};
    for (unsigned i = 0; i < kernel->parameter_count && status == CL_SUCCESS; i++)
        status = set_argument(target, handle, i, &kernel->parameters[i], results->memory[i], &buffers[i]);

    const struct range *range = &kernel->range;
    cl_event done = NULL;
    if (status == CL_SUCCESS)
        status = clEnqueueNDRangeKernel(target->queue, handle, range->dimensions, range->offset, range->global,
                                        range->has_local_size ? range->local : NULL, 0, NULL, &done);
    if (status == CL_SUCCESS)
        status = clWaitForEvents(1, &done);

    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        if (buffers[i] && status == CL_SUCCESS)
            status = clEnqueueReadBuffer(target->queue, buffers[i], CL_TRUE, 0, kernel->parameters[i].size,
                                         results->memory[i], 0, NULL, NULL);
        clReleaseMemObject(buffers[i]);
    }
    if (status == CL_SUCCESS)
        keep_program_of(handle);
    clReleaseEvent(done);
    clReleaseKernel(handle);
    return status;
}

static bool may_flush(cl_device_id device)
{
    cl_device_fp_config floats = 0, doubles = 0;
    clGetDeviceInfo(device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats, NULL);
    clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
    return !(floats & doubles & CL_FP_DENORM);
}

static void judge(const struct target *target, const struct kernel *kernel, const struct results *expected,
                  struct verdict *verdict)
{
    struct results actual = map_results(kernel);
    cl_int status = target->status != CL_SUCCESS ? target->status : launch(target, kernel, &actual);
    const char *reason =
        status != CL_SUCCESS ? describe_error(target, status) : compare_results(kernel, &actual, expected);
    if (reason) {
        verdict->may_have_flushed = may_flush(target->device);
        verdict->outcome = status != CL_SUCCESS ? OUTCOME_ERROR : OUTCOME_WRONG;
        snprintf(verdict->reason, sizeof verdict->reason, "%s", reason);
    }
    unmap_results(kernel, &actual);
}

static bool run_remaining_kernels(void *argument)
{
    const struct trial *trial = argument;
    struct progress *progress = trial->progress;
    cl_device_id devices[MAX_TEST_DEVICES];
    struct target targets[MAX_TEST_DEVICES];
    unsigned device_count = find_test_devices(trial->device_type, devices);
    for (unsigned i = 0; i < device_count; i++)
        targets[i] = open_target(trial, devices[i]);
    for (; device_count > 0 && progress->next < trial->count; progress->next++) {
        size_t next = progress->next;
        alarm(TIME_LIMIT_SECONDS);
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = PROCESSOR_LIMIT_SECONDS(trial->device_type)},
                  NULL);
        for (unsigned i = 0; i < device_count; i++)
            judge(&targets[i], trial->kernels[next], &trial->expected[next], &progress->verdicts[next]);
    }
    for (unsigned i = 0; i < device_count; i++)
        close_target(&targets[i]);
    return device_count > 0;
}

static void run_in_children(struct settings settings, struct kernel *const *kernels, const struct results *expected,
                            size_t count, struct verdict *verdicts)
{
    struct progress *progress = map_shared(sizeof *progress);
    struct trial trial = {settings.device_type, kernels, expected, count, progress};
    while (progress->next < count && !run_with_settings(settings, run_remaining_kernels, &trial)) {
        /* A failure at exit, such as a sanitiser's report of a leak, counts against the last kernel. */
        size_t culprit = progress->next < count ? progress->next : count - 1;
        progress->verdicts[culprit] = (struct verdict){OUTCOME_CRASH, "the process crashed or ran out of time"};
        progress->next++;
    }
    memcpy(verdicts, progress->verdicts, count * sizeof *verdicts);
    unmap_shared(progress, sizeof *progress);
}

static void allow_for_flushing(struct settings settings, struct kernel *kernel, const struct results *expected,
                               struct verdict *verdict)
{
    struct results flushed = map_results(kernel);
    if (run_flushing_reference(kernel, &flushed) && compare_results(kernel, &flushed, expected)) {
        run_in_children(settings, &kernel, &flushed, 1, verdict);
        verdict->outcome = verdict->outcome == OUTCOME_WRONG ? OUTCOME_OPEN : verdict->outcome;
    }
    unmap_results(kernel, &flushed);
}

void run_trial(struct settings settings, struct kernel *const *kernels, const struct results *expected, size_t count,
               struct verdict *verdicts)
{
    run_in_children(settings, kernels, expected, count, verdicts);
    for (size_t i = 0; i < count; i++)
        if (verdicts[i].outcome == OUTCOME_WRONG && verdicts[i].may_have_flushed)
            allow_for_flushing(settings, kernels[i], &expected[i], &verdicts[i]);
}
