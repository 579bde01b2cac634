/* The functions that the loader exports. */
#ifndef CLARION_LOADER_FUNCTIONS_H
#define CLARION_LOADER_FUNCTIONS_H

#include <CL/cl_icd.h>

typedef void CL_CALLBACK context_callback(cl_context, void *);
typedef void CL_CALLBACK error_callback(const char *, const void *, size_t, void *);
typedef void CL_CALLBACK event_callback(cl_event, cl_int, void *);
typedef void CL_CALLBACK free_callback(cl_command_queue, cl_uint, void **, void *);
typedef void CL_CALLBACK memory_callback(cl_mem, void *);
typedef void CL_CALLBACK native_kernel(void *);
typedef void CL_CALLBACK program_callback(cl_program, void *);

#define EVENTS cl_uint, const cl_event *, cl_event *

/* Those whose first argument leads to the driver. STATUS has a name and the types of the parameters. OBJECT has the
 * result's type after the name, and leaves out the last parameter, which is the place for an error. */
/* clang-format off */
#define PLAIN_FUNCTIONS(STATUS, OBJECT) \
    STATUS(clGetDeviceInfo, cl_device_id, cl_device_info, size_t, void *, size_t *) \
    STATUS(clCreateSubDevices, cl_device_id, const cl_device_partition_property *, cl_uint, cl_device_id *, \
           cl_uint *) \
    STATUS(clRetainDevice, cl_device_id) \
    STATUS(clReleaseDevice, cl_device_id) \
    STATUS(clSetDefaultDeviceCommandQueue, cl_context, cl_device_id, cl_command_queue) \
    STATUS(clGetDeviceAndHostTimer, cl_device_id, cl_ulong *, cl_ulong *) \
    STATUS(clGetHostTimer, cl_device_id, cl_ulong *) \
    STATUS(clRetainContext, cl_context) \
    STATUS(clReleaseContext, cl_context) \
    STATUS(clGetContextInfo, cl_context, cl_context_info, size_t, void *, size_t *) \
    STATUS(clSetContextDestructorCallback, cl_context, context_callback *, void *) \
    OBJECT(clCreateCommandQueueWithProperties, cl_command_queue, cl_context, cl_device_id, \
           const cl_queue_properties *) \
    STATUS(clRetainCommandQueue, cl_command_queue) \
    STATUS(clReleaseCommandQueue, cl_command_queue) \
    STATUS(clGetCommandQueueInfo, cl_command_queue, cl_command_queue_info, size_t, void *, size_t *) \
    OBJECT(clCreateBuffer, cl_mem, cl_context, cl_mem_flags, size_t, void *) \
    OBJECT(clCreateSubBuffer, cl_mem, cl_mem, cl_mem_flags, cl_buffer_create_type, const void *) \
    OBJECT(clCreateImage, cl_mem, cl_context, cl_mem_flags, const cl_image_format *, const cl_image_desc *, void *) \
    OBJECT(clCreatePipe, cl_mem, cl_context, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties *) \
    OBJECT(clCreateBufferWithProperties, cl_mem, cl_context, const cl_mem_properties *, cl_mem_flags, size_t, void *) \
    OBJECT(clCreateImageWithProperties, cl_mem, cl_context, const cl_mem_properties *, cl_mem_flags, \
           const cl_image_format *, const cl_image_desc *, void *) \
    STATUS(clRetainMemObject, cl_mem) \
    STATUS(clReleaseMemObject, cl_mem) \
    STATUS(clGetSupportedImageFormats, cl_context, cl_mem_flags, cl_mem_object_type, cl_uint, cl_image_format *, \
           cl_uint *) \
    STATUS(clGetMemObjectInfo, cl_mem, cl_mem_info, size_t, void *, size_t *) \
    STATUS(clGetImageInfo, cl_mem, cl_image_info, size_t, void *, size_t *) \
    STATUS(clGetPipeInfo, cl_mem, cl_pipe_info, size_t, void *, size_t *) \
    STATUS(clSetMemObjectDestructorCallback, cl_mem, memory_callback *, void *) \
    OBJECT(clCreateSamplerWithProperties, cl_sampler, cl_context, const cl_sampler_properties *) \
    STATUS(clRetainSampler, cl_sampler) \
    STATUS(clReleaseSampler, cl_sampler) \
    STATUS(clGetSamplerInfo, cl_sampler, cl_sampler_info, size_t, void *, size_t *) \
    OBJECT(clCreateProgramWithSource, cl_program, cl_context, cl_uint, const char **, const size_t *) \
    OBJECT(clCreateProgramWithBinary, cl_program, cl_context, cl_uint, const cl_device_id *, const size_t *, \
           const unsigned char **, cl_int *) \
    OBJECT(clCreateProgramWithBuiltInKernels, cl_program, cl_context, cl_uint, const cl_device_id *, const char *) \
    OBJECT(clCreateProgramWithIL, cl_program, cl_context, const void *, size_t) \
    STATUS(clRetainProgram, cl_program) \
    STATUS(clReleaseProgram, cl_program) \
    STATUS(clBuildProgram, cl_program, cl_uint, const cl_device_id *, const char *, program_callback *, void *) \
    STATUS(clCompileProgram, cl_program, cl_uint, const cl_device_id *, const char *, cl_uint, const cl_program *, \
           const char **, program_callback *, void *) \
    OBJECT(clLinkProgram, cl_program, cl_context, cl_uint, const cl_device_id *, const char *, cl_uint, \
           const cl_program *, program_callback *, void *) \
    STATUS(clSetProgramReleaseCallback, cl_program, program_callback *, void *) \
    STATUS(clSetProgramSpecializationConstant, cl_program, cl_uint, size_t, const void *) \
    STATUS(clUnloadPlatformCompiler, cl_platform_id) \
    STATUS(clGetProgramInfo, cl_program, cl_program_info, size_t, void *, size_t *) \
    STATUS(clGetProgramBuildInfo, cl_program, cl_device_id, cl_program_build_info, size_t, void *, size_t *) \
    OBJECT(clCreateKernel, cl_kernel, cl_program, const char *) \
    STATUS(clCreateKernelsInProgram, cl_program, cl_uint, cl_kernel *, cl_uint *) \
    OBJECT(clCloneKernel, cl_kernel, cl_kernel) \
    STATUS(clRetainKernel, cl_kernel) \
    STATUS(clReleaseKernel, cl_kernel) \
    STATUS(clSetKernelArg, cl_kernel, cl_uint, size_t, const void *) \
    STATUS(clSetKernelArgSVMPointer, cl_kernel, cl_uint, const void *) \
    STATUS(clSetKernelExecInfo, cl_kernel, cl_kernel_exec_info, size_t, const void *) \
    STATUS(clGetKernelInfo, cl_kernel, cl_kernel_info, size_t, void *, size_t *) \
    STATUS(clGetKernelArgInfo, cl_kernel, cl_uint, cl_kernel_arg_info, size_t, void *, size_t *) \
    STATUS(clGetKernelWorkGroupInfo, cl_kernel, cl_device_id, cl_kernel_work_group_info, size_t, void *, size_t *) \
    STATUS(clGetKernelSubGroupInfo, cl_kernel, cl_device_id, cl_kernel_sub_group_info, size_t, const void *, \
           size_t, void *, size_t *) \
    STATUS(clGetEventInfo, cl_event, cl_event_info, size_t, void *, size_t *) \
    OBJECT(clCreateUserEvent, cl_event, cl_context) \
    STATUS(clRetainEvent, cl_event) \
    STATUS(clReleaseEvent, cl_event) \
    STATUS(clSetUserEventStatus, cl_event, cl_int) \
    STATUS(clSetEventCallback, cl_event, cl_int, event_callback *, void *) \
    STATUS(clGetEventProfilingInfo, cl_event, cl_profiling_info, size_t, void *, size_t *) \
    STATUS(clFlush, cl_command_queue) \
    STATUS(clFinish, cl_command_queue) \
    STATUS(clEnqueueReadBuffer, cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *, EVENTS) \
    STATUS(clEnqueueReadBufferRect, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, \
           const size_t *, size_t, size_t, size_t, size_t, void *, EVENTS) \
    STATUS(clEnqueueWriteBuffer, cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void *, EVENTS) \
    STATUS(clEnqueueWriteBufferRect, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, \
           const size_t *, size_t, size_t, size_t, size_t, const void *, EVENTS) \
    STATUS(clEnqueueFillBuffer, cl_command_queue, cl_mem, const void *, size_t, size_t, size_t, EVENTS) \
    STATUS(clEnqueueCopyBuffer, cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, EVENTS) \
    STATUS(clEnqueueCopyBufferRect, cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, \
           const size_t *, size_t, size_t, size_t, size_t, EVENTS) \
    STATUS(clEnqueueReadImage, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, size_t, size_t, \
           void *, EVENTS) \
    STATUS(clEnqueueWriteImage, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, size_t, size_t, \
           const void *, EVENTS) \
    STATUS(clEnqueueFillImage, cl_command_queue, cl_mem, const void *, const size_t *, const size_t *, EVENTS) \
    STATUS(clEnqueueCopyImage, cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, const size_t *, \
           EVENTS) \
    STATUS(clEnqueueCopyImageToBuffer, cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, size_t, \
           EVENTS) \
    STATUS(clEnqueueCopyBufferToImage, cl_command_queue, cl_mem, cl_mem, size_t, const size_t *, const size_t *, \
           EVENTS) \
    OBJECT(clEnqueueMapBuffer, void *, cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t, EVENTS) \
    OBJECT(clEnqueueMapImage, void *, cl_command_queue, cl_mem, cl_bool, cl_map_flags, const size_t *, \
           const size_t *, size_t *, size_t *, EVENTS) \
    STATUS(clEnqueueUnmapMemObject, cl_command_queue, cl_mem, void *, EVENTS) \
    STATUS(clEnqueueMigrateMemObjects, cl_command_queue, cl_uint, const cl_mem *, cl_mem_migration_flags, EVENTS) \
    STATUS(clEnqueueNDRangeKernel, cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *, \
           const size_t *, EVENTS) \
    STATUS(clEnqueueNativeKernel, cl_command_queue, native_kernel *, void *, size_t, cl_uint, const cl_mem *, \
           const void **, EVENTS) \
    STATUS(clEnqueueMarkerWithWaitList, cl_command_queue, EVENTS) \
    STATUS(clEnqueueBarrierWithWaitList, cl_command_queue, EVENTS) \
    STATUS(clEnqueueSVMFree, cl_command_queue, cl_uint, void **, free_callback *, void *, EVENTS) \
    STATUS(clEnqueueSVMMemcpy, cl_command_queue, cl_bool, void *, const void *, size_t, EVENTS) \
    STATUS(clEnqueueSVMMemFill, cl_command_queue, void *, const void *, size_t, size_t, EVENTS) \
    STATUS(clEnqueueSVMMap, cl_command_queue, cl_bool, cl_map_flags, void *, size_t, EVENTS) \
    STATUS(clEnqueueSVMUnmap, cl_command_queue, void *, EVENTS) \
    STATUS(clEnqueueSVMMigrateMem, cl_command_queue, cl_uint, const void **, const size_t *, \
           cl_mem_migration_flags, EVENTS) \
    OBJECT(clCreateImage2D, cl_mem, cl_context, cl_mem_flags, const cl_image_format *, size_t, size_t, size_t, \
           void *) \
    OBJECT(clCreateImage3D, cl_mem, cl_context, cl_mem_flags, const cl_image_format *, size_t, size_t, size_t, \
           size_t, size_t, void *) \
    STATUS(clEnqueueMarker, cl_command_queue, cl_event *) \
    STATUS(clEnqueueWaitForEvents, cl_command_queue, cl_uint, const cl_event *) \
    STATUS(clEnqueueBarrier, cl_command_queue) \
    OBJECT(clCreateCommandQueue, cl_command_queue, cl_context, cl_device_id, cl_command_queue_properties) \
    OBJECT(clCreateSampler, cl_sampler, cl_context, cl_bool, cl_addressing_mode, cl_filter_mode) \
    STATUS(clEnqueueTask, cl_command_queue, cl_kernel, EVENTS) \
    OBJECT(clCreateFromGLBuffer, cl_mem, cl_context, cl_mem_flags, cl_GLuint) \
    OBJECT(clCreateFromGLTexture, cl_mem, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint) \
    OBJECT(clCreateFromGLRenderbuffer, cl_mem, cl_context, cl_mem_flags, cl_GLuint) \
    STATUS(clGetGLObjectInfo, cl_mem, cl_gl_object_type *, cl_GLuint *) \
    STATUS(clGetGLTextureInfo, cl_mem, cl_gl_texture_info, size_t, void *, size_t *) \
    STATUS(clEnqueueAcquireGLObjects, cl_command_queue, cl_uint, const cl_mem *, EVENTS) \
    STATUS(clEnqueueReleaseGLObjects, cl_command_queue, cl_uint, const cl_mem *, EVENTS) \
    OBJECT(clCreateFromGLTexture2D, cl_mem, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint) \
    OBJECT(clCreateFromGLTexture3D, cl_mem, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint) \
    STATUS(clSetCommandQueueProperty, cl_command_queue, cl_command_queue_properties, cl_bool, \
           cl_command_queue_properties *)

/* Most of the rest, with the result's type, the name and the types of the parameters. */
#define OTHER_FUNCTIONS(ROW) \
    ROW(cl_int, clGetPlatformIDs, cl_uint, cl_platform_id *, cl_uint *) \
    ROW(cl_int, clGetPlatformInfo, cl_platform_id, cl_platform_info, size_t, void *, size_t *) \
    ROW(cl_int, clGetDeviceIDs, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *) \
    ROW(cl_context, clCreateContextFromType, const cl_context_properties *, cl_device_type, error_callback *, void *, \
        cl_int *) \
    ROW(void *, clGetExtensionFunctionAddress, const char *) \
    ROW(cl_context, clCreateContext, const cl_context_properties *, cl_uint, const cl_device_id *, error_callback *, \
        void *, cl_int *) \
    ROW(cl_int, clWaitForEvents, cl_uint, const cl_event *) \
    ROW(void *, clGetExtensionFunctionAddressForPlatform, cl_platform_id, const char *) \
    ROW(void *, clSVMAlloc, cl_context, cl_svm_mem_flags, size_t, cl_uint)
/* clang-format on */

/* From a list of types come parameters and arguments with numbered names, of which the first is `first`. */
#define PARAMETERS(...) EACH(PARAMETER, __VA_ARGS__)
#define ARGUMENTS(...) EACH(ARGUMENT, __VA_ARGS__)
#define PARAMETER(type, name) type name
#define ARGUMENT(type, name) name

#define EACH(f, ...)                                                                                                   \
    CHOOSE(__VA_ARGS__, EACH14, EACH13, EACH12, EACH11, EACH10, EACH9, EACH8, EACH7, EACH6, EACH5, EACH4, EACH3,       \
           EACH2, EACH1, )(f, first, __VA_ARGS__)
#define CHOOSE(a, b, c, d, e, f, g, h, i, j, k, l, m, n, chosen, ...) chosen
#define EACH1(f, name, type) f(type, name)
#define EACH2(f, name, type, ...) f(type, name), EACH1(f, a2, __VA_ARGS__)
#define EACH3(f, name, type, ...) f(type, name), EACH2(f, a3, __VA_ARGS__)
#define EACH4(f, name, type, ...) f(type, name), EACH3(f, a4, __VA_ARGS__)
#define EACH5(f, name, type, ...) f(type, name), EACH4(f, a5, __VA_ARGS__)
#define EACH6(f, name, type, ...) f(type, name), EACH5(f, a6, __VA_ARGS__)
#define EACH7(f, name, type, ...) f(type, name), EACH6(f, a7, __VA_ARGS__)
#define EACH8(f, name, type, ...) f(type, name), EACH7(f, a8, __VA_ARGS__)
#define EACH9(f, name, type, ...) f(type, name), EACH8(f, a9, __VA_ARGS__)
#define EACH10(f, name, type, ...) f(type, name), EACH9(f, a10, __VA_ARGS__)
#define EACH11(f, name, type, ...) f(type, name), EACH10(f, a11, __VA_ARGS__)
#define EACH12(f, name, type, ...) f(type, name), EACH11(f, a12, __VA_ARGS__)
#define EACH13(f, name, type, ...) f(type, name), EACH12(f, a13, __VA_ARGS__)
#define EACH14(f, name, type, ...) f(type, name), EACH13(f, a14, __VA_ARGS__)

#endif
