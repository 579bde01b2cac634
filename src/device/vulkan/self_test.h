/* Kernels that show whether a GPU and its driver compute rightly, and measure what Vulkan does not promise. */
#ifndef CLARION_DEVICE_VULKAN_SELF_TEST_H
#define CLARION_DEVICE_VULKAN_SELF_TEST_H

#include "device/vulkan/vulkan.h"

#define TRAITS_OF_DOUBLES (VULKAN_FLOAT_64 | VULKAN_DENORMALS_64 | VULKAN_FUSES_64 | VULKAN_EXACT_64)

/* Why a GPU is not offered, or "". */
struct obstacle {
    char text[400];
};

struct verdict {
    bool is_final; /* Otherwise the test could not run, and the next process tries again. */
    bool keeps_small_doubles;
    uint32_t traits; /* those of the GPU's target that hold */
    struct obstacle obstacle;
};

/* It starts the GPU. */
struct verdict self_test(struct vulkan_gpu *gpu);

#endif
