/* Each GPU behind Vulkan is a target of its own, whose capabilities follow from its traits. */
#ifndef CLARION_TOOLCHAIN_VULKAN_TARGET_H
#define CLARION_TOOLCHAIN_VULKAN_TARGET_H

#include "toolchain/toolchain.h"

#define VULKAN_TARGET_NAME "vulkan"

enum { MOST_OFFERS = 64 };

/* It points into itself. */
struct vulkan_target {
    struct target target;
    struct capabilities capabilities;
    struct offer language_extensions[MOST_OFFERS], api_extensions[MOST_OFFERS], language_features[MOST_OFFERS];
    struct offer spirv_extensions[MOST_OFFERS];
    cl_uint spirv_capabilities[MOST_OFFERS];
};

/* What queries tell, but the compiler has no use for. */
struct vulkan_facts {
    bool has_bus;
    bool keeps_small_doubles; /* as measured, whatever Vulkan promises */
};

void vulkan_target_init(struct vulkan_target *target, struct vulkan_traits traits, struct vulkan_facts facts);

/* For compiling with no device: what most desktop GPUs have. */
const struct target *usual_vulkan_target(void);

#endif
