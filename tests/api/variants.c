/* Which launches get code with their integers as constants. A rule decides, so the tests can count the compiles. */
#include "support/objects.h"
#include "support/process.h"

enum { LARGE = 4096, SMALL = 64, ANY_INPUT = 1 << 16 };

static const char filter_source[] =
    "int tap(global const int *in, int at, int stride) { return in[at * stride]; }"
    "kernel void k(global const int *in, global int *out, int taps, int stride, int salt) {"
    "  int x = get_global_id(0), sum = salt;"
    "  for (int i = 0; i < taps; i++) sum += tap(in, x % 64 + i, stride);"
    "  out[x] = sum; }";

static void filters(struct fixture *cl, cl_kernel kernel, size_t items, cl_int taps, cl_int stride, cl_int salt)
{
    static cl_int in[ANY_INPUT], out[LARGE];
    for (int i = 0; i < ANY_INPUT; i++)
        in[i] = i;
    LAUNCH(cl, kernel, GLOBAL(items), IN(in), OUT(out), VALUE(taps), VALUE(stride), VALUE(salt));
    for (size_t x = 0; x < items; x++)
        assert_int_equal(out[x], salt + stride * ((int)x % 64 * taps + taps * (taps - 1) / 2));
}

static size_t count_in(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static const char *explanation_of(bool (*body)(void))
{
    return in_new_process("CLARION_EXPLAIN", "1", body);
}

static bool vary_salt(void)
{
    struct fixture *cl = open_cpu();
    cl_kernel kernel = build_kernel(cl, filter_source, "-cl-fast-relaxed-math");
    for (int salt = 0; salt < 20; salt++)
        filters(cl, kernel, LARGE, 3, 2, salt);
    return true;
}

HOST_TEST(a_bound_and_a_stride_are_constants_from_the_first_launch_and_a_salt_never)
{
    const char *said = explanation_of(vary_salt);
    assert_int_equal(count_in(said, "kernel k,"), 1);
    assert_int_equal(count_in(said, "with 2 of its integers"), 1);
}

static bool launch_small_or_with_large_values(void)
{
    struct fixture *cl = open_cpu();
    cl_kernel kernel = build_kernel(cl, filter_source, "");
    filters(cl, kernel, SMALL, 3, 2, 0);
    filters(cl, kernel, SMALL, 4, 3, 0);
    filters(cl, kernel, LARGE, 0, 300, 0);
    filters(cl, kernel, LARGE, 0, 301, 0);
    return true;
}

HOST_TEST(small_launches_and_large_values_cause_no_further_compile)
{
    const char *said = explanation_of(launch_small_or_with_large_values);
    assert_int_equal(count_in(said, "kernel k,"), 2);
    assert_int_equal(count_in(said, "with 1 of its integers"), 1);
}

static bool raise_taps(void)
{
    struct fixture *cl = open_cpu();
    cl_kernel kernel = build_kernel(cl, filter_source, "");
    for (int taps = 1; taps < 40; taps++)
        filters(cl, kernel, LARGE, taps, 2, 0);
    return true;
}

HOST_TEST(a_counter_stops_being_a_constant_and_the_others_stay)
{
    const char *said = explanation_of(raise_taps);
    assert_int_equal(count_in(said, "with 2 of its integers"), 4);
    assert_int_equal(count_in(said, "with 1 of its integers"), 1);
    assert_int_equal(count_in(said, "kernel k,"), 5);
}

static bool try_every_pair(void)
{
    struct fixture *cl = open_cpu();
    cl_kernel kernel = build_kernel(cl, filter_source, "");
    for (int pair = 0; pair < 32; pair++)
        filters(cl, kernel, LARGE, pair % 4, pair / 4 % 4, 0);
    return true;
}

HOST_TEST(variants_with_constants_are_bounded)
{
    const char *said = explanation_of(try_every_pair);
    assert_int_equal(count_in(said, "of its integers"), 8);
    assert_int_equal(count_in(said, "kernel k,"), 9);
}

static bool pass_struct_and_vector(void)
{
    struct fixture *cl = open_cpu();

    const char *source =
        "typedef struct { int seed; char taps; } options;"
        "int sum(options o) { int s = o.seed; for (int i = 0; i < o.taps; i++) s ^= s << i; return s; }"
        "kernel void k(global int *out, options o, int2 size) {"
        "  out[get_global_id(0)] = sum(o) + get_global_id(0) % size.y + size.x; }";
    static cl_int out[LARGE];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(LARGE), OUT(out), VALUE(((cl_int2){{5, 0}})),
           VALUE(((cl_int2){{1, 3}})));
    assert_int_equal(out[5], 5 + 2 + 1);
    return true;
}

HOST_TEST(only_the_parts_of_a_struct_or_vector_that_shape_the_code_are_constants)
{
    assert_int_equal(count_in(explanation_of(pass_struct_and_vector), "with 2 of its integers"), 1);
}

/* With a known number of terms, relaxed maths adds them in another order. */
CPU_TEST(a_launch_gives_the_same_bits_early_and_late_under_relaxed_maths)
{
    enum { VALUES = 12 };
    const char *source = "kernel void k(global const float *in, global float *out, int terms) {"
                         "  int x = get_global_id(0); float sum = 0;"
                         "  for (int i = 0; i < terms; i++) sum += in[x + i] / (i + 3) * terms;"
                         "  out[x] = sum; }";
    static cl_float in[LARGE + 2 * VALUES];
    static cl_uint early[VALUES][LARGE], late[LARGE];
    for (size_t i = 0; i < COUNT_OF(in); i++)
        in[i] = (float)(i * 2654435761U % 100003) / 7;
    cl_kernel kernel = build_kernel(cl, source, "-cl-fast-relaxed-math");
    for (cl_int i = 0; i < VALUES; i++)
        LAUNCH(cl, kernel, GLOBAL(LARGE), IN(in), OUT(early[i]), VALUE(i + 5));
    for (cl_int i = 0; i < VALUES; i++) {
        LAUNCH(cl, kernel, GLOBAL(LARGE), IN(in), OUT(late), VALUE(i + 5));
        ASSERT_ARRAYS_EQUAL(late, early[i], LARGE);
    }
}
