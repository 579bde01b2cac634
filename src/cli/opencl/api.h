/* The OpenCL API, bound at run time to one driver: write cl.Finish(queue) for clFinish(queue).
 * Only a child process (child.h) ever loads a driver. */
#ifndef CLARION_CLI_OPENCL_API_H
#define CLARION_CLI_OPENCL_API_H

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>
#include <stdbool.h>

/* Each row: the name without "cl", and the version that added it (120 is 1.2). */
// clang-format off
#define API_FUNCTIONS(ROW) \
    ROW(GetPlatformInfo, 100) ROW(GetDeviceIDs, 100) ROW(GetDeviceInfo, 100) \
    ROW(CreateContext, 100) ROW(GetExtensionFunctionAddressForPlatform, 120) \
    ROW(CreateCommandQueue, 100) ROW(ReleaseCommandQueue, 100) ROW(Finish, 100) \
    ROW(CreateBuffer, 100) ROW(ReleaseMemObject, 100) \
    ROW(CreateImage2D, 100) ROW(CreateImage, 120) ROW(GetSupportedImageFormats, 100) \
    ROW(CreateProgramWithSource, 100) ROW(CreateProgramWithBinary, 100) ROW(BuildProgram, 100) \
    ROW(GetProgramInfo, 100) ROW(GetProgramBuildInfo, 100) ROW(ReleaseProgram, 100) \
    ROW(CreateKernel, 100) ROW(CreateKernelsInProgram, 100) ROW(SetKernelArg, 100) ROW(ReleaseKernel, 100) \
    ROW(GetKernelInfo, 100) ROW(GetKernelWorkGroupInfo, 100) \
    ROW(WaitForEvents, 100) ROW(GetEventInfo, 100) ROW(GetEventProfilingInfo, 100) ROW(ReleaseEvent, 100) \
    ROW(CreateUserEvent, 110) ROW(SetUserEventStatus, 110) ROW(SetEventCallback, 110) \
    ROW(EnqueueReadBuffer, 100) ROW(EnqueueWriteBuffer, 100) ROW(EnqueueCopyBuffer, 100) \
    ROW(EnqueueReadImage, 100) \
    ROW(EnqueueMapBuffer, 100) ROW(EnqueueUnmapMemObject, 100) ROW(EnqueueNDRangeKernel, 100)
// clang-format on

/* A function that is newer than the platform is NULL. */
#define API_MEMBER(name, version) __typeof__(cl##name) *(name);
extern struct api {
    API_FUNCTIONS(API_MEMBER)
} cl;

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

struct driver {
    char *library;  /* as dlopen takes it; NULL for the system's libOpenCL */
    char *icd_file; /* the file that names the library, if one does */
    bool implicit;  /* nothing names it, so a platform that a named driver has too is a repetition */
};

/* Loads a driver's library and returns how many platforms it has. Ends the child if it cannot be loaded. */
cl_uint api_load(const char *library, cl_platform_id platforms[MAX_PLATFORMS]);
/* Points `cl` at the functions of one of those platforms. */
void api_bind(cl_platform_id platform);

/* Asks the device, or the platform if that is NULL. A NUL follows the answer, which the caller frees. */
void *query_bytes(cl_platform_id platform, cl_device_id device, cl_uint query, size_t *size, cl_int *error);
/* Printable and trimmed; "" if the driver refuses the query. The caller frees it. */
char *platform_text(cl_platform_id platform, cl_platform_info query);
char *device_text(cl_device_id device, cl_device_info query);
/* A value of up to 64 bits; 0 if the driver refuses the query. */
cl_ulong device_number(cl_device_id device, cl_device_info query);
/* 120 for "OpenCL 1.2 anything" and for "OpenCL C 1.2"; 100 if the text has another form. */
int parse_version(const char *text);

#endif
