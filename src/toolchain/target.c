#include "abi/cpu_level.h"
#include "abi/gpu_launch.h"
#include "toolchain/vulkan_target.h"
#include "util/numbers.h"

#include <string.h>

#define CPU_TARGET(id, name, processor, lanes)                                                                         \
    {name, &cpu_capabilities, lanes, CPU_LEVEL_HAS_FMA(CPU_LEVEL_##id), 0, {0}},
#define GPU_TARGET(name, capability, ptx_version) {name, &cuda_capabilities, WARP_SIZE, true, capability, {0}},
static const struct target targets[] = {CPU_LEVELS(CPU_TARGET) GPU_TARGETS(GPU_TARGET)};

const struct target *target_at(size_t index)
{
    if (index == ARRAY_LENGTH(targets))
        return usual_vulkan_target();
    return index < ARRAY_LENGTH(targets) ? &targets[index] : NULL;
}

const struct target *target_find(const char *name)
{
    for (size_t index = 0; target_at(index); index++)
        if (strcmp(target_at(index)->name, name) == 0)
            return target_at(index);
    return NULL;
}
