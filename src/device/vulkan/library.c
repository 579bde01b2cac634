#include "device/vulkan/library.h"

#include "os/library.h"

#include <stdio.h>

#define NEWEST_VERSION VK_API_VERSION_1_3

struct vulkan_library vulkan;

static PFN_vkGetInstanceProcAddr open_loader(void)
{
    void *library = os_library_open(os_vulkan_library, OS_LIBRARY_INSTALLED, NULL);
    return library ? (PFN_vkGetInstanceProcAddr)os_library_symbol(library, "vkGetInstanceProcAddr") : NULL;
}

bool vulkan_library_open(void)
{
    PFN_vkGetInstanceProcAddr find = open_loader();
    if (!find)
        return false;
    PFN_vkEnumerateInstanceVersion ask_version =
        (PFN_vkEnumerateInstanceVersion)find(NULL, "vkEnumerateInstanceVersion");
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)find(NULL, "vkCreateInstance");
    uint32_t version = 0;
    if (!ask_version || !create || ask_version(&version) != VK_SUCCESS || version < VK_API_VERSION_1_1)
        return false;
    vulkan.version = version < NEWEST_VERSION ? version : NEWEST_VERSION;
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Clarion", .apiVersion = vulkan.version};
    VkInstanceCreateInfo request = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    if (create(&request, NULL, &vulkan.instance) != VK_SUCCESS)
        return false;
    bool has_all = true;
#define FIND_IN_INSTANCE(name) has_all &= (vulkan.name = (PFN_vk##name)find(vulkan.instance, "vk" #name)) != NULL;
    VULKAN_INSTANCE_FUNCTIONS(FIND_IN_INSTANCE)
    return has_all;
}

/* Vulkan 1.1 has some only under an extension's name. */
static PFN_vkVoidFunction find_in_device(VkDevice device, const char *name, const char *older_name)
{
    PFN_vkVoidFunction function = vulkan.GetDeviceProcAddr(device, name);
    return function ? function : vulkan.GetDeviceProcAddr(device, older_name);
}

bool vulkan_find_functions(VkDevice device, struct vulkan_functions *functions)
{
    bool has_all = true;
#define FIND_IN_DEVICE(name)                                                                                           \
    has_all &= (functions->name = (PFN_vk##name)find_in_device(device, "vk" #name, "vk" #name "KHR")) != NULL;
    VULKAN_DEVICE_FUNCTIONS(FIND_IN_DEVICE)
    functions->GetMemoryHostPointerPropertiesEXT = (PFN_vkGetMemoryHostPointerPropertiesEXT)vulkan.GetDeviceProcAddr(
        device, "vkGetMemoryHostPointerPropertiesEXT");
    return has_all;
}

gpu_result result_of(VkResult result)
{
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
    case VK_ERROR_MEMORY_MAP_FAILED: return GPU_OUT_OF_MEMORY;
    case VK_SUCCESS: return GPU_SUCCESS;
    default: return result < 0 ? -result : GPU_NOT_READY;
    }
}

static const char *words_for(gpu_result error)
{
    switch (error) {
    case GPU_OUT_OF_MEMORY: return "a lack of memory";
    case -VK_ERROR_DEVICE_LOST:
        return "VK_ERROR_DEVICE_LOST (a kernel used memory out of bounds, or the system stopped one that ran too long)";
    case -VK_ERROR_INITIALIZATION_FAILED: return "VK_ERROR_INITIALIZATION_FAILED";
    case -VK_ERROR_UNKNOWN: return "VK_ERROR_UNKNOWN";
    default: return NULL;
    }
}

struct gpu_message vulkan_describe(gpu_result error)
{
    struct gpu_message message;
    const char *words = words_for(error);
    if (words)
        snprintf(message.text, sizeof message.text, "%s", words);
    else
        snprintf(message.text, sizeof message.text, "Vulkan's error %d", -error);
    return message;
}
