/* Finding GPUs, their descriptions and their table of operations. */
#include "device/gpu/program.h"
#include "device/gpu/stream.h"
#include "device/reported_memory.h"
#include "device/vulkan/traits.h"
#include "os/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_LISTED 32
#define GPU_CACHE_LINE 64
#define MAX_BLOCK_DEPTH 64

/* Vulkan tells these only through some makers' extensions, or not at all. */
#define UNITS_IF_INTEGRATED 8
#define UNITS_IF_DISCRETE 32
#define CACHE_FOR_A_UNIT (64 * KIB)
#define MEGAHERTZ 1000

/* For the driver, the stacks of threads and the display. */
#define KEPT_SHARE_OF_MEMORY 8

/* The strictest watchdogs, Linux's for Adreno and Mali, allow 500. */
#define USUAL_PART_MILLISECONDS 150

static const struct {
    uint32_t id;
    const char *name;
} vendors[] = {
    {AMD_VENDOR_ID, "Advanced Micro Devices, Inc."},
    {0x1010, "Imagination Technologies"},
    {0x106b, "Apple"},
    {NVIDIA_VENDOR_ID, "NVIDIA Corporation"},
    {0x13b5, "ARM"},
    {0x14e4, "Broadcom"},
    {0x5143, "QUALCOMM"},
    {0x8086, "Intel(R) Corporation"},
    {VK_VENDOR_ID_MESA, "Mesa"},
};

static cl_uint clock_frequency(const struct device *device)
{
    (void)device;
    return MEGAHERTZ;
}

static const struct device_operations operations = {
    .submit = stream_submit,
    .help = stream_help,
    .open_program = gpu_open_program,
    .close_program = gpu_close_program,
    .prepare_launch = gpu_prepare_launch,
    .clock_frequency = clock_frequency,
    .gpu = &gpu_common_operations,
};

static const char *vendor_name(uint32_t id)
{
    for (size_t index = 0; index < ARRAY_LENGTH(vendors); index++)
        if (vendors[index].id == id)
            return vendors[index].name;
    return "Unknown";
}

static cl_uint count_compute_units(const struct survey *survey)
{
    if (survey->compute_units)
        return survey->compute_units;
    switch (survey->properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return os_allowance().core_count;
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return UNITS_IF_DISCRETE;
    default: return UNITS_IF_INTEGRATED;
    }
}

static size_t usable_memory(const struct survey *survey, bool is_integrated)
{
    size_t own = heap_size_for(&survey->memory, FOR_GPU);
    if (!is_integrated)
        return own;
    return min_size(max_size(own, heap_size_for(&survey->memory, FOR_BOTH)), os_allowance().memory / 4 * 3);
}

static void describe(struct vulkan_gpu *gpu)
{
    const struct survey *survey = &gpu->survey;
    const VkPhysicalDeviceProperties *properties = &survey->properties;
    bool is_integrated = properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU ||
                         properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    is_integrated &= !is_withheld("host_memory");
    gpu->common.base.description =
        (struct gpu_description){.is_integrated = is_integrated,
                                 .shares_memory = is_integrated && heap_size_for(&survey->memory, FOR_BOTH),
                                 .bus = survey->bus};
    size_t memory = reported_memory(usable_memory(survey, is_integrated));
    struct device_description *description = &gpu->common.base.device.description;
    *description = (struct device_description){
        .type = CL_DEVICE_TYPE_GPU,
        .vendor = vendor_name(properties->vendorID),
        .vendor_id = properties->vendorID,
        .target = &gpu->target.target,
        .capabilities = &gpu->target.capabilities,
        .compute_units = count_compute_units(survey),
        .max_group_size = survey->traits.most_threads,
        .max_group_depth = min_size(properties->limits.maxComputeWorkGroupSize[2], MAX_BLOCK_DEPTH),
        .cache_line_size = GPU_CACHE_LINE,
        .cache_size = count_compute_units(survey) * CACHE_FOR_A_UNIT,
        .global_memory_size = memory,
        .max_allocation_size =
            min_size(memory - memory / KEPT_SHARE_OF_MEMORY, survey->largest_allocation - 4 * CHUNK_SLACK) / MIB * MIB,
        .local_memory_size = properties->limits.maxComputeSharedMemorySize / VULKAN_LOCAL_UNIT * VULKAN_LOCAL_UNIT,
    };
    snprintf(description->name, sizeof description->name, "%.*s", (int)sizeof description->name - 1,
             properties->deviceName);
    memcpy(description->uuid, survey->uuid, sizeof description->uuid);
    gpu->longest_submission =
        environment_number("CLARION_VULKAN_MILLISECONDS", 0, 1000000, USUAL_PART_MILLISECONDS) * 1000000;
    gpu->common.backend = &vulkan_backend;
    gpu->common.base.device.operations = &operations;
}

/* Two drivers may serve one GPU, and need not give it one UUID. */
static bool is_same_gpu(const struct survey *survey, struct device *other)
{
    const cl_device_pci_bus_info_khr *bus = &as_gpu(other)->description.bus;
    if (survey->has_bus && is_offered(other->description.capabilities->api_extensions, "cl_khr_pci_bus_info"))
        return memcmp(&survey->bus, bus, sizeof *bus) == 0;
    return memcmp(survey->uuid, other->description.uuid, VK_UUID_SIZE) == 0;
}

/* Whoever hides a GPU from CUDA means that programs are not to use it. */
static bool is_hidden(const struct survey *survey, struct device *const *offered, unsigned count)
{
    if (gpu_drivers() == GPU_DRIVER_VULKAN)
        return false;
    for (unsigned index = 0; index < count; index++)
        if (is_same_gpu(survey, offered[index]))
            return true;
    return survey->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ||
           (survey->properties.vendorID == NVIDIA_VENDOR_ID && environment_is_set("CUDA_VISIBLE_DEVICES") &&
            cuda_is_installed());
}

/* Some random kernels that are right on lavapipe come out wrong there, for a reason that is not known. */
static bool is_nvidias_driver(const struct survey *survey)
{
    VkPhysicalDeviceDriverProperties driver = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
    if (survey->properties.vendorID != NVIDIA_VENDOR_ID)
        return false;
    if (survey->properties.apiVersion >= VK_API_VERSION_1_2)
        vulkan.GetPhysicalDeviceProperties2(survey->handle, &all);
    return !driver.driverID || driver.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
}

/* Once it is registered, a GPU stays, even if it is not offered. */
static struct device *open_gpu(const struct survey *survey)
{
    struct vulkan_gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return NULL;
    gpu->survey = *survey;
    describe(gpu);
    if (!gpu_register(&gpu->common)) {
        free(gpu);
        return NULL;
    }
    struct obstacle obstacle = settle_traits(gpu);
    if (!*obstacle.text)
        return &gpu->common.base.device;
    gpu_leave_out(survey->properties.deviceName, obstacle.text);
    return NULL;
}

/* Discrete GPUs come first, so that one is the default device. */
static int rank_of(VkPhysicalDevice handle)
{
    VkPhysicalDeviceProperties properties;
    vulkan.GetPhysicalDeviceProperties(handle, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
        return 0;
    return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 2 : 1;
}

unsigned vulkan_devices_open(struct device *devices[MAX_GPUS], unsigned count)
{
    VkPhysicalDevice handles[MOST_LISTED];
    uint32_t listed = MOST_LISTED;
    if (!(gpu_drivers() & GPU_DRIVER_VULKAN) || !vulkan_library_open() ||
        vulkan.EnumeratePhysicalDevices(vulkan.instance, &listed, handles) < 0)
        return count;
    for (int rank = 0; rank < 3; rank++) {
        for (uint32_t index = 0; index < listed && count < MAX_GPUS; index++) {
            struct survey survey;
            if (rank_of(handles[index]) != rank)
                continue;
            const char *obstacle = survey_take(handles[index], &survey);
            if (is_hidden(&survey, devices, count))
                continue;
            if (!obstacle && gpu_drivers() != GPU_DRIVER_VULKAN && is_nvidias_driver(&survey))
                obstacle = "some kernels give wrong results through NVIDIA's own Vulkan driver";
            if (obstacle)
                gpu_leave_out(survey.properties.deviceName, obstacle);
            else
                count += (devices[count] = open_gpu(&survey)) != NULL;
        }
    }
    return count;
}
