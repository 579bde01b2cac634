#include "device/gpu/images.h"

#include "util/numbers.h"

#include <string.h>

const struct argument_metadata *launch_parameter(const struct launch_work *launch, uint32_t index)
{
    const struct gpu_variant *variant = launch->code;
    const struct argument_metadata *all = metadata_at(variant->base.request.module, variant->metadata->arguments);
    return &all[index];
}

struct image_descriptor launch_image(const struct launch_work *launch, const struct argument_metadata *parameter)
{
    struct image_descriptor image;
    memcpy(&image, launch->arguments + parameter->offset, sizeof image);
    return image;
}

struct texel texel_of(const struct image_descriptor *image)
{
    static const struct {
        cl_channel_type type;
        unsigned bytes;
    } types[TEXEL_TYPES] = {[TEXEL_UNORM_8] = {CL_UNORM_INT8, 1},   [TEXEL_SNORM_8] = {CL_SNORM_INT8, 1},
                            [TEXEL_UNORM_16] = {CL_UNORM_INT16, 2}, [TEXEL_SNORM_16] = {CL_SNORM_INT16, 2},
                            [TEXEL_HALF] = {CL_HALF_FLOAT, 2},      [TEXEL_FLOAT] = {CL_FLOAT, 4}};
    unsigned order = IMAGE_FORMAT_ORDER(image->format), channels = order == CL_RG ? 2 : 1;
    if (order == CL_RGBA || order == CL_BGRA || order == CL_ARGB)
        channels = 4;
    for (enum texel_type type = 0; type < TEXEL_TYPES && !ORDER_IS_RARE(order); type++)
        if (types[type].type == IMAGE_FORMAT_TYPE(image->format))
            return (struct texel){type, channels, types[type].bytes * channels};
    return (struct texel){0};
}

static bool is_only_read(const struct argument_metadata *parameter)
{
    return parameter->kind == ARGUMENT_IMAGE && parameter->access_qualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY;
}

/* Some programs filter in place, which OpenCL forbids. A second copy would miss those writes in later launches too. */
static bool is_written_elsewhere(const struct variant_set *set, const struct launch_work *launch, uint32_t index)
{
    const struct argument_metadata *parameters = metadata_at(set->general.module, set->metadata->arguments);
    for (uint32_t other = 0; other < set->metadata->argument_count; other++)
        if (!is_only_read(&parameters[other]) &&
            launch->argument_memory[other].start == launch->argument_memory[index].start)
            return true;
    return false;
}

uint64_t offer_textures(struct gpu *gpu, const struct variant_set *set, const struct launch_work *launch)
{
    const struct argument_metadata *parameters = metadata_at(set->general.module, set->metadata->arguments);
    uint64_t offered = 0;
    for (uint32_t index = 0; index < min_size(set->metadata->argument_count, MAX_SPECIALISED_ARGUMENTS); index++) {
        const struct argument_metadata *parameter = &parameters[index];
        if (!is_only_read(parameter) || (!is_volume(parameter) && parameter->image_type != CL_MEM_OBJECT_IMAGE2D))
            continue;
        struct texture_candidate candidate = {launch, launch_image(launch, parameter), &launch->argument_memory[index],
                                              is_volume(parameter)};
        if (candidate.image.levels == 1 && texel_of(&candidate.image).bytes &&
            gpu->backend->loader->suits_texture(gpu, &candidate) && !is_written_elsewhere(set, launch, index))
            offered |= (uint64_t)1 << index;
    }
    return offered;
}
