#include "core/device.h"

#include "os/thread.h"
#include "toolchain/inspection.h"

#include <stdlib.h>
#include <string.h>

struct _cl_platform_id the_platform = {{.dispatch = &dispatch_table, .type = OBJECT_PLATFORM, .counts = 1}};

static struct _cl_device_id cpu;

static void open_cpu(void)
{
    object_init(&cpu.object, OBJECT_DEVICE, NULL);
    cpu.backend = cpu_device_open();
}

static cl_device_id gpus[MAX_GPUS];
static _Atomic cl_uint gpu_count;

static void open_gpus(void)
{
    struct device *backends[MAX_GPUS];
    unsigned found = vulkan_devices_open(backends, cuda_devices_open(backends));
    for (; gpu_count < found; gpu_count++) {
        cl_device_id gpu = gpus[gpu_count] = calloc(1, sizeof *gpu);
        if (!gpu)
            return;
        object_init(&gpu->object, OBJECT_DEVICE, NULL);
        gpu->backend = backends[gpu_count];
    }
}

cl_uint platform_devices(cl_device_type types, cl_device_id devices[MAX_ROOT_DEVICES])
{
    static struct os_once cpu_once, gpu_once;
    cl_uint count = 0;
    if (types & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) {
        os_once(&gpu_once, open_gpus);
        for (; count < gpu_count && (count == 0 || types & CL_DEVICE_TYPE_GPU); count++)
            devices[count] = gpus[count];
    }
    /* Only the CPU checks and debugs kernels, so it then serves a program that insists on a GPU. */
    cl_device_type stands_in_for = CL_DEVICE_TYPE_DEFAULT | (chosen_inspections() ? CL_DEVICE_TYPE_GPU : 0);
    if (types & CL_DEVICE_TYPE_CPU || (types & stands_in_for && count == 0)) {
        os_once(&cpu_once, open_cpu);
        if (cpu.backend)
            devices[count++] = &cpu;
    }
    return count;
}

bool opened_gpus_have(const char *extension)
{
    for (cl_uint index = 0; index < gpu_count; index++) {
        const struct capabilities *capabilities = device_capabilities(gpus[index]);
        if (!is_offered(capabilities->language_extensions, extension) &&
            !is_offered(capabilities->api_extensions, extension))
            return false;
    }
    return true;
}

static void destroy_sub_device(void *object)
{
    cl_device_id device = object;
    device->backend->operations->destroy(device->backend);
    object_release(device->parent);
    free(device);
}

cl_device_id sub_device_create(cl_device_id parent, cl_uint first_unit, cl_uint unit_count,
                               const cl_device_partition_property *partition, size_t partition_length)
{
    cl_device_id device = malloc(sizeof *device + partition_length * sizeof *partition);
    if (!device)
        return NULL;
    device->backend = parent->backend->operations->partition(parent->backend, first_unit, unit_count);
    if (!device->backend) {
        free(device);
        return NULL;
    }
    object_init(&device->object, OBJECT_DEVICE, destroy_sub_device);
    object_retain(parent);
    device->parent = parent;
    device->partition_length = partition_length;
    memcpy(device->partition, partition, partition_length * sizeof *partition);
    return device;
}
