/* Intel's accelerators, which hold only settings. Creating one is recorded, and the other calls when they fail. */
#include "trace/fetched.h"
#include "trace/objects.h"

cl_accelerator_intel clCreateAcceleratorINTEL(cl_context context, cl_accelerator_type_intel accelerator_type,
                                              size_t descriptor_size, const void *descriptor, cl_int *errcode_ret)
{
    CREATE(cl_accelerator_intel,
           fetched.clCreateAcceleratorINTEL(context, accelerator_type, descriptor_size, descriptor, &status), 0);
}

cl_int clRetainAcceleratorINTEL(cl_accelerator_intel accelerator)
{
    return call_checked(__func__, fetched.clRetainAcceleratorINTEL(accelerator));
}

cl_int clReleaseAcceleratorINTEL(cl_accelerator_intel accelerator)
{
    return call_checked(__func__, fetched.clReleaseAcceleratorINTEL(accelerator));
}

cl_int clGetAcceleratorInfoINTEL(cl_accelerator_intel accelerator, cl_accelerator_info_intel param_name,
                                 size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    return call_checked_for(__func__, param_name,
                            fetched.clGetAcceleratorInfoINTEL(accelerator, param_name, param_value_size, param_value,
                                                              param_value_size_ret));
}
