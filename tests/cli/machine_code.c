/* Optimisations that show only in the instructions. */
#include "cli/support/command.h"

static const char *avx2_code_of(const char *source)
{
    write_text("k.cl", source);
    struct outcome built = CLARION("build", "--target", "avx2", "--emit", "asm", "k.cl");
    ASSERT_EXIT(built, 0);
    return built.out;
}

static unsigned count_in(const char *code, const char *word)
{
    unsigned count = 0;
    for (const char *at = strstr(code, word); at; at = strstr(at + 1, word))
        count++;
    return count;
}

HOST_TEST(avx2_blends_into_local_memory_without_a_masked_store)
{
    write_text("tree.cl", "kernel __attribute__((reqd_work_group_size(64, 1, 1))) void tree(global float *p) {\n"
                          "    local float sums[64];\n"
                          "    sums[get_local_id(0)] = p[get_global_id(0)];\n"
                          "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                          "    if (p[get_global_id(0) + 64] > 0) sums[get_local_id(0)] = 1;\n"
                          "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                          "    p[get_global_id(0)] = sums[63 - get_local_id(0)];\n"
                          "}\n");
    const char *code = CLARION("build", "--target", "avx2", "--emit", "asm", "tree.cl").out;
    ASSERT_CONTAINS(code, "vblendvps");
    assert_null(strstr(code, "maskmov"));
}

HOST_TEST(maths_uses_the_targets_instructions_and_keeps_rare_paths_apart)
{
    write_text("wave.cl", "kernel void wave(global float *p) {\n"
                          "    float x = p[get_global_id(0)];\n"
                          "    p[get_global_id(0)] = sin(x) * exp(x) + log(x) * rsqrt(x) + fmod(x, 3.0f);\n"
                          "}\n");
    const char *code = CLARION("build", "--target", "avx512", "--emit", "asm", "wave.cl").out;
    static const char *const present[] = {"vscalefps", "vgetmantps", "vrsqrt14ps", "__rare_sine", "__rare_divide"};
    for (size_t i = 0; i < COUNT_OF(present); i++)
        ASSERT_CONTAINS(code, present[i]);
    assert_null(strstr(code, "gather"));
    const char *report = CLARION("build", "--target", "avx2", "wave.cl").out;
    ASSERT_CONTAINS(report, "work-items at a time, along");
    assert_null(strstr(report, "divergent"));
}

HOST_TEST(indices_are_read_from_memory_and_not_extracted)
{
    const char *code = avx2_code_of("kernel void k(global const int *in, global int *out) {"
                                    "    out[get_global_id(0)] = in[in[get_global_id(0)] * 7 ^ 5]; }");
    ASSERT_CONTAINS(code, "vpinsrd");
    assert_null(strstr(code, "vpextr"));
}

HOST_TEST(components_of_a_shared_vector_are_repeated_from_memory)
{
    const char *code =
        avx2_code_of("kernel void k(global const float2 *in, global float *out, int n) {"
                     "    float x = get_global_id(0), sum = 0;"
                     "    for (int i = 0; i < n; i++) { float2 p = in[i]; sum = (sum + p.x) * (x - p.y); }"
                     "    out[get_global_id(0)] = sum; }");
    ASSERT_CONTAINS(code, "vbroadcastss\t4(");
    assert_null(strstr(code, "vpermps"));
}

HOST_TEST(a_running_maximum_is_tested_for_nan_only_if_it_may_start_as_one)
{
    static const char source[] = "kernel void k(global const float *in, global float *out, int n) {"
                                 "    float top = %s;"
                                 "    for (int i = 0; i < n; i++) top = fmax(top, in[i * n + get_global_id(0)]);"
                                 "    out[get_global_id(0)] = top; }";
    char text[sizeof source + 16];
    snprintf(text, sizeof text, source, "-INFINITY");
    assert_null(strstr(avx2_code_of(text), "unord"));
    snprintf(text, sizeof text, source, "in[n]");
    ASSERT_CONTAINS(avx2_code_of(text), "unord");
}

HOST_TEST(a_literal_power_needs_no_logarithm)
{
    const char *code = avx2_code_of("kernel void k(global float *p) {"
                                    "    p[get_global_id(0)] = pow(p[get_global_id(0)], -1.5f); }");
    ASSERT_CONTAINS(code, "vsqrtps");
    assert_null(strstr(code, "vfmadd"));
}

/* As it is written, all 24 products are live at once. */
HOST_TEST(instructions_are_ordered_so_that_nothing_spills)
{
    const char *code =
        avx2_code_of("kernel void k(global const uint *in, global uint *out) {"
                     "    uint g = get_global_id(0), parts[24], sum = in[g];"
                     "    _Pragma(\"unroll\") for (int i = 0; i < 24; i++) parts[i] = in[g + 999 * i] * sum;"
                     "    _Pragma(\"unroll\") for (int i = 0; i < 24; i++) sum = sum / 2 ^ parts[i];"
                     "    out[g] = sum; }");
    assert_in_range(count_in(code, "vpmulld"), 24, 200);
    assert_in_range(count_in(code, "32-byte Spill"), 0, 2);
}

HOST_TEST(a_gpu_chooses_where_a_short_condition_would_branch)
{
    write_text("k.cl", "kernel void k(global const int *in, global int *out, int n) {"
                       "    int id = get_global_id(0), own = in[id], rank = 0;"
                       "    for (int i = 0; i < n; i++) if (in[i] < own || (in[i] == own && i < id)) rank++;"
                       "    out[id] = rank; }");
    const char *code = CLARION("build", "--target", "sm_90", "--emit", "ptx", "k.cl").out;
    const char *first = strstr(strstr(code, "ld.global") + 1, "ld.global"), *second = strstr(first + 1, "ld.global");
    assert_true(strstr(first, "bra") > second);
}

HOST_TEST(a_divergent_loop_keeps_its_masks_in_whole_registers)
{
    const char *code = avx2_code_of("kernel void k(global int *out) {"
                                    "    float z = 0, c = get_global_id(0) * 1e-6f + get_global_id(1); int count = 0;"
                                    "    for (; z < 4; count++) z = z * z + c;"
                                    "    out[get_global_id(1) * 999 + get_global_id(0)] = count; }");
    ASSERT_CONTAINS(code, "go on in new packets");
    assert_null(strstr(code, "vpacksswb"));
}

HOST_TEST(halves_are_rounded_a_register_at_a_time)
{
    const char *code = avx2_code_of("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                                    "kernel void k(global half8 *p) {"
                                    "    p[get_global_id(0)] = sqrt(floor(p[get_global_id(0)])); }");
    ASSERT_CONTAINS(code, "vsqrtps");
    assert_null(strstr(code, "vsqrtss"));
    assert_null(strstr(code, "vroundss"));
}

HOST_TEST(a_vector_of_integers_is_divided_as_reals)
{
    const char *code = avx2_code_of("kernel void k(global int4 *p, int n) { p[get_global_id(0)] /= n; }");
    ASSERT_CONTAINS(code, "vmulpd");
}

HOST_TEST(warps_stay_along_a_row_whose_index_is_halved)
{
    write_text("up.cl", "kernel void up(global const float *in, global float *out, int n) {"
                        "    int x = get_global_id(0), at = get_global_id(1) * n + x; float sum = 0;"
                        "    for (int i = x & 1; i < 32; i += 2) sum += in[(at + i) / 2] * in[i];"
                        "    out[at] = sum; }");
    ASSERT_CONTAINS(CLARION("build", "--target", "sm_90", "up.cl").out, "along dimension 0");
}
