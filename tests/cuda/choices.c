/* What the compiler chooses for a large launch, as its PTX and its blocks show. */
#include "gpus.h"

enum { LARGE = 1 << 20, SIDE = 1024 };

static unsigned block_threads;

static cuda_result note_block(const struct fake_launch *launch)
{
    block_threads = launch->block[0] * launch->block[1] * launch->block[2];
    return CUDA_SUCCESS;
}

/* The body has `in`, `out`, `n`, and the ids `x` and `y`. A `group` of 0 leaves the choice to the driver. */
static void launch_body(struct fixture *cl, const char *body, size_t columns, size_t rows, size_t layers, size_t group,
                        cl_int n)
{
    fake.kernel = note_block;
    fake.argument_size = 0;
    const char *source = format_text(cl,
                                     "kernel void k(global const float *in, global float *out, int n) {"
                                     "    int x = get_global_id(0), y = get_global_id(1); float sum = 0; %s }",
                                     body);
    LAUNCH(cl, build_kernel(cl, source, ""),
           RANGE(.global = {columns, rows, layers}, .local = {group, !!group, !!group}),
           VALUE(create_buffer(cl, NULL, 16)), VALUE(create_buffer(cl, NULL, 16)), VALUE(n));
    ASSERT_SUCCESS(clFinish(cl->queue));
}

static unsigned count_in_ptx(const char *text)
{
    unsigned count = 0;
    for (const char *at = fake.last_ptx; (at = strstr(at, text)); at++)
        count++;
    return count;
}

GPU_TEST(a_small_integer_is_compiled_in_and_a_large_one_is_not)
{
    const char *body = "out[x] = in[x / n];";
    launch_body(cl, body, LARGE, 1, 1, 0, 7);
    assert_int_equal(count_in_ptx("\tdiv."), 0);
    launch_body(cl, body, LARGE, 1, 1, 0, 7001);
    assert_int_not_equal(count_in_ptx("\tdiv."), 0);
}

GPU_TEST(nested_choices_that_share_an_arm_become_one)
{
    launch_body(cl, "float a = in[x], b = in[x + 1]; out[x] = a < 0 && x % 7 ? b : a;", SIDE, 1, 1, 0, 0);
    assert_int_not_equal(count_in_ptx("and.pred %both"), 0);
}

GPU_TEST(a_choice_of_zero_is_an_extremum_only_where_the_sign_agrees)
{
    launch_body(cl, "out[x] = in[x] < 0 ? in[x] : 0;", SIDE, 1, 1, 0, 0);
    assert_int_equal(count_in_ptx("min.f32"), 0);
    launch_body(cl, "out[x] = in[x] > 0 ? in[x] : 0;", SIDE, 1, 1, 0, 0);
    assert_int_not_equal(count_in_ptx("max.f32"), 0);
}

/* 2400 is a multiple of 5, which would suit the size of this loop. */
GPU_TEST(a_long_loop_is_unrolled_so_that_its_loads_join)
{
    launch_body(cl,
                "for (int k = 0; k < 2400; k++) sum += in[y * 2400 + k] * in[k * 2400 + x]; out[y * 2400 + x] = sum;",
                SIDE, SIDE, 1, 0, 0);
    assert_in_range(count_in_ptx("ld.global.nc.v4"), 8, 10); /* four rounds of a tile, and the edge's loop */
}

GPU_TEST(a_loop_that_may_step_over_its_end_still_loads_ahead)
{
    launch_body(cl, "for (uint i = get_local_id(0); i < n; i += 256) sum = sum * sum + in[i]; out[x] = sum;", 1 << 14,
                1, 1, 256, 7001);
    const char *first = strstr(fake.last_ptx, "ld.global.nc");
    assert_true(strstr(first + 1, "ld.global.nc") < strstr(first, "bra"));
}

GPU_TEST(a_loop_that_strides_by_the_range_loads_ahead_past_its_divisions)
{
    launch_body(cl,
                "for (int i = x; i < 9999999; i += (int)get_global_size(0)) sum = sum * sum + in[i / n * 8192 + i % n];"
                "out[x] = sum;",
                1 << 14, 1, 1, 256, 7001);
    const char *first = strstr(fake.last_ptx, "ld.global.nc");
    assert_true(strstr(first + 1, "ld.global.nc") < strstr(first, "bra"));
}

GPU_TEST(a_sum_by_compare_and_swap_is_one_atomic_addition)
{
    launch_body(cl,
                "volatile global int *at = (global int *)out + x % 9; float term = in[x]; int old;"
                "do old = *at; while (atomic_cmpxchg(at, old, as_int(as_float(old) + term)) != old);",
                LARGE, 1, 1, 0, 0);
    assert_int_not_equal(count_in_ptx("global.add.f32"), 0);
}

GPU_TEST(a_loop_with_several_ways_back_stays_one_loop)
{
    launch_body(cl,
                "int i = x, j = 0; while (i < n) { if (in[i] > 0) { i += 3; continue; }"
                "if (in[i + j] > 1) { j++; out[j] = 2; continue; } out[i++] = j; }",
                LARGE, 1, 1, 0, 7001);
    assert_int_equal(count_in_ptx("// begin inline asm\n\t// end inline asm"), 1);
}

/* The logarithm has the only reciprocal, and the loop has the second load. */
GPU_TEST(a_power_of_one_base_takes_its_logarithm_before_the_loop)
{
    launch_body(cl, "float base = in[x]; while (n--) sum += powr(base, in[n]); out[x] = sum;", 1 << 12, 1, 1, 0, 7001);
    const char *reciprocal = strstr(fake.last_ptx, "rcp.rn.f32");
    assert_non_null(reciprocal);
    assert_true(reciprocal < strstr(strstr(fake.last_ptx, "ld.global.nc") + 1, "ld.global.nc"));
}

GPU_TEST(a_loop_of_constants_folds_away)
{
    launch_body(cl,
                "float best[4] = {0}, v = in[x];"
                "for (int p = 0; p < 16; p++) for (int b = 0; b < 16; b++)"
                "    if ((p * p ^ b * 7) % 11 == 3) best[b % 4] = fmax(best[b % 4], v - p);"
                "vstore4(vload4(0, best), x, out);",
                1 << 14, 1, 1, 0, 0);
    assert_int_equal(count_in_ptx("Loop Header"), 0);
}

GPU_TEST(a_counter_is_tested_after_its_step)
{
    launch_body(cl, "int i = 0; for (sum = in[x]; i < 200 && sum < 4; i++) sum *= sum; out[x] = i;", LARGE, 1, 1, 0, 0);
    assert_int_equal(count_in_ptx(", 199;"), 0);
    assert_int_not_equal(count_in_ptx(", 200;"), 0);
}

GPU_TEST(a_byte_is_converted_and_scaled_in_one_step)
{
    launch_body(cl, "out[x] = (as_uint(in[x]) >> 8 & 255) * 0.3f;", 1 << 14, 1, 1, 0, 0);
    assert_int_equal(count_in_ptx("fma.rn.f32"), 1);
    assert_int_equal(count_in_ptx("mul.rn.f32") + count_in_ptx("add.rn.f32"), 0);
}

GPU_TEST(only_plain_accesses_make_a_walk)
{
    launch_body(cl, "for (int i = 0; i < n; i++) sum += in[x * n + i]; out[x] = sum;", LARGE, 1, 1, 0, 7001);
    assert_int_equal(block_threads, WARP_SIZE);
    launch_body(cl, "for (int i = 0; i < n; i++) atomic_max((global int *)out + x * n + i, x);", LARGE, 1, 1, 0, 7001);
    assert_int_equal(block_threads, 256);
    launch_body(cl, "for (int i = 0; i < n; i++) sum = sin(sum + x); out[x] = sum;", LARGE, 1, 1, 0, 7001);
    assert_int_equal(block_threads, 256);
}

GPU_TEST(a_group_that_shares_out_a_tile_has_fewer_threads)
{
    launch_body(cl,
                "local float tile[300]; int own = get_local_id(0);"
                "for (int i = own; i < n; i += 256) tile[i] = in[x - own + i];"
                "barrier(CLK_LOCAL_MEM_FENCE); out[x] = tile[own] + tile[own + 9];",
                LARGE, 1, 1, 256, 300);
    assert_int_equal(block_threads, 64);
}

GPU_TEST(neighbours_share_what_is_the_same_for_them)
{
    launch_body(cl, "out[x] = pow(in[x], sin(in[0]) * cos(in[1]) + tan(in[2]) + acos(in[3]));", LARGE, 1, 1, 0, 0);
    assert_int_not_equal(count_in_ptx("st.global.v4"), 0);
}

GPU_TEST(a_binary_divides_exactly_on_request)
{
    fake.kernel = NULL;
    fake.argument_size = 0;
    cl_program first = build_program(cl, "kernel void k(global float *p) { p[0] /= p[1]; }", "");
    size_t size = QUERY(size_t, clGetProgramInfo, first, CL_PROGRAM_BINARY_SIZES);
    const unsigned char *binary = allocate(cl, size);
    ASSERT_SUCCESS(clGetProgramInfo(first, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    cl_program loaded =
        own_program(cl, clCreateProgramWithBinary(cl->context, 1, &cl->device, &size, &binary, NULL, NULL));
    ASSERT_SUCCESS(clBuildProgram(loaded, 0, NULL, "-cl-fp32-correctly-rounded-divide-sqrt", NULL, NULL));
    LAUNCH(cl, create_kernel(cl, loaded, "k"), GLOBAL(1), VALUE(create_buffer(cl, NULL, 8)));
    assert_int_equal(count_in_ptx("div.rn.f32"), 1);
}

GPU_TEST(a_small_triangle_has_no_tiles)
{
    const char *product = "for (int k = 0; k < n; k++) sum += in[k * 32 + x] * in[k * 32 + y];"
                          "out[(get_global_id(2) * 32 + y) * 32 + x] = sum;";
    launch_body(cl, product, 32, 32, SIDE, 0, 7001);
    assert_in_range(count_in_ptx("st.global"), 2, 100);
    launch_body(cl, format_text(cl, "if (x > y) return; %s", product), 32, 32, SIDE, 0, 7001);
    assert_int_equal(count_in_ptx("st.global"), 1);
}

GPU_TEST(a_small_array_is_indexed_by_selects)
{
    launch_body(cl, "float v[4] = {in[x], in[x + 1], 3, 4}; v[x % 3] += 1; out[x] = v[(int)in[x + 2] & 3];", LARGE, 1,
                1, 0, 7001);
    assert_int_equal(count_in_ptx(".local") + count_in_ptx(".shared"), 0);
}

GPU_TEST(a_loop_that_indexes_an_array_through_a_table_is_unrolled)
{
    launch_body(cl,
                "constant uchar order[2][12] = {{3, 1, 4, 11, 5, 9, 2, 6, 8, 7, 0, 10}, {2, 7, 1, 8, 0, 4, 5, 9, 3}};"
                "float m[12]; for (int i = 0; i < 12; i++) m[i] = in[x + 99 * i];"
                "for (int round = 0; round < 20; round++) for (int i = 0; i < 12; i++)"
                "  sum = fabs(sum * sum - 1) + m[order[round & 1][i]]; out[x] = sum;",
                LARGE, 1, 1, 0, 7001);
    assert_int_equal(count_in_ptx(".local") + count_in_ptx(".shared"), 0);
}

GPU_TEST(arms_that_store_to_the_same_places_store_once)
{
    launch_body(cl, "if (in[x] > 0) { out[x] = 1; out[x + n] = 2; return; } out[x] = in[x]; out[x + n] = 3;", SIDE, 1,
                1, 0, 7001);
    assert_int_equal(count_in_ptx("st.global"), 2);
}

/* A thread's neighbours would make each of its warp's accesses four times as wide. */
GPU_TEST(a_thread_takes_no_neighbours_whose_accesses_cannot_join)
{
    launch_body(cl, "out[x] = in[x];", LARGE, 1, 1, 0, 7001);
    assert_int_not_equal(count_in_ptx("ld.global.nc.v4"), 0);
    launch_body(cl, "atomic_add((global int *)out + x, in[x]);", LARGE, 1, 1, 0, 7001);
    assert_int_equal(count_in_ptx("ld.global.nc.v4"), 0);
    launch_body(cl, "if (in[x] > 0) out[x] = 1;", LARGE, 1, 1, 0, 7001);
    assert_int_equal(count_in_ptx("ld.global.nc.v4"), 0);
}

GPU_TEST(work_items_that_walk_close_together_keep_large_blocks)
{
    launch_body(cl, "for (int i = x & 1; i < n; i += 2) sum += in[(x + i) / 2]; out[x] = sum;", LARGE, 1, 1, 0, 7001);
    assert_int_equal(block_threads, 256);
}

/* A multiple of 128 would put a column in one bank. */
GPU_TEST(a_local_array_that_is_read_by_columns_is_padded)
{
    launch_body(
        cl,
        "local float tile[32][32]; int l = get_local_id(0); for (int i = 0; i < 32; i++) tile[i][l] = in[x + i];"
        "barrier(CLK_LOCAL_MEM_FENCE); out[x] = tile[l][n] + tile[l][n / 2];",
        256, 1, 1, 32, 7001);
    assert_int_equal(count_in_ptx("[4224];"), 1);
}

GPU_TEST(a_local_array_is_reordered_so_that_its_loads_join)
{
    launch_body(cl,
                "local float tile[8][256]; int l = get_local_id(0); tile[n][l] = in[x]; barrier(CLK_LOCAL_MEM_FENCE);"
                "for (int i = 0; i < n; i++) for (int j = 0; j < 4; j++) sum = sum * sum + tile[i][l / 8 + 64 * j];"
                "out[x] = sum;",
                256, 1, 1, 256, 7001);
    assert_int_not_equal(count_in_ptx("ld.shared.v4"), 0);
    assert_int_equal(count_in_ptx("ld.shared.b32"), 0);
}

GPU_TEST(a_local_array_with_random_indices_is_left_alone)
{
    launch_body(cl,
                "local float table[256]; table[get_local_id(0)] = in[x]; barrier(CLK_LOCAL_MEM_FENCE);"
                "for (int i = 0; i < n; i++) sum += table[as_int(in[x + i]) & 255]; out[x] = sum;",
                256, 1, 1, 256, 7001);
    assert_int_equal(count_in_ptx("[1024];"), 1);
}

/* The load in the loop is a plain one, which cannot pass the barrier. */
GPU_TEST(a_loop_loads_its_next_tile_before_its_barrier)
{
    launch_body(cl,
                "local float tile[256]; int l = get_local_id(0); for (int t = 0; t < n; t += 256) {"
                "    if (t + l < n) tile[l] = in[t + l];"
                "    barrier(CLK_LOCAL_MEM_FENCE); sum += tile[255 - l]; barrier(CLK_LOCAL_MEM_FENCE); }"
                "out[x] = sum;",
                256, 1, 1, 256, 7001);
    assert_true(count_in_ptx("ld.global.nc") == 1 && count_in_ptx("ld.global.b32") == 1);
}

GPU_TEST(a_loop_that_shares_out_a_tile_is_unrolled)
{
    launch_body(
        cl,
        "local float tile[1000]; int l = get_local_id(0); for (int i = l; i < 1000; i += 256) tile[i] = in[x + i];"
        "barrier(CLK_LOCAL_MEM_FENCE); out[x] = tile[n];",
        256, 1, 1, 256, 7001);
    assert_int_equal(count_in_ptx("Loop Header"), 0);
}

/* 16 work-items with 17 elements each have 32 different ones. */
GPU_TEST(a_thread_takes_neighbours_whose_windows_overlap)
{
    launch_body(cl,
                "local float tile[272]; int l = get_local_id(0); tile[l] = in[x]; barrier(CLK_LOCAL_MEM_FENCE);"
                "for (int i = 0; i < 17; i++) sum = sum * 3 + tile[l + i]; out[x] = sum;",
                LARGE, 1, 1, 256, 0);
    assert_int_equal(count_in_ptx("ld.shared"), 8);
}

GPU_TEST(a_local_argument_is_an_array_until_its_size_keeps_changing)
{
    fake.kernel = note_block;
    fake.argument_size = 0;
    cl_kernel kernel = build_kernel(cl,
                                    "kernel void k(local int *a, global int *out) { a[get_local_id(0)] = 1;"
                                    "barrier(CLK_LOCAL_MEM_FENCE); *out = a[*out]; }",
                                    "");
    for (size_t size = 1; size <= 3; size++) {
        LAUNCH(cl, kernel, RANGE(.global = {64}, .local = {64}), LOCAL_BYTES(size * 256),
               VALUE(create_buffer(cl, NULL, 16)));
        ASSERT_SUCCESS(clFinish(cl->queue));
        assert_int_equal(count_in_ptx(".extern .shared"), size == 3);
    }
}
