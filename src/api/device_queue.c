/* Queues on a device, to which only kernels add commands. */
#include "api/device_queue.h"

#include "api/properties.h"
#include "core/queue.h"

bool check_device_queue_properties(struct call *call, cl_device_id device, const cl_queue_properties *properties)
{
    cl_command_queue_properties flags = property_value(properties, CL_QUEUE_PROPERTIES, 0);
    cl_properties size = property_value(properties, CL_QUEUE_SIZE, 0);
    return check_flags(call, flags, QUEUE_MODES | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, "properties") &&
           api_require(call, flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_INVALID_VALUE,
                       "properties has CL_QUEUE_ON_DEVICE without CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE") &&
           api_require(call, device_capabilities(device)->has_device_queues, CL_INVALID_QUEUE_PROPERTIES,
                       "properties asks for a device-side queue, which this device lacks") &&
           api_require(call, size <= MAX_DEVICE_QUEUE_SIZE, CL_INVALID_VALUE,
                       "properties has a CL_QUEUE_SIZE of %zu, but the most is %u", (size_t)size,
                       MAX_DEVICE_QUEUE_SIZE);
}

cl_int CL_API_CALL clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
                                                  cl_command_queue command_queue)
{
    struct call call = API_CALL;
    if (check_context(&call, context) && check_object(&call, device, OBJECT_DEVICE, "device") &&
        api_require(&call, context_has_device(context, device), CL_INVALID_DEVICE, "device is not in the context") &&
        api_require(&call, device_capabilities(device)->has_device_queues, CL_INVALID_OPERATION,
                    "device has no device-side queues") &&
        check_object(&call, command_queue, OBJECT_QUEUE, "command_queue") &&
        api_require(
            &call, command_queue->device_handle && command_queue->context == context && command_queue->device == device,
            CL_INVALID_COMMAND_QUEUE, "command_queue is not a device-side queue of this context and device"))
        queue_make_default(command_queue);
    return call.status;
}
