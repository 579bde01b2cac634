/* What clang accepts but OpenCL does not must fail the build, and say why. */
#include "support/harness.h"

static const char *log_of_failed_build(struct fixture *cl, const char *source, const char *options)
{
    cl_program program = create_program(cl, source);
    ASSERT_STATUS(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return build_log(cl, program);
}

static const char *log_of_failed_link(struct fixture *cl, const char *first, const char *second)
{
    cl_program parts[] = {create_program(cl, first), create_program(cl, second)};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        ASSERT_SUCCESS(clCompileProgram(parts[i], 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    cl_int status;
    cl_program program = clLinkProgram(cl->context, 0, NULL, "", 2, parts, NULL, NULL, &status);
    ASSERT_STATUS(CL_LINK_PROGRAM_FAILURE, status);
    return build_log(cl, own_program(cl, program));
}

TEST(every_undefined_symbol_is_named_as_in_the_source)
{
    const char *log = log_of_failed_build(cl,
                                          "int plain(void);\n"
                                          "__attribute__((overloadable)) int mixed(float4, const global float4 *);\n"
                                          "extern constant int table[];\n"
                                          "int helper(global int *p) { return mixed(1.0f, (global float4 *)p); }\n"
                                          "kernel void k(global int *p) { *p = plain() + helper(p) + table[1]; }",
                                          "");
    ASSERT_CONTAINS(log, "in 'k': undefined function 'plain'");
    ASSERT_CONTAINS(log, "in 'helper': undefined function 'mixed(float4, global const float4 *)'");
    ASSERT_CONTAINS(log, "undefined variable 'table'");
}

TEST(an_error_has_its_position_under_g)
{
    const char *source = "int absent(void);\nkernel void k(global int *p)\n{\n    *p = absent();\n}";
    ASSERT_CONTAINS(log_of_failed_build(cl, source, "-g"), ":4:10: error: in 'k': undefined function 'absent'");
}

TEST(recursion_shows_its_cycle)
{
    const char *source = "int odd(int);\n"
                         "int even(int n) { return n ? 5 / odd(n - 1) : 1; }\n"
                         "int odd(int n) { return n ? even(n - 1) : 0; }\n"
                         "kernel void k(global int *p) { *p = even(*p); }";
    ASSERT_CONTAINS(log_of_failed_build(cl, source, ""), "does not allow recursion: even -> odd -> even");
}

TEST(a_sub_group_size_that_the_device_lacks_is_refused)
{
    const char *source = "__attribute__((intel_reqd_sub_group_size(64))) kernel void k(void) {}";
    ASSERT_CONTAINS(log_of_failed_build(cl, source, ""), "kernel 'k' requires sub-groups of 64");
}

CPU_TEST(extensions_of_c_that_a_cpu_cannot_run_are_named)
{
    const char *log = log_of_failed_build(cl,
                                          "kernel void assembly(void) { __asm__ volatile(\"nop\"); }\n"
                                          "kernel void stack(global int *p) {\n"
                                          "    private int *a = (private int *)(size_t)__builtin_alloca(p[0]);\n"
                                          "    a[p[1]] = 1;\n"
                                          "    p[0] = a[p[2]];\n"
                                          "}",
                                          "");
    ASSERT_CONTAINS(log, "in 'assembly': inline assembly is not supported");
    ASSERT_CONTAINS(log, "in 'stack': OpenCL does not allow private memory of variable size");
}

TEST(a_second_definition_is_an_error)
{
    const char *source = "constant int shared = 1; int twice(int x) { return 2 * x; }";
    const char *log = log_of_failed_link(cl, source, source);
    ASSERT_CONTAINS(log, "'twice' is defined in more than one");
    ASSERT_CONTAINS(log, "'shared' is defined in more than one");
}

TEST(a_declaration_must_match_its_definition)
{
    const char *log = log_of_failed_link(cl, "int f(int); kernel void k(global int *p) { *p = f(1); }",
                                         "float f(float x) { return x; }");
    ASSERT_CONTAINS(log, "'f' is declared with other types than it is defined with");
}

TEST(code_that_no_kernel_reaches_is_not_an_error)
{
    const char *source = "int absent(void);\n"
                         "int unused(int n) { return n ? unused(n - 1) : absent(); }\n"
                         "kernel void k(global int *p) { const int debug = 0; *p = debug ? absent() : 7; }";
    cl_int result;
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), OUT(result));
    assert_int_equal(result, 7);
}
