#include "device/vulkan/textures.h"

#include "device/gpu/images.h"
#include "device/second_copy.h"
#include "device/vulkan/transfer.h"

#include <stdlib.h>

#define TEXTURES_SHARE_OF_MEMORY 8      /* an eighth */
#define TEXTURES_SHARE_OF_ALLOCATIONS 4 /* a quarter, of the number that the driver allows */

/* The image may have to be copied for each launch, which must not cost much more than the launch itself. */
#define BYTES_ALWAYS_WORTH_COPYING (4 * MIB)
#define BYTES_WORTH_COPYING_FOR_AN_ITEM KIB

struct texture {
    struct second_copy base;
    struct vulkan_gpu *gpu;
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    size_t bytes;
    struct place pixels; /* of the first copy */

    struct slow_lock updating;
    uint64_t writes;           /* that the last update took in */
    struct timeline *timeline; /* of that update, or NULL before the first */
    uint64_t submissions;      /* there, which end with it */
};

static struct vulkan_gpu *owner_of(const struct launch_work *launch)
{
    return vulkan_gpu_of(((const struct gpu_variant *)launch->code)->gpu);
}

static const struct gpu_kernel *kernel_of(const struct launch_work *launch)
{
    return &((const struct gpu_variant *)launch->code)->kernel;
}

static struct second_copy **slot_of(const struct launch_work *launch, struct texture_use use)
{
    return &launch->argument_memory[use.argument].second_copies->on_gpu[owner_of(launch)->common.base.index];
}

VkResult vulkan_textures_start(struct vulkan_gpu *gpu)
{
    VkDescriptorSetLayoutBinding bindings[MAX_TEXTURES];
    for (uint32_t i = 0; i < MAX_TEXTURES; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo request = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = MAX_TEXTURES,
                                               .pBindings = bindings};
    return gpu->vk.CreateDescriptorSetLayout(gpu->device, &request, NULL, &gpu->textures.layout);
}

/* Between signs, the roundings of a filter can add up to more than the Khronos tests allow. So SNORM has no format. */
static VkFormat format_of(const struct image_descriptor *image)
{
    static const VkFormat formats[TEXEL_TYPES][3] = {
        [TEXEL_UNORM_8] = {VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8B8A8_UNORM},
        [TEXEL_UNORM_16] = {VK_FORMAT_R16_UNORM, VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16B16A16_UNORM},
        [TEXEL_HALF] = {VK_FORMAT_R16_SFLOAT, VK_FORMAT_R16G16_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT},
        [TEXEL_FLOAT] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT}};
    struct texel texel = texel_of(image);
    return formats[texel.type][texel.channels / 2];
}

static bool has_format(const struct vulkan_gpu *gpu, const struct image_descriptor *image)
{
    const VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT |
                                        VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    uint32_t traits = VULKAN_TEXTURES | (texel_of(image).type == TEXEL_UNORM_8 ? VULKAN_FILTERS_BYTES : 0);
    if ((gpu->target.target.vulkan.bits & traits) != traits)
        return false;
    VkFormatProperties properties;
    vulkan.GetPhysicalDeviceFormatProperties(gpu->survey.handle, format_of(image), &properties);
    return (properties.optimalTilingFeatures & needed) == needed;
}

bool vulkan_texture_suits(struct gpu *common, const struct texture_candidate *candidate)
{
    const struct vulkan_gpu *gpu = vulkan_gpu_of(common);
    const VkPhysicalDeviceLimits *limits = &gpu->survey.properties.limits;
    const struct image_descriptor *image = &candidate->image;
    size_t longest_side = max_size(max_size((size_t)image->width, (size_t)image->height), (size_t)image->depth);
    size_t worth_copying =
        max_size(BYTES_ALWAYS_WORTH_COPYING, saturating_multiply(size_product(candidate->launch->range.global_size),
                                                                 BYTES_WORTH_COPYING_FOR_AN_ITEM));
    return candidate->memory->second_copies && candidate->memory->size <= worth_copying &&
           image->slice_pitch % image->row_pitch == 0 &&
           longest_side <= (candidate->is_volume ? limits->maxImageDimension3D : limits->maxImageDimension2D) &&
           has_format(gpu, image);
}

static void destroy_texture(struct second_copy *copy)
{
    struct texture *texture = (struct texture *)copy;
    struct vulkan_gpu *gpu = texture->gpu;
    if (!gpus_are_forked()) {
        gpu->vk.DestroyImageView(gpu->device, texture->view, NULL);
        gpu->vk.DestroyImage(gpu->device, texture->image, NULL);
        gpu->vk.FreeMemory(gpu->device, texture->memory, NULL);
    }
    gpu->textures.bytes -= texture->bytes;
    gpu->textures.count--;
    free(texture);
}

static VkExtent3D extent_of(const struct image_descriptor *image)
{
    return (VkExtent3D){(uint32_t)image->width, (uint32_t)image->height, (uint32_t)image->depth};
}

/* Vulkan leaves a handle undefined when it fails to create it. */
static bool create_image(struct texture *texture, const struct image_descriptor *pixels, bool is_of_volume)
{
    struct vulkan_gpu *gpu = texture->gpu;
    VkImageCreateInfo request = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = is_of_volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                                 .format = format_of(pixels),
                                 .extent = extent_of(pixels),
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImage image;
    if (gpu->vk.CreateImage(gpu->device, &request, NULL, &image) != VK_SUCCESS)
        return false;
    texture->image = image;
    return true;
}

static bool give_memory(struct texture *texture)
{
    struct vulkan_gpu *gpu = texture->gpu;
    VkMemoryRequirements needs;
    gpu->vk.GetImageMemoryRequirements(gpu->device, texture->image, &needs);
    texture->bytes = needs.size;
    gpu->textures.bytes += texture->bytes;
    return gpu->textures.bytes <= gpu->common.base.device.description.global_memory_size / TEXTURES_SHARE_OF_MEMORY &&
           memory_allocate_apart(gpu, &needs, &texture->memory) == VK_SUCCESS &&
           gpu->vk.BindImageMemory(gpu->device, texture->image, texture->memory, 0) == VK_SUCCESS;
}

static bool create_view(struct texture *texture, const struct image_descriptor *pixels, bool is_of_volume)
{
    VkImageViewCreateInfo request = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = texture->image,
                                     .viewType = is_of_volume ? VK_IMAGE_VIEW_TYPE_3D : VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format_of(pixels),
                                     .subresourceRange = WHOLE_IMAGE};
    VkImageView view;
    if (texture->gpu->vk.CreateImageView(texture->gpu->device, &request, NULL, &view) != VK_SUCCESS)
        return false;
    texture->view = view;
    return true;
}

static struct second_copy *create_texture(const struct launch_work *launch, uint32_t argument)
{
    struct vulkan_gpu *gpu = owner_of(launch);
    const struct argument_metadata *parameter = launch_parameter(launch, argument);
    struct image_descriptor image = launch_image(launch, parameter);
    struct texture *texture = malloc(sizeof *texture);
    if (!texture)
        return NULL;
    *texture = (struct texture){.base.destroy = destroy_texture, .gpu = gpu};
    uint32_t most = gpu->survey.properties.limits.maxMemoryAllocationCount / TEXTURES_SHARE_OF_ALLOCATIONS;
    if (++gpu->textures.count <= most &&
        memory_find_object(gpu, launch->argument_memory[argument].start, image.address, &texture->pixels) &&
        texture->pixels.offset % max_size(texel_of(&image).bytes, sizeof(uint32_t)) == 0 &&
        create_image(texture, &image, is_volume(parameter)) && give_memory(texture) &&
        create_view(texture, &image, is_volume(parameter)))
        return &texture->base;
    destroy_texture(&texture->base);
    return NULL;
}

/* Vulkan's samplers take the coordinates of a volume only in normalised form, so the kernel divides. */
static VkSampler *sampler_of(const struct launch_work *launch, struct texture_use use, uint32_t *bits)
{
    *bits = use.sampler | (is_volume(launch_parameter(launch, use.argument)) ? SAMPLER_NORMALIZED : 0);
    return &owner_of(launch)->textures.samplers[*bits];
}

static bool provide_sampler(const struct launch_work *launch, struct texture_use use)
{
    uint32_t bits;
    VkSampler *slot = sampler_of(launch, use, &bits), sampler;
    if (*slot)
        return true;
    VkSamplerAddressMode addressing = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    switch (bits & SAMPLER_ADDRESS_MASK) {
    case SAMPLER_ADDRESS_CLAMP: addressing = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER; break;
    case SAMPLER_ADDRESS_REPEAT: addressing = VK_SAMPLER_ADDRESS_MODE_REPEAT; break;
    case SAMPLER_ADDRESS_MIRRORED_REPEAT: addressing = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT; break;
    default: break;
    }
    VkFilter filter = bits & SAMPLER_FILTER_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    VkSamplerCreateInfo request = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = filter,
                                   .minFilter = filter,
                                   .addressModeU = addressing,
                                   .addressModeV = addressing,
                                   .addressModeW = addressing,
                                   .borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
                                   .unnormalizedCoordinates = !(bits & SAMPLER_NORMALIZED)};
    struct vulkan_gpu *gpu = owner_of(launch);
    if (gpu->vk.CreateSampler(gpu->device, &request, NULL, &sampler) != VK_SUCCESS)
        return false;
    *slot = sampler;
    return true;
}

bool vulkan_textures_provide(const struct launch_work *launch)
{
    struct vulkan_gpu *gpu = owner_of(launch);
    bool has_all = !gpu->common.base.fault;
    lock_acquire(&gpu->textures.lock);
    for (uint32_t i = 0; i < kernel_of(launch)->texture_count && has_all; i++) {
        struct texture_use use = kernel_of(launch)->textures[i];
        struct second_copy **slot = slot_of(launch, use);
        if (!*slot)
            *slot = create_texture(launch, use.argument);
        has_all = *slot && provide_sampler(launch, use);
    }
    lock_release(&gpu->textures.lock);
    return has_all;
}

/* Launches in other queues may read the image too, with no event between them and this one. */
static gpu_result update_texture(struct texture *texture, struct timeline *timeline, uint64_t writes,
                                 const struct image_descriptor *image)
{
    if (texture->timeline && texture->writes == writes)
        return texture->timeline == timeline ? GPU_SUCCESS : timeline_await(texture->timeline, texture->submissions);
    VkBufferImageCopy copy = {.bufferOffset = texture->pixels.offset,
                              .bufferRowLength = (uint32_t)(image->row_pitch / texel_of(image).bytes),
                              .bufferImageHeight =
                                  image->depth > 1 ? (uint32_t)(image->slice_pitch / image->row_pitch) : 0,
                              .imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
                              .imageExtent = extent_of(image)};
    gpu_result result =
        vulkan_copy_to_image(texture->gpu, timeline, texture->pixels.buffer, texture->image, &copy, texture->bytes);
    if (result != GPU_SUCCESS)
        return result;
    texture->writes = writes;
    texture->timeline = timeline;
    texture->submissions = timeline_position(timeline);
    return GPU_SUCCESS;
}

gpu_result vulkan_textures_update(struct timeline *timeline, const struct launch_work *launch)
{
    gpu_result result = GPU_SUCCESS;
    for (uint32_t i = 0; i < kernel_of(launch)->texture_count && result == GPU_SUCCESS; i++) {
        struct texture_use use = kernel_of(launch)->textures[i];
        struct texture *texture = (struct texture *)*slot_of(launch, use);
        struct image_descriptor image = launch_image(launch, launch_parameter(launch, use.argument));
        slow_lock_take(&texture->updating);
        result = update_texture(texture, timeline, launch->argument_memory[use.argument].second_copies->writes, &image);
        slow_lock_give(&texture->updating);
    }
    return result;
}

void vulkan_textures_bind(const struct step *step, const struct launch_work *launch)
{
    struct vulkan_gpu *gpu = owner_of(launch);
    VkDescriptorImageInfo textures[MAX_TEXTURES];
    VkWriteDescriptorSet writes[MAX_TEXTURES];
    uint32_t count = kernel_of(launch)->texture_count, bits;
    for (uint32_t i = 0; i < count; i++) {
        struct texture_use use = kernel_of(launch)->textures[i];
        textures[i] = (VkDescriptorImageInfo){*sampler_of(launch, use, &bits),
                                              ((const struct texture *)*slot_of(launch, use))->view,
                                              VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
        writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstSet = step->descriptors,
                                           .dstBinding = i,
                                           .descriptorCount = 1,
                                           .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                           .pImageInfo = &textures[i]};
    }
    gpu->vk.UpdateDescriptorSets(gpu->device, count, writes, 0, NULL);
    gpu->vk.CmdBindDescriptorSets(step->commands, VK_PIPELINE_BIND_POINT_COMPUTE, gpu->layout, 0, 1, &step->descriptors,
                                  0, NULL);
}
