/* Program-scope variables, which kernels that are compiled apart must share. */
#include "support/harness.h"

TEST(values_last_from_launch_to_launch_and_kernel_to_kernel)
{
    const char *source = "global int counter = 40, zeroed[1000];\n"
                         "global float3 position = (float3)(1, 2, 3);\n"
                         "int next_ticket(void) { static global int ticket = 5; return ticket++; }\n"
                         "kernel void change(global int *p) {\n"
                         "    atomic_inc(&counter);\n"
                         "    zeroed[get_global_id(0)] += 3;\n"
                         "}\n"
                         "kernel void look(global int *p) {\n"
                         "    p[0] = counter; p[1] = zeroed[9]; p[2] = zeroed[999]; p[3] = position.z;\n"
                         "    p[4] = next_ticket();\n"
                         "}";
    cl_program program = build_program(cl, source, "-cl-std=CL3.0");
    cl_kernel look = create_kernel(cl, program, "look");
    cl_int results[5];
    LAUNCH(cl, look, GLOBAL(1), OUT(results));
    ASSERT_ELEMENTS(results, 40, 0, 0, 3, 5);
    LAUNCH(cl, create_kernel(cl, program, "change"), GLOBAL(10), OUT(results));
    LAUNCH(cl, look, GLOBAL(1), OUT(results));
    ASSERT_ELEMENTS(results, 50, 3, 0, 3, 6);

    cl_program twin = build_program(cl, source, "-cl-std=CL3.0");
    LAUNCH(cl, create_kernel(cl, twin, "look"), GLOBAL(1), OUT(results));
    ASSERT_ELEMENTS(results, 40, 0, 0, 3, 5);
}

TEST(first_values_may_hold_addresses)
{
    const char *source = "struct node { char tag; global struct node *next; int values[3]; };\n"
                         "extern global struct node ring[2];\n"
                         "global struct node ring[2] = {{1, &ring[1], {2, 3, 4}}, {5, &ring[0]}};\n"
                         "global int *constant shortcuts[] = {&ring[0].values[2], &ring[1].values[1]};\n"
                         "constant char text[] = \"abc\";\n"
                         "constant char *global cursor = text + 1;\n"
                         "generic int *global anywhere = &ring[0].values[1];\n"
                         "kernel void k(global int *p, int one) {\n"
                         "    *shortcuts[one] = 9;\n"
                         "    global int *on_stack[] = {&ring[1].values[1], &ring[0].values[0], 0, 0, 0};\n"
                         "    p[0] = ring[0].next->tag; p[1] = ring[one].next->next->values[1];\n"
                         "    p[2] = *shortcuts[one - 1]; p[3] = *cursor; p[4] = cursor - text; p[5] = *anywhere;\n"
                         "    p[6] = *on_stack[one]; p[7] = *(one ? &ring[0].tag : &ring[1].tag);\n"
                         "}";
    cl_int results[8];
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), GLOBAL(1), OUT(results), VALUE(1));
    ASSERT_ELEMENTS(results, 5, 9, 4, 'b', 1, 3, 2, 1);
}

TEST(linked_programs_share_extern_variables_but_not_static_ones)
{
    const char *first = "global long shared = 1; static global long own = 10;\n"
                        "void change(void) { shared += own++; }";
    const char *second = "extern global long shared; static global long own = 20; void change(void);\n"
                         "kernel void k(global long *p) { change(); p[0] = shared; p[1] = own++; }";
    cl_program program = link_programs(cl, create_program(cl, first), create_program(cl, second), "-cl-std=CL3.0");
    cl_long results[2];
    LAUNCH(cl, create_kernel(cl, program, "k"), GLOBAL(1), OUT(results));
    ASSERT_ELEMENTS(results, 11, 20);

    size_t bytes;
    ASSERT_SUCCESS(clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof bytes,
                                         &bytes, NULL));
    assert_int_equal(bytes, 3 * sizeof(cl_long));
}

TEST(a_variable_may_have_any_alignment)
{
    const char *source = "global char before = 1;\n"
                         "global int page[2] __attribute__((aligned(65536))) = {2, 3};\n"
                         "global int *global pointer = page;\n"
                         "kernel void k(global int *p) { p[0] = (size_t)pointer % 65536; p[1] = before + page[1]; }";
    cl_int results[2];
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), GLOBAL(1), OUT(results));
    ASSERT_ELEMENTS(results, 0, 4);
}
