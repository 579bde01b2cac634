/* A variant's SPIR-V, and the pipelines that the GPU's driver makes of it. */
#ifndef CLARION_DEVICE_VULKAN_PIPELINE_H
#define CLARION_DEVICE_VULKAN_PIPELINE_H

#include "device/gpu/program.h"
#include "device/vulkan/pace.h"
#include "device/vulkan/vulkan.h"

/* The values of a module's specialisation constants. */
struct specialisation {
    uint32_t threads, local_units;
};

/* A gpu_variant's code. */
struct vulkan_code {
    struct vulkan_kernel kernel;
    void *tables; /* on the GPU, or NULL */
    uint64_t tables_address;
    struct pace pace;

    struct slow_lock compiling;
    struct pipeline *_Atomic pipelines; /* only added to */
    uint32_t spirv[];
};

bool code_load(struct gpu_variant *variant, const char *product, struct text *log);
void code_unload(struct gpu *gpu, void *handle);

/* VK_NULL_HANDLE unless it has been provided. */
VkPipeline pipeline_find(const struct vulkan_code *code, struct specialisation specialisation);
gpu_result pipeline_provide(struct vulkan_gpu *gpu, struct vulkan_code *code, struct specialisation specialisation);

#endif
