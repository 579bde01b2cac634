/* Values that are computed once for each launch. Each kernel must give the bits that a small launch does, which has no
 * tables. */
#include "vectoriser/mechanism.h"

#define WORDS "costly values that few integers decide come from tables"

enum { MANY = 8192, FEW = 512, GROUP = 64 };

/* The body has `in`, `gain`, `pair`, the ids `x` and `l`, and a `sum` to set. */
static void compare_with_small_launch(struct fixture *cl, const char *body)
{
    static cl_uchar in[MANY];
    static cl_uint many[MANY], few[FEW];
    for (int i = 0; i < MANY; i++)
        in[i] = (cl_uchar)(i * 37 + i / 256);
    const char *source =
        format_text(cl,
                    "typedef struct { float x, y; } Pair;"
                    "kernel void k(global const uchar *in, global float *out, float gain, Pair pair) {"
                    "  int x = get_global_id(0), l = get_local_id(0); float sum = 0; %s out[x] = sum; }",
                    body);
    cl_kernel with_tables = build_kernel(cl, source, ""), without = build_kernel(cl, source, "-DAGAIN");
    const cl_float gains[] = {0.75f, 3e6f};
    for (size_t i = 0; i < COUNT_OF(gains); i++) {
        cl_float pair[] = {1.5f, gains[i] / 2};
        struct test_argument by_value = {.size = sizeof pair, .value = pair};
        LAUNCH(cl, with_tables, RANGE(.global = {MANY}, .local = {GROUP}), IN(in), OUT(many), VALUE(gains[i]),
               by_value);
        LAUNCH(cl, without, RANGE(.global = {FEW}, .local = {GROUP}), IN(in), OUT(few), VALUE(gains[i]), by_value);
        assert_int_not_equal(few[FEW - 1], 0);
        ASSERT_ARRAYS_EQUAL(many, few, FEW);
    }
}

MECHANISM(weights_follow_from_the_counters_of_loops, WORDS)
{
    compare_with_small_launch(cl,
                              "for (int j = 9; j > -9; j -= 3) for (long i = -12; i <= 12; i += 2)"
                              "  sum += in[(x + j * 30 + i) & 255] * exp(-(i * i + j * j) / (gain * pair.x * 40));");
}

/* The second gain makes angles that take the rare path. */
MECHANISM(factors_follow_from_the_local_id_and_a_counter, WORDS)
{
    compare_with_small_launch(cl, "for (int k = 0; k < 24; k++) { if (in[x] == k) break;"
                                  "  sum += in[x / 2 + k] * (k == l ? 1 : cos(gain * k * l) / (k - l)); }");
}

MECHANISM(a_curve_follows_from_a_byte, WORDS)
{
    compare_with_small_launch(cl, "float v = (char)in[x] / 255.0f;"
                                  "sum = x + (v < 0.04f ? v / 12.92f : v > 0.4f ? log(v) : pow(v + 1, 1 / pair.y));");
}

MECHANISM(a_test_may_be_all_that_is_looked_up, WORDS)
{
    compare_with_small_launch(cl, "for (int k = 0; k < 90; k++) if (sin(k * gain) > 0.25f) sum += in[x + k & 255];");
}

/* The inner loop's own test does not end it. */
CPU_TEST_AT_EACH_LEVEL(a_loop_that_tests_another_counter_has_no_bound)
{
    compare_with_small_launch(cl, "for (int j = 0; j < 3; j++) { int k = 0;"
                                  "  do { sum += exp(-k / gain); if (++k > in[x]) break; } while (j + 1 < 3); }");
}
