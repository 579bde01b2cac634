/* The table through which the ICD loader calls the driver. */
#include "api/dispatch.h"

#include "api/program.h"

#define ENTRY(name) .icd.name = name

const struct dispatch_table dispatch_table = {
    /* Programs and kernels */
    ENTRY(clCreateProgramWithSource),
    ENTRY(clCreateProgramWithIL),
    ENTRY(clCreateProgramWithBinary),
    ENTRY(clCreateProgramWithBuiltInKernels),
    ENTRY(clRetainProgram),
    ENTRY(clReleaseProgram),
    ENTRY(clSetProgramReleaseCallback),
    ENTRY(clSetProgramSpecializationConstant),
    ENTRY(clBuildProgram),
    ENTRY(clCompileProgram),
    ENTRY(clLinkProgram),
    ENTRY(clUnloadCompiler),
    ENTRY(clUnloadPlatformCompiler),
    ENTRY(clGetProgramInfo),
    ENTRY(clGetProgramBuildInfo),
    ENTRY(clCreateKernel),
    ENTRY(clCreateKernelsInProgram),
    ENTRY(clCloneKernel),
    ENTRY(clRetainKernel),
    ENTRY(clReleaseKernel),
    ENTRY(clSetKernelArg),
    ENTRY(clSetKernelArgSVMPointer),
    ENTRY(clSetKernelExecInfo),
    ENTRY(clGetKernelInfo),
    ENTRY(clGetKernelArgInfo),
    ENTRY(clGetKernelWorkGroupInfo),
    ENTRY(clGetKernelSubGroupInfo),
    ENTRY(clEnqueueNDRangeKernel),
    ENTRY(clEnqueueTask),
    .icd.clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,
    .SUGGESTED_LOCAL_SIZE_ENTRY = clGetKernelSuggestedLocalWorkSize,
};
