/* Kernels as the linker describes them, and as they are taken out of their programs. */
#include "support/harness.h"

TEST(a_division_that_clang_folds_costs_no_other_store)
{
    const char *source = "kernel void k(global int *p) {\n"
                         "    p[0] = 1;\n"
                         "    if (1 / 0) p[1] = 2; else p[2] = 2;\n"
                         "    p[3] = p[(INT_MIN / -1) & 1] > 9;\n"
                         "    p[4 + ((int2)(1, 1) % (int2)(0, 2)).x * 0] = 4;\n"
                         "    for (int i = 0; i < ((int)1e20f & 1); i++) p[5] = 0;\n"
                         "    p[6] = 6;\n"
                         "}";
    cl_int data[7] = {0};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN_OUT(data));
    data[1] += data[2];
    data[2] = 0;
    ASSERT_ELEMENTS(data, 1, 2, 0, 0, 4, 0, 6);
}

TEST(arguments_of_every_alignment_arrive)
{
    struct __attribute__((aligned(64))) record {
        cl_char tag;
        cl_float3 position;
    };
    struct __attribute__((packed)) tight {
        cl_char tag;
        cl_int value;
    };
    const char *source =
        "struct __attribute__((aligned(64))) record { char tag; float3 position; };\n"
        "struct __attribute__((packed)) tight { char tag; int value; };\n"
        "kernel void k(char a, struct record r, short b, float3 v, struct tight t, long16 w, char3 c, global int *p) {\n"
        "    p[0] = a; p[1] = r.tag; p[2] = r.position.z; p[3] = b; p[4] = v.z; p[5] = t.value; p[6] = w.sf;\n"
        "    p[7] = c.z;\n"
        "}";
    struct record record = {2, {{0, 0, 3}}};
    struct tight tight = {0, 6};
    cl_float3 vector = {{0, 0, 5}};
    cl_long16 wide = {.s[15] = 7};
    cl_char3 narrow = {{0, 0, -8}};
    cl_int results[8];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), VALUE((cl_char)-1), VALUE(record), VALUE((cl_short)4),
           VALUE(vector), VALUE(tight), VALUE(wide), VALUE(narrow), OUT(results));
    ASSERT_ELEMENTS(results, -1, 2, 3, 4, 5, 6, 7, -8);
}

TEST(inline_functions_need_no_external_definition)
{
    const char *source = "inline int plain(int x) { return x + 1; }\n"
                         "static inline int private_copy(int x) { return plain(x) * 2; }\n"
                         "extern inline int exported(int x) { return private_copy(x) + plain(x); }\n"
                         "kernel void k(global int *p) { *p = exported(*p); }";
    const char *options[] = {"", "-cl-opt-disable", "-g"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        cl_int value = 4;
        LAUNCH(cl, build_kernel(cl, source, options[i]), GLOBAL(1), IN_OUT(value));
        assert_int_equal(value, 15);
    }
}

TEST(a_program_may_define_a_builtin_without_changing_the_others)
{
    const char *source = "__attribute__((overloadable)) float dot(float2 a, float2 b) { return 1; }\n"
                         "kernel void k(global float2 *p) { *p = (float2)(dot(*p, *p), round(fast_length(*p))); }";
    cl_float values[] = {3, 4};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN_OUT(values));
    ASSERT_ELEMENTS(values, 1, 5);
}

TEST(a_divisor_known_to_be_bad_spares_the_code_around_it)
{
    const char *source = "kernel void k(global int *p) {\n"
                         "    int zero = 0, least = INT_MIN, minus_one = -1;\n"
                         "    if (p[0] / zero > 3) atomic_inc(p); else atomic_add(p, 1);\n"
                         "    if (least / minus_one) atomic_inc(p); else atomic_add(p, 1);\n"
                         "    p[1] = 7;\n"
                         "}";
    cl_int values[] = {4, 0};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN_OUT(values));
    ASSERT_ELEMENTS(values, 6, 7);
}

TEST(a_kernel_calls_another_with_a_copy_of_its_structure)
{
    const char *source = "struct pair { int a, b; };\n"
                         "kernel void inner(struct pair s, global int *p) { s.a += get_local_id(0); *p = s.a; }\n"
                         "kernel void outer(struct pair s, global int *p) {\n"
                         "    inner(s, p + get_global_id(0));\n"
                         "    p[get_global_id(0)] += s.a * s.b;\n"
                         "}";
    cl_program program = build_program(cl, source, "");
    struct {
        cl_int a, b;
    } pair = {10, 2};
    cl_int results[4];
    LAUNCH(cl, create_kernel(cl, program, "outer"), RANGE(.global = {4}, .local = {2}), VALUE(pair), OUT(results));
    ASSERT_ELEMENTS(results, 30, 31, 30, 31);
    LAUNCH(cl, create_kernel(cl, program, "inner"), GLOBAL(1), VALUE(pair), OUT(results));
    ASSERT_ELEMENTS(results, 10);
}

/* A kernel that is thought unable to tell its groups apart runs without any. */
TEST(groups_are_visible_through_any_builtin_alone)
{
    static const struct {
        const char *expression;
        cl_int expected[6];
    } cases[] = {
        {"get_local_linear_id()", {0, 1, 2, 0, 1, 2}},
        {"get_num_groups(0)", {2, 2, 2, 2, 2, 2}},
        {"get_enqueued_local_size(0)", {3, 3, 3, 3, 3, 3}},
        {"work_group_reduce_add((int)get_global_id(0))", {3, 3, 3, 12, 12, 12}},
        {"sub_group_scan_inclusive_add(1)", {1, 2, 3, 1, 2, 3}},
    };
    const char *source = "";
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        source = format_text(cl,
                             "%s int ask%zu(void) { return %s; }\n"
                             "kernel void k%zu(global int *p) { p[get_global_id(0)] = ask%zu(); }\n",
                             source, i, cases[i].expression, i, i);
    cl_program program = build_program(cl, source, "-cl-std=CL3.0");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cl_int results[6];
        LAUNCH(cl, create_kernel(cl, program, format_text(cl, "k%zu", i)), RANGE(.global = {6}, .local = {3}),
               OUT(results));
        ASSERT_ARRAYS_EQUAL(results, cases[i].expected, 6);
    }
}

TEST(memory_and_attributes_are_those_of_each_kernel)
{
    const char *source = "kernel void inner(global int *p) { local int a[100]; a[p[0]] = 1; p[1] = a[7]; }\n"
                         "__attribute__((reqd_work_group_size(1, 2, 3), vec_type_hint(ushort8)))\n"
                         "kernel void outer(global int *p) {\n"
                         "    local char b[50];\n"
                         "    int c[1000];\n"
                         "    b[3] = c[p[2]] = 1;\n"
                         "    inner(p);\n"
                         "    inner(p + b[p[3]] + c[p[4]]);\n"
                         "}";
    cl_kernel kernel = create_kernel(cl, build_program(cl, source, ""), "outer");
    cl_ulong bytes;
    ASSERT_SUCCESS(clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL));
    assert_int_equal(bytes, 450);
    ASSERT_SUCCESS(
        clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof bytes, &bytes, NULL));
    assert_int_equal(bytes, 4000);
    char attributes[100];
    ASSERT_SUCCESS(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof attributes, attributes, NULL));
    assert_string_equal(attributes, "reqd_work_group_size(1,2,3) vec_type_hint(ushort8)");
}

TEST_AT_WIDTHS(moves_may_overlap_in_either_direction, 0, 4)
{
    enum { ITEMS = 8, LENGTH = 50 };
    const char *source =
        "kernel void k(global int *p, int n) { p += 50 * get_global_id(0); int odd = get_global_id(0) & 1;"
        "    __builtin_memmove(p + odd, p + !odd, 4 * n); __builtin_memmove(p + 46, p + 45, 16); }";
    cl_int values[ITEMS * LENGTH], expected[ITEMS * LENGTH];
    for (cl_int i = 0; i < ITEMS * LENGTH; i++)
        values[i] = expected[i] = i;
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN_OUT(values), VALUE(40));
    for (size_t item = 0; item < ITEMS; item++) {
        cl_int *row = expected + LENGTH * item;
        memmove(row + item % 2, row + !(item % 2), 40 * sizeof *row);
        memmove(row + 46, row + 45, 4 * sizeof *row);
    }
    ASSERT_ARRAYS_EQUAL(values, expected, COUNT_OF(values));
}

TEST_AT_WIDTHS(expectations_and_assumptions_change_no_result, 0, 1)
{
    const char *source = "kernel void k(global int *p) { int x = p[get_global_id(0)];\n"
                         "#ifdef cl_khr_expect_assume\n"
                         "    __builtin_assume(x > 0); p[get_global_id(0)] = __builtin_expect(x, 2) == 2 ? 0 : x / 2;\n"
                         "#endif\n"
                         "}";
    cl_int values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(COUNT_OF(values)), IN_OUT(values));
    ASSERT_ELEMENTS(values, 0, 0, 1, 2, 2, 3, 3, 4, 4);
}

TEST_AT_WIDTHS(a_large_private_array_fits_at_any_width, 0, 16)
{
    const char *source = "kernel void k(global int *p) { int own[3000], x = p[get_global_id(0)];"
                         "    for (int i = 0; i < 3000; i++) own[i] = i + x;"
                         "    p[get_global_id(0)] = own[x * 900]; }";
    cl_int values[] = {0, 1, 2, 3};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(COUNT_OF(values)), IN_OUT(values));
    ASSERT_ELEMENTS(values, 0, 901, 1802, 2703);
}

/* LLVM takes such a store for one of four interleaved rows. */
TEST_AT_WIDTHS(a_stored_vector_may_start_with_undefined_elements, 0, 1)
{
    const char *source = "kernel void k(global const long16 *in, global long16 *out) {"
                         "    long16 v = in[0] + 1;"
                         "    *out = __builtin_shufflevector(v, v, -1, -1, -1, -1, 9, -1, -1, -1,"
                         "                                   -1, -1, 4, 3, -1, -1, -1, -1); }";
    cl_long in[16], out[16];
    for (cl_long i = 0; i < 16; i++)
        in[i] = 10 * i;
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN(in), OUT(out));
    cl_long defined[] = {out[4], out[10], out[11]};
    ASSERT_ELEMENTS(defined, 91, 41, 31);
}

/* LLVM makes a switch of the tests for the end, on offsets that are 16 apart. */
TEST_AT_WIDTHS(a_pointer_may_walk_a_few_vectors, 0, 16)
{
    enum { ITEMS = 48 };
    const char *source =
        "kernel void k(global uint *out, global const int4 *in) {"
        "    uint item = get_global_id(0), l = get_local_id(0); local uint tile[48];"
        "    tile[47 - l] = 3; barrier(CLK_LOCAL_MEM_FENCE);"
        "    for (uint step = 64; step > 0; step /= 2) {"
        "        if (get_local_id(0) < step && get_local_id(0) + step < get_local_size(0)) tile[l] += tile[l + step];"
        "        barrier(CLK_LOCAL_MEM_FENCE); }"
        "    uint hash = tile[0];"
        "    for (global const int4 *p = in, *end = p + (int)((long)item % 8); p != end; p++)"
        "        hash = hash * 31 + p->x;"
        "    out[item] = hash; }";
    cl_int in[8 * 4];
    cl_uint out[ITEMS], expected[ITEMS];
    for (int i = 0; i < 8 * 4; i++)
        in[i] = i;
    for (cl_uint item = 0; item < ITEMS; item++)
        expected[item] = item % 8 ? expected[item - 1] * 31 + 4 * (item % 8 - 1) : 3 * ITEMS;
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {ITEMS}, .local = {ITEMS}), OUT(out), IN(in));
    ASSERT_ARRAYS_EQUAL(out, expected, ITEMS);
}
