/* The platform and its devices. */
#ifndef CLARION_CORE_DEVICE_H
#define CLARION_CORE_DEVICE_H

#include "abi/printf.h"
#include "core/object.h"
#include "device/gpu.h"

/* Limits that all devices share. */
#define MAX_PARAMETER_SIZE 4096
#define MAX_IMAGE_ARGUMENTS 128
#define MAX_SAMPLER_ARGUMENTS 32
#define MAX_CONSTANT_ARGUMENTS 512
#define MAX_PIPE_PACKET_SIZE 65536
#define MEMORY_ALIGNMENT 128 /* of buffers and the origins of sub-buffers, in bytes */

struct _cl_platform_id {
    struct object object;
};

struct _cl_device_id {
    struct object object;
    struct device *backend;
    cl_device_id parent; /* NULL but for a sub-device */
    size_t partition_length;
    cl_device_partition_property partition[]; /* what made a sub-device, with its terminator */
};

extern struct _cl_platform_id the_platform;

/* The root devices of these types, the default one first. Only those are opened. Returns how many there are. */
#define MAX_ROOT_DEVICES (MAX_GPUS + 1)
cl_uint platform_devices(cl_device_type types, cl_device_id devices[MAX_ROOT_DEVICES]);

/* It opens none. */
bool opened_gpus_have(const char *extension);

/* NULL when out of memory. */
cl_device_id sub_device_create(cl_device_id parent, cl_uint first_unit, cl_uint unit_count,
                               const cl_device_partition_property *partition, size_t partition_length);

static inline const struct device_description *device_description(cl_device_id device)
{
    return &device->backend->description;
}

static inline const struct capabilities *device_capabilities(cl_device_id device)
{
    return device_description(device)->capabilities;
}

/* NULL for the CPU. */
static inline const struct gpu_operations *gpu_operations(cl_device_id device)
{
    return device->backend->operations->gpu;
}

/* Why the device runs no more commands, or NULL. */
static inline const char *device_fault(cl_device_id device)
{
    return gpu_operations(device) ? as_gpu(device->backend)->fault : NULL;
}

#endif
