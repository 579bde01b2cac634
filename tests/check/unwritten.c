#include "check/checked.h"

#define UNWRITTEN "use of a value that was never written"

CPU_TEST(the_report_names_the_variable_and_the_use)
{
    const char *source = "kernel void k(global float *out, int n) {\n"
                         "    float sum;\n"
                         "    for (int i = 0; i < n; i++) sum += i;\n"
                         "    *out = sum / n;\n"
                         "}";
    cl_float out;
    assert_string_equal(REPORT_OF(cl, build_kernel(cl, source, ""), GLOBAL(1), OUT(out), VALUE(3)),
                        "clarion: " UNWRITTEN " in kernel 'k'\n"
                        "  it comes from private variable 'sum'\n"
                        "  stored in global memory by work-item (0)\n"
                        "    at <source>:4:10: *out = sum / n;\n");
}

static const char head[] = "#define WAIT barrier(CLK_LOCAL_MEM_FENCE)\n"
                           "typedef struct { char c; int n; float spare; } record;\n"
                           "__attribute__((noinline)) void put(int *p, int value) { *p = value; }\n"
                           "__attribute__((noinline)) int get(const int *p) { return *p; }\n"
                           "kernel void k(global int4 *all, local int *t, int one, int which) {\n"
                           "local int tile[8]; int i = get_local_id(0); global int4 *out = all + get_global_id(0);";

static const struct checked_case cases[] = {
    {"int x; if (one > 1) x = 1; if (x) *out = 1;", UNWRITTEN, "'x'\n  used in a condition"},
    {"int x; switch (x + one) { case 1: *out = 1; }", UNWRITTEN, "used in a condition"},
    {"int x; *out = all[x & 1];", UNWRITTEN, "used as an index"},
    {"int own[4]; own[0] = own[2] = 1; *out = own[one];", UNWRITTEN, "private variable 'own'"},
    {"int own[4]; own[0] = 1; WAIT; put(own + 2, 1); *out = own[one] * 3;", UNWRITTEN, "private variable 'own'"},
    {"for (int j = 0; j < 2; j++) { int x; if (!j) x = 1; *out = x; }", UNWRITTEN, "'x'"},
    {"record a, b; a.n = 1; b = a; *out = sqrt(b.spare);", UNWRITTEN, "'a'"},
    {"float4 v; v.xy = 1; *out = max(v.z, 1.0f);", UNWRITTEN, "'v'"},
    {"float3 v; *(global float3 *)out = v * 2;", UNWRITTEN, "'v'"},
    {"if (i < 4) tile[i] = i; WAIT; *out = tile[7 - i];", UNWRITTEN, "local variable 'tile'"},
    {"if (!get_group_id(0)) t[i] = i; WAIT; *out = t[i];", UNWRITTEN, "argument 1 't'"},
    {"atomic_inc(tile); WAIT; if (!i) atomic_add((global int *)out, tile[0]);", UNWRITTEN, "'tile'"},
    {"int x; t[i] = x; WAIT; *out = t[7 - i];", UNWRITTEN, "private variable 'x'"},
    {"if (t[7 - i]) *out = 1; t[i] = i;", UNWRITTEN, "a barrier is missing"},

    {"int x; if (one) x = 1; *out = x;"},
    {"int x, y = x + 1; *out = one ? 1 : y;"},
    {"float x, y = exp(x) + sin(x); *out = select(y, 1.0f, one);"},
    {"int x; *out = (x & (one - 1)) + x * (one - 1);"},
    {"int x; put(&x, 1); *out = x + get(&x);"},
    {"int x, *both[2] = {0, &x}; *both[one] = 1; *out = x;"},
    {"int x; *(private int *)((ulong)(private int *)&x + one - 1) = 1; *out = x;"},
    {"int4 v; v.xyz = 1; *out = v;"},
    {"record a; a.n = 1; *(global record *)out = a;"},
    {"union { int n; char c[4]; } u; u.c[0] = 1; *out = u.n & 255;"},
    {"float whole, part = fract(1.5f * one, &whole); *out = whole + part;"},
    {"int own[8] = {1}; *out = vload4(one, own);"},
    {"if (i < 4) tile[i] = i; WAIT; int x = tile[i]; if (i < 4) *out = x;"},
    {"put(t + i, 1); WAIT; *out = t[7 - i];"},
    {"atomic_xchg(tile + i, 1); WAIT; *out = tile[7 - i];"},
};

static void run_cases(struct fixture *cl, const char *start, const char *options)
{
    cl_kernel kernel =
        build_kernel(cl, source_of_cases(cl, format_text(cl, "%s%s", head, start), cases, COUNT_OF(cases)), options);
    cl_int4 all[16];
    for (cl_int i = 0; i < (cl_int)COUNT_OF(cases); i++)
        judge_case(&cases[i], REPORT_OF(cl, kernel, RANGE(.global = {16}, .local = {8}), OUT(all),
                                        LOCAL_BYTES(8 * sizeof(cl_int)), VALUE(1), VALUE(i)));
}

CPU_TEST(only_a_use_is_a_fault)
{
    run_cases(cl, "", "-cl-std=CL2.0");
}

/* There the work-items share vectors. */
CPU_TEST(the_same_holds_with_sub_groups)
{
    run_cases(cl, "one = sub_group_broadcast(one, 0);", "-cl-std=CL2.0");
}
