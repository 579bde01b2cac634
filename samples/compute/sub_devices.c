/* Splits a device in halves, and gives each its own queue and its own share of the work. */
#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

enum { PARTS = 2, SHARE = 50000, PRIMES_BELOW_100000 = 9592 };

static bool splits_by_counts(cl_device_id device)
{
    cl_device_partition_property ways[8] = {0};
    check(clGetDeviceInfo(device, CL_DEVICE_PARTITION_PROPERTIES, sizeof ways, ways, NULL), "asking how it splits");
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
        if (ways[i] == CL_DEVICE_PARTITION_BY_COUNTS)
            return true;
    return false;
}

/* Few GPUs can be split. */
static cl_device_id or_else_cpu(cl_device_id device)
{
    cl_device_id cpu;
    if (splits_by_counts(device) ||
        clGetDeviceIDs(platform_of(device), CL_DEVICE_TYPE_CPU, 1, &cpu, NULL) != CL_SUCCESS)
        return device;
    puts("That device has no sub-devices, so this takes the platform's CPU");
    return cpu;
}

/* Returns the compute units in each part. */
static cl_uint split(cl_device_id device, cl_device_id parts[PARTS])
{
    cl_uint units;
    check(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL), "counting units");
    require(units >= PARTS, "a second compute unit");
    require(splits_by_counts(device), "sub-devices");
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_BY_COUNTS, units / PARTS, units / PARTS,
                                                   CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    check(clCreateSubDevices(device, halves, PARTS, parts, NULL), "splitting the device");
    return units / PARTS;
}

/* Does not wait, so that the parts work at the same time. */
static void start_share(const struct sample *part, size_t first, cl_uchar *is_prime)
{
    const size_t size = SHARE;
    cl_mem buffer = create_buffer(part, CL_MEM_WRITE_ONLY, size, NULL);
    cl_kernel kernel = build_kernel(part, "sub_devices.cl", "test_primes", "");
    SET_ARGUMENT(kernel, 0, buffer);
    check(clEnqueueNDRangeKernel(part->queue, kernel, 1, &first, &size, NULL, 0, NULL, NULL), "launching");
    check(clEnqueueReadBuffer(part->queue, buffer, CL_FALSE, 0, size, is_prime + first, 0, NULL, NULL), "reading");
    check(clFlush(part->queue), "flushing");
    /* The commands keep these alive. */
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
}

int main(void)
{
    static cl_uchar is_prime[PARTS * SHARE];
    cl_device_id devices[PARTS];
    struct sample parts[PARTS];
    cl_uint units = split(or_else_cpu(choose_device()), devices);
    for (int i = 0; i < PARTS; i++) {
        parts[i] = sample_open(devices[i], NULL);
        start_share(&parts[i], i * SHARE, is_prime);
    }
    for (int i = 0; i < PARTS; i++) {
        check(clFinish(parts[i].queue), "finishing");
        sample_close(&parts[i]);
        clReleaseDevice(devices[i]);
    }

    int primes = 0;
    for (int number = 0; number < PARTS * SHARE; number++)
        primes += is_prime[number];
    if (primes != PRIMES_BELOW_100000)
        fail("%d primes were found, not %d", primes, PRIMES_BELOW_100000);
    printf("Two sub-devices, each with %u of the compute units, found all %d primes below %d\n", units, primes,
           PARTS * SHARE);
    return 0;
}
