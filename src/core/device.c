#include "core/device.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct _cl_platform_id the_platform = {{.dispatch = &dispatch_table, .type = OBJECT_PLATFORM, .counts = 1}};

static struct _cl_device_id cpu;

static void open_cpu(void)
{
    object_init(&cpu.object, OBJECT_DEVICE, NULL);
    cpu.backend = cpu_device_open();
}

cl_uint platform_devices(cl_device_type types, cl_device_id devices[MAX_ROOT_DEVICES])
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!(types & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT)))
        return 0;
    pthread_once(&once, open_cpu);
    devices[0] = &cpu;
    return cpu.backend ? 1 : 0;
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
