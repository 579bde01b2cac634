#include "device/vulkan/pipeline.h"

#include "device/gpu/memory.h"
#include "device/gpu/staging.h"
#include "toolchain/cache.h"

#include <stdlib.h>
#include <string.h>

/* Some drivers crash on more, and none is known to give less. */
#define MOST_PRIVATE_BYTES (128 * KIB)

enum {
    SPIRV_HEADER_WORDS = 5,
    SPIRV_CAPABILITY = 2 << 16 | 17,
    FIRST_SUB_GROUP_CAPABILITY = 61,
    LAST_SUB_GROUP_CAPABILITY = 68
};

struct pipeline {
    struct pipeline *next;
    struct specialisation specialisation;
    VkPipeline handle;
};

static gpu_result upload_tables(struct gpu *gpu, struct vulkan_code *code, const char *product)
{
    const struct vulkan_kernel *kernel = &code->kernel;
    struct region region = {kernel->tables.bytes, 1, 1};
    code->tables = gpu_allocate(&gpu->base.device, region.row_bytes, gpu->base.description.shares_memory);
    char *contents = code->tables ? malloc(region.row_bytes) : NULL;
    if (!contents)
        return GPU_OUT_OF_MEMORY;
    code->tables_address = memory_address(vulkan_gpu_of(gpu), code->tables);
    memcpy(contents, product + kernel->tables.offset, region.row_bytes);
    for (uint32_t at = 0, offset; at < kernel->relocations.bytes; at += sizeof offset) {
        uint64_t pointer;
        memcpy(&offset, product + kernel->relocations.offset + at, sizeof offset);
        memcpy(&pointer, contents + offset, sizeof pointer);
        pointer += code->tables_address;
        memcpy(contents + offset, &pointer, sizeof pointer);
    }
    gpu_result result =
        copy_and_wait(gpu, (struct copy_work){packed(code->tables, region), packed(contents, region), region});
    free(contents);
    return result;
}

bool code_load(struct gpu_variant *variant, const char *product, struct text *log)
{
    struct vulkan_kernel kernel;
    memcpy(&kernel, product, sizeof kernel);
    if (kernel.private_bytes > MOST_PRIVATE_BYTES) {
        text_print(log,
                   "error: kernel %s needs %u bytes of private memory, but a GPU behind Vulkan gives at most %zu\n",
                   variant->base.request.name, kernel.private_bytes, MOST_PRIVATE_BYTES);
        return false;
    }
    struct vulkan_code *code = variant->code = calloc(1, sizeof *code + kernel.spirv.bytes);
    if (!code)
        return false;
    code->kernel = kernel;
    memcpy(code->spirv, product + kernel.spirv.offset, kernel.spirv.bytes);
    gpu_result result = kernel.tables.bytes ? upload_tables(variant->gpu, code, product) : GPU_SUCCESS;
    if (result == GPU_SUCCESS)
        return true;
    text_print(log, "error: cannot load the constants of kernel %s: %s\n", variant->base.request.name,
               vulkan_describe(result).text);
    code_unload(variant->gpu, code);
    return false;
}

void code_unload(struct gpu *gpu, void *handle)
{
    struct vulkan_code *code = handle;
    for (struct pipeline *pipeline = code->pipelines, *next; pipeline; pipeline = next) {
        next = pipeline->next;
        vulkan_gpu_of(gpu)->vk.DestroyPipeline(vulkan_gpu_of(gpu)->device, pipeline->handle, NULL);
        free(pipeline);
    }
    if (code->tables)
        gpu_release(&gpu->base.device, code->tables);
    free(code);
}

VkPipeline pipeline_find(const struct vulkan_code *code, struct specialisation specialisation)
{
    for (const struct pipeline *pipeline = code->pipelines; pipeline; pipeline = pipeline->next)
        if (pipeline->specialisation.threads == specialisation.threads &&
            pipeline->specialisation.local_units == specialisation.local_units)
            return pipeline->handle;
    return VK_NULL_HANDLE;
}

/* Otherwise the driver may choose their size. A module's capabilities come first. */
static bool uses_sub_groups(const struct vulkan_code *code)
{
    for (const uint32_t *words = code->spirv + SPIRV_HEADER_WORDS; words[0] == SPIRV_CAPABILITY; words += 2)
        if (words[1] >= FIRST_SUB_GROUP_CAPABILITY && words[1] <= LAST_SUB_GROUP_CAPABILITY)
            return true;
    return false;
}

static VkResult compile(struct vulkan_gpu *gpu, const struct vulkan_code *code, VkPipelineCache cache,
                        struct pipeline *pipeline)
{
    static const VkSpecializationMapEntry entries[] = {
        {VULKAN_BLOCK_THREADS, offsetof(struct specialisation, threads), sizeof(uint32_t)},
        {VULKAN_LOCAL_UNITS, offsetof(struct specialisation, local_units), sizeof(uint32_t)},
    };
    VkSpecializationInfo constants = {ARRAY_LENGTH(entries), entries, sizeof pipeline->specialisation,
                                      &pipeline->specialisation};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL,
        gpu->survey.traits.sub_group_size};
    VkComputePipelineCreateInfo request = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                     .pName = "main",
                                                     .pSpecializationInfo = &constants},
                                           .layout = gpu->layout};
    if (gpu->survey.must_pin_sub_groups && uses_sub_groups(code)) {
        request.stage.pNext = &size;
        if (gpu->survey.can_fill_sub_groups && pipeline->specialisation.threads % size.requiredSubgroupSize == 0)
            request.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    }
    VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = code->kernel.spirv.bytes,
                                       .pCode = code->spirv};
    VkResult result = gpu->vk.CreateShaderModule(gpu->device, &module, NULL, &request.stage.module);
    if (result != VK_SUCCESS)
        return result;
    result = gpu->vk.CreateComputePipelines(gpu->device, cache, 1, &request, NULL, &pipeline->handle);
    gpu->vk.DestroyShaderModule(gpu->device, request.stage.module, NULL);
    return result;
}

static struct digest key_of(const struct vulkan_gpu *gpu, const struct vulkan_code *code,
                            struct specialisation specialisation)
{
    const VkPhysicalDeviceProperties *properties = &gpu->survey.properties;
    const uint32_t numbers[] = {properties->vendorID, properties->deviceID, properties->driverVersion,
                                specialisation.threads, specialisation.local_units};
    struct digest key = {0};
    digest_add(&key, properties->pipelineCacheUUID, VK_UUID_SIZE);
    digest_add(&key, numbers, sizeof numbers);
    digest_add(&key, code->spirv, code->kernel.spirv.bytes);
    return key;
}

/* A driver that keeps nothing gives only the header. */
static void save_cache(struct vulkan_gpu *gpu, VkPipelineCache cache, struct digest key)
{
    struct text entry[JOB_OUTPUT_COUNT] = {0};
    size_t size = 0;
    if (gpu->vk.GetPipelineCacheData(gpu->device, cache, &size, NULL) != VK_SUCCESS ||
        size <= sizeof(VkPipelineCacheHeaderVersionOne))
        return;
    char *data = text_extend(&entry[JOB_PRODUCT], size);
    if (data && gpu->vk.GetPipelineCacheData(gpu->device, cache, &size, data) == VK_SUCCESS) {
        text_truncate(&entry[JOB_PRODUCT], size);
        cache_store(key, entry);
    }
    text_free(&entry[JOB_PRODUCT]);
}

/* Not every driver has a cache on disk of its own. */
static VkResult compile_through_cache(struct vulkan_gpu *gpu, const struct vulkan_code *code, struct pipeline *pipeline)
{
    struct digest key = key_of(gpu, code, pipeline->specialisation);
    struct text entry[JOB_OUTPUT_COUNT] = {0};
    bool is_cached = cache_load(key, entry);
    VkPipelineCacheCreateInfo request = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                         .initialDataSize = entry[JOB_PRODUCT].size,
                                         .pInitialData = entry[JOB_PRODUCT].data};
    VkPipelineCache cache;
    if (gpu->vk.CreatePipelineCache(gpu->device, &request, NULL, &cache) != VK_SUCCESS)
        cache = VK_NULL_HANDLE;
    VkResult result = compile(gpu, code, cache, pipeline);
    if (result == VK_SUCCESS && cache && !is_cached)
        save_cache(gpu, cache, key);
    gpu->vk.DestroyPipelineCache(gpu->device, cache, NULL);
    for (int output = 0; output < JOB_OUTPUT_COUNT; output++)
        text_free(&entry[output]);
    return result;
}

static gpu_result add_pipeline(struct vulkan_gpu *gpu, struct vulkan_code *code, struct specialisation specialisation)
{
    struct pipeline *pipeline = malloc(sizeof *pipeline);
    if (!pipeline)
        return GPU_OUT_OF_MEMORY;
    *pipeline = (struct pipeline){.next = code->pipelines, .specialisation = specialisation};
    VkResult result = compile_through_cache(gpu, code, pipeline);
    if (result == VK_SUCCESS)
        code->pipelines = pipeline;
    else
        free(pipeline);
    return result_of(result);
}

gpu_result pipeline_provide(struct vulkan_gpu *gpu, struct vulkan_code *code, struct specialisation specialisation)
{
    if (pipeline_find(code, specialisation))
        return GPU_SUCCESS;
    slow_lock_take(&code->compiling);
    gpu_result result = pipeline_find(code, specialisation) ? GPU_SUCCESS : add_pipeline(gpu, code, specialisation);
    slow_lock_give(&code->compiling);
    return result;
}
