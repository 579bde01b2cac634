/* Times each maths function on every platform's CPU device. README.md has the method. */
#include "common/sample.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 8, INPUTS = 1024, GROUP_SIZE = 128, RUNS = 15, WIDE_TURNS = 2048, NARROW_TURNS = 16384 };

/* x is drawn evenly from its range, y from 0.5 to 4 and n from 1 to 8. */
static const struct function {
    const char *name, *expression;
    double lowest, highest;
} functions[] = {
/* clang-format off */
#define OF_X(name, ...) {#name, #name "(x)", __VA_ARGS__},
#define OF(name, arguments, ...) {#name, #name #arguments, __VA_ARGS__},
#define WITH(name, arguments, second, ...) {#name, "(y = " #name #arguments ", y + " #second ")", __VA_ARGS__},
#define APPROXIMATE(prefix)                                                                                            \
    OF_X(prefix##_exp, -20, 20) OF_X(prefix##_exp2, -20, 20) OF_X(prefix##_exp10, -20, 20)                             \
    OF_X(prefix##_log, 0, 100) OF_X(prefix##_log2, 0, 100) OF_X(prefix##_log10, 0, 100) OF_X(prefix##_sin, -10, 10)    \
    OF_X(prefix##_cos, -10, 10) OF_X(prefix##_tan, -10, 10) OF_X(prefix##_sqrt, 0, 100) OF_X(prefix##_rsqrt, 0, 100)   \
    OF_X(prefix##_recip, 0, 100) OF(prefix##_divide, (x, y), 0, 100) OF(prefix##_powr, (x, y), 0, 100)
    OF_X(exp, -20, 20) OF_X(exp2, -20, 20) OF_X(exp10, -20, 20) OF_X(expm1, -5, 5)
    OF_X(log, 0, 100) OF_X(log2, 0, 100) OF_X(log10, 0, 100) OF_X(log1p, -1, 10)
    OF(pow, (x, y), 0, 100) OF(powr, (x, y), 0, 100) OF(pown, (x, n), -10, 10) OF(rootn, (x, n), 0, 100)
    OF_X(sqrt, 0, 100) OF_X(rsqrt, 0, 100) OF_X(cbrt, -100, 100) OF(hypot, (x, y), -10, 10)
    OF_X(sin, -10, 10) OF_X(cos, -10, 10) OF_X(tan, -10, 10) WITH(sincos, (x, &second), second, -10, 10)
    OF_X(sinpi, -10, 10) OF_X(cospi, -10, 10) OF_X(tanpi, -10, 10)
    OF_X(asin, -1, 1) OF_X(acos, -1, 1) OF_X(atan, -5, 5) OF(atan2, (y, x), -5, 5)
    OF_X(asinpi, -1, 1) OF_X(acospi, -1, 1) OF_X(atanpi, -5, 5) OF(atan2pi, (y, x), -5, 5)
    OF_X(sinh, -5, 5) OF_X(cosh, -5, 5) OF_X(tanh, -5, 5) OF_X(asinh, -10, 10) OF_X(acosh, 1, 10) OF_X(atanh, -1, 1)
    OF_X(erf, -4, 4) OF_X(erfc, -4, 8) OF_X(tgamma, 0, 20) OF_X(lgamma, 0, 20)
    OF(fmod, (x, y), -100, 100) OF(remainder, (x, y), -100, 100) WITH(remquo, (x, y, &n), n, -100, 100)
    OF(ldexp, (x, n), -100, 100) WITH(frexp, (x, &n), n, -100, 100) OF_X(ilogb, -100, 100) OF_X(logb, -100, 100)
    WITH(fract, (x, &second), second, -100, 100) WITH(modf, (x, &second), second, -100, 100) OF_X(round, -100, 100)
    OF(nextafter, (x, y), -10, 10) OF(fdim, (x, y), -10, 10) OF(maxmag, (x, y), -10, 10) OF(fmax, (x, y), -10, 10)
    OF(smoothstep, (-y, y, x), -5, 5) OF(length, ((T3)(x, y, n)), -10, 10)
    {"normalize", "dot(normalize((T3)(x, y, n)), (T3)1)", -10, 10},
    APPROXIMATE(native) APPROXIMATE(half)
    /* clang-format on */
};

static const char kernel_format[] =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "typedef %s T; typedef %s3 T3;\n"
    "kernel void run(global const T *xs, global const T *ys, global const int *ns, global T *sums, int turns) {\n"
    "    T sum = 0, second;\n"
    "    for (int turn = 0; turn < turns; turn++) {\n"
    "        size_t i = (turn * get_local_size(0) & %d) + get_local_id(0);\n"
    "        T x = xs[i], y = ys[i];\n"
    "        int n = ns[i];\n"
    "        sum += %s;\n"
    "    }\n"
    "    sums[get_local_id(0)] = sum;\n"
    "}\n";

static cl_mem random_reals(const struct sample *sample, bool is_double, double lowest, double highest)
{
    double doubles[INPUTS];
    float floats[INPUTS];
    for (int i = 0; i < INPUTS; i++)
        floats[i] = (float)(doubles[i] = lowest + (highest - lowest) * drand48());
    return is_double ? create_buffer(sample, CL_MEM_COPY_HOST_PTR, sizeof doubles, doubles)
                     : create_buffer(sample, CL_MEM_COPY_HOST_PTR, sizeof floats, floats);
}

struct trial {
    cl_kernel kernel;
    cl_mem buffers[4];
    double wide, narrow; /* the best nanoseconds for each call */
};

static struct trial prepare(const struct sample *sample, const struct function *function, bool is_double)
{
    const char *type = is_double ? "double" : "float";
    char source[sizeof kernel_format + 256];
    snprintf(source, sizeof source, kernel_format, type, type, INPUTS - 1, function->expression);
    cl_int status, integers[INPUTS];
    cl_program program = clCreateProgramWithSource(sample->context, 1, &(const char *){source}, NULL, &status);
    check(status, "creating a program");
    check_build(sample, program, clBuildProgram(program, 1, &sample->device, "", NULL, NULL));
    struct trial trial = {.kernel = create_kernel(program, "run"), .wide = INFINITY, .narrow = INFINITY};
    clReleaseProgram(program);

    srand48(1);
    for (int i = 0; i < INPUTS; i++)
        integers[i] = 1 + (cl_int)(lrand48() % 8);
    trial.buffers[0] = random_reals(sample, is_double, function->lowest, function->highest);
    trial.buffers[1] = random_reals(sample, is_double, 0.5, 4);
    trial.buffers[2] = create_buffer(sample, CL_MEM_COPY_HOST_PTR, sizeof integers, integers);
    trial.buffers[3] = create_buffer(sample, CL_MEM_WRITE_ONLY, GROUP_SIZE * sizeof(double), NULL);
    for (cl_uint i = 0; i < 4; i++)
        SET_ARGUMENT(trial.kernel, i, trial.buffers[i]);
    return trial;
}

static double nanoseconds_per_call(const struct sample *sample, cl_kernel kernel, size_t items, cl_int turns)
{
    cl_event event;
    SET_ARGUMENT(kernel, 4, turns);
    check(clEnqueueNDRangeKernel(sample->queue, kernel, 1, NULL, &items, &items, 0, NULL, &event), "launching");
    return finish_command(event) * 1e9 / (double)items / turns;
}

/* The drivers take turns, so that what else the machine does falls on all alike. */
static void compare(const struct sample *samples, unsigned count, const struct function *function, bool is_double)
{
    struct trial trials[MAX_PLATFORMS];
    for (unsigned i = 0; i < count; i++)
        trials[i] = prepare(&samples[i], function, is_double);
    for (unsigned run = 0; run < RUNS * count; run++) {
        const struct sample *sample = &samples[run % count];
        struct trial *trial = &trials[run % count];
        trial->wide = fmin(trial->wide, nanoseconds_per_call(sample, trial->kernel, GROUP_SIZE, WIDE_TURNS));
        trial->narrow = fmin(trial->narrow, nanoseconds_per_call(sample, trial->kernel, 1, NARROW_TURNS));
    }
    printf("%-15s %-6s", function->name, is_double ? "double" : "float");
    for (struct trial *trial = trials; trial < trials + count; trial++) {
        printf(" %9.3f %7.2f", trial->wide, trial->narrow);
        for (int i = 0; i < 4; i++)
            clReleaseMemObject(trial->buffers[i]);
        clReleaseKernel(trial->kernel);
    }
    printf("\n");
    fflush(stdout);
}

static unsigned open_platforms(struct sample *samples)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count, opened = 0;
    check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "listing platforms");
    printf("%-22s", "ns per call: wide, one");
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        cl_device_id device;
        char name[256];
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL) != CL_SUCCESS)
            continue;
        check(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL), "naming a platform");
        printf(" %17.15s", name);
        samples[opened++] = sample_open(device, NULL);
    }
    printf("\n");
    return opened;
}

static bool is_wanted(const char *name, int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (!fnmatch(argv[i], name, 0))
            return true;
    return argc == 1;
}

int main(int argc, char **argv)
{
    struct sample samples[MAX_PLATFORMS];
    unsigned count = open_platforms(samples);
    for (size_t i = 0; i < 2 * sizeof functions / sizeof *functions; i++) {
        const struct function *function = &functions[i / 2];
        bool is_double = i % 2;
        if (is_wanted(function->name, argc, argv) && !(is_double && strchr(function->name, '_')))
            compare(samples, count, function, is_double);
    }
    for (unsigned platform = 0; platform < count; platform++)
        sample_close(&samples[platform]);
    return 0;
}
