#include "device/vulkan/survey.h"

#include "device/gpu.h"

#include "util/numbers.h"

#include <stdlib.h>
#include <string.h>

/* The headers of Debian 12 are older than this extension. */
#define FMA_FEATURES_TYPE ((VkStructureType)1000579000)
struct fma_features {
    VkStructureType sType;
    void *pNext;
    VkBool32 half, single, twofold;
};

#define MOST_FAMILIES 16
#define NEVER UINT32_MAX

/* Each row: our name, Vulkan's, and the version whose core has it. */
#define EXTENSIONS(ROW)                                                                                                \
    ROW(ADDRESSES, "VK_KHR_buffer_device_address", VK_API_VERSION_1_2)                                                 \
    ROW(SMALL_TYPES, "VK_KHR_shader_float16_int8", VK_API_VERSION_1_2)                                                 \
    ROW(STORAGE_8, "VK_KHR_8bit_storage", VK_API_VERSION_1_2)                                                          \
    ROW(ATOMICS_64, "VK_KHR_shader_atomic_int64", VK_API_VERSION_1_2)                                                  \
    ROW(FLOAT_CONTROLS, "VK_KHR_shader_float_controls", VK_API_VERSION_1_2)                                            \
    ROW(MEMORY_MODEL, "VK_KHR_vulkan_memory_model", VK_API_VERSION_1_2)                                                \
    ROW(SPIRV_1_4, "VK_KHR_spirv_1_4", VK_API_VERSION_1_2)                                                             \
    ROW(SIZE_CONTROL, "VK_EXT_subgroup_size_control", VK_API_VERSION_1_3)                                              \
    ROW(BUFFER_LIMIT, "VK_KHR_maintenance4", VK_API_VERSION_1_3)                                                       \
    ROW(FLOAT_ATOMICS, "VK_EXT_shader_atomic_float", NEVER)                                                            \
    ROW(EXPLICIT_LAYOUT, "VK_KHR_workgroup_memory_explicit_layout", NEVER)                                             \
    ROW(FMA, "VK_KHR_shader_fma", NEVER)                                                                               \
    ROW(HOST_MEMORY, "VK_EXT_external_memory_host", NEVER)                                                             \
    ROW(BUS, "VK_EXT_pci_bus_info", NEVER)                                                                             \
    ROW(NVIDIA_CORES, "VK_NV_shader_sm_builtins", NEVER)                                                               \
    ROW(AMD_CORES, "VK_AMD_shader_core_properties2", NEVER)                                                            \
    ROW(ARM_CORES, "VK_ARM_shader_core_builtins", NEVER)

#define EXTENSION_ID(id, name, version) EXTENSION_##id,
#define EXTENSION_ROW(id, name, version) {name, version},
enum extension { EXTENSIONS(EXTENSION_ID) EXTENSION_COUNT };
#define FIRST_ONLY_QUERIED EXTENSION_BUS
static const struct {
    const char *name;
    uint32_t core_version;
} extensions[] = {EXTENSIONS(EXTENSION_ROW)};

struct features {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDevice16BitStorageFeatures storage_16;
    VkPhysicalDeviceBufferDeviceAddressFeatures addresses;
    VkPhysicalDeviceShaderFloat16Int8Features small_types;
    VkPhysicalDevice8BitStorageFeatures storage_8;
    VkPhysicalDeviceShaderAtomicInt64Features atomics_64;
    VkPhysicalDeviceVulkanMemoryModelFeatures memory_model;
    VkPhysicalDeviceSubgroupSizeControlFeatures size_control;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_atomics;
    VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR layout;
    struct fma_features fma;
};

struct properties {
    VkPhysicalDeviceProperties2 core;
    VkPhysicalDeviceIDProperties identity;
    VkPhysicalDeviceSubgroupProperties sub_groups;
    VkPhysicalDeviceMaintenance3Properties allocations;
    VkPhysicalDeviceMaintenance4Properties buffers;
    VkPhysicalDeviceFloatControlsProperties floats;
    VkPhysicalDeviceSubgroupSizeControlProperties sizes;
    VkPhysicalDeviceExternalMemoryHostPropertiesEXT host_memory;
    VkPhysicalDevicePCIBusInfoPropertiesEXT bus;
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia;
    VkPhysicalDeviceShaderCoreProperties2AMD amd;
    VkPhysicalDeviceShaderCoreBuiltinsPropertiesARM arm;
};

static bool has(const struct survey *survey, enum extension extension)
{
    return survey->listed_extensions >> extension & 1 ||
           min_size(survey->properties.apiVersion, vulkan.version) >= extensions[extension].core_version;
}

static bool list_extensions(struct survey *survey)
{
    uint32_t count = 0;
    if (vulkan.EnumerateDeviceExtensionProperties(survey->handle, NULL, &count, NULL) != VK_SUCCESS)
        return false;
    VkExtensionProperties *list = calloc(count + 1, sizeof *list);
    bool is_listed = list && vulkan.EnumerateDeviceExtensionProperties(survey->handle, NULL, &count, list) >= 0;
    for (uint32_t index = 0; is_listed && index < count; index++)
        for (unsigned extension = 0; extension < EXTENSION_COUNT; extension++)
            if (strcmp(list[index].extensionName, extensions[extension].name) == 0)
                survey->listed_extensions |= 1U << extension;
    free(list);
    return is_listed;
}

static void chain(void **next, bool is_known, void *part, VkStructureType type)
{
    if (!is_known)
        return;
    memcpy(part, &type, sizeof type);
    memcpy((char *)part + offsetof(VkBaseOutStructure, pNext), (void *)next, sizeof *next);
    *next = part;
}

#define CHAIN(is_known, member, type)                                                                                  \
    chain(&all->core.pNext, is_known, &all->member, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type)

static void chain_features(const struct survey *survey, struct features *all)
{
    all->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    CHAIN(true, storage_16, 16BIT_STORAGE_FEATURES);
    CHAIN(has(survey, EXTENSION_ADDRESSES), addresses, BUFFER_DEVICE_ADDRESS_FEATURES);
    CHAIN(has(survey, EXTENSION_SMALL_TYPES), small_types, SHADER_FLOAT16_INT8_FEATURES);
    CHAIN(has(survey, EXTENSION_STORAGE_8), storage_8, 8BIT_STORAGE_FEATURES);
    CHAIN(has(survey, EXTENSION_ATOMICS_64), atomics_64, SHADER_ATOMIC_INT64_FEATURES);
    CHAIN(has(survey, EXTENSION_MEMORY_MODEL), memory_model, VULKAN_MEMORY_MODEL_FEATURES);
    CHAIN(has(survey, EXTENSION_SIZE_CONTROL), size_control, SUBGROUP_SIZE_CONTROL_FEATURES);
    CHAIN(has(survey, EXTENSION_FLOAT_ATOMICS), float_atomics, SHADER_ATOMIC_FLOAT_FEATURES_EXT);
    CHAIN(has(survey, EXTENSION_EXPLICIT_LAYOUT), layout, WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR);
    chain(&all->core.pNext, has(survey, EXTENSION_FMA), &all->fma, FMA_FEATURES_TYPE);
}

static void chain_properties(const struct survey *survey, struct properties *all)
{
    all->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
    CHAIN(true, identity, ID_PROPERTIES);
    CHAIN(true, sub_groups, SUBGROUP_PROPERTIES);
    CHAIN(true, allocations, MAINTENANCE_3_PROPERTIES);
    CHAIN(has(survey, EXTENSION_BUFFER_LIMIT), buffers, MAINTENANCE_4_PROPERTIES);
    CHAIN(has(survey, EXTENSION_FLOAT_CONTROLS), floats, FLOAT_CONTROLS_PROPERTIES);
    CHAIN(has(survey, EXTENSION_SIZE_CONTROL), sizes, SUBGROUP_SIZE_CONTROL_PROPERTIES);
    CHAIN(has(survey, EXTENSION_HOST_MEMORY), host_memory, EXTERNAL_MEMORY_HOST_PROPERTIES_EXT);
    CHAIN(has(survey, EXTENSION_BUS), bus, PCI_BUS_INFO_PROPERTIES_EXT);
    CHAIN(has(survey, EXTENSION_NVIDIA_CORES), nvidia, SHADER_SM_BUILTINS_PROPERTIES_NV);
    CHAIN(has(survey, EXTENSION_AMD_CORES), amd, SHADER_CORE_PROPERTIES_2_AMD);
    CHAIN(has(survey, EXTENSION_ARM_CORES), arm, SHADER_CORE_BUILTINS_PROPERTIES_ARM);
}

static uint32_t bit_if(bool holds, enum vulkan_trait trait)
{
    return holds ? trait : 0;
}

static uint32_t feature_traits(const struct survey *survey, const struct features *all)
{
    const VkPhysicalDeviceFeatures *core = &all->core.features;
    bool has_small_integers = all->small_types.shaderInt8 && core->shaderInt16;
    return bit_if(core->shaderFloat64, VULKAN_FLOAT_64) |
           bit_if(all->storage_8.storageBuffer8BitAccess && all->small_types.shaderInt8, VULKAN_STORAGE_8) |
           bit_if(all->storage_16.storageBuffer16BitAccess && core->shaderInt16, VULKAN_STORAGE_16) |
           bit_if(all->atomics_64.shaderBufferInt64Atomics && all->atomics_64.shaderSharedInt64Atomics,
                  VULKAN_ATOMICS_64) |
           bit_if(all->float_atomics.shaderBufferFloat32AtomicAdd && all->float_atomics.shaderSharedFloat32AtomicAdd,
                  VULKAN_FLOAT_ADDITION) |
           bit_if(has(survey, EXTENSION_SPIRV_1_4) && has_small_integers && all->layout.workgroupMemoryExplicitLayout &&
                      all->layout.workgroupMemoryExplicitLayout8BitAccess &&
                      all->layout.workgroupMemoryExplicitLayout16BitAccess,
                  VULKAN_EXPLICIT_LAYOUT) |
           bit_if(all->memory_model.vulkanMemoryModel && all->memory_model.vulkanMemoryModelDeviceScope,
                  VULKAN_MEMORY_MODEL) |
           bit_if(all->fma.single && (all->fma.twofold || !core->shaderFloat64), VULKAN_FUSED_EXTENSION);
}

/* Some GPUs have one setting for halves and doubles, which does no harm if both want the same. */
static bool leaves_halves_free(VkShaderFloatControlsIndependence independence, bool doubles_agree)
{
    return independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL ||
           (independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY && doubles_agree);
}

static uint32_t float_traits(const VkPhysicalDeviceFloatControlsProperties *floats, const struct features *features)
{
    bool lacks_doubles = !features->core.features.shaderFloat64;
    bool are_apart = floats->denormBehaviorIndependence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
    bool rounds = floats->shaderRoundingModeRTEFloat32 && (lacks_doubles || floats->shaderRoundingModeRTEFloat64);
    bool has_halves =
        features->small_types.shaderFloat16 && floats->shaderSignedZeroInfNanPreserveFloat16 &&
        floats->shaderDenormPreserveFloat16 && floats->shaderRoundingModeRTEFloat16 &&
        leaves_halves_free(floats->denormBehaviorIndependence, lacks_doubles || floats->shaderDenormPreserveFloat64) &&
        leaves_halves_free(floats->roundingModeIndependence, rounds);
    return bit_if(has_halves, VULKAN_FLOAT_16) | bit_if(rounds, VULKAN_ROUNDS_TO_EVEN) |
           bit_if(floats->shaderSignedZeroInfNanPreserveFloat32 &&
                      (lacks_doubles || floats->shaderSignedZeroInfNanPreserveFloat64),
                  VULKAN_KEEPS_SPECIALS) |
           bit_if(floats->shaderDenormPreserveFloat32 && are_apart, VULKAN_DENORMALS_32) |
           bit_if(floats->shaderDenormPreserveFloat64 && are_apart && !lacks_doubles, VULKAN_DENORMALS_64);
}

/* A GPU that can be narrower than half a warp divides one file of registers among its lanes, so 32 would spill. */
static uint32_t choose_sub_group_size(const VkPhysicalDeviceSubgroupSizeControlProperties *sizes)
{
    size_t wish = sizes->minSubgroupSize < WARP_SIZE / 2 ? WARP_SIZE / 2 : WARP_SIZE;
    return (uint32_t)min_size(max_size(wish, sizes->minSubgroupSize), sizes->maxSubgroupSize);
}

static void survey_groups(struct survey *survey, const struct features *features, const struct properties *all)
{
    const VkSubgroupFeatureFlags needed =
        VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    const VkPhysicalDeviceLimits *limits = &survey->properties.limits;
    size_t threads = min_size(min_size(limits->maxComputeWorkGroupInvocations, MAX_GPU_GROUP_SIZE),
                              min_size(limits->maxComputeWorkGroupSize[0], limits->maxComputeWorkGroupSize[1]));
    uint32_t size = all->sub_groups.subgroupSize;
    bool varies = all->sizes.minSubgroupSize != all->sizes.maxSubgroupSize;
    bool can_pin = features->size_control.subgroupSizeControl &&
                   all->sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT;
    bool has_any = (all->sub_groups.supportedOperations & needed) == needed &&
                   all->sub_groups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT && size > 1 && (!varies || can_pin);
    if (has_any && varies) {
        size = choose_sub_group_size(&all->sizes);
        threads = min_size(threads, (size_t)size * all->sizes.maxComputeWorkgroupSubgroups);
        survey->must_pin_sub_groups = true;
        survey->can_fill_sub_groups = features->size_control.computeFullSubgroups;
    }
    survey->traits.bits |= bit_if(has_any, VULKAN_SUB_GROUPS);
    survey->traits.sub_group_size = (uint16_t)(has_any ? size : 1);
    survey->traits.most_threads = (uint16_t)power_of_two_below(threads);
}

/* A family without graphics leaves the desktop its turn. */
static bool choose_family(struct survey *survey)
{
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES;
    vulkan.GetPhysicalDeviceQueueFamilyProperties(survey->handle, &count, families);
    int best = 0;
    for (uint32_t index = 0; index < count; index++) {
        const VkQueueFamilyProperties *family = &families[index];
        int merit = 1 + 2 * (family->timestampValidBits != 0) + !(family->queueFlags & VK_QUEUE_GRAPHICS_BIT);
        if (!(family->queueFlags & VK_QUEUE_COMPUTE_BIT) || !family->queueCount || merit <= best)
            continue;
        best = merit;
        survey->family = index;
        survey->queue_count = (uint32_t)min_size(family->queueCount, MOST_QUEUES);
        survey->timestamp_bits = family->timestampValidBits;
    }
    return best != 0;
}

static void note_properties(struct survey *survey, const struct properties *all)
{
    memcpy(survey->uuid, all->identity.deviceUUID, VK_UUID_SIZE);
    memcpy(survey->driver_uuid, all->identity.driverUUID, VK_UUID_SIZE);
    survey->has_bus = has(survey, EXTENSION_BUS);
    survey->bus =
        (cl_device_pci_bus_info_khr){all->bus.pciDomain, all->bus.pciBus, all->bus.pciDevice, all->bus.pciFunction};
    survey->compute_units = (uint32_t)max_size(max_size(all->nvidia.shaderSMCount, all->amd.activeComputeUnitCount),
                                               all->arm.shaderCoreCount);
    survey->largest_allocation = all->allocations.maxMemoryAllocationSize;
    if (all->buffers.maxBufferSize && all->buffers.maxBufferSize < survey->largest_allocation)
        survey->largest_allocation = all->buffers.maxBufferSize;
    survey->import_alignment = all->host_memory.minImportedHostPointerAlignment;
}

const char *survey_take(VkPhysicalDevice handle, struct survey *survey)
{
    *survey = (struct survey){.handle = handle};
    vulkan.GetPhysicalDeviceProperties(handle, &survey->properties);
    if (survey->properties.apiVersion < VK_API_VERSION_1_1)
        return "its driver has only Vulkan 1.0";
    if (!list_extensions(survey))
        return "its driver does not list its extensions";
    struct features features = {0};
    struct properties properties = {0};
    chain_features(survey, &features);
    chain_properties(survey, &properties);
    vulkan.GetPhysicalDeviceFeatures2(handle, &features.core);
    vulkan.GetPhysicalDeviceProperties2(handle, &properties.core);
    vulkan.GetPhysicalDeviceMemoryProperties(handle, &survey->memory);
    note_properties(survey, &properties);
    survey->traits.bits = feature_traits(survey, &features) | float_traits(&properties.floats, &features);
    /* lavapipe misrounds only on some CPUs. That is not measured, since hosts may share a cached verdict. */
    survey->traits.bits |=
        bit_if(survey->properties.vendorID == VK_VENDOR_ID_MESA, VULKAN_LOADS_WHEN_IDLE | VULKAN_MISROUNDS_64);
    bool has_many = survey->properties.vendorID == NVIDIA_VENDOR_ID || survey->properties.vendorID == AMD_VENDOR_ID;
    survey->traits.bits |= bit_if(!has_many, VULKAN_FEW_REGISTERS);
    survey_groups(survey, &features, &properties);
    if (!features.addresses.bufferDeviceAddress)
        return "its driver has no buffer device addresses";
    if (!features.core.features.shaderInt64)
        return "its driver has no 64-bit integers";
    return choose_family(survey) ? NULL : "it has no queue that computes";
}

static void choose_features(const struct survey *survey, uint32_t bits, struct features *all)
{
    VkBool32 has_doubles = (bits & VULKAN_FLOAT_64) != 0;
    all->addresses.bufferDeviceAddress = all->core.features.shaderInt64 = VK_TRUE;
    all->core.features.shaderFloat64 = has_doubles;
    all->small_types.shaderFloat16 = (bits & VULKAN_FLOAT_16) != 0;
    all->small_types.shaderInt8 = (bits & (VULKAN_STORAGE_8 | VULKAN_EXPLICIT_LAYOUT)) != 0;
    all->core.features.shaderInt16 = (bits & (VULKAN_STORAGE_16 | VULKAN_EXPLICIT_LAYOUT)) != 0;
    all->storage_8.storageBuffer8BitAccess = (bits & VULKAN_STORAGE_8) != 0;
    all->storage_16.storageBuffer16BitAccess = (bits & VULKAN_STORAGE_16) != 0;
    all->atomics_64.shaderBufferInt64Atomics = all->atomics_64.shaderSharedInt64Atomics =
        (bits & VULKAN_ATOMICS_64) != 0;
    all->float_atomics.shaderBufferFloat32AtomicAdd = all->float_atomics.shaderSharedFloat32AtomicAdd =
        (bits & VULKAN_FLOAT_ADDITION) != 0;
    all->layout.workgroupMemoryExplicitLayout = all->layout.workgroupMemoryExplicitLayout8BitAccess =
        all->layout.workgroupMemoryExplicitLayout16BitAccess = (bits & VULKAN_EXPLICIT_LAYOUT) != 0;
    all->memory_model.vulkanMemoryModel = all->memory_model.vulkanMemoryModelDeviceScope =
        (bits & VULKAN_MEMORY_MODEL) != 0;
    all->fma.single = (bits & VULKAN_FUSED_EXTENSION) != 0;
    all->fma.twofold = all->fma.single && has_doubles;
    all->size_control.subgroupSizeControl = survey->must_pin_sub_groups;
    all->size_control.computeFullSubgroups = survey->can_fill_sub_groups;
}

VkResult survey_create_device(const struct survey *survey, uint32_t trait_bits, VkDevice *device)
{
    struct features features = {0};
    chain_features(survey, &features);
    choose_features(survey, trait_bits, &features);
    const char *names[EXTENSION_COUNT];
    uint32_t count = 0;
    for (unsigned extension = 0; extension < FIRST_ONLY_QUERIED; extension++)
        if (survey->listed_extensions >> extension & 1)
            names[count++] = extensions[extension].name;
    static const float priorities[MOST_QUEUES] = {0.5F, 0.5F, 0.5F, 0.5F};
    VkDeviceQueueCreateInfo queues = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = survey->family,
                                      .queueCount = survey->queue_count,
                                      .pQueuePriorities = priorities};
    VkDeviceCreateInfo request = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features.core,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queues,
                                  .enabledExtensionCount = count,
                                  .ppEnabledExtensionNames = names};
    return vulkan.CreateDevice(survey->handle, &request, NULL, device);
}
