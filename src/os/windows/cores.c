#include "os/cores.h"

#include "os/windows/groups.h"

#include <string.h>

static uint64_t whole_group(WORD group)
{
    DWORD count = GetActiveProcessorCount(group);
    return count < CORES_IN_WORD ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
}

/* Before Windows 11 a process starts in one group, whatever the machine has. So only a mask that leaves out some of
 * that group is a choice. A process that already spans groups has no mask. */
void os_cores_of_process(struct cores *cores)
{
    memset(cores, 0, sizeof *cores);
    DWORD_PTR given, present;
    GROUP_AFFINITY own;
    if (GetProcessAffinityMask(GetCurrentProcess(), &given, &present) && given && given != present &&
        GetThreadGroupAffinity(GetCurrentThread(), &own)) {
        cores->words[own.Group] = given;
        return;
    }
    for (WORD group = 0; group < GetActiveProcessorGroupCount() && group < MAX_CORES / CORES_IN_WORD; group++)
        cores->words[group] = whole_group(group);
}

GROUP_AFFINITY group_of_rank(const struct cores *cores, unsigned rank)
{
    WORD group = 0;
    for (int left = (int)(rank % cores_count(cores)); (left -= __builtin_popcountll(cores->words[group])) >= 0;)
        group++;
    return (GROUP_AFFINITY){.Mask = cores->words[group], .Group = group};
}
