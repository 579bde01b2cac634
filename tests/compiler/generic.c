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

TEST(null_is_the_same_in_every_space)
{
    const char *nulls =
        "kernel void k(global int *out, local int *given) {"
        "    local int declared, *none = 0, *either = get_global_id(0) ? given : 0;"
        "    global int *no_buffer = 0;"
        "    int *p = none, *q = either, *r = get_global_id(0) ? (int *)&declared : 0;"
        "    out[get_global_id(0)] = (p == no_buffer) + 2 * !q + 4 * !(local int *)r +"
        "        8 * (out == (global int *)(int *)&declared) + 16 * (out == (global int *)(int *)given);"
        "}";
    const char *options[] = {"-cl-std=CL3.0", "-cl-std=CL3.0 -cl-opt-disable"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        cl_int out[2];
        LAUNCH(cl, build_kernel(cl, nulls, options[i]), RANGE(.global = {2}, .local = {2}), OUT(out), LOCAL_BYTES(4));
        ASSERT_ELEMENTS(out, 7, 1);
    }
}
