/* Memory that GPUs can reach. Freeing it can wait for every running kernel, so what is released lies as garbage until
 * the GPU is idle, and an allocation of the same size may take it back. */
#ifndef CLARION_DEVICE_GPU_MEMORY_H
#define CLARION_DEVICE_GPU_MEMORY_H

#include "device/gpu/backend.h"

/* The kind of all of a region's bytes. Pageable if they differ, or if this GPU cannot reach them. */
enum memory_kind memory_kind_of(const struct gpu *gpu, const struct placement *placement, const struct region *region);

/* The allocation of a GPU's own memory that holds a byte. */
struct memory_range device_memory_holding(const void *byte);

/* NULL if there is none. It goes back to gpu_release. */
void *gpu_allocate_kind(struct gpu *gpu, enum memory_kind kind, size_t size);

/* The operations of device/gpu.h. */
void *gpu_allocate(struct device *device, size_t size, bool is_shared);
void gpu_release(struct device *device, void *bytes);
bool gpu_pin(struct device *device, void *bytes, size_t size);
void gpu_unpin(struct device *device, void *bytes);

/* It goes to the backend's unload. */
void gpu_release_code(struct gpu *gpu, void *code);

/* NULL when out of memory. */
struct garbage *garbage_create(void);

enum garbage_amount { GARBAGE_NONE, GARBAGE_SOME, GARBAGE_TOO_MUCH };
enum garbage_amount garbage_amount(struct gpu *gpu);
void garbage_collect(struct gpu *gpu);

#endif
