#include "check/checked.h"

#define WRITE "write out of bounds"
#define READ "read out of bounds"
#define NULL_ACCESS "through a null pointer"

CPU_TEST(a_report_names_all_that_is_needed_and_the_write_does_not_happen)
{
    const char *source = "void put(global int *to, size_t i) {\n"
                         "    to[i] = 7;\n"
                         "}\n"
                         "kernel void fill(int unused, global int *out) { put(out, get_global_id(1)); }";
    cl_int data[5] = {0};
    cl_mem buffer = buffer_with_flags(cl, CL_MEM_USE_HOST_PTR, 4 * sizeof *data, data);
    cl_kernel kernel = build_kernel(cl, source, "");
    assert_string_equal(REPORT_OF(cl, kernel, RANGE(.global = {1, 4}, .offset = {9, 1}), VALUE(0), VALUE(buffer)),
                        "clarion: write out of bounds in kernel 'fill'\n"
                        "  4 bytes at offset 16 of argument 1 'out', which has 16 bytes\n"
                        "  written by work-item (9, 4)\n"
                        "    at <source>:2:11: to[i] = 7;\n"
                        "    called from <source>:4:49: kernel void fill(int unused, global int *out) { put(out, "
                        "get_global_id(1)); }\n");
    ASSERT_ELEMENTS(data, 0, 7, 7, 7, 0);
    assert_string_equal(REPORT_OF(cl, kernel, GLOBAL(1, 4), VALUE(0), VALUE(buffer)), "");
    ASSERT_ELEMENTS(data, 7, 7, 7, 7, 0);
}

static const char memory_head[] =
    "constant int table[3] = {1, 2, 3};\n"
    "global int first[2], second[2];\n"
    "typedef struct { int values[2]; } pair;\n"
    "typedef struct { global int *data; int size; } view;\n"
    "__attribute__((noinline)) int get(const int *p, int i) { return p[i]; }\n"
    "__attribute__((noinline)) int *step(int *p, int i) { return p + i; }\n"
    "int at(view v, int i) { return v.data[i]; }\n"
    "kernel void k(global int *a, global int *b, global int *fixed, constant int *c, global int *none,\n"
    "              local int *given, pair value, int one, int which) {\n"
    "local int shared[4]; int own[4] = {0}, four = 4 * one;";

/* `a` has four elements, and `b` follows it at a distance of 32. */
static const struct checked_case memory_cases[] = {
    {"a[32] = 1;", WRITE, "offset 128 of argument 0 'a', which has 16 bytes"},
    {"a[0] = b[-one];", READ, "4 bytes at offset -4 of argument 1 'b'"},
    {"a[1L << 61] = 1;", WRITE, "of argument 0 'a'"},
    {"*(global long *)(a + 3) = 1;", WRITE, "8 bytes at offset 12"},
    {"for (global int *p = a;; p++) *p = one;", WRITE, "offset 16 of argument 0"},
    {"(one ? b : a)[four] = 1;", WRITE, "offset 16 of argument 1"},
    {"a[0] = get(a, four);", READ, "offset 16 of argument 0"},
    {"a[0] = get(own, four);", READ, "private variable 'own', which has 16 bytes"},
    {"a[0] = *step(own, four);", READ, "private variable 'own'"},
    {"a[0] = at((view){a, 4}, 32);", READ, "offset 128 of argument 0"},
    {"global int *both[2] = {b, a}; both[one][32] = 1;", WRITE, "offset 128 of argument 0"},
    {"int other[2], *both[2] = {own, other}; both[one][2] = 1;", WRITE, "private variable 'other'"},
    {"((global int *)((ulong)a + 4 * one))[31] = 1;", WRITE, "offset 128 of argument 0"},
    {"*(global int *)(one * 0x7000000000000000) = 1;", WRITE, "address 0x7000000000000000"},
    {"int i = 4; own[i] = 1;", WRITE, "offset 16 of private variable 'own'"},
    {"shared[four] = 1;", WRITE, "offset 16 of local variable 'shared', which has 16 bytes"},
    {"a[0] = given[2];", READ, "offset 8 of argument 5 'given', which has 8 bytes"},
    {"a[0] = table[3 * one];", READ, "constant 'table', which has 12 bytes"},
    {"a[0] = c[four];", READ, "argument 3 'c'"},
    {"a[0] = value.values[2 * one];", READ, "offset 8 of"},
    {"first[2 * one] = 1;", WRITE, "global variable 'first', which has 8 bytes"},
    {"second[-1] = 1;", WRITE, "offset -4 of global variable 'second'"},
    {"*(global pair *)(a + 3) = value;", WRITE, "8 bytes at offset 12"},
    {"vstore3((int3)1, 0, a + 2);", WRITE, "vstore3((int3)1, 0, a + 2)"},
    {"atomic_inc(a + four);", WRITE, "written atomically"},
    {"a[0] = sincos(1.0f * one, (global float *)a + 4);", WRITE, "sincos("},
    {"event_t e = async_work_group_copy(given, a, 3, 0); wait_group_events(1, &e);", WRITE, "'given'"},
    {"fixed[1] = 1;", "write to read-only memory", "argument 2 'fixed', which has 16 bytes and is read-only"},
    {"a[0] = none[2];", NULL_ACCESS, "offset 8 of argument 4 'none', which is null"},
    {"private int *p = 0; *p = 1;", NULL_ACCESS, "offset 0 of a pointer"},
    {"*(global int *)(ulong)(one - 1) = 1;", NULL_ACCESS, "written"},

    {"a[3] = b[3] + fixed[3] + c[3] + table[2 * one] + value.values[one] + own[3 * one] + second[one];"},
    {"vstore3(vload3(0, b + 1), 0, a + 1);"},
    {"a[0] = one > 1 ? b[99] : none ? *none : 0;"},
    {"global int *p = a - 100; p[100 * one] = 1; prefetch(a, 1000);"},
    {"int *ends[2] = {own + 4, own + 4}; a[0] = ends[one][-1] + step(own, -1)[1];"},
    {"*(global int *)((ulong)a + 128 * one) = 1;"},
    {"printf(\"%.0s\", one ? \"\" : \"text\");"},
};

static void run_memory_cases(struct fixture *cl, const char *options)
{
    cl_kernel kernel =
        build_kernel(cl, source_of_cases(cl, memory_head, memory_cases, COUNT_OF(memory_cases)), options);
    cl_mem whole = create_buffer(cl, NULL, 1024), a = sub_buffer(cl, whole, 0, 0, 16),
           b = sub_buffer(cl, whole, 0, 128, 16);
    cl_mem fixed = sub_buffer(cl, whole, CL_MEM_READ_ONLY, 256, 16), constants = sub_buffer(cl, whole, 0, 384, 16);
    for (cl_int i = 0; i < (cl_int)COUNT_OF(memory_cases); i++)
        judge_case(&memory_cases[i],
                   REPORT_OF(cl, kernel, GLOBAL(1), VALUE(a), VALUE(b), VALUE(fixed), VALUE(constants),
                             VALUE((cl_mem)NULL), LOCAL_BYTES(8), VALUE((cl_long)0), VALUE(1), VALUE(i)));
}

CPU_TEST(bounds_follow_each_pointer_from_its_origin)
{
    run_memory_cases(cl, "-cl-std=CL2.0");
    run_memory_cases(cl, "-cl-std=CL2.0 -cl-opt-disable");
}

CPU_TEST(shared_memory_has_the_bounds_of_its_allocation)
{
    const char *source = "typedef struct { global int *data; } node;\n"
                         "kernel void k(int i, int j, global node *n) { n[i].data[j] = 5; }";
    cl_kernel kernel = build_kernel(cl, source, "");
    cl_int **nodes = clSVMAlloc(cl->context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 4 * sizeof *nodes, 0), own[2] = {0};
    static const cl_int unwritable = 1;
    nodes[0] = clSVMAlloc(cl->context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 2 * sizeof **nodes, 0);
    nodes[1] = own;
    nodes[2] = (cl_int *)&unwritable;
    nodes[3] = clSVMAlloc(cl->context, CL_MEM_READ_ONLY, sizeof **nodes, 0);
    ASSERT_SUCCESS(clSetKernelArgSVMPointer(kernel, 2, (void *)(nodes + 1)));
    assert_string_equal(REPORT_OF(cl, kernel, GLOBAL(1), VALUE(-1), VALUE(1)), "");
    assert_string_equal(REPORT_OF(cl, kernel, GLOBAL(1), VALUE(0), VALUE(1)), "");
    assert_int_equal(nodes[0][1] + own[1], 10);
    ASSERT_CONTAINS(REPORT_OF(cl, kernel, GLOBAL(1), VALUE(-1), VALUE(2)),
                    "offset 8 of an allocation of shared virtual memory, which has 8 bytes");
    ASSERT_CONTAINS(REPORT_OF(cl, kernel, GLOBAL(1), VALUE(3), VALUE(0)), "offset 32 of argument 2 'n'");
    ASSERT_CONTAINS(REPORT_OF(cl, kernel, GLOBAL(1), VALUE(1), VALUE(0)), "has no writable memory");
    ASSERT_CONTAINS(REPORT_OF(cl, kernel, GLOBAL(1), VALUE(2), VALUE(0)), "write to read-only memory");
    clSVMFree(cl->context, nodes[3]);
    clSVMFree(cl->context, nodes[0]);
    clSVMFree(cl->context, (void *)nodes);
}

CPU_TEST(a_fault_frees_the_work_items_that_wait_for_its_lock)
{
    const char *source = "kernel void k(global int *lock) {\n"
                         "    while (atomic_cmpxchg(lock, 0, 1)) {}\n"
                         "    lock[1] = 1;\n"
                         "    atomic_xchg(lock, 0);\n"
                         "}";
    cl_int lock = 0;
    ASSERT_CONTAINS(REPORT_OF(cl, build_kernel(cl, source, ""), GLOBAL(1 << 20), IN(lock)), "<source>:3:");
}
