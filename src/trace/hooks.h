/* How calls reach this library, and how they go on to the driver.
 *
 * The library defines OpenCL's functions under their own names. Preloaded, they come before the loader's (preload.c).
 * A loader that supports layers is also offered a table of them (layer.c), for calls that get past preloading, as
 * they do when a loader is linked into the program. Whichever way the first call comes is the one that is used. */
#ifndef CLARION_TRACE_HOOKS_H
#define CLARION_TRACE_HOOKS_H

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>

#include <stdbool.h>

#define EXPORT __attribute__((visibility("default")))

/* clang-format off */
#define TRACED_FUNCTIONS(X) \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateSubDevices) \
    X(clRetainDevice) X(clReleaseDevice) X(clGetDeviceAndHostTimer) X(clGetHostTimer) \
    X(clGetExtensionFunctionAddressForPlatform) \
    X(clCreateContext) X(clCreateContextFromType) X(clRetainContext) X(clReleaseContext) X(clGetContextInfo) \
    X(clSetContextDestructorCallback) \
    X(clCreateCommandQueue) X(clCreateCommandQueueWithProperties) X(clRetainCommandQueue) X(clReleaseCommandQueue) \
    X(clGetCommandQueueInfo) X(clSetCommandQueueProperty) X(clSetDefaultDeviceCommandQueue) X(clFlush) X(clFinish) \
    X(clCreateBuffer) X(clCreateBufferWithProperties) X(clCreateSubBuffer) X(clCreateImage) \
    X(clCreateImageWithProperties) X(clCreateImage2D) X(clCreateImage3D) X(clCreatePipe) X(clCreateFromGLBuffer) \
    X(clCreateFromGLTexture) X(clCreateFromGLRenderbuffer) X(clRetainMemObject) X(clReleaseMemObject) \
    X(clGetSupportedImageFormats) X(clGetMemObjectInfo) X(clGetImageInfo) X(clGetPipeInfo) \
    X(clSetMemObjectDestructorCallback) X(clSVMAlloc) X(clSVMFree) \
    X(clCreateSampler) X(clCreateSamplerWithProperties) X(clRetainSampler) X(clReleaseSampler) X(clGetSamplerInfo) \
    X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clCreateProgramWithIL) \
    X(clCreateProgramWithBuiltInKernels) X(clRetainProgram) X(clReleaseProgram) X(clBuildProgram) X(clCompileProgram) \
    X(clLinkProgram) X(clUnloadPlatformCompiler) X(clGetProgramInfo) X(clGetProgramBuildInfo) \
    X(clSetProgramReleaseCallback) X(clSetProgramSpecializationConstant) \
    X(clCreateKernel) X(clCreateKernelsInProgram) X(clCloneKernel) X(clRetainKernel) X(clReleaseKernel) \
    X(clSetKernelArg) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) X(clGetKernelInfo) X(clGetKernelArgInfo) \
    X(clGetKernelWorkGroupInfo) X(clGetKernelSubGroupInfo) \
    X(clCreateUserEvent) X(clSetUserEventStatus) X(clSetEventCallback) X(clWaitForEvents) X(clGetEventInfo) \
    X(clGetEventProfilingInfo) X(clRetainEvent) X(clReleaseEvent) \
    X(clEnqueueNDRangeKernel) X(clEnqueueTask) X(clEnqueueNativeKernel) X(clEnqueueReadBuffer) \
    X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer) X(clEnqueueReadBufferRect) \
    X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect) X(clEnqueueReadImage) X(clEnqueueWriteImage) \
    X(clEnqueueCopyImage) X(clEnqueueFillImage) X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) \
    X(clEnqueueMapBuffer) X(clEnqueueMapImage) X(clEnqueueUnmapMemObject) X(clEnqueueMigrateMemObjects) \
    X(clEnqueueMarker) X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrier) X(clEnqueueBarrierWithWaitList) \
    X(clEnqueueWaitForEvents) X(clEnqueueAcquireGLObjects) X(clEnqueueReleaseGLObjects) X(clEnqueueSVMFree) \
    X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) X(clEnqueueSVMMap) X(clEnqueueSVMUnmap) X(clEnqueueSVMMigrateMem)
/* clang-format on */

/* The functions that come after ours. */
const cl_icd_dispatch *next(void);

/* Makes `table` the next one, unless there is one already. */
bool next_offer(const cl_icd_dispatch *table);

#endif
