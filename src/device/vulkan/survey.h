/* What a GPU's driver says that it has, and a logical device with the parts of that which the compiler uses. */
#ifndef CLARION_DEVICE_VULKAN_SURVEY_H
#define CLARION_DEVICE_VULKAN_SURVEY_H

#include "device/vulkan/library.h"

#define MOST_QUEUES 4

struct survey {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    uint8_t uuid[VK_UUID_SIZE], driver_uuid[VK_UUID_SIZE];
    uint32_t listed_extensions; /* survey.c's own bits */
    struct vulkan_traits traits;

    bool has_bus;
    cl_device_pci_bus_info_khr bus;
    uint32_t compute_units; /* or 0 */
    uint64_t largest_allocation;
    uint64_t import_alignment; /* of the host's pages; 0 if it cannot take any */
    bool must_pin_sub_groups, can_fill_sub_groups;
    uint32_t family, queue_count, timestamp_bits;
};

/* Returns NULL, or why Clarion cannot use the GPU. The properties are there in either case. */
const char *survey_take(VkPhysicalDevice handle, struct survey *survey);

/* It has only the features that these traits name. */
VkResult survey_create_device(const struct survey *survey, uint32_t trait_bits, VkDevice *device);

#endif
