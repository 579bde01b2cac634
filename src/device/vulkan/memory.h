/* Drivers allow few allocations, and are slow to make them, so small ones are pieces of larger chunks. One buffer spans
 * each chunk.
 *
 * Bytes that the host can reach are named by their address there. The others are named by their address on the GPU,
 * with some high bits flipped, since that address may be in use on the host or on another GPU. */
#ifndef CLARION_DEVICE_VULKAN_MEMORY_H
#define CLARION_DEVICE_VULKAN_MEMORY_H

#include "device/vulkan/library.h"
#include "util/numbers.h"

struct vulkan_gpu;

enum memory_purpose {
    FOR_GPU,
    FOR_STAGING,
    FOR_BOTH,
    FOR_PARAMETERS, /* The host only writes it. */
    PURPOSE_COUNT,
};

/* Starts as zeros. */
struct chunks {
    struct lock arranging; /* It guards the next two, and is held while the driver allocates. */
    struct chunk *divided[PURPOSE_COUNT];
    size_t global_bytes; /* for the GPU, or for both */

    struct lock naming;
    void *by_name;
};

/* Each chunk has this to spare, so that a kernel which runs a little past a buffer does not lose the device. */
#define CHUNK_SLACK (64 * KIB)

/* The size of the heap that would serve a purpose, or 0. */
uint64_t heap_size_for(const VkPhysicalDeviceMemoryProperties *memory, enum memory_purpose purpose);

gpu_result memory_allocate(struct vulkan_gpu *gpu, enum memory_purpose purpose, size_t size, void **bytes);

/* Takes pages of the host as they are. */
gpu_result memory_import(struct vulkan_gpu *gpu, void *bytes, size_t size);

/* For the result of either. */
void memory_release(struct vulkan_gpu *gpu, void *bytes);

/* The GPU's own memory, outside every chunk. A failure leaves the handle alone. */
VkResult memory_allocate_apart(struct vulkan_gpu *gpu, const VkMemoryRequirements *needs, VkDeviceMemory *memory);

struct place {
    VkBuffer buffer;
    VkDeviceSize offset;
    uint64_t address;
};

/* False for a byte of no chunk. */
bool memory_find(struct vulkan_gpu *gpu, const void *byte, struct place *place);

/* Likewise for a memory object, by its bytes on the host and its address on the GPU. */
bool memory_find_object(struct vulkan_gpu *gpu, const void *on_host, uint64_t address, struct place *place);

/* Its address on the GPU; 0 for NULL. */
uint64_t memory_address(struct vulkan_gpu *gpu, const void *byte);

#endif
