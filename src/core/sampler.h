#ifndef CLARION_CORE_SAMPLER_H
#define CLARION_CORE_SAMPLER_H

#include "core/context.h"

/* The six settings and the terminator. */
#define MAX_SAMPLER_PROPERTIES 13

struct sampler_settings {
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter, mip_filter;
    cl_float lod_min, lod_max;
};

struct _cl_sampler {
    struct object object;
    cl_context context;
    struct sampler_settings settings;
    size_t property_count;
    cl_sampler_properties properties[MAX_SAMPLER_PROPERTIES];
};

/* NULL when out of memory. */
cl_sampler sampler_create(cl_context context, struct sampler_settings settings);

/* The sampler as a kernel's argument: see abi/image.h. */
uint32_t sampler_bits(cl_sampler sampler);

#endif
