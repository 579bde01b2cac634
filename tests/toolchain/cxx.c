/* C++ for OpenCL. */
#include "support/objects.h"

#include <CL/cl_ext.h>

TEST(templates_lambdas_and_classes)
{
    const char *source =
        "namespace maths { template <int factor, typename T> inline T scaled(T x) { return x * factor; } }\n"
        "struct Sum { int total = 0; Sum &operator+=(int x) { total += x; return *this; } };\n"
        "kernel void k(global int *p) {\n"
        "    auto at = [&](size_t i) { return maths::scaled<3>(p[i]); };\n"
        "    Sum sum; sum += at(0); sum += max(p[1], 4); sum += intel_sub_group_shuffle(p[0], 0);\n"
        "    p[0] = sum.total; p[1] = __OPENCL_CPP_VERSION__; if (p[0] < 0) printf(\"%d\", p[0]);\n"
        "}";
    cl_int first[] = {5, 2}, second[] = {5, 2};
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CLC++"), GLOBAL(1), IN_OUT(first));
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CLC++2021"), GLOBAL(1), IN_OUT(second));
    ASSERT_ELEMENTS(first, 24, 100);
    ASSERT_ELEMENTS(second, 24, 202100);
    assert_int_equal(QUERY(cl_version, clGetDeviceInfo, cl->device, CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT),
                     CL_MAKE_VERSION(1, 0, 0));
}

TEST(constructors_run_once_in_order_in_every_linked_file)
{
#define COUNTER                                                                                                        \
    "extern global int made; struct Counter { int number; Counter() { number = ++made; } ~Counter() { made = 0; } };"
    const char *first =
        COUNTER "global int made; Counter a, b; int third();"
                "kernel void k(global int *p) { p[0] = a.number; p[1] = b.number; p[2] = third(); p[3] = made; }";
    const char *second = COUNTER "Counter c; int third() { return c.number; }";
    cl_program program = link_programs(cl, create_program(cl, first), create_program(cl, second), "-cl-std=CLC++2021");
    assert_int_equal(QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 1);
    for (int launch = 0; launch < 2; launch++) {
        cl_int numbers[4];
        LAUNCH(cl, create_kernel(cl, program, "k"), GLOBAL(1), OUT(numbers));
        ASSERT_ELEMENTS(numbers, 1, 2, 3, 3);
    }
}

TEST(what_the_language_forbids_is_named)
{
    cl_program program = create_program(cl, "struct S { virtual void f(); }; kernel void k() {}");
    ASSERT_STATUS(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "-cl-std=CLC++", NULL, NULL));
    ASSERT_CONTAINS(build_log(cl, program), "virtual functions are not supported");
}

TEST(a_constructor_may_print_and_use_a_barrier)
{
    const char *source = "struct Loud { int x; Loud() { x = printf(\"made\\n\"); barrier(0); x += 7; } };"
                         "Loud loud; kernel void k(global int *p) { *p = loud.x; }";
    cl_int result[1];
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CLC++"), GLOBAL(1), OUT(result));
    ASSERT_ELEMENTS(result, 7);
}
