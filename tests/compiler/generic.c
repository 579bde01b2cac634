/* The generic address space, with neighbouring work-items pointing into different spaces. */
#include "support/harness.h"

static const char source[] = "global int variable = 400;\n"
                             "__attribute__((noinline)) int space_of(int *p) {\n"
                             "    return (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0);\n"
                             "}\n"
                             "void increase(int *p) { *p += 1; }\n"
                             "kernel void k(global int *values, global int *spaces, local int *argument) {\n"
                             "    size_t id = get_global_id(0);\n"
                             "    local int shared[5];\n"
                             "    int own[2] = {0, 300};\n"
                             "    values[id] = 100; shared[id] = 200; argument[id] = 500;\n"
                             "    int *choices[] = {values + id, shared + id, own + 1, &variable, argument + id};\n"
                             "    increase(choices[id]);\n"
                             "    spaces[id] = space_of(choices[id]);\n"
                             "    values[id] = *choices[id];\n"
                             "}";

TEST_AT_WIDTHS(pointers_reach_and_name_each_space, 1, 0)
{
    cl_int values[5], spaces[5];
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), RANGE(.global = {5}, .local = {5}), OUT(values), OUT(spaces),
           LOCAL_BYTES(sizeof values));
    ASSERT_ELEMENTS(values, 101, 201, 301, 401, 501);
    ASSERT_ELEMENTS(spaces, 1, 2, 4, 1, 2);
}
