#include "device/vulkan/traits.h"

#include "os/clock.h"
#include "toolchain/cache.h"
#include "toolchain/tools.h"
#include "util/environment.h"

#include <string.h>

/* A driver that crashes in the self-test takes the program with it. But an impatient user also leaves a test
 * unfinished, and programs may start together. */
#define MOST_UNFINISHED_TESTS 3
#define LONGEST_TEST_NANOSECONDS 30000000000

#define MEASURED_TRAITS                                                                                                \
    (VULKAN_FUSES_32 | VULKAN_FUSES_64 | VULKAN_EXACT_32 | VULKAN_EXACT_64 | VULKAN_TEXTURES | VULKAN_FILTERS_BYTES)

static const struct {
    const char *name;
    uint32_t bits;
} trait_names[] = {
    {"float_64", TRAITS_OF_DOUBLES},
    {"float_16", VULKAN_FLOAT_16},
    {"storage_8", VULKAN_STORAGE_8},
    {"storage_16", VULKAN_STORAGE_16},
    {"atomics_64", VULKAN_ATOMICS_64},
    {"float_addition", VULKAN_FLOAT_ADDITION},
    {"explicit_layout", VULKAN_EXPLICIT_LAYOUT},
    {"memory_model", VULKAN_MEMORY_MODEL},
    {"sub_groups", VULKAN_SUB_GROUPS},
    {"fused_extension", VULKAN_FUSED_EXTENSION},
    {"keeps_specials", VULKAN_KEEPS_SPECIALS},
    {"rounds_to_even", VULKAN_ROUNDS_TO_EVEN},
    {"denormals_32", VULKAN_DENORMALS_32},
    {"denormals_64", VULKAN_DENORMALS_64},
    {"fuses_32", VULKAN_FUSES_32},
    {"fuses_64", VULKAN_FUSES_64},
    {"exact_32", VULKAN_EXACT_32},
    {"exact_64", VULKAN_EXACT_64},
    {"textures", VULKAN_TEXTURES},
    {"filters_bytes", VULKAN_FILTERS_BYTES},
};

/* As the cache holds it. */
struct record {
    uint64_t unfinished_tests, first_start;
    struct verdict verdict;
};

bool is_withheld(const char *name)
{
    for (const char *word = environment_text("CLARION_VULKAN_WITHOUT"); word && *word; word += *word == ',') {
        size_t length = strcspn(word, ",");
        if ((length == strlen(name) && strncmp(word, name, length) == 0) ||
            (length == 3 && strncmp(word, "all", length) == 0))
            return true;
        word += length;
    }
    return false;
}

static uint32_t withheld_traits(void)
{
    uint32_t bits = environment_flag("CLARION_TEXTURES", true) ? 0 : VULKAN_TEXTURES;
    for (size_t index = 0; index < ARRAY_LENGTH(trait_names); index++)
        if (is_withheld(trait_names[index].name))
            bits |= trait_names[index].bits;
    return bits;
}

static void adopt_traits(struct vulkan_gpu *gpu, uint32_t bits, bool keeps_small_doubles)
{
    struct vulkan_traits traits = gpu->survey.traits;
    traits.bits = bits & VULKAN_FLOAT_64 ? bits : bits & ~(uint32_t)TRAITS_OF_DOUBLES;
    if (!(bits & VULKAN_SUB_GROUPS))
        traits.sub_group_size = 1;
    vulkan_target_init(&gpu->target, traits, (struct vulkan_facts){gpu->survey.has_bus, keeps_small_doubles});
    gpu->common.base.device.description.sub_group_size = gpu->target.target.sub_group_size;
}

/* A new compiler may write code that the driver treats differently. */
static struct digest key_of(const struct vulkan_gpu *gpu)
{
    const VkPhysicalDeviceProperties *properties = &gpu->survey.properties;
    const uint32_t numbers[] = {properties->vendorID, properties->deviceID, properties->driverVersion,
                                gpu->target.target.vulkan.bits};
    struct digest key = {0};
    struct text path = {0}, log = {0};
    find_compiler(&path, &key, &log);
    text_free(&path);
    text_free(&log);
    digest_add(&key, CLARION_VERSION, sizeof CLARION_VERSION);
    digest_add(&key, numbers, sizeof numbers);
    digest_add(&key, gpu->survey.uuid, VK_UUID_SIZE);
    digest_add(&key, gpu->survey.driver_uuid, VK_UUID_SIZE);
    digest_add(&key, properties->pipelineCacheUUID, VK_UUID_SIZE);
    digest_add(&key, properties->deviceName, strlen(properties->deviceName));
    return key;
}

/* Zeros if there is none. */
static struct record load_record(struct digest key)
{
    struct record record = {0};
    struct text entry[JOB_OUTPUT_COUNT] = {0};
    if (cache_load(key, entry) && entry[JOB_PRODUCT].size == sizeof record)
        memcpy(&record, entry[JOB_PRODUCT].data, sizeof record);
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++)
        text_free(&entry[output]);
    return record;
}

static void store_record(struct digest key, struct record record)
{
    cache_store(key, (struct text[JOB_OUTPUT_COUNT]){[JOB_PRODUCT] = {.data = (char *)&record, .size = sizeof record}});
}

static struct verdict find_verdict(struct vulkan_gpu *gpu)
{
    const char *setting = environment_text("CLARION_VULKAN_TEST");
    struct digest key = key_of(gpu);
    struct record record = setting && strcmp(setting, "again") == 0 ? (struct record){0} : load_record(key);
    if (record.verdict.is_final)
        return record.verdict;
    uint64_t now = clock_calendar_nanoseconds();
    if (record.unfinished_tests >= MOST_UNFINISHED_TESTS && now - record.first_start > LONGEST_TEST_NANOSECONDS)
        return (struct verdict){.obstacle = {"its self-test has crashed, or lost the device, several times"}};
    if (!record.unfinished_tests++)
        record.first_start = now;
    store_record(key, record);
    struct verdict verdict = self_test(gpu);
    if (!gpu->common.base.fault)
        store_record(key, (struct record){.verdict = verdict});
    return verdict;
}

struct obstacle settle_traits(struct vulkan_gpu *gpu)
{
    uint32_t allowed = ~withheld_traits();
    bool is_tested = environment_flag("CLARION_VULKAN_TEST", true);
    adopt_traits(gpu, (gpu->survey.traits.bits | (is_tested ? MEASURED_TRAITS : 0)) & allowed, false);
    if (!is_tested)
        return (struct obstacle){""};
    struct verdict verdict = find_verdict(gpu);
    adopt_traits(gpu, verdict.traits, verdict.keeps_small_doubles);
    return verdict.obstacle;
}
