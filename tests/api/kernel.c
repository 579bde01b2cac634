/* Kernels' arguments and queries. */
#include "abi/extensions.h"
#include "support/harness.h"

static cl_kernel kernel_with_every_kind(struct fixture *cl, const char *options)
{
    return build_kernel(
        cl,
        "__attribute__((reqd_work_group_size(4, 2, 1)))"
        "kernel void k(global const uint *restrict in, float3 value, local int *scratch,"
        "              read_only image2d_t image, sampler_t sampler) {"
        "    local int fixed[100]; fixed[*in] = 1; barrier(CLK_LOCAL_MEM_FENCE); *scratch = fixed[1]; }",
        options);
}

static cl_mem create_row_image(struct fixture *cl, cl_mem_object_type type, cl_mem_flags flags)
{
    cl_image_desc description = {.image_type = type, .image_width = 4, .image_height = 1};
    return own_memory(cl,
                      clCreateImage(cl->context, flags, &(cl_image_format){CL_R, CL_FLOAT}, &description, NULL, NULL));
}

TEST(wrong_arguments_are_refused)
{
    cl_kernel kernel = kernel_with_every_kind(cl, "");
    cl_mem buffer = create_buffer(cl, NULL, 16), image = create_row_image(cl, CL_MEM_OBJECT_IMAGE2D, 0);
    cl_mem line = create_row_image(cl, CL_MEM_OBJECT_IMAGE1D, 0);
    cl_mem unreadable = create_row_image(cl, CL_MEM_OBJECT_IMAGE2D, CL_MEM_WRITE_ONLY);
    cl_float3 value = {0};
    const struct {
        cl_int status;
        cl_uint index;
        size_t size;
        const void *value;
    } cases[] = {
        {CL_INVALID_ARG_INDEX, 5, sizeof buffer, &buffer},
        {CL_INVALID_ARG_SIZE, 0, sizeof(int), &buffer},
        {CL_INVALID_MEM_OBJECT, 0, sizeof image, &image},
        {CL_INVALID_MEM_OBJECT, 0, sizeof kernel, &kernel},
        {CL_SUCCESS, 0, sizeof buffer, NULL},
        {CL_INVALID_ARG_SIZE, 1, 3 * sizeof(float), &value},
        {CL_INVALID_ARG_VALUE, 1, sizeof value, NULL},
        {CL_SUCCESS, 1, sizeof value, &value},
        {CL_INVALID_ARG_VALUE, 2, sizeof buffer, &buffer},
        {OPENCL_MINOR_VERSION >= 1 ? CL_SUCCESS : CL_INVALID_ARG_SIZE, 2, 0, NULL},
        {CL_SUCCESS, 2, 4, NULL},
        {CL_INVALID_MEM_OBJECT, 3, sizeof buffer, &buffer},
        {CL_INVALID_MEM_OBJECT, 3, sizeof line, &line},
        {CL_INVALID_ARG_VALUE, 3, sizeof unreadable, &unreadable},
        {CL_SUCCESS, 3, sizeof image, &image},
        {CL_INVALID_SAMPLER, 4, sizeof buffer, &buffer},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_STATUS(cases[i].status, clSetKernelArg(kernel, cases[i].index, cases[i].size, cases[i].value));
    ASSERT_STATUS(CL_INVALID_KERNEL_ARGS, clEnqueueTask(cl->queue, kernel, 0, NULL, NULL));
    if (!has_svm(cl))
        return;
    ASSERT_STATUS(CL_INVALID_ARG_VALUE, clSetKernelArgSVMPointer(kernel, 1, &value));
    ASSERT_STATUS(CL_INVALID_VALUE, clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 3, &value));
}

TEST(arguments_are_described_without_an_option)
{
    char text[32];
    cl_kernel kernel = kernel_with_every_kind(cl, "");
    ASSERT_SUCCESS(clGetKernelArgInfo(kernel, 2, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "scratch");
    ASSERT_SUCCESS(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "uint*");
    cl_kernel_arg_type_qualifier qualifiers;
    ASSERT_SUCCESS(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL));
    assert_int_equal(qualifiers, CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
}

TEST(groups_are_described)
{
    cl_kernel kernel = kernel_with_every_kind(cl, "");
    size_t required[3];
    ASSERT_SUCCESS(
        clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL));
    ASSERT_ELEMENTS(required, 4, 2, 1);
    cl_ulong before, after;
    ASSERT_SUCCESS(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof before, &before, NULL));
    ASSERT_SUCCESS(clSetKernelArg(kernel, 2, 1000, NULL));
    ASSERT_SUCCESS(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof after, &after, NULL));
    assert_true(before >= 400);
    assert_int_equal(after, before + 1000);
}

static size_t ask_sub_groups(cl_kernel kernel, cl_kernel_sub_group_info query, size_t input)
{
    size_t answer;
    ASSERT_SUCCESS(clGetKernelSubGroupInfo(kernel, NULL, query, sizeof input, &input, sizeof answer, &answer, NULL));
    return answer;
}

TEST(sub_group_queries_agree_with_the_kernel)
{
    cl_kernel kernel = build_kernel(
        cl, "kernel void k(global uint2 *p) { *p = (uint2)(get_max_sub_group_size(), get_num_sub_groups()); }",
        "-cl-std=CL3.0");
    size_t sizes[] = {3, 70, ask_sub_groups(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 5)};
    cl_uint seen[2];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        LAUNCH(cl, kernel, RANGE(.global = {sizes[i]}, .local = {sizes[i]}), OUT(seen));
        assert_int_equal(seen[0], ask_sub_groups(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizes[i]));
        assert_int_equal(seen[1], ask_sub_groups(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizes[i]));
    }
    assert_int_equal(seen[1], 5);
    assert_int_equal(ask_sub_groups(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, SIZE_MAX), 0);
}

TEST(clones_and_launches_keep_their_own_arguments)
{
    cl_kernel kernel = build_kernel(cl, "kernel void k(global int *p, int i) { p[i] = i + 1; }", "");
    cl_mem buffer = create_buffer(cl, NULL, 4 * sizeof(cl_int));
    cl_event gate = own_event(cl, clCreateUserEvent(cl->context, NULL));
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    ASSERT_SUCCESS(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){0}));
    cl_kernel clone = own_kernel(cl, clCloneKernel(kernel, NULL));
    for (cl_int index = 1; index <= 2; index++) {
        ASSERT_SUCCESS(clSetKernelArg(kernel, 1, sizeof index, &index));
        ASSERT_SUCCESS(clEnqueueTask(cl->queue, kernel, 1, &gate, NULL));
    }
    ASSERT_SUCCESS(clEnqueueTask(cl->queue, clone, 0, NULL, NULL));
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_int results[4];
    read_buffer(cl, buffer, results, sizeof results);
    ASSERT_ELEMENTS(results, 1, 2, 3, 0);
}
