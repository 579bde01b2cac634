#include "os/machine.h"

#include "util/numbers.h"

#include <stdlib.h>
#include <windows.h>

uint32_t os_arm_signature(void)
{
    return 0;
}

unsigned os_processor_megahertz(void)
{
    DWORD megahertz = 0, size = sizeof megahertz;
    RegGetValueW(HKEY_LOCAL_MACHINE, L"HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0", L"~MHz", RRF_RT_REG_DWORD,
                 NULL, &megahertz, &size);
    return megahertz;
}

size_t os_processor_cache_size(void)
{
    DWORD size = 0;
    GetLogicalProcessorInformation(NULL, &size);
    SYSTEM_LOGICAL_PROCESSOR_INFORMATION *parts = size ? malloc(size) : NULL;
    CACHE_DESCRIPTOR last = {.Size = MIB};
    if (parts && GetLogicalProcessorInformation(parts, &size))
        for (size_t index = 0; index < size / sizeof *parts; index++)
            if (parts[index].Relationship == RelationCache && parts[index].Cache.Level > last.Level)
                last = parts[index].Cache;
    free(parts);
    return last.Size;
}

/* A container's limits are those of a job. */
static void apply_job(struct allowance *allowance)
{
    enum { WHOLE_RATE = 10000, CAPPED = JOB_OBJECT_CPU_RATE_CONTROL_ENABLE | JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP };
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &limits, sizeof limits, NULL);
    if (limits.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_PROCESS_MEMORY)
        allowance->memory = min_size(allowance->memory, limits.ProcessMemoryLimit);
    if (limits.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY)
        allowance->memory = min_size(allowance->memory, limits.JobMemoryLimit);

    JOBOBJECT_CPU_RATE_CONTROL_INFORMATION rate = {0};
    QueryInformationJobObject(NULL, JobObjectCpuRateControlInformation, &rate, sizeof rate, NULL);
    size_t share = divide_up((size_t)rate.CpuRate * GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), WHOLE_RATE);
    if ((rate.ControlFlags & CAPPED) == CAPPED && share)
        allowance->core_count = (unsigned)min_size(allowance->core_count, share);
}

struct allowance os_allowance(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    struct allowance allowance = {.memory = status.ullTotalPhys};
    os_cores_of_process(&allowance.cores);
    allowance.core_count = cores_count(&allowance.cores);
    apply_job(&allowance);
    return allowance;
}
