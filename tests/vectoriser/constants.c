/* Kernels with their integer arguments as constants. */
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

__attribute__((constructor)) static void ask_for_constants(void)
{
    setenv("CLARION_CONSTANTS_FROM", "1", 1);
}

enum { ITEMS = 100, MANY_LAUNCHES = 20 };

CPU_TEST(integers_of_every_size_and_place_keep_their_values)
{
    struct settings {
        cl_char small;
        cl_float scale;
        cl_int sizes[2];
        cl_long large;
    };
    const char *source =
        "struct settings { char small; float scale; int sizes[2]; long large; };"
        "kernel void k(global long *out, char a, ushort b, long c, int3 d, float e, struct settings s) {"
        "  int i = get_global_id(0); s.large += i;"
        "  out[i] = a + b * i + c + d.x + d.y * d.z + (long)(e * s.scale) + s.small * s.sizes[i % 2] + s.large; }";
    cl_kernel kernel = build_kernel(cl, source, "");
    for (int turn = 1; turn <= 2; turn++) {
        struct settings settings = {-3, 2.0F * (float)turn, {7, 11 * turn}, -(1LL << 40)};
        cl_long out[ITEMS], large = (cl_long)turn << 33;
        LAUNCH(cl, kernel, GLOBAL(ITEMS), OUT(out), VALUE((cl_char)-5), VALUE((cl_ushort)60000), VALUE(large),
               VALUE(((cl_int3){{1, -2, turn}})), VALUE(8.0F), VALUE(settings));
        for (int i = 0; i < ITEMS; i++)
            assert_int_equal(out[i], -5 + 60000 * i + large + 1 - 2 * turn + 16 * turn - 3 * settings.sizes[i % 2] +
                                         settings.large + i);
    }
}

CPU_TEST(any_divisor_is_safe_and_more_values_than_there_are_variants_work)
{
    const char *source = "kernel void k(global int *out, int n) { int i = get_global_id(0);"
                         "  out[i] = n ? i / n + i % n : 7; out[100] = INT_MIN / n; }";
    cl_kernel kernel = build_kernel(cl, source, "");
    for (cl_int n = -2; n < MANY_LAUNCHES; n++) {
        cl_int out[ITEMS + 1];
        LAUNCH(cl, kernel, GLOBAL(ITEMS), OUT(out), VALUE(n));
        for (int i = 0; i < ITEMS; i++)
            assert_int_equal(out[i], n ? i / n + i % n : 7);
    }
}

/* The product is 1 + 2^-11 + 2^-24, whose last bit only a fused operation keeps. */
CPU_TEST_AT_EACH_LEVEL(a_multiply_add_rounds_alike_with_constants_and_without)
{
    const char *source = "kernel void k(global const int *in, global float *out, int n) {"
                         "  float known = n / 4096.0f, loaded = in[0] / 4096.0f, sum = out[0];"
                         "  out[0] = known * known + sum; out[1] = loaded * loaded + sum; }";
    cl_int n = 4097;
    cl_float out[] = {-1, 0};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN(n), IN_OUT(out), VALUE(n));
    assert_true(out[0] == out[1] && fabsf(out[0] - 0x1p-11F) <= 0x1p-24F);
}

CPU_TEST(a_product_that_overflows_wraps_as_it_does_with_a_variable)
{
    const char *source = "kernel void k(global int *out, int seed) { int i = get_global_id(0), hash = i * seed + 1;"
                         "  out[i] = hash % 100 + (hash < 0) * 1000; }";
    cl_int out[ITEMS], seed = 1103515245;
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), OUT(out), VALUE(seed));
    for (cl_uint i = 0; i < ITEMS; i++) {
        cl_int hash = (cl_int)(i * (cl_uint)seed + 1);
        assert_int_equal(out[i], hash % 100 + (hash < 0) * 1000);
    }
}

CPU_TEST(a_conversion_out_of_range_gives_some_value_and_the_kernel_goes_on)
{
    const char *source = "kernel void k(global int *out, int n) { int i = get_global_id(0), wild = 1.0f / n;"
                         "  if (wild & 1) out[i] = 1; else out[i + 100] = 1; }";
    cl_int out[2 * ITEMS];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), OUT(out), VALUE(0));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i] + out[i + ITEMS], 1);
}
