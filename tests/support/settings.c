#include "support/settings.h"

#include "support/process.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PLATFORMS 16

cl_device_type device_type_named(const char *name)
{
    if (strcmp(name, "cpu") != 0 && strcmp(name, "gpu") != 0)
        errx(2, "the type of device is cpu or gpu, not '%s'", name);
    return strcmp(name, "cpu") == 0 ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
}

const char *cpu_level_name(enum cpu_level level)
{
#define NAME(id, name, processor, lanes) name,
    static const char *const names[] = {CPU_LEVELS(NAME) "default"};
    return names[level];
}

bool cpu_level_is_available(enum cpu_level level)
{
    return level == DEFAULT_CPU_LEVEL || processor_has_level(level);
}

static void apply_settings(struct settings settings)
{
    if (settings.level != DEFAULT_CPU_LEVEL)
        setenv("CLARION_CPU", cpu_level_name(settings.level), 1);
    if (settings.width != DEFAULT_WIDTH) {
        char text[16];
        snprintf(text, sizeof text, "%u", settings.width);
        setenv("CLARION_WIDTH", text, 1);
    }
}

struct task {
    struct settings settings;
    bool (*function)(void *);
    void *argument;
};

static bool run_task(void *argument)
{
    const struct task *task = argument;
    apply_settings(task->settings);
    return task->function(task->argument);
}

bool run_with_settings(struct settings settings, bool (*function)(void *), void *argument)
{
    return run_in_child(run_task, &(struct task){settings, function, argument});
}

unsigned find_test_devices(cl_device_type type, cl_device_id devices[MAX_TEST_DEVICES])
{
    const char *wanted = getenv("CLARION_TEST_PLATFORM");
    if (!wanted)
        wanted = "Clarion";
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        char name[256] = "";
        cl_uint count = 0;
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strstr(name, wanted) && clGetDeviceIDs(platforms[i], type, MAX_TEST_DEVICES, devices, &count) == CL_SUCCESS)
            return count < MAX_TEST_DEVICES ? count : MAX_TEST_DEVICES;
    }
    fprintf(stderr, "found no %s of the platform %s%s\n", type == CL_DEVICE_TYPE_GPU ? "GPU" : "CPU", wanted,
            getenv("OCL_ICD_VENDORS") ? "" : ": OCL_ICD_VENDORS is not set");
    return 0;
}
