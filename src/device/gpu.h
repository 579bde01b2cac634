/* What a GPU adds to device.h: memory of its own, and streams.
 *
 * A stream takes commands of one queue, those with no work and those that have failed too, and ends them in the
 * order that it got them. So the core hands a command over as soon as the ones that it waits for are in the same
 * stream. */
#ifndef CLARION_DEVICE_GPU_H
#define CLARION_DEVICE_GPU_H

#include "device/device.h"

#define MAX_GPUS 16

enum { AMD_VENDOR_ID = 0x1002, NVIDIA_VENDOR_ID = 0x10de };

struct gpu_description {
    cl_uint capability_major, capability_minor;
    cl_uint registers_per_block, copy_engines;
    cl_bool overlaps_copies, has_time_limit, is_integrated, corrects_errors;
    cl_bool shares_memory; /* It works on the host's memory as fast as on any, so objects need no copy. */
    cl_device_pci_bus_info_khr bus;
};

/* It begins the GPU's own structure. */
struct gpu_device {
    struct device device;
    struct gpu_description description;
    unsigned index; /* among the GPUs */

    /* Why it runs no more commands, or NULL. Once set, it stays. */
    const char *_Atomic fault;
};

struct gpu_operations {
    size_t state_size; /* of work.state, which starts as zeros */

    /* Before any other operation, and as often as wished. Returns NULL, or why the GPU cannot be used. */
    const char *(*start)(struct device *device);

    /* The sequence of a queue's work, or NULL. It is closed once it is empty. */
    void *(*open_stream)(struct device *device);
    void (*close_stream)(void *stream);

    /* For work that may overtake the stream's: that, or another which belongs to it and can run at the same time. */
    void *(*choose_stream)(void *stream, const struct work *work);

    /* Says that some of the stream's work has become urgent. */
    void (*hurry)(void *stream);

    /* Lets the GPU start on all that the stream has issued. */
    void (*flush)(void *stream);

    /* Memory at a multiple of 256 bytes, or NULL. The host can use shared memory, and if the GPU has shared virtual
     * memory, every such GPU finds it at that address. */
    void *(*allocate)(struct device *device, size_t size, bool is_shared);
    void (*release)(struct device *device, void *bytes);

    /* The address by which kernels know a byte of that memory. */
    uint64_t (*locate)(struct device *device, const void *byte);

    /* Makes copies to and from these whole pages of the host faster, if it can. A GPU that shares memory can then work
     * in them. */
    bool (*pin)(struct device *device, void *bytes, size_t size);
    void (*unpin)(struct device *device, void *bytes);

    /* Outside any stream. Returns when the bytes have arrived. */
    bool (*copy_now)(struct device *device, struct copy_work copy);
};

/* NULL for the CPU. */
static inline struct gpu_device *as_gpu(struct device *device)
{
    return device->operations->gpu ? (struct gpu_device *)device : NULL;
}

enum gpu_driver { GPU_DRIVER_CUDA = 1, GPU_DRIVER_VULKAN = 2 };

/* The set that the settings allow. */
unsigned gpu_drivers(void);

/* Whether NVIDIA's driver is installed. It is loaded, but not initialised. */
bool cuda_is_installed(void);

/* Only once. Returns how many it found. */
unsigned cuda_devices_open(struct device *devices[MAX_GPUS]);

/* Only once, after that. Adds other GPUs to so many, and returns the new count. */
unsigned vulkan_devices_open(struct device *devices[MAX_GPUS], unsigned count);

/* After that: why one of those that Vulkan lists is not offered, and its name. NULL beyond the last. */
const char *gpu_left_out(unsigned index, const char **name);

/* From the core, so that a failure in a stream reaches the commands that depend on it. The stream holds one lock around
 * both calls. It makes the first for work that has failed. It makes the second for each work behind that, in order, and
 * for each that arrives. */
void work_will_fail(struct work *work);
bool work_follows_failure(struct work *work);

#endif
