/* The objects of motion estimation, and wrong calls. */
#include "support/motion.h"

static const cl_motion_estimation_desc_intel settings = {CL_ME_MB_TYPE_8x8_INTEL, 1, 1,
                                                         CL_ME_SEARCH_PATH_RADIUS_4_4_INTEL};

TEST(the_listed_kernel_needs_no_build_and_has_no_binary)
{
    listen_to_errors(cl);
    char names[64];
    ASSERT_SUCCESS(clGetDeviceInfo(cl->device, CL_DEVICE_BUILT_IN_KERNELS, sizeof names, names, NULL));
    assert_string_equal(names, MOTION_KERNEL);
    assert_string_equal(
        QUERY(cl_name_version, clGetDeviceInfo, cl->device, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION).name,
        MOTION_KERNEL);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "'other'", clCreateProgramWithBuiltInKernels, cl->context, 1, &cl->device,
                       MOTION_KERNEL ";other");
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "''", clCreateProgramWithBuiltInKernels, cl->context, 1, &cl->device, "");
    cl_program program =
        own_program(cl, clCreateProgramWithBuiltInKernels(cl->context, 1, &cl->device, " " MOTION_KERNEL ";", NULL));
    assert_int_equal(QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 1);
    assert_int_equal(QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), 0);
    assert_int_equal(QUERY(char, clGetProgramInfo, program, CL_PROGRAM_SOURCE), 0);
    ASSERT_REFUSED(CL_INVALID_OPERATION, "built-in", clBuildProgram, program, 0, NULL, "", NULL, NULL);
    size_t most[3];
    ASSERT_SUCCESS(clGetKernelWorkGroupInfo(create_kernel(cl, program, MOTION_KERNEL), cl->device,
                                            CL_KERNEL_GLOBAL_WORK_SIZE, sizeof most, most, NULL));
    assert_int_equal(most[0], QUERY(size_t, clGetDeviceInfo, cl->device, CL_DEVICE_IMAGE2D_MAX_WIDTH));
}

TEST(an_accelerator_keeps_its_settings)
{
    cl_accelerator_intel accelerator = create_accelerator(cl, settings);
    __auto_type ask = FETCH(cl, clGetAcceleratorInfoINTEL);
    cl_motion_estimation_desc_intel found =
        QUERY(cl_motion_estimation_desc_intel, ask, accelerator, CL_ACCELERATOR_DESCRIPTOR_INTEL);
    assert_memory_equal(&found, &settings, sizeof found);
    assert_ptr_equal(QUERY(cl_context, ask, accelerator, CL_ACCELERATOR_CONTEXT_INTEL), cl->context);
    ASSERT_SUCCESS(FETCH(cl, clRetainAcceleratorINTEL)(accelerator));
    assert_int_equal(QUERY(cl_uint, ask, accelerator, CL_ACCELERATOR_REFERENCE_COUNT_INTEL), 2);
    for (int i = 0; i < 2; i++)
        ASSERT_SUCCESS(FETCH(cl, clReleaseAcceleratorINTEL)(accelerator));
    ASSERT_STATUS(CL_INVALID_ACCELERATOR_INTEL, FETCH(cl, clRetainAcceleratorINTEL)((cl_accelerator_intel)cl->context));
}

static void assert_no_accelerator(struct fixture *cl, cl_int expected, const char *part, cl_uint type, size_t size,
                                  const void *descriptor)
{
    cl_int status;
    assert_null(FETCH(cl, clCreateAcceleratorINTEL)(cl->context, type, size, descriptor, &status));
    ASSERT_STATUS(expected, status);
    ASSERT_CONTAINS(last_message, part);
}

TEST(wrong_accelerators_are_refused)
{
    listen_to_errors(cl);
    assert_no_accelerator(cl, CL_INVALID_ACCELERATOR_TYPE_INTEL, "accelerator_type 1", 1, sizeof settings, &settings);
    assert_no_accelerator(cl, CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL, "descriptor_size", 0, 4, &settings);
    assert_no_accelerator(cl, CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL, "descriptor must", 0, sizeof settings, NULL);
    static const char *const fields[] = {"mb_block_type", "subpixel_mode", "sad_adjust_mode", "search_path_type"};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        cl_uint words[4] = {0};
        words[i] = 3;
        assert_no_accelerator(cl, CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL, fields[i], 0, sizeof words, words);
    }
}

static void set_memory(cl_kernel kernel, cl_uint index, cl_mem memory)
{
    ASSERT_SUCCESS(clSetKernelArg(kernel, index, sizeof(cl_mem), (void *)&memory));
}

TEST(wrong_launches_are_refused)
{
    listen_to_errors(cl);
    struct frames *frames = draw_frames(cl);
    cl_kernel kernel = motion_kernel(cl);
    ASSERT_REFUSED(CL_INVALID_ARG_SIZE, "accelerator", clSetKernelArg, kernel, 0, sizeof settings, &settings);
    ASSERT_REFUSED(CL_INVALID_ACCELERATOR_INTEL, "is a context", clSetKernelArg, kernel, 0, sizeof(cl_context),
                   (void *)&cl->context);
    cl_accelerator_intel accelerator = create_accelerator(cl, settings);
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_accelerator_intel), (void *)&accelerator));
    ASSERT_SUCCESS(FETCH(cl, clReleaseAcceleratorINTEL)(accelerator));
    const cl_mem arguments[] = {frames->source_image, frame_image(cl, CL_UNSIGNED_INT8, frames->reference), NULL, NULL,
                                NULL};
    for (cl_uint i = 0; i < COUNT_OF(arguments); i++)
        set_memory(kernel, i + 1, arguments[i]);

    const size_t whole[] = {WIDTH, HEIGHT}, one[] = {1, 1};
    ASSERT_REFUSED(CL_INVALID_WORK_DIMENSION, "must be 2", clEnqueueNDRangeKernel, cl->queue, kernel, 1, NULL, whole,
                   NULL, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_WORK_GROUP_SIZE, "must be NULL", clEnqueueNDRangeKernel, cl->queue, kernel, 2, NULL,
                   whole, one, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_IMAGE_SIZE, "src_image has 41 x 27", clEnqueueNDRangeKernel, cl->queue, kernel, 2, one,
                   whole, NULL, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "ref_image", clEnqueueNDRangeKernel, cl->queue, kernel, 2, NULL,
                   whole, NULL, NO_EVENTS);
    set_memory(kernel, 2, frames->reference_image);
    ASSERT_REFUSED(CL_INVALID_KERNEL_ARGS, "motion_vector_buffer is NULL", clEnqueueNDRangeKernel, cl->queue, kernel, 2,
                   NULL, whole, NULL, NO_EVENTS);
    set_memory(kernel, 4, create_buffer(cl, NULL, 95));
    ASSERT_REFUSED(CL_INVALID_BUFFER_SIZE, "need 96", clEnqueueNDRangeKernel, cl->queue, kernel, 2, NULL, whole, NULL,
                   NO_EVENTS);
}
