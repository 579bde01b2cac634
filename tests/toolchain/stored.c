/* Program binaries that the first release wrote: see stored/program.cl. */
#include "support/harness.h"

#include "support/process.h"

#include <stdio.h>

static cl_program load(struct fixture *cl, const char *name)
{
    enum { CAPACITY = 1 << 16 };
    unsigned char *bytes = allocate(cl, CAPACITY);
    FILE *file = fopen(format_text(cl, TEST_SOURCE_DIR "/stored/%s.bin", name), "rb");
    if (!file)
        FAIL("cannot open %s.bin", name);
    size_t size = fread(bytes, 1, CAPACITY, file);
    fclose(file);
    cl_int status;
    cl_program program =
        clCreateProgramWithBinary(cl->context, 1, &cl->device, &size, (const unsigned char **)&bytes, NULL, &status);
    ASSERT_SUCCESS(status);
    return own_program(cl, program);
}

static cl_program build(struct fixture *cl, const char *name)
{
    cl_program program = load(cl, name);
    if (clBuildProgram(program, 0, NULL, "", NULL, NULL) != CL_SUCCESS)
        FAIL("%s", build_log(cl, program));
    return program;
}

static cl_mem make_image(struct fixture *cl)
{
    cl_uchar pixels[] = {1, 2, 3, 4, 5, 200};
    cl_image_format format = {CL_R, CL_UNSIGNED_INT8};
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 3, .image_height = 2};
    return own_memory(cl, clCreateImage(cl->context, CL_MEM_COPY_HOST_PTR, &format, &description, pixels, NULL));
}

static void check_everything(struct fixture *cl, cl_program program)
{
    struct {
        cl_char tag;
        cl_float3 scale;
    } settings = {5, {{1, 2, 3}}};
    cl_mem image = make_image(cl);
    cl_kernel kernel = create_kernel(cl, program, "everything");
    cl_int results[5];
    struct capture capture = capture_output();
    LAUNCH(cl, kernel, RANGE(.global = {4}, .local = {4}), OUT(results), VALUE(image), VALUE(settings));
    const char *printed = captured_text(cl, capture);
    ASSERT_ELEMENTS(results, 41, 107, 4, 200, 40);
    assert_string_equal(printed, "stored 41 1.0,2.0\n");
    LAUNCH(cl, create_kernel(cl, program, "count"), GLOBAL(1), OUT(results));
    assert_int_equal(results[0], 42);
}

TEST(executables_run)
{
    check_everything(cl, build(cl, "executable"));
    check_everything(cl, build(cl, "lines"));
}

TEST(objects_and_libraries_link_with_new_source)
{
    const char *source = "kernel void count(global int *); int total(const int *, const int *);\n"
                         "kernel void k(global int *p) { int two = 2; count(p); *p = total(p, &two); }";
    const char *names[] = {"object", "library"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cl_program parts[] = {load(cl, names[i]), create_program(cl, source)};
        ASSERT_SUCCESS(clCompileProgram(parts[1], 0, NULL, "-cl-std=CL3.0", 0, NULL, NULL, NULL, NULL));
        cl_int status, sum;
        cl_program program = clLinkProgram(cl->context, 0, NULL, "", 2, parts, NULL, NULL, &status);
        ASSERT_SUCCESS(status);
        check_everything(cl, own_program(cl, program));
        LAUNCH(cl, create_kernel(cl, program, "k"), GLOBAL(1), OUT(sum));
        assert_int_equal(sum, 45);
    }
}

TEST(an_executable_from_spirv_runs)
{
    cl_mem image = make_image(cl);
    cl_sampler border = own_sampler(cl, clCreateSampler(cl->context, false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL));
    cl_int2 outside = {{9, 1}};
    cl_int results[4];
    LAUNCH(cl, create_kernel(cl, build(cl, "spirv"), "sample"), GLOBAL(1), VALUE(image), VALUE(border), VALUE(outside),
           OUT(results));
    ASSERT_ELEMENTS(results, 200, 0, 3, 2);
}
