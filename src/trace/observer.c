#include "trace/observer.h"

#include "abi/observer.h"
#include "os/thread.h"
#include "trace/recorder.h"
#include "util/environment.h"

#include <string.h>

static _Thread_local uint64_t command_of_thread;

void observe_command(uint64_t command)
{
    command_of_thread = command;
}

static uint64_t current_command(void)
{
    return command_of_thread;
}

static void compiled(uint64_t command, uint64_t start, uint64_t end)
{
    struct compile_record record = {command, start, end};
    trace_write(RECORD(RECORD_COMPILE, record, NULL));
}

static void sampled(uint64_t command, const char *file, uint64_t line, const char *code, uint64_t weight)
{
    struct samples_record record = {command, line, weight};
    trace_write(RECORD(RECORD_SAMPLES, record, file, code));
}

static void counted(uint64_t command, struct launch_counts counts)
{
    struct counts_record record = {command, 0, counts};
    trace_write(RECORD(RECORD_COUNTS, record, NULL));
}

static struct observer observer = {current_command, compiled, sampled, counted, 0, false};

static void read_setting(void)
{
    observer.counting_nanoseconds = (uint64_t)environment_number(COUNTING_VARIABLE, 0, UINT32_MAX, 0) * 1000000;
}

bool counts_launches(void)
{
    static struct os_once once;
    os_once(&once, read_setting);
    return observer.counting_nanoseconds;
}

void observe_platform(cl_platform_id platform, const char *name)
{
    counts_launches();
    if (strcmp(name, "Clarion") != 0)
        return;
    /* Through the driver's own table, since a program may bring a loader that lacks this function. */
    const cl_icd_dispatch *driver = *(const cl_icd_dispatch **)platform;
    observer_setter *set =
        (observer_setter *)driver->clGetExtensionFunctionAddressForPlatform(platform, OBSERVER_FUNCTION);
    if (set)
        set(&observer);
}
