#include "core/sampler.h"

#include "abi/image.h"

#include <stdlib.h>

static void destroy_sampler(void *object)
{
    cl_sampler sampler = object;
    object_release(sampler->context);
    free(sampler);
}

cl_sampler sampler_create(cl_context context, struct sampler_settings settings)
{
    cl_sampler sampler = malloc(sizeof *sampler);
    if (!sampler)
        return NULL;
    *sampler = (struct _cl_sampler){.context = context, .settings = settings};
    object_init(&sampler->object, OBJECT_SAMPLER, destroy_sampler);
    object_retain(context);
    return sampler;
}

static uint32_t addressing_bits(cl_addressing_mode addressing)
{
    switch (addressing) {
    case CL_ADDRESS_CLAMP_TO_EDGE: return SAMPLER_ADDRESS_CLAMP_TO_EDGE;
    case CL_ADDRESS_CLAMP: return SAMPLER_ADDRESS_CLAMP;
    case CL_ADDRESS_REPEAT: return SAMPLER_ADDRESS_REPEAT;
    case CL_ADDRESS_MIRRORED_REPEAT: return SAMPLER_ADDRESS_MIRRORED_REPEAT;
    default: return SAMPLER_ADDRESS_NONE;
    }
}

static uint32_t lod_field(float lod)
{
    float steps = lod * LOD_STEPS + 0.5F;
    if (steps >= LOD_FIELD)
        return LOD_FIELD;
    return steps > 0 ? (uint32_t)steps : 0;
}

uint32_t sampler_bits(cl_sampler sampler)
{
    const struct sampler_settings *settings = &sampler->settings;
    return addressing_bits(settings->addressing) | (settings->normalized ? SAMPLER_NORMALIZED : 0) |
           (settings->filter == CL_FILTER_LINEAR ? SAMPLER_FILTER_LINEAR : SAMPLER_FILTER_NEAREST) |
           (settings->mip_filter == CL_FILTER_LINEAR ? SAMPLER_BLENDS_LEVELS : 0) |
           lod_field(settings->lod_min) << SAMPLER_LOD_MIN_SHIFT |
           (LOD_FIELD - lod_field(settings->lod_max)) << SAMPLER_LOD_MAX_SHIFT;
}
