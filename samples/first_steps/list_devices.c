/* Lists every platform and device. A text of unknown length takes two calls: one for its size, one for its bytes. */
#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

static void print_text(cl_device_id device, cl_device_info query, const char *label)
{
    size_t size;
    check(clGetDeviceInfo(device, query, 0, NULL, &size), label);
    char *text = allocate(size, 1);
    check(clGetDeviceInfo(device, query, size, text, NULL), label);
    printf("    %-10s %s\n", label, text);
    free(text);
}

static void print_device(cl_device_id device, cl_uint index)
{
    cl_device_type type;
    cl_uint units;
    cl_ulong memory;
    check(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL), "asking for the type");
    check(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL), "counting units");
    check(clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL), "measuring memory");
    const char *kind = type & CL_DEVICE_TYPE_GPU ? "a GPU" : "an accelerator";
    printf("  Device %u, %s with %u compute units and %.1f GiB\n", index, type & CL_DEVICE_TYPE_CPU ? "a CPU" : kind,
           units, (double)memory / (1 << 30));
    print_text(device, CL_DEVICE_NAME, "name");
    print_text(device, CL_DEVICE_VERSION, "version");
    print_text(device, CL_DRIVER_VERSION, "driver");
}

/* Returns how many devices it has. */
static cl_uint print_platform(cl_platform_id platform, cl_uint first_index)
{
    char name[256];
    check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL), "naming the platform");
    printf("Platform %s\n", name);

    cl_uint count;
    cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
    if (status == CL_DEVICE_NOT_FOUND) /* A driver whose hardware is absent. */
        return 0;
    check(status, "counting devices");
    cl_device_id *devices = allocate(count, sizeof(cl_device_id));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices, NULL), "listing devices");
    for (cl_uint i = 0; i < count; i++) {
        if (platform_of(devices[i]) != platform)
            fail("a device belongs to another platform than the one that listed it");
        print_device(devices[i], first_index + i);
    }
    free(devices);
    return count;
}

int main(void)
{
    cl_uint count, device_count = 0;
    check(clGetPlatformIDs(0, NULL, &count), "counting platforms");
    cl_platform_id *platforms = allocate(count, sizeof(cl_platform_id));
    check(clGetPlatformIDs(count, platforms, NULL), "listing platforms");
    for (cl_uint i = 0; i < count; i++)
        device_count += print_platform(platforms[i], device_count);
    free(platforms);
    if (!device_count)
        fail("no platform has a device");
    return 0;
}
