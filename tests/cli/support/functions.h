/* The functions that workload.c calls. */
#ifndef CLARION_TESTS_CLI_FUNCTIONS_H
#define CLARION_TESTS_CLI_FUNCTIONS_H

// clang-format off
#define FUNCTIONS(ROW) \
    ROW(GetPlatformIDs) ROW(GetDeviceIDs) ROW(CreateContext) ROW(ReleaseContext) ROW(CreateCommandQueueWithProperties) \
    ROW(GetCommandQueueInfo) ROW(ReleaseCommandQueue) ROW(CreateProgramWithSource) ROW(BuildProgram) \
    ROW(ReleaseProgram) ROW(CreateKernel) ROW(SetKernelArg) ROW(ReleaseKernel) ROW(CreateBuffer) ROW(ReleaseMemObject) \
    ROW(EnqueueNDRangeKernel) ROW(EnqueueWriteBuffer) ROW(EnqueueReadBuffer) ROW(Finish) ROW(CreateUserEvent) \
    ROW(SetUserEventStatus) ROW(RetainEvent) ROW(ReleaseEvent) ROW(GetEventInfo) ROW(GetEventProfilingInfo) \
    ROW(GetDeviceInfo) ROW(GetMemObjectInfo) ROW(GetExtensionFunctionAddressForPlatform)
// clang-format on

#endif
