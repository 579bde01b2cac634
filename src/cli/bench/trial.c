#include "cli/bench/trial.h"

#include "cli/support/embedded.h"
#include "os/clock.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_SAMPLES = 3, USUAL_SAMPLES = 9, MOST_RUNS = 4096 };

void enqueue(cl_command_queue queue, const struct launch *launch)
{
    CHECKED(EnqueueNDRangeKernel, queue, launch->kernel, launch->global[1] ? 2 : 1, NULL, launch->global,
            launch->local ? &launch->local : NULL, 0, NULL, NULL);
}

/* The host's clock, around enough runs to hide the wait, trusts nothing of the driver's and cannot flatter it. */
static double time_runs(struct trial *trial, size_t runs)
{
    cl_command_queue queue = trial->bench->session->queue;
    CHECKED(Finish, queue);
    uint64_t start = clock_nanoseconds();
    for (size_t i = 0; i < runs; i++) {
        if (trial->run)
            trial->run(trial);
        else
            enqueue(queue, &trial->launch);
    }
    CHECKED(Finish, queue);
    trial->runs += runs;
    return (double)(clock_nanoseconds() - start + 1) * 1e-9;
}

size_t trial_grow(struct trial *trial, size_t most)
{
    size_t *items = &trial->launch.global[0];
    *items =
        min_size(trial->launch.local * max_size(size_property(trial->bench, CL_DEVICE_MAX_COMPUTE_UNITS), 1), most);
    time_runs(trial, 1);
    /* The quicker of two, since a driver may compile anew for a size. */
    while (*items * 2 <= most && fmin(time_runs(trial, 1), time_runs(trial, 1)) < trial->bench->trial_seconds / 32)
        *items *= 2;
    return *items;
}

static int compare_rates(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static struct rates take_samples(struct trial *trial)
{
    double budget = trial->bench->trial_seconds, rates[USUAL_SAMPLES], spent;
    size_t runs = 1, count = 0;
    while ((spent = time_runs(trial, runs)) < budget / USUAL_SAMPLES / 2 && runs < MOST_RUNS)
        runs *= 2;
    for (; count < FEWEST_SAMPLES || (count < USUAL_SAMPLES && spent < budget); count++) {
        double seconds = time_runs(trial, runs);
        rates[count] = trial->work * (double)runs / seconds;
        spent += seconds;
    }
    qsort(rates, count, sizeof *rates, compare_rates);
    return (struct rates){rates[0], rates[(count - 1) / 2], rates[count - 1], count};
}

void trial_measure(struct trial *trial, const char *method, ...)
{
    struct bench *bench = trial->bench;
    if (bench->wrong)
        return;
    time_runs(trial, 1);
    trial->reset(trial);
    trial->runs = 0;
    struct rates rates = take_samples(trial);
    trial->check(trial);
    child_send(json_object()); /* Restarts the time limit. */
    if (!bench->wrong && rates.median <= bench->best.median)
        return;
    va_list arguments;
    va_start(arguments, method);
    free(bench->method);
    bench->method = string_format_list(method, arguments);
    va_end(arguments);
    bench->best = rates;
}

bool expect_near(struct trial *trial, size_t index, double actual, double expected, double tolerance)
{
    if (fabs(actual - expected) <= tolerance)
        return true;
    if (!trial->bench->wrong)
        trial->bench->wrong = string_format("element %zu is %.10g, and should be %.10g", index, actual, expected);
    return false;
}

bool expect(struct trial *trial, size_t index, uint32_t actual, uint32_t expected)
{
    return actual == expected || expect_near(trial, index, actual, expected, 0);
}

void zero_output(struct trial *trial)
{
    void *zeros = allocate(trial->output_size, 1);
    CHECKED(EnqueueWriteBuffer, trial->bench->session->queue, trial->output, CL_TRUE, 0, trial->output_size, zeros, 0,
            NULL, NULL);
    free(zeros);
}

void *read_output(struct trial *trial)
{
    void *bytes = session_allocate(trial->bench->session, trial->output_size, 1);
    session_read(trial->bench->session, trial->output, trial->output_size, bytes);
    return bytes;
}

cl_program bench_build(struct bench *bench, const char *file, const char *options, ...)
{
    va_list arguments;
    va_start(arguments, options);
    char *formatted = string_format_list(options, arguments);
    va_end(arguments);
    char *path = string_format("bench/%s", file);
    char *source = string_format("%s%s", embedded_text("bench/common.cl"), embedded_text(path));
    cl_program program = session_build(bench->session, source, formatted);
    free(source);
    free(path);
    free(formatted);
    return program;
}

size_t group_size(struct bench *bench, cl_kernel kernel)
{
    return power_of_two_below(min_size(session_group_limit(bench->session, kernel), LARGEST_GROUP));
}

void set_arguments(cl_kernel kernel, const cl_mem *memory, size_t memory_count, const cl_uint *values,
                   size_t value_count)
{
    for (cl_uint i = 0; i < memory_count; i++)
        SET_ARGUMENT(kernel, i, memory[i]);
    for (cl_uint i = 0; i < value_count; i++)
        SET_ARGUMENT(kernel, (cl_uint)memory_count + i, values[i]);
}

cl_ulong property(const struct bench *bench, cl_device_info query)
{
    return device_number(bench->session->device, query);
}

size_t size_property(const struct bench *bench, cl_device_info query)
{
    return saturating_size(property(bench, query));
}

bool is_cpu(const struct bench *bench)
{
    return property(bench, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
}

size_t application_size(const struct bench *bench, size_t quick, size_t usual, size_t large)
{
    if (bench->quick)
        return quick;
    return is_cpu(bench) || property(bench, CL_DEVICE_MAX_COMPUTE_UNITS) < 16 || bench->session->embedded ? usual
                                                                                                          : large;
}

bool require(struct bench *bench, bool met, const char *reason)
{
    if (!met && !bench->skipped)
        bench->skipped = string_format("%s", reason);
    return met;
}

bool require_extension(struct bench *bench, const char *name)
{
    char *reason = string_format("the device lacks %s", name);
    bool met = require(bench, string_has_word(bench->session->extensions, name), reason);
    free(reason);
    return met;
}

bool require_images(struct bench *bench)
{
    return require(bench, property(bench, CL_DEVICE_IMAGE_SUPPORT), "the device has no images");
}

bool require_atomics(struct bench *bench)
{
    const struct session *session = bench->session;
    return require(bench, session->language_version >= 110, "atomics need OpenCL C 1.1") &&
           (!session->embedded || (require_extension(bench, "cl_khr_global_int32_base_atomics") &&
                                   require_extension(bench, "cl_khr_local_int32_base_atomics")));
}
