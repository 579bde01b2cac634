/* Creating kernels. */
#include "api/program.h"

bool check_kernel(struct call *call, cl_kernel kernel)
{
    return check_object(call, kernel, OBJECT_KERNEL, "kernel") && check_same_context(call, kernel->context, "kernel");
}

static void report_creation(struct call *call, cl_int status, const char *name)
{
    if (status == CL_INVALID_PROGRAM_EXECUTABLE)
        api_error(call, CL_INVALID_PROGRAM_EXECUTABLE, "program has not been built into an executable");
    else if (status == CL_INVALID_KERNEL_NAME)
        api_error(call, CL_INVALID_KERNEL_NAME, "kernel_name '%s' is not a kernel of the program", name);
    else if (status == CL_INVALID_KERNEL_DEFINITION)
        api_error(call, CL_INVALID_KERNEL_DEFINITION, "kernel_name '%s' has other arguments on another device", name);
    else
        check_allocated(call, status == CL_SUCCESS);
}

cl_kernel CL_API_CALL clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    struct call call = API_CALL;
    cl_kernel kernel = NULL;
    if (check_program(&call, program, "program") &&
        api_require(&call, kernel_name, CL_INVALID_VALUE, "kernel_name is NULL")) {
        cl_int status;
        kernel = kernel_create(program, kernel_name, &status);
        report_creation(&call, status, kernel_name);
    }
    return api_result(&call, kernel, errcode_ret);
}

/* Counts the kernels on which all devices agree, and keeps them if there is an array. */
static cl_uint create_all(struct call *call, cl_program program, const struct module *module, cl_kernel *kernels)
{
    cl_uint count = 0;
    for (uint32_t index = 0; index < module_metadata(module)->kernel_count && call->status == CL_SUCCESS; index++) {
        const char *name = metadata_at(module, module_kernels(module)[index].name);
        cl_int status;
        cl_kernel kernel = kernel_create(program, name, &status);
        if (status != CL_INVALID_KERNEL_DEFINITION)
            report_creation(call, status, name);
        if (kernel && kernels)
            kernels[count] = kernel;
        else if (kernel)
            object_release(kernel);
        count += kernel != NULL;
    }
    while (call->status != CL_SUCCESS && kernels && count)
        object_release(kernels[--count]);
    return count;
}

cl_int CL_API_CALL clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                            cl_uint *num_kernels_ret)
{
    struct call call = API_CALL;
    struct build *build = NULL;
    if (!check_program(&call, program, "program") || !(build = require_executable(&call, program)))
        return call.status;
    cl_uint count = create_all(&call, program, &build->module, NULL);
    if (call.status == CL_SUCCESS && kernels &&
        api_require(&call, num_kernels >= count, CL_INVALID_VALUE, "num_kernels is %u, but the program has %u",
                    num_kernels, count))
        create_all(&call, program, &build->module, kernels);
    if (call.status == CL_SUCCESS && num_kernels_ret)
        *num_kernels_ret = count;
    build_release(build);
    return call.status;
}

cl_kernel CL_API_CALL clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret)
{
    struct call call = API_CALL;
    cl_kernel kernel = NULL;
    if (check_kernel(&call, source_kernel))
        check_allocated(&call, (kernel = kernel_clone(source_kernel)));
    return api_result(&call, kernel, errcode_ret);
}

cl_int CL_API_CALL clRetainKernel(cl_kernel kernel)
{
    return api_retain(__func__, kernel, OBJECT_KERNEL);
}

cl_int CL_API_CALL clReleaseKernel(cl_kernel kernel)
{
    return api_release(__func__, kernel, OBJECT_KERNEL);
}
