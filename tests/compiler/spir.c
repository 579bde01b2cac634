/* cl_khr_spir, on the bitcode that the build makes from modules/. */
#include "support/objects.h"
#include "support/settings.h"

#include <CL/cl_ext.h>

#define OPTIONS "-x spir -spir-std=1.2"

enum { MOST_BYTES = 16384 };

static cl_program from_bytes(struct fixture *cl, const unsigned char *bytes, size_t size)
{
    return own_program(cl, clCreateProgramWithBinary(cl->context, 1, &cl->device, &size, &bytes, NULL, NULL));
}

/* The size is off by this much. */
static cl_program from_file(struct fixture *cl, const char *name, int excess)
{
    unsigned char *bytes = allocate(cl, MOST_BYTES);
    FILE *file = fopen(format_text(cl, "%s/tests/compiler/%s.bc", build_folder(), name), "rb");
    if (!file)
        FAIL("the module %s has not been built", name);
    size_t size = fread(bytes, 1, MOST_BYTES, file);
    fclose(file);
    return from_bytes(cl, bytes, size + (size_t)excess);
}

static cl_program built(struct fixture *cl, cl_program program)
{
    if (clBuildProgram(program, 0, NULL, OPTIONS, NULL, NULL) != CL_SUCCESS)
        FAIL("%s", build_log(cl, program));
    return program;
}

static cl_program_binary_type type_of(struct fixture *cl, cl_program program)
{
    cl_program_binary_type type;
    ASSERT_SUCCESS(clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL));
    return type;
}

static cl_program saved_and_loaded(struct fixture *cl, cl_program program)
{
    size_t size = QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    unsigned char *binary = allocate(cl, size);
    ASSERT_SUCCESS(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    return from_bytes(cl, binary, size);
}

static cl_mem row_of_two(struct fixture *cl, cl_int *pixels)
{
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY, .image_width = 2, .image_height = 1, .image_array_size = 1};
    return own_memory(cl, clCreateImage(cl->context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_SIGNED_INT32},
                                        &shape, pixels, NULL));
}

TEST(images_and_samplers_have_their_old_types)
{
    cl_int pixels[] = {5, 6};
    cl_mem from = row_of_two(cl, pixels), to = row_of_two(cl, pixels);
    cl_sampler sampler =
        own_sampler(cl, clCreateSampler(cl->context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL));
    LAUNCH(cl, create_kernel(cl, built(cl, from_file(cl, "first", 0)), "pixels"), GLOBAL(1), VALUE(from),
           VALUE(sampler), VALUE(to));
    ASSERT_SUCCESS(
        clEnqueueReadImage(cl->queue, to, CL_TRUE, (size_t[3]){0}, (size_t[]){2, 1, 1}, 0, 0, pixels, NO_EVENTS));
    ASSERT_ELEMENTS(pixels, 11, 6);
}

TEST(too_long_a_shift_wraps)
{
    cl_int out[32];
    LAUNCH(cl, create_kernel(cl, built(cl, from_file(cl, "first", 0)), "shifts"), GLOBAL(32), OUT(out));
    for (int i = 0; i < 32; i++)
        assert_int_equal((cl_uint)out[i], (1U << i) + (256U >> i));
}

TEST(a_division_is_exact_on_request_whatever_its_mark)
{
    cl_float data[200];
    for (size_t i = 0; i < COUNT_OF(data); i++)
        data[i] = (float)i + 1;
    cl_program program = from_file(cl, "first", 0);
    ASSERT_SUCCESS(clBuildProgram(program, 0, NULL, OPTIONS " -cl-fp32-correctly-rounded-divide-sqrt", NULL, NULL));
    LAUNCH(cl, create_kernel(cl, program, "share_nine"), GLOBAL(COUNT_OF(data)), IN_OUT(data));
    for (size_t i = 0; i < COUNT_OF(data); i++)
        assert_true(data[i] == 9 / ((float)i + 1));
}

TEST(it_is_saved_as_it_came_and_then_as_any_executable)
{
    cl_program program = saved_and_loaded(cl, from_file(cl, "first", 1));
    assert_int_equal(type_of(cl, program), CL_PROGRAM_BINARY_TYPE_INTERMEDIATE);
    program = saved_and_loaded(cl, built(cl, program));
    assert_int_equal(type_of(cl, program), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    cl_kernel kernel = create_kernel(cl, built(cl, program), "words");
    cl_int data[] = {1, 2, 3, 4};
    LAUNCH(cl, kernel, GLOBAL(4), IN_OUT(data), LOCAL_BYTES(sizeof data));
    ASSERT_ELEMENTS(data, 15, 16, 17, 18);
    char text[64];
    ASSERT_SUCCESS(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "tile");
    size_t required[3];
    ASSERT_SUCCESS(clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                                            required, NULL));
    ASSERT_ELEMENTS(required, 4, 1, 1);
}

TEST(bitcode_of_a_later_clang_links_with_source)
{
    cl_program program =
        link_programs(cl, from_file(cl, "later", 0), create_program(cl, "int imported(int x) { return 60 * x; }"), "");
    cl_int out[3];
    LAUNCH(cl, create_kernel(cl, program, "k"), GLOBAL(3), OUT(out));
    ASSERT_ELEMENTS(out, 0, 60, 100);
}

TEST(bitcode_that_cannot_run_says_why)
{
    cl_program narrow = from_file(cl, "narrow", 0), cut = from_file(cl, "first", -1000);
    ASSERT_STATUS(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(narrow, 0, NULL, OPTIONS, NULL, NULL));
    ASSERT_CONTAINS(build_log(cl, narrow), "64-bit addresses");
    ASSERT_STATUS(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(cut, 0, NULL, OPTIONS, NULL, NULL));
    ASSERT_CONTAINS(build_log(cl, cut), "error: ");
    ASSERT_STATUS(CL_INVALID_BUILD_OPTIONS, clBuildProgram(cut, 0, NULL, "-x spir -spir-std=2.0", NULL, NULL));
}
