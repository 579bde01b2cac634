/* What a GPU is finally taken to have: what its driver says, less what fails the self-test or the user withholds. */
#ifndef CLARION_DEVICE_VULKAN_TRAITS_H
#define CLARION_DEVICE_VULKAN_TRAITS_H

#include "device/vulkan/self_test.h"

/* Whether CLARION_VULKAN_WITHOUT has that name, or "all". */
bool is_withheld(const char *name);

/* Gives a described GPU its target. The self-test runs unless its verdict is cached. */
struct obstacle settle_traits(struct vulkan_gpu *gpu);

#endif
