/* Source that OpenCL C forbids or leaves open, and other drivers build. */
#include "support/sandbox.h"

/* Each program gets 1 in *p, and must leave 42 there. */
#define K "kernel void k(global int *p)"
#define NOINLINE "__attribute__((noinline)) "

static void check_answer(struct fixture *cl, cl_program program, const char *kernel, const char *source)
{
    cl_int value = 1;
    LAUNCH(cl, create_kernel(cl, program, kernel), GLOBAL(1), IN_OUT(value));
    if (value != 42)
        FAIL("%s\ngave %d", source, value);
}

static void check_each(struct fixture *cl, const char *const *sources, size_t count, const char *options)
{
    for (size_t i = 0; i < count; i++)
        check_answer(cl, build_program(cl, sources[i], options), "k", sources[i]);
}

TEST(inline_static_noinline_and_kernel_combine)
{
    const char *sources[] = {
        NOINLINE "inline int f(int x) { return x + 41; }" K "{ *p = f(*p); }",
        NOINLINE "extern __inline__ __attribute__((gnu_inline)) int f(void) { return 42; }" K "{ *p = f(); }",
        "__forceinline int f(void) { return 42; }" K "{ *p = f(); }",
        "inline " K "{ *p = 42; }",
        "#define kernel __kernel\n" NOINLINE K "{ *p = 42; }",
        NOINLINE "inline __kernel void k(global int *p) { *p = 42; }",
        "#define LOCAL static inline\nLOCAL " K "{ *p = 42; }",
        "void k(global int *p);" K "{ *p = 42; }",
        "extern int f(void); static inline int f(void) { return 42; }" K "{ *p = f(); }",
        "#define PASTE(a, b) a##b\n#define JOIN(a, b) PASTE(a, b)\n"
        "int JOIN(kernel, _part)(void) { return 42; }" K "{ *p = JOIN(kernel, _part)(); }",
    };
    check_each(cl, sources, COUNT_OF(sources), "-Werror");
    check_each(cl, sources, COUNT_OF(sources), "-cl-std=CL1.1 -cl-opt-disable");
}

TEST(linked_programs_may_each_define_an_inline_function)
{
    const char *pairs[][2] = {
        {NOINLINE "inline int f(void) { return 2; } int g(void) { return f(); }",
         NOINLINE "inline int f(void) { return 40; } int g(void);" K "{ *p = f() + g(); }"},
        {"extern inline int f(void) { return 42; }", "extern inline int f(void) { return 42; }" K "{ *p = f(); }"},
        {"inline int f(void) { return 42; }", "int f(void);" K "{ *p = f(); }"},
        {"inline int f(void) { return 2; } int g(void) { return f(); }",
         "int f(void) { return 40; } int g(void);" K "{ *p = f() + g(); }"},
        {"inline " K "{ *p = 42; }", "inline " K "{ *p = 42; }"},
        {"int generic(void) { return 42; }", "int generic(void);" K "{ *p = generic(); }"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        cl_program first = create_program(cl, pairs[i][0]), second = create_program(cl, pairs[i][1]);
        check_answer(cl, link_programs(cl, first, second, "-Werror"), "k", pairs[i][1]);
    }
}

TEST(pointers_may_be_those_of_later_versions)
{
    const char *sources[] = {
        "void add(int *to, int x) { *to += x; }" K "{ int own = 1; add(&own, 40); add(p, own); }",
        "kernel void other(global int *global *list) {}" K "{ *p = 42; }",
    };
    check_each(cl, sources, COUNT_OF(sources), "");
    cl_program mixed = create_program(cl, K "{ local int *q = p; }");
    ASSERT_STATUS(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(mixed, 0, NULL, "", NULL, NULL));
    ASSERT_CONTAINS(build_log(cl, mixed), "changes address space");
}

TEST(old_c_builds)
{
    const char *sources[] = {
        "f(x) { const step = 41; return x + step; }" K "{ *p = f(*p); }",
        K "{ size_t address = p; global int *q = address; *q = 42; }",
        "int f(global int *p) { *p = 42; return; }" K "{ f(p); return 0; }",
        K "{ register int x = 42; *p = x; }",
        K "{ half x = 42; *p = x; }",
    };
    check_each(cl, sources, COUNT_OF(sources), "");
    ASSERT_CONTAINS(log_of(cl, sources[0], "", CL_SUCCESS), "warning: type specifier missing");
}

TEST(a_function_may_hold_a_table)
{
    const char *sources[] = {
        "int at(const int *t, int i) { return t[i]; }" K "{ static const int t[] = {0, 42}; *p = at(t, *p); }",
        "constant int *f(void) { static constant int t[] = {0, 42}; return t; }" K "{ *p = f()[*p]; }",
        "int f(int i) { constant int t[] = {0, 42}; constant int *q = t + i; return *q; }" K "{ *p = f(*p); }",
        K "{ if (*p) { __constant int t[] = {0, 42}; *p = t[*p]; } }",
        "static const int t[] = {0, 42};" K "{ *p = t[*p]; }",
    };
    check_each(cl, sources, COUNT_OF(sources), "-Werror");
    check_each(cl, sources, COUNT_OF(sources), "-cl-std=CL3.0");
}

TEST(a_table_changes_nothing_else_about_a_program)
{
    const char *source = "typedef int atomic_int;\n"
                         "#define EQUAL(a, b) (a == b)\n" K "{\n"
                         "    static const int generic[] = {0, 26};\n"
                         "    atomic_int pipe = __OPENCL_C_VERSION__ / 10;\n"
                         "#pragma unroll TIMES\n"
                         "    for (int i = 0; i < TIMES; i++) if (EQUAL(i, 1)) pipe += generic[*p];\n"
                         "    *p = pipe + min(2, 3);\n"
                         "}";
    cl_program program = build_program(cl, source, "-Wall -Werror -DTIMES=2 -Dmin(a,b)=2*min(a,b)");
    check_answer(cl, program, "k", source);
    cl_mem memory = create_buffer(cl, NULL, sizeof(cl_int));
    cl_kernel kernel = create_kernel(cl, program, "k");
    ASSERT_SUCCESS(clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory));
    ASSERT_STATUS(CL_INVALID_WORK_GROUP_SIZE,
                  clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &(size_t){3}, &(size_t){2}, 0, NULL, NULL));
}

TEST(the_log_warns_of_what_was_mended_and_names_what_is_still_wrong)
{
    const char *table = K "\n{ static const int t = 1; }\n";
    ASSERT_CONTAINS(log_of(cl, table, "", CL_SUCCESS), "<source>:2:20: warning: other drivers may refuse this");
    assert_string_equal(log_of(cl, table, "-w", CL_SUCCESS), "");
    const char *log =
        log_of(cl, format_text(cl, "%s\nvoid f(int main) { main = typo; }", table), "", CL_BUILD_PROGRAM_FAILURE);
    ASSERT_CONTAINS(log, "<source>:4:");
    ASSERT_CONTAINS(log, "error: use of undeclared identifier 'typo'");
    ASSERT_CONTAINS(log, "void f(int main)");
    assert_null(strstr(log, "error: variables in function scope"));
}

TEST(a_mended_program_is_cached_until_its_header_changes)
{
    enter_sandbox(cl, "mended");
    const char *source = "#include \"table.h\"\n#define ANSWER f()\n" ANSWER_KERNEL;
    for (int value = 1; value <= 2; value++) {
        write_file("table.h", format_text(cl, "int f(void) { static const int t = %d; return t; }", value));
        assert_int_equal(answer(cl, source, ""), value);
        long before = compiler_activity();
        build_program(cl, source, "");
        assert_int_equal(compiler_activity(), before);
    }
}

TEST(names_that_are_not_reserved_are_the_programs)
{
    const char *sources[] = {
        K "{ int asm = 20, typeof = 20, generic = 1, pipe = 1; *p = asm + typeof + generic + pipe; }",
        "uint amd_bfe(uint a, uint b, uint c) { return 40; } enum { amd_sad = 2 };" K
        "{ *p = amd_bfe(1, 2, 3) + amd_sad; }",
        "int main(int x) { return x + 41; } int ctz(int x) { return x; }" K "{ *p = main(ctz(*p)); }",
        NOINLINE "float sqrtf(float x) { return x + 38; }" K "{ *p = sqrtf(4); }",
        NOINLINE "void memset(global int *p) { *p += 41; }" K "{ int t[3000] = {0}; t[*p] = 1; *p = t[1]; memset(p); }",
    };
    check_each(cl, sources, COUNT_OF(sources), "-Werror");
    assert_int_equal(
        answer(cl, ANSWER_KERNEL, "-cl-std=CL3.0 -DMAX_WORK_DIM=5 -Dformat=2 -Dst=7 -DANSWER=MAX_WORK_DIM+st"), 12);

    assert_int_equal(answer(cl, ANSWER_KERNEL, "-Werror -Damd_bfe(a,b,c)=a+b+c -DANSWER=amd_bfe(1,2,3)"), 6);

    const char *source = "kernel void main(global int *generic) { *generic = 42; }";
    cl_program program = build_program(cl, source, "");
    check_answer(cl, program, "main", source);
    char name[16];
    ASSERT_SUCCESS(
        clGetKernelArgInfo(create_kernel(cl, program, "main"), 0, CL_KERNEL_ARG_NAME, sizeof name, name, NULL));
    assert_string_equal(name, "generic");
}

TEST(a_function_with_a_builtins_name_does_not_hide_the_builtin)
{
    const char *sources[] = {
        "float clamp(float x) { return clamp(x, 0.f, 42.f); }" K "{ *p = clamp(100.f); }",
        "kernel void rotate(global int *p) { *p = rotate(21, *p); }" K "{ rotate(p); }",
        "void atomic_add(global float *a, float b) { atomic_add((global int *)a, (int)b); }" K
        "{ atomic_add((global float *)p, 41.f); }",
        "int min(int a, long b) { return a + b; }" K "{ *p = min(*p, 40L) + min(1.f, 2.f); }",
        "int pow(int x, int n) { return n ? x * pow(x, n - 1) : 1; }" K "{ *p = pow(2, 5 * *p) + 10; }",
    };
    check_each(cl, sources, COUNT_OF(sources), "");
}

TEST(an_empty_asm_statement_passes_its_operands_through)
{
    const char *sources[] = {
        K "{ int x = *p + 41; asm volatile(\"\" : \"+r\"(x) : : \"memory\"); *p = x; }",
        K
        "{ int a = 40, b; long c; __asm__(\"\" : \"=r\"(b), \"=&r\"(c) : \"0\"(2), \"1\"(a), \"m\"(*p)); *p = b + c; }",
        K "{ int a = 20, b = 22; __asm__(\" \\n\\t\" : \"+g\"(a), \"+m\"(b), \"+m\"(*p)); *p = a + b; }",
        K "{ float4 x = 42; __asm__(\"\" : \"+x\"(x) : : \"xmm0\", \"cc\"); *p = x.y; }",
        K "{ int x; __asm__(\"// a note\" : \"=r\"(x) : \"0\"(as_int(42.f))); *p = as_float(x); }",
    };
    check_each(cl, sources, COUNT_OF(sources), "");
}

TEST(recursion_that_can_be_removed_is)
{
    const char *sources[] = {
        "int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }" K "{ *p = gcd(84 * *p, 126); }",
        NOINLINE "short sum(short n) { return n ? n + sum(n - 1) : 6; }" K "{ *p = sum(8 * *p); }",
        "int odd(int); int even(int n) { return n ? odd(n - 1) : 42; } int odd(int n) { return n ? even(n - 1) : 0; }" K
        "{ *p = even(1000 * *p); }",
        "float power(float x, int n) { return n ? x * power(x, n - 1) : 1; }" K "{ *p = power(*p + 1, 5) + 10; }",
        "int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }" K
        "{ *p = fibonacci(9) + 8; }",
        "int twice(int n) { return n < 0 ? -twice(-n) : 2 * n; }" K "{ *p = -twice(-21 * *p); }",
        K "{ barrier(CLK_GLOBAL_MEM_FENCE); if (++*p < 42) k(p); }",
    };
    check_each(cl, sources, COUNT_OF(sources), "");
    check_each(cl, sources, COUNT_OF(sources), "-cl-opt-disable -g");
}
