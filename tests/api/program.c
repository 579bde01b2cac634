/* Programs' states and queries. The toolchain's tests cover what they compile. */
#include "support/harness.h"

static const char *const two_kernels = "kernel void one(global int *p) { *p = 1; } kernel void two(void) {}";

static cl_build_status status_of(struct fixture *cl, cl_program program)
{
    cl_build_status status;
    ASSERT_SUCCESS(clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL));
    return status;
}

static void CL_CALLBACK count_call(cl_program program, void *calls)
{
    *(int *)calls += program != NULL;
}

TEST(queries_follow_the_latest_build)
{
    cl_program program = create_program(cl, two_kernels);
    char text[64];
    size_t size;
    assert_int_equal(status_of(cl, program), CL_BUILD_NONE);
    ASSERT_STATUS(CL_INVALID_PROGRAM_EXECUTABLE, clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size));
    ASSERT_SUCCESS(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    assert_int_equal(size, 0);

    int calls = 0;
    ASSERT_STATUS(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "-Dp=+", count_call, &calls));
    assert_int_equal(status_of(cl, program), CL_BUILD_ERROR);
    ASSERT_SUCCESS(clBuildProgram(program, 1, &cl->device, " -w ", count_call, &calls));
    assert_int_equal(status_of(cl, program), CL_BUILD_SUCCESS);
    assert_int_equal(calls, 2);
    assert_string_equal(build_log(cl, program), "");
    ASSERT_SUCCESS(clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_OPTIONS, sizeof text, text, NULL));
    assert_string_equal(text, " -w ");
    ASSERT_SUCCESS(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof text, text, NULL));
    assert_string_equal(text, "one;two");

    cl_kernel kernels[2];
    cl_uint count;
    ASSERT_STATUS(CL_INVALID_VALUE, clCreateKernelsInProgram(program, 1, kernels, NULL));
    ASSERT_SUCCESS(clCreateKernelsInProgram(program, 2, kernels, &count));
    assert_int_equal(count, 2);
    own_kernel(cl, kernels[0]);
    own_kernel(cl, kernels[1]);
    ASSERT_STATUS(CL_INVALID_OPERATION, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
}

TEST(wrong_calls_get_their_errors)
{
    cl_int status;
    const char *missing = NULL;
    assert_null(clCreateProgramWithSource(cl->context, 1, &missing, NULL, &status));
    ASSERT_STATUS(CL_INVALID_VALUE, status);
    assert_null(clCreateProgramWithIL(cl->context, two_kernels, 32, &status));
    ASSERT_STATUS(CL_INVALID_VALUE, status);
    assert_null(clCreateProgramWithBuiltInKernels(cl->context, 1, &cl->device, "any", &status));
    ASSERT_STATUS(CL_INVALID_VALUE, status);

    cl_program program = create_program(cl, two_kernels);
    ASSERT_STATUS(CL_INVALID_VALUE, clBuildProgram(program, 1, NULL, NULL, NULL, NULL));
    ASSERT_STATUS(CL_INVALID_VALUE, clBuildProgram(program, 0, NULL, NULL, NULL, &status));
    ASSERT_STATUS(CL_INVALID_DEVICE, clBuildProgram(program, 1, (cl_device_id *)&cl->context, NULL, NULL, NULL));
    ASSERT_STATUS(CL_INVALID_VALUE, clCompileProgram(program, 0, NULL, NULL, 1, &program, NULL, NULL, NULL));
    ASSERT_STATUS(CL_INVALID_PROGRAM, clSetProgramSpecializationConstant(program, 0, sizeof status, &status));
    assert_null(clCreateKernel(program, "one", &status));
    ASSERT_STATUS(CL_INVALID_PROGRAM_EXECUTABLE, status);
    assert_null(clCreateKernel(build_program(cl, two_kernels, " -w "), "three", &status));
    ASSERT_STATUS(CL_INVALID_KERNEL_NAME, status);
}

TEST(a_waiting_launch_keeps_its_code_through_a_rebuild)
{
    cl_program program = build_program(cl, "kernel void k(global int *p) { *p = N; }", "-DN=1");
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = create_buffer(cl, NULL, sizeof(cl_int));
    cl_event gate = own_event(cl, clCreateUserEvent(cl->context, NULL));
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, 1, &gate, NULL));
    ASSERT_SUCCESS(clReleaseKernel(kernel));
    ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, "-DN=2", NULL, NULL));
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_int results[2];
    read_buffer(cl, buffer, &results[0], sizeof(cl_int));
    LAUNCH(cl, create_kernel(cl, program, "k"), GLOBAL(1), OUT(results[1]));
    ASSERT_ELEMENTS(results, 1, 2);
}

TEST(each_program_has_its_own_variables)
{
    const char *source = "constant int stride = 10; int count = 5; constant int *global pointer = &stride; int zero;"
                         "kernel void k(global int *p) { *p = count += *pointer + zero; }";
    cl_program first = build_program(cl, source, "-cl-std=CL2.0"), second = build_program(cl, source, "-cl-std=CL2.0");
    cl_int results[3];
    LAUNCH(cl, create_kernel(cl, first, "k"), GLOBAL(1), OUT(results[0]));
    LAUNCH(cl, create_kernel(cl, first, "k"), GLOBAL(1), OUT(results[1]));
    LAUNCH(cl, create_kernel(cl, second, "k"), GLOBAL(1), OUT(results[2]));
    ASSERT_ELEMENTS(results, 15, 25, 15);
    size_t size;
    ASSERT_SUCCESS(clGetProgramBuildInfo(first, cl->device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof size,
                                         &size, NULL));
    assert_true(size >= 16);
}
