/* The Vulkan loader, which is opened at run time, and the functions that Clarion uses. */
#ifndef CLARION_DEVICE_VULKAN_LIBRARY_H
#define CLARION_DEVICE_VULKAN_LIBRARY_H

#include "device/gpu/backend.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#define VULKAN_INSTANCE_FUNCTIONS(ROW)                                                                                 \
    ROW(CreateDevice)                                                                                                  \
    ROW(EnumerateDeviceExtensionProperties)                                                                            \
    ROW(EnumeratePhysicalDevices)                                                                                      \
    ROW(GetDeviceProcAddr)                                                                                             \
    ROW(GetPhysicalDeviceFeatures2)                                                                                    \
    ROW(GetPhysicalDeviceFormatProperties)                                                                             \
    ROW(GetPhysicalDeviceMemoryProperties)                                                                             \
    ROW(GetPhysicalDeviceProperties)                                                                                   \
    ROW(GetPhysicalDeviceProperties2)                                                                                  \
    ROW(GetPhysicalDeviceQueueFamilyProperties)

#define VULKAN_DEVICE_FUNCTIONS(ROW)                                                                                   \
    ROW(AllocateCommandBuffers)                                                                                        \
    ROW(AllocateDescriptorSets)                                                                                        \
    ROW(AllocateMemory)                                                                                                \
    ROW(BeginCommandBuffer)                                                                                            \
    ROW(BindBufferMemory)                                                                                              \
    ROW(BindImageMemory)                                                                                               \
    ROW(CmdBindDescriptorSets)                                                                                         \
    ROW(CmdBindPipeline)                                                                                               \
    ROW(CmdCopyBuffer)                                                                                                 \
    ROW(CmdCopyBufferToImage)                                                                                          \
    ROW(CmdDispatch)                                                                                                   \
    ROW(CmdFillBuffer)                                                                                                 \
    ROW(CmdPipelineBarrier)                                                                                            \
    ROW(CmdPushConstants)                                                                                              \
    ROW(CmdResetQueryPool)                                                                                             \
    ROW(CmdWriteTimestamp)                                                                                             \
    ROW(CreateBuffer)                                                                                                  \
    ROW(CreateCommandPool)                                                                                             \
    ROW(CreateComputePipelines)                                                                                        \
    ROW(CreateDescriptorPool)                                                                                          \
    ROW(CreateDescriptorSetLayout)                                                                                     \
    ROW(CreateFence)                                                                                                   \
    ROW(CreateImage)                                                                                                   \
    ROW(CreateImageView)                                                                                               \
    ROW(CreatePipelineCache)                                                                                           \
    ROW(CreatePipelineLayout)                                                                                          \
    ROW(CreateQueryPool)                                                                                               \
    ROW(CreateSampler)                                                                                                 \
    ROW(CreateShaderModule)                                                                                            \
    ROW(DestroyBuffer)                                                                                                 \
    ROW(DestroyCommandPool)                                                                                            \
    ROW(DestroyImage)                                                                                                  \
    ROW(DestroyImageView)                                                                                              \
    ROW(DestroyPipeline)                                                                                               \
    ROW(DestroyPipelineCache)                                                                                          \
    ROW(DestroyShaderModule)                                                                                           \
    ROW(EndCommandBuffer)                                                                                              \
    ROW(FreeMemory)                                                                                                    \
    ROW(GetBufferDeviceAddress)                                                                                        \
    ROW(GetBufferMemoryRequirements)                                                                                   \
    ROW(GetDeviceQueue)                                                                                                \
    ROW(GetFenceStatus)                                                                                                \
    ROW(GetImageMemoryRequirements)                                                                                    \
    ROW(GetPipelineCacheData)                                                                                          \
    ROW(GetQueryPoolResults)                                                                                           \
    ROW(MapMemory)                                                                                                     \
    ROW(QueueSubmit)                                                                                                   \
    ROW(ResetCommandPool)                                                                                              \
    ROW(ResetDescriptorPool)                                                                                           \
    ROW(ResetFences)                                                                                                   \
    ROW(UpdateDescriptorSets)                                                                                          \
    ROW(WaitForFences)

#define VULKAN_MEMBER(name) PFN_vk##name name;

struct vulkan_library {
    VkInstance instance;
    uint32_t version; /* that the instance was made for */
    VULKAN_INSTANCE_FUNCTIONS(VULKAN_MEMBER)
};

struct vulkan_functions {
    VULKAN_DEVICE_FUNCTIONS(VULKAN_MEMBER)
    PFN_vkGetMemoryHostPointerPropertiesEXT GetMemoryHostPointerPropertiesEXT; /* or NULL */
};

extern struct vulkan_library vulkan;

/* Only once. False if there is no loader or no driver. */
bool vulkan_library_open(void);

/* False if one is missing. */
bool vulkan_find_functions(VkDevice device, struct vulkan_functions *functions);

gpu_result result_of(VkResult result);
struct gpu_message vulkan_describe(gpu_result error);

#endif
