/* Builds one kernel twice: with a value as an argument, and with the same value as a macro. A kernel is compiled while
 * the program runs, so whatever the program knows by then can be a constant. */
#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

enum { COUNT = 1 << 16 };

static const cl_uint divisor = 65521;
static const cl_int rounds = 64;

static void check_results(const cl_uint *results)
{
    for (cl_uint i = 0; i < COUNT; i++) {
        cl_uint value = i;
        for (int round = 0; round < rounds; round++)
            value = (value * value + 1) % divisor;
        if (results[i] != value)
            fail("result %u is %u, not %u", i, results[i], value);
    }
}

static double run(const struct sample *sample, const char *options)
{
    static cl_uint results[COUNT];
    cl_mem buffer = create_buffer(sample, CL_MEM_WRITE_ONLY, sizeof results, NULL);
    cl_kernel kernel = build_kernel(sample, "specialise.cl", "square_repeatedly", options);
    SET_ARGUMENT(kernel, 0, buffer);
    SET_ARGUMENT(kernel, 1, divisor);
    SET_ARGUMENT(kernel, 2, rounds);
    double seconds = time_kernel(sample, kernel, COUNT, 1);
    read_buffer(sample, buffer, sizeof results, results);
    check_results(results);
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    return seconds;
}

int main(void)
{
    struct sample sample = sample_open(choose_device(), NULL);
    char options[64];
    snprintf(options, sizeof options, "-D DIVISOR=%uu", divisor);
    double general = run(&sample, ""), special = run(&sample, options);
    printf("Both are right: %.2f ms with an argument, and %.2f ms with %s\n", general * 1e3, special * 1e3, options);
    sample_close(&sample);
    return 0;
}
