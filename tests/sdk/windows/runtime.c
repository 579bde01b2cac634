/* A library that a driver needs, and a loader that is stuck at OpenCL 1.1. */
__declspec(dllexport) void runtime_start(void)
{
}

__declspec(dllexport) int clGetPlatformIDs(void)
{
    return -1001;
}

__declspec(dllexport) void clCreateSubBuffer(void)
{
}
