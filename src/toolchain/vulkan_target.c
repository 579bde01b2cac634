#include "toolchain/vulkan_target.h"

#include "abi/extensions.h"
#include "os/thread.h"
#include "util/numbers.h"

#include <string.h>

#define DOUBLE_ATOMICS (VULKAN_FLOAT_64 | VULKAN_ATOMICS_64)
#define NEVER UINT32_MAX

/* Beside the traits. */
enum { HAS_BUS = 1 << 30, HAS_SIZES_TO_REQUIRE = 1 << 29 };

/* A GPU has what CUDA's have, but for these: the start of a name, and what that needs. */
static const struct {
    const char *start;
    uint32_t needs;
} conditions[] = {
    {"cl_khr_fp64", VULKAN_FLOAT_64},
    {"__opencl_c_fp64", VULKAN_FLOAT_64},
    {"Float64", VULKAN_FLOAT_64},
    {"cl_khr_int64_", VULKAN_ATOMICS_64},
    {"Int64Atomics", VULKAN_ATOMICS_64},
    {"__opencl_c_ext_fp64_", DOUBLE_ATOMICS},
    {"AtomicFloat64", DOUBLE_ATOMICS},
    {"cl_khr_pci_bus_info", HAS_BUS},
    {"cl_intel_required_subgroup_size", HAS_SIZES_TO_REQUIRE},
    {"cl_khr_subgroups", NEVER},          /* Unlike OpenCL 3's sub-groups, those must make progress independently. */
    {"__opencl_c_device_enqueue", NEVER}, /* Vulkan lets no running kernel talk to the host. */
    {"DeviceEnqueue", NEVER},
    {"cl_khr_kernel_clock", NEVER},
    {"__opencl_c_kernel_clock_", NEVER},
    {"SPV_KHR_shader_clock", NEVER},
    {"ShaderClockKHR", NEVER},
    {"cl_ext_buffer_device_address", NEVER}, /* These two rest on shared virtual memory. */
    {"cl_intel_unified_shared_memory", NEVER},
    {"cl_nv_", NEVER},
};

#define ONE(...) "."
_Static_assert(sizeof(LANGUAGE_EXTENSIONS(ONE)) <= MOST_OFFERS && sizeof(LANGUAGE_FEATURES(ONE)) <= MOST_OFFERS &&
                   sizeof(API_EXTENSIONS(ONE) GPU_API_EXTENSIONS(ONE)) <= MOST_OFFERS &&
                   sizeof(SPIRV_EXTENSIONS(ONE)) <= MOST_OFFERS && sizeof(SPIRV_CAPABILITIES(ONE)) <= MOST_OFFERS,
               "each list must fit, with its end");

static bool has(uint32_t bits, uint32_t needs)
{
    return (bits & needs) == needs;
}

static bool allows(uint32_t bits, const char *name)
{
    for (size_t index = 0; index < ARRAY_LENGTH(conditions); index++)
        if (strncmp(name, conditions[index].start, strlen(conditions[index].start)) == 0)
            return has(bits, conditions[index].needs);
    return true;
}

static void narrow(const struct offer **list, uint32_t bits, struct offer *kept)
{
    const struct offer *offer = *list;
    for (*list = kept; offer->name; offer++)
        if (allows(bits, offer->name))
            *kept++ = *offer;
}

static void narrow_lists(struct vulkan_target *target, uint32_t bits)
{
#define NAMED_NUMBER(name, number) {#name, number},
    static const struct offer numbers[] = {SPIRV_CAPABILITIES(NAMED_NUMBER)};
    struct capabilities *capabilities = &target->capabilities;
    narrow(&capabilities->language_extensions, bits, target->language_extensions);
    narrow(&capabilities->api_extensions, bits, target->api_extensions);
    narrow(&capabilities->language_features, bits, target->language_features);
    narrow(&capabilities->spirv_extensions, bits, target->spirv_extensions);
    capabilities->spirv_capabilities = target->spirv_capabilities;
    for (size_t index = 0, count = 0; index < ARRAY_LENGTH(numbers); index++)
        if (allows(bits, numbers[index].name))
            target->spirv_capabilities[count++] = numbers[index].version;
}

static bool fuses(uint32_t bits, enum vulkan_trait trait)
{
    return bits & (trait | VULKAN_FUSED_EXTENSION);
}

/* Doubles must have CL_FP_FMA, and the builtin is exact in any case. */
static void narrow_arithmetic(struct capabilities *capabilities, uint32_t bits, bool keeps_small_doubles)
{
    if (!(bits & VULKAN_DENORMALS_32))
        capabilities->single_arithmetic &= ~(cl_device_fp_config)CL_FP_DENORM;
    if (!fuses(bits, VULKAN_FUSES_32))
        capabilities->single_arithmetic &= ~(cl_device_fp_config)CL_FP_FMA;
    if (!(bits & VULKAN_DENORMALS_64) && !keeps_small_doubles)
        capabilities->double_arithmetic &= ~(cl_device_fp_config)CL_FP_DENORM;
    if (!(bits & VULKAN_FLOAT_64))
        capabilities->double_arithmetic = 0;
    if (!has(bits, DOUBLE_ATOMICS))
        capabilities->double_atomics = 0;
}

void vulkan_target_init(struct vulkan_target *target, struct vulkan_traits traits, struct vulkan_facts facts)
{
    uint32_t bits = traits.bits;
    unsigned sub_group_size = bits & VULKAN_SUB_GROUPS ? (unsigned)min_size(traits.sub_group_size, WARP_SIZE) : 1;
    bool has_fma = fuses(bits, VULKAN_FUSES_32) && (!(bits & VULKAN_FLOAT_64) || fuses(bits, VULKAN_FUSES_64));
    *target = (struct vulkan_target){
        .target = {VULKAN_TARGET_NAME, &target->capabilities, sub_group_size, has_fma, VULKAN_GPU, traits},
        .capabilities = cuda_capabilities};
    struct capabilities *capabilities = &target->capabilities;
    capabilities->has_inline_ptx = capabilities->has_device_queues = false;
    capabilities->sub_group_sizes &= 2 * sub_group_size - 1;
    capabilities->sub_groups_progress_apart = CL_FALSE;
    capabilities->svm = capabilities->unified_memory = capabilities->clock_scopes = 0;
    narrow_arithmetic(capabilities, bits, facts.keeps_small_doubles);
    narrow_lists(target,
                 bits | (facts.has_bus ? HAS_BUS : 0) | (capabilities->sub_group_sizes ? HAS_SIZES_TO_REQUIRE : 0));
}

static struct vulkan_target usual;

static void make_usual(void)
{
    const uint32_t bits = VULKAN_FLOAT_64 | VULKAN_STORAGE_8 | VULKAN_STORAGE_16 | VULKAN_ATOMICS_64 |
                          VULKAN_EXPLICIT_LAYOUT | VULKAN_MEMORY_MODEL | VULKAN_SUB_GROUPS | VULKAN_KEEPS_SPECIALS |
                          VULKAN_ROUNDS_TO_EVEN | VULKAN_FUSES_32 | VULKAN_FUSES_64;
    vulkan_target_init(&usual, (struct vulkan_traits){bits, WARP_SIZE, MAX_GPU_GROUP_SIZE}, (struct vulkan_facts){0});
}

const struct target *usual_vulkan_target(void)
{
    static struct os_once once;
    os_once(&once, make_usual);
    return &usual.target;
}
