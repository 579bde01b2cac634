/* The functions that are recorded only when they fail. */
#include "trace/fetched.h"
#include "trace/recorder.h"

#define CHECKED(name, parameters, arguments)                                                                           \
    EXPORT cl_int name parameters                                                                                      \
    {                                                                                                                  \
        return call_checked(__func__, next()->name arguments);                                                         \
    }

#define ANSWER size_t size, void *value, size_t *size_ret

#define QUERY(name, type)                                                                                              \
    EXPORT cl_int name(type object, cl_uint query, ANSWER)                                                             \
    {                                                                                                                  \
        return call_checked_for(__func__, query, next()->name(object, query, size, value, size_ret));                  \
    }

#define QUERY_ABOUT(name, type, subject_type)                                                                          \
    EXPORT cl_int name(type object, subject_type subject, cl_uint query, ANSWER)                                       \
    {                                                                                                                  \
        return call_checked_for(__func__, query, next()->name(object, subject, query, size, value, size_ret));         \
    }

#define CALLBACK(name, type)                                                                                           \
    CHECKED(name, (type object, void (*notify)(type, void *), void *data), (object, notify, data))

QUERY(clGetPlatformInfo, cl_platform_id)
QUERY(clGetDeviceInfo, cl_device_id)
QUERY(clGetContextInfo, cl_context)
QUERY(clGetMemObjectInfo, cl_mem)
QUERY(clGetImageInfo, cl_mem)
QUERY(clGetPipeInfo, cl_mem)
QUERY(clGetSamplerInfo, cl_sampler)
QUERY(clGetProgramInfo, cl_program)
QUERY(clGetKernelInfo, cl_kernel)
QUERY(clGetEventInfo, cl_event)
QUERY_ABOUT(clGetProgramBuildInfo, cl_program, cl_device_id)
QUERY_ABOUT(clGetKernelArgInfo, cl_kernel, cl_uint)
QUERY_ABOUT(clGetKernelWorkGroupInfo, cl_kernel, cl_device_id)
CALLBACK(clSetContextDestructorCallback, cl_context)
CALLBACK(clSetMemObjectDestructorCallback, cl_mem)
CALLBACK(clSetProgramReleaseCallback, cl_program)

/* clang-format off */
CHECKED(clGetPlatformIDs, (cl_uint count, cl_platform_id *platforms, cl_uint *found), (count, platforms, found))
CHECKED(clGetDeviceIDs,
        (cl_platform_id platform, cl_device_type type, cl_uint count, cl_device_id *devices, cl_uint *found),
        (platform, type, count, devices, found))
CHECKED(clCreateSubDevices,
        (cl_device_id device, const cl_device_partition_property *how, cl_uint count, cl_device_id *parts,
         cl_uint *found),
        (device, how, count, parts, found))
CHECKED(clRetainDevice, (cl_device_id device), (device))
CHECKED(clReleaseDevice, (cl_device_id device), (device))
CHECKED(clGetDeviceAndHostTimer, (cl_device_id device, cl_ulong *time, cl_ulong *host_time), (device, time, host_time))
CHECKED(clGetHostTimer, (cl_device_id device, cl_ulong *time), (device, time))
CHECKED(clSetDefaultDeviceCommandQueue, (cl_context context, cl_device_id device, cl_command_queue queue),
        (context, device, queue))
CHECKED(clGetSupportedImageFormats,
        (cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint count, cl_image_format *formats,
         cl_uint *found),
        (context, flags, type, count, formats, found))
CHECKED(clUnloadPlatformCompiler, (cl_platform_id platform), (platform))
CHECKED(clSetKernelExecInfo, (cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value),
        (kernel, name, size, value))
CHECKED(clGetKernelSubGroupInfo,
        (cl_kernel kernel, cl_device_id device, cl_uint query, size_t input_size, const void *input, ANSWER),
        (kernel, device, query, input_size, input, size, value, size_ret))
CHECKED(clSetUserEventStatus, (cl_event event, cl_int status), (event, status))
CHECKED(clSetEventCallback, (cl_event event, cl_int type, void (*notify)(cl_event, cl_int, void *), void *data),
        (event, type, notify, data))
CHECKED(clFlush, (cl_command_queue queue), (queue))
CHECKED(clEnqueueBarrier, (cl_command_queue queue), (queue))
CHECKED(clEnqueueWaitForEvents, (cl_command_queue queue, cl_uint count, const cl_event *events), (queue, count, events))
/* clang-format on */

cl_int clGetImageRequirementsInfoEXT(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                     const cl_image_format *image_format, const cl_image_desc *image_desc,
                                     cl_image_requirements_info_ext param_name, size_t param_value_size,
                                     void *param_value, size_t *param_value_size_ret)
{
    return call_checked_for(__func__, param_name,
                            fetched.clGetImageRequirementsInfoEXT(context, properties, flags, image_format, image_desc,
                                                                  param_name, param_value_size, param_value,
                                                                  param_value_size_ret));
}
