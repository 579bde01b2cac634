/* Sub-devices and timers. */
#include "core/device.h"
#include "api/call.h"
#include "os/clock.h"

#include <inttypes.h>

cl_int CL_API_CALL clRetainDevice(cl_device_id device)
{
    return api_retain(__func__, device, OBJECT_DEVICE);
}

cl_int CL_API_CALL clReleaseDevice(cl_device_id device)
{
    return api_release(__func__, device, OBJECT_DEVICE);
}

struct partition {
    const cl_device_partition_property *properties;
    size_t length;
    cl_uint device_count;
};

static cl_uint units_of_part(const struct partition *partition, cl_uint index)
{
    return (cl_uint)partition->properties[partition->properties[0] == CL_DEVICE_PARTITION_EQUALLY ? 1 : 1 + index];
}

static bool read_equal_partition(struct call *call, struct partition *partition, cl_uint units)
{
    cl_device_partition_property each = partition->properties[1];
    if (each <= 0)
        return api_error(call, CL_INVALID_VALUE, "properties asks for %" PRId64 " compute units in each sub-device",
                         each);
    partition->device_count = (cl_uint)(units / each);
    partition->length = 3;
    return api_require(call, each <= units, CL_INVALID_DEVICE_PARTITION_COUNT,
                       "properties asks for %" PRId64 " compute units in each sub-device, but there are %u", each,
                       units) &&
           api_require(call, each < units, CL_DEVICE_PARTITION_FAILED,
                       "properties asks for all %u compute units in one sub-device, which divides nothing", units);
}

static bool read_counted_partition(struct call *call, struct partition *partition, cl_uint units)
{
    cl_device_partition_property units_left = units;
    for (const cl_device_partition_property *count = partition->properties + 1; *count; count++) {
        if (*count < 0 || *count > units_left)
            return api_error(call, CL_INVALID_DEVICE_PARTITION_COUNT,
                             "properties asks for %" PRId64 " compute units, where %" PRId64 " of %u are left", *count,
                             units_left, units);
        units_left -= *count;
        partition->device_count++;
    }
    partition->length = 3 + (size_t)partition->device_count;
    return api_require(call, partition->device_count, CL_INVALID_DEVICE_PARTITION_COUNT, "properties lists no count");
}

static bool read_partition(struct call *call, struct partition *partition, cl_uint units)
{
    if (!check_pointer(call, partition->properties, "properties"))
        return false;
    switch (partition->properties[0]) {
    case CL_DEVICE_PARTITION_EQUALLY: return read_equal_partition(call, partition, units);
    case CL_DEVICE_PARTITION_BY_COUNTS: return read_counted_partition(call, partition, units);
    default:
        return api_error(call, CL_INVALID_VALUE,
                         "properties starts with 0x%" PRIx64 ", but the device divides only equally or by counts",
                         partition->properties[0]);
    }
}

static bool create_sub_devices(cl_device_id parent, const struct partition *partition, cl_device_id *devices)
{
    for (cl_uint i = 0, first_unit = 0; i < partition->device_count; first_unit += units_of_part(partition, i++)) {
        devices[i] = sub_device_create(parent, first_unit, units_of_part(partition, i), partition->properties,
                                       partition->length);
        if (!devices[i]) {
            while (i > 0)
                object_release(devices[--i]);
            return false;
        }
    }
    return true;
}

cl_int CL_API_CALL clCreateSubDevices(cl_device_id in_device, const cl_device_partition_property *properties,
                                      cl_uint num_devices, cl_device_id *out_devices, cl_uint *num_devices_ret)
{
    struct call call = API_CALL;
    struct partition partition = {.properties = properties};
    if (!check_object(&call, in_device, OBJECT_DEVICE, "in_device") ||
        !api_require(&call, !gpu_operations(in_device), CL_INVALID_VALUE,
                     "in_device is a GPU, which cannot be divided") ||
        !read_partition(&call, &partition, device_description(in_device)->compute_units))
        return call.status;
    if (num_devices_ret)
        *num_devices_ret = partition.device_count;
    if (out_devices &&
        api_require(&call, num_devices >= partition.device_count, CL_INVALID_VALUE,
                    "num_devices is %u, but properties makes %u sub-devices", num_devices, partition.device_count))
        check_allocated(&call, create_sub_devices(in_device, &partition, out_devices));
    return call.status;
}

cl_int CL_API_CALL clGetHostTimer(cl_device_id device, cl_ulong *host_timestamp)
{
    struct call call = API_CALL;
    if (check_object(&call, device, OBJECT_DEVICE, "device") && check_pointer(&call, host_timestamp, "host_timestamp"))
        *host_timestamp = clock_nanoseconds();
    return call.status;
}

cl_int CL_API_CALL clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_timestamp, cl_ulong *host_timestamp)
{
    struct call call = API_CALL;
    if (check_object(&call, device, OBJECT_DEVICE, "device") &&
        check_pointer(&call, device_timestamp, "device_timestamp") &&
        check_pointer(&call, host_timestamp, "host_timestamp"))
        *device_timestamp = *host_timestamp = clock_nanoseconds();
    return call.status;
}
