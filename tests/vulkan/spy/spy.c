#include "spy.h"

#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

/* clang-format off */
#define WATCHED_FUNCTIONS(ROW)                                                                                         \
    ROW(AllocateMemory) ROW(CmdCopyBuffer) ROW(CmdDispatch) ROW(CreateComputePipelines) ROW(CreateDevice)              \
    ROW(CreateInstance) ROW(EnumeratePhysicalDevices) ROW(GetBufferMemoryRequirements) ROW(GetDeviceProcAddr)          \
    ROW(GetFenceStatus) ROW(GetMemoryHostPointerPropertiesEXT) ROW(GetPhysicalDeviceFeatures2)                         \
    ROW(GetPhysicalDeviceMemoryProperties) ROW(GetPhysicalDeviceProperties) ROW(GetPhysicalDeviceProperties2)          \
    ROW(GetPhysicalDeviceQueueFamilyProperties) ROW(GetQueryPoolResults) ROW(MapMemory) ROW(QueueSubmit)               \
    ROW(WaitForFences) ROW(CmdCopyBufferToImage) ROW(CreateImage) ROW(CreateSampler) ROW(DestroyImage) \
    ROW(GetImageMemoryRequirements)
/* clang-format on */

#define MEMBER(name) PFN_vk##name name;
static struct {
    WATCHED_FUNCTIONS(MEMBER)
} real;

struct spy spy;

/* A discrete GPU's types of memory. Lavapipe's only one stands behind them all. */
enum { TYPE_UNCACHED, TYPE_LOCAL, TYPE_CACHED, TYPE_COUNT };
static _Thread_local uint32_t last_type;

static VkResult CreateInstance(const VkInstanceCreateInfo *request, const VkAllocationCallbacks *allocator,
                               VkInstance *instance)
{
    spy.instances++;
    return real.CreateInstance(request, allocator, instance);
}

static VkResult EnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *devices)
{
    VkResult result = real.EnumeratePhysicalDevices(instance, count, devices);
    if (spy.is_listed_twice)
        devices[(*count)++] = devices[0];
    return result;
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties)
{
    real.GetPhysicalDeviceProperties(device, properties);
    if (spy.is_discrete)
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    if (spy.nvidia_driver)
        properties->vendorID = 0x10de;
    if (spy.driver_version)
        properties->driverVersion = spy.driver_version;
    for (int axis = 0; axis < 3 && spy.most_groups; axis++)
        properties->limits.maxComputeWorkGroupCount[axis] = spy.most_groups;
}

static void *find_part(const void *first, VkStructureType type)
{
    VkBaseOutStructure *part = (VkBaseOutStructure *)first;
    while (part && part->sType != type)
        part = part->pNext;
    return part;
}

static void GetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *properties)
{
    real.GetPhysicalDeviceProperties2(device, properties);
    VkPhysicalDeviceDriverProperties *driver =
        find_part(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    if (driver && spy.nvidia_driver)
        driver->driverID = spy.nvidia_driver;
    VkPhysicalDeviceSubgroupSizeControlProperties *sizes =
        find_part(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES);
    if (spy.varies_sub_groups)
        sizes->minSubgroupSize = sizes->maxSubgroupSize / 2;
}

static void GetPhysicalDeviceFeatures2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *features)
{
    real.GetPhysicalDeviceFeatures2(device, features);
    VkPhysicalDeviceBufferDeviceAddressFeatures *addresses =
        find_part(features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES);
    if (spy.lacks_addresses || getenv("SPY_LACKS_ADDRESSES"))
        addresses->bufferDeviceAddress = VK_FALSE;
}

static void GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t *count,
                                                   VkQueueFamilyProperties *families)
{
    real.GetPhysicalDeviceQueueFamilyProperties(device, count, families);
    if (spy.lacks_timestamps)
        families[0].timestampValidBits = 0;
}

static void GetPhysicalDeviceMemoryProperties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *memory)
{
    const VkMemoryPropertyFlags reachable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    real.GetPhysicalDeviceMemoryProperties(device, memory);
    if (!spy.is_discrete)
        return;
    memory->memoryHeapCount = 2;
    memory->memoryHeaps[1] = (VkMemoryHeap){memory->memoryHeaps[0].size, 0};
    memory->memoryHeaps[0].size = 1 << 30;
    memory->memoryTypeCount = TYPE_COUNT;
    memory->memoryTypes[TYPE_UNCACHED] = (VkMemoryType){reachable, 1};
    memory->memoryTypes[TYPE_LOCAL] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
    memory->memoryTypes[TYPE_CACHED] = (VkMemoryType){reachable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1};
}

static VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *request,
                             const VkAllocationCallbacks *allocator, VkDevice *device)
{
    spy.devices++;
    return real.CreateDevice(physical, request, allocator, device);
}

static void GetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs)
{
    real.GetBufferMemoryRequirements(device, buffer, needs);
    if (spy.is_discrete)
        needs->memoryTypeBits = (1 << TYPE_COUNT) - 1;
}

static void GetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *needs)
{
    real.GetImageMemoryRequirements(device, image, needs);
    if (spy.is_discrete)
        needs->memoryTypeBits = 1 << TYPE_LOCAL;
}

static VkResult GetMemoryHostPointerPropertiesEXT(VkDevice device, VkExternalMemoryHandleTypeFlagBits kind,
                                                  const void *pointer, VkMemoryHostPointerPropertiesEXT *pages)
{
    VkResult result = real.GetMemoryHostPointerPropertiesEXT(device, kind, pointer, pages);
    if (spy.is_discrete)
        pages->memoryTypeBits = 1 << TYPE_CACHED;
    return result;
}

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *request,
                               const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
    VkMemoryAllocateInfo plain = *request;
    last_type = request->memoryTypeIndex;
    plain.memoryTypeIndex = 0;
    spy.allocations++;
    for (const VkBaseInStructure *more = request->pNext; more; more = more->pNext)
        spy.dedicated_allocations += more->sType == VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO;
    return spy.refuses_memory ? VK_ERROR_OUT_OF_DEVICE_MEMORY : real.AllocateMemory(device, &plain, allocator, memory);
}

static VkResult MapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                          VkMemoryMapFlags flags, void **bytes)
{
    if (spy.is_discrete && last_type == TYPE_LOCAL)
        abort();
    return real.MapMemory(device, memory, offset, size, flags, bytes);
}

static VkResult CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *requests,
                                       const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    spy.pipelines++;
    spy.pinned_pipelines +=
        find_part(&requests->stage, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO) != NULL;
    return spy.refuses_pipelines ? VK_ERROR_UNKNOWN
                                 : real.CreateComputePipelines(device, cache, count, requests, allocator, pipelines);
}

static void CmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                          const VkBufferCopy *regions)
{
    spy.copies++;
    real.CmdCopyBuffer(commands, from, to, count, regions);
}

static VkResult CreateImage(VkDevice device, const VkImageCreateInfo *request, const VkAllocationCallbacks *allocator,
                            VkImage *image)
{
    spy.live_images++;
    return real.CreateImage(device, request, allocator, image);
}

static void DestroyImage(VkDevice device, VkImage image, const VkAllocationCallbacks *allocator)
{
    spy.live_images -= image != VK_NULL_HANDLE;
    real.DestroyImage(device, image, allocator);
}

static VkResult CreateSampler(VkDevice device, const VkSamplerCreateInfo *request,
                              const VkAllocationCallbacks *allocator, VkSampler *sampler)
{
    VkSamplerCreateInfo own = *request;
    if (spy.never_filters)
        own.minFilter = own.magFilter = VK_FILTER_NEAREST;
    return real.CreateSampler(device, &own, allocator, sampler);
}

static void CmdCopyBufferToImage(VkCommandBuffer commands, VkBuffer from, VkImage to, VkImageLayout layout,
                                 uint32_t count, const VkBufferImageCopy *regions)
{
    spy.copies_to_images++;
    real.CmdCopyBufferToImage(commands, from, to, layout, count, regions);
}

static void CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z)
{
    if (spy.most_groups && (x > spy.most_groups || y > spy.most_groups || z > spy.most_groups))
        abort();
    spy.dispatches++;
    spy.groups_last_dispatched = (uint64_t)x * y * z;
    if (spy.groups_last_dispatched > spy.most_groups_dispatched)
        spy.most_groups_dispatched = spy.groups_last_dispatched;
    if (!spy.drops_dispatches)
        real.CmdDispatch(commands, x, y, z);
}

static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *requests, VkFence fence)
{
    spy.submissions++;
    return spy.is_lost ? VK_ERROR_DEVICE_LOST : real.QueueSubmit(queue, count, requests, fence);
}

/* As with some real drivers, only a wait tells that the device is lost. */
static VkResult GetFenceStatus(VkDevice device, VkFence fence)
{
    return spy.holds_fences ? VK_NOT_READY : real.GetFenceStatus(device, fence);
}

static VkResult WaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all, uint64_t timeout)
{
    if (spy.is_lost)
        return real.WaitForFences(device, count, fences, all, UINT64_MAX), VK_ERROR_DEVICE_LOST;
    return spy.holds_fences ? VK_TIMEOUT : real.WaitForFences(device, count, fences, all, timeout);
}

static VkResult GetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                                    void *data, VkDeviceSize stride, VkQueryResultFlags flags)
{
    VkResult result = real.GetQueryPoolResults(device, pool, first, count, size, data, stride, flags);
    for (uint32_t index = 0; index < count && spy.nanoseconds_for_a_group; index++)
        ((uint64_t *)data)[index] = index * spy.nanoseconds_for_a_group * spy.groups_last_dispatched;
    return result;
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name);

static PFN_vkVoidFunction watch(const char *name, PFN_vkVoidFunction function)
{
#define WATCH(own)                                                                                                     \
    if (function && strcmp(name, "vk" #own) == 0) {                                                                    \
        real.own = (PFN_vk##own)function;                                                                              \
        return (PFN_vkVoidFunction)own;                                                                                \
    }
    WATCHED_FUNCTIONS(WATCH)
    return function;
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name)
{
    return watch(name, real.GetDeviceProcAddr(device, name));
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name)
{
    void *loader = dlopen(REAL_LOADER, RTLD_NOW);
    return watch(name, ((PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr"))(instance, name));
}
