/* An ordinary OpenCL program. Unlike clinfo, it is built with the sanitisers that the driver has. */
#include <CL/cl.h>
#include <stdio.h>

int main(void)
{
    enum { ROOM = 8 };
    cl_platform_id platforms[ROOM];
    cl_uint count = 0;
    char name[256];
    clGetPlatformIDs(ROOM, platforms, &count);
    for (cl_uint i = 0; i < count && i < ROOM; i++)
        if (clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL) == CL_SUCCESS)
            puts(name);
    return count == 0;
}
