/* Kernels too large to be compiled as one function. */
#include "support/harness.h"
#include "support/process.h"

enum { ITEMS = 100, STEPS = 500, DEPTH = 18 };

static const char *numbered_lines(struct fixture *cl, const char *macro, int count)
{
    const char *lines = "";
    for (int i = 0; i < count; i++)
        lines = format_text(cl, "%s%s(%d, %d)\n", lines, macro, i, i + 1);
    return lines;
}

static void run_long_loop(struct fixture *cl)
{
    const char *source = format_text(
        cl,
        "#define STEP(i, next) if (x >> i %% 29 & 1) x = x * 5 + table[(x + i) & 7]; else table[i & 7] ^= x += next;\n"
        "constant uint primes[] = {2, 3, 5, 7};\n"
        "__attribute__((noinline)) uint finish(uint x) { return x * primes[x & 3]; }\n"
        "kernel void k(global uint *out) {\n"
        "    uint g = get_global_id(0), x = g, table[8] = {0};\n"
        "    for (uint turn = 0; turn < g %% 3; turn++) {\n%s}\n"
        "    out[g] = finish(x) + primes[g & 3];\n"
        "}",
        numbered_lines(cl, "STEP", STEPS));
    cl_uint out[ITEMS], expected[ITEMS];
    for (cl_uint g = 0; g < ITEMS; g++) {
        cl_uint x = g, table[8] = {0};
        for (cl_uint step = 0; step < g % 3 * STEPS; step++) {
            cl_uint i = step % STEPS;
            if (x >> i % 29 & 1)
                x = x * 5 + table[(x + i) & 7];
            else
                table[i & 7] ^= x += i + 1;
        }
        const cl_uint primes[] = {2, 3, 5, 7};
        expected[g] = x * primes[x & 3] + primes[g & 3];
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), OUT(out));
    ASSERT_ARRAYS_EQUAL(out, expected, ITEMS);
}

static bool run_long_loop_on_cpu(void)
{
    run_long_loop(open_cpu());
    return true;
}

HOST_TEST(a_huge_loop_is_cut_into_pieces)
{
    ASSERT_CONTAINS(in_new_process("CLARION_EXPLAIN", "1", run_long_loop_on_cpu), " pieces\n");
}

static const char *call_tree(struct fixture *cl, const char *leaf)
{
    return format_text(cl,
                       "typedef struct { uint a, b[2]; } S;\n"
                       "S f0(S s) { s.b[s.a & 1] += %s; s.a = s.a * 3 + s.b[0]; return s; }\n"
                       "#define LEVEL(i, next) S f##next(S s) { S t = f##i(s); t.a ^= s.b[1]; return f##i(t); }\n%s"
                       "kernel void k(global uint *out) { out[get_global_id(0)] = f%d((S){get_global_id(0)}).a; }",
                       leaf, numbered_lines(cl, "LEVEL", DEPTH), DEPTH);
}

struct triple {
    cl_uint a, b[2];
};

static struct triple call_on_host(int level, struct triple s)
{
    if (!level) {
        s.b[s.a & 1] += 7;
        s.a = s.a * 3 + s.b[0];
        return s;
    }
    struct triple t = call_on_host(level - 1, s);
    t.a ^= s.b[1];
    return call_on_host(level - 1, t);
}

/* Inlined, it would have millions of instructions. Each callee changes its own copy of the struct. */
TEST(a_deep_tree_of_calls_with_structs_stays_a_tree)
{
    enum { FEW = 20 };
    cl_uint out[FEW];
    LAUNCH(cl, build_kernel(cl, call_tree(cl, "7"), ""), GLOBAL(FEW), OUT(out));
    for (cl_uint g = 0; g < FEW; g++)
        assert_int_equal(out[g], call_on_host(DEPTH, (struct triple){.a = g}).a);
}

TEST(a_kernel_past_the_limit_fails_to_build)
{
    cl_program program = create_program(cl, call_tree(cl, "get_global_id(0)"));
    assert_int_equal(clBuildProgram(program, 0, NULL, "", NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    ASSERT_CONTAINS(build_log(cl, program), "is too large");
}
