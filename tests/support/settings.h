/* The devices under test, and the settings that the driver reads once in each process. */
#ifndef CLARION_TESTS_SETTINGS_H
#define CLARION_TESTS_SETTINGS_H

#include <stdbool.h>

#include <CL/cl.h>

#include "device/cpu/level.h"

#define MAX_TEST_DEVICES 16
#define EXIT_SKIPPED 77

/* Leaves the choice to the driver, or to the environment. */
#define DEFAULT_CPU_LEVEL CPU_LEVEL_COUNT
#define DEFAULT_WIDTH 0

struct settings {
    enum cpu_level level;
    unsigned width;
    cl_device_type device_type;
};

#define CPU_SETTINGS(level, width) ((struct settings){(level), (width), CL_DEVICE_TYPE_CPU})
#define GPU_SETTINGS(width) ((struct settings){DEFAULT_CPU_LEVEL, (width), CL_DEVICE_TYPE_GPU})

/* Exits unless the name is "cpu" or "gpu". */
cl_device_type device_type_named(const char *name);

const char *cpu_level_name(enum cpu_level level);
bool cpu_level_is_available(enum cpu_level level);

/* Calls the function in a child process with these settings, and returns whether it succeeded. The caller must not
 * have used OpenCL. */
bool run_with_settings(struct settings settings, bool (*function)(void *), void *argument);

/* Finds the devices of Clarion, or of the platform that CLARION_TEST_PLATFORM names. Says so if there is none. */
unsigned find_test_devices(cl_device_type type, cl_device_id devices[MAX_TEST_DEVICES]);

/* The build folder that holds this program, wherever it has been copied. */
const char *build_folder(void);

#endif
