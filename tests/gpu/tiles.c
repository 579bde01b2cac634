/* Tiles in local memory, which the compiler pads, reorders and loads ahead for a GPU. */
#include "support/harness.h"
#include "support/settings.h"

enum { SIDE = 64, COUNT = SIDE * SIDE };

static cl_int first[COUNT], second[COUNT], out[COUNT];

static void fill_inputs(void)
{
    for (int i = 0; i < COUNT; i++) {
        first[i] = i * 7 % 101;
        second[i] = i * i % 89;
    }
}

TEST_AT_WIDTHS(a_tile_that_is_read_by_columns_keeps_its_elements, 0, 1, 4)
{
    const char *source = "kernel void k(global const int *in, global int *out, local int *tile) {"
                         "  int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 32;"
                         "  int top = get_group_id(1) * 32;"
                         "  for (int j = y; j < 32; j += 4) tile[j * 32 + x] = in[(top + j) * 64 + left + x];"
                         "  barrier(CLK_LOCAL_MEM_FENCE);"
                         "  for (int j = y; j < 32; j += 4) out[(left + j) * 64 + top + x] = tile[x * 32 + j]; }";
    fill_inputs();
    cl_kernel kernel = build_kernel(cl, source, "");
    for (size_t spare = 0; spare < 5 * 128; spare += 128) { /* until its variants no longer know the size */
        LAUNCH(cl, kernel, RANGE(.global = {SIDE, SIDE / 8}, .local = {32, 4}), IN(first), OUT(out),
               LOCAL_BYTES(4096 + spare));
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(out[i], first[i % SIDE * SIDE + i / SIDE]);
    }
}

/* The last tile is short, and the inputs end with it. */
TEST_AT_WIDTHS(a_blocked_product_loads_each_tile_once, 0, 1, 4)
{
    const char *source =
        "kernel void k(global const int *a, global const int *b, global int *c, int depth) {"
        "  local int left[16][64], right[16][64]; int x = get_local_id(0), y = get_local_id(1), sums[4][4] = {{0}};"
        "  for (int t = 0; t < depth; t += 16) {"
        "    for (int i = 0; i < 4; i++) {"
        "      left[x][y + 16 * i] = t + x < depth ? a[(y + 16 * i) * depth + t + x] : 0;"
        "      right[y][x + 16 * i] = b[min(t + y, depth - 1) * 64 + x + 16 * i]; }"
        "    barrier(CLK_LOCAL_MEM_FENCE);"
        "    for (int k = 0; k < 16; k++) for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++)"
        "      sums[i][j] += left[k][y + 16 * i] * right[k][x + 16 * j];"
        "    barrier(CLK_LOCAL_MEM_FENCE); }"
        "  for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) c[(y + 16 * i) * 64 + x + 16 * j] = sums[i][j]; }";
    fill_inputs();
    cl_kernel kernel = build_kernel(cl, source, "");
    for (cl_int depth = 1; depth <= SIDE; depth += 21) {
        size_t bytes = (size_t)depth * SIDE * sizeof(cl_int);
        LAUNCH(cl, kernel, RANGE(.global = {16, 16}, .local = {16, 16}), IN_BYTES(first, bytes),
               IN_BYTES(second, bytes), OUT(out), VALUE(depth));
        for (int i = 0; i < COUNT; i++) {
            int sum = 0;
            for (int k = 0; k < depth; k++)
                sum += first[i / SIDE * depth + k] * second[k * SIDE + i % SIDE];
            assert_int_equal(out[i], sum);
        }
    }
}

TEST_AT_WIDTHS(windows_over_a_tile_overlap, 0, 2, 8)
{
    const char *source = "kernel void k(global const int *in, global int *out) {"
                         "  local int tile[64 + 8]; int l = get_local_id(0), start = get_group_id(0) * 64, sum = 0;"
                         "  for (int i = l; i < 72; i += 64) tile[i] = in[(start + i) & 4095];"
                         "  barrier(CLK_LOCAL_MEM_FENCE);"
                         "  for (int i = 0; i < 9; i++) sum += (i + 1) * tile[l + i];"
                         "  out[start + l] = sum; }";
    fill_inputs();
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {COUNT}, .local = {64}), IN(first), OUT(out));
    for (int i = 0; i < COUNT; i++) {
        int sum = 0;
        for (int j = 0; j < 9; j++)
            sum += (j + 1) * first[(i + j) % COUNT];
        assert_int_equal(out[i], sum);
    }
}

/* The index is negative before its constant is added, and that sum carries from a row into the next. */
TEST(a_padded_tile_takes_indices_that_cross_its_rows)
{
    const char *source = "kernel void k(global const int *in, global int *out) {"
                         "  local int tile[2048]; int l = get_local_id(0), sum = 0;"
                         "  for (int i = 0; i < 32; i++) tile[l * 32 + i] = in[l * 32 + i];"
                         "  barrier(CLK_LOCAL_MEM_FENCE);"
                         "  for (int i = 0; i < 8; i++) sum = sum * 3 + tile[1990 + i * 5 - l * 31];"
                         "  out[l] = sum; }";
    fill_inputs();
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {64}, .local = {64}), IN(first), OUT(out));
    for (int l = 0; l < 64; l++) {
        int sum = 0;
        for (int i = 0; i < 8; i++)
            sum = sum * 3 + first[1990 + i * 5 - l * 31];
        assert_int_equal(out[l], sum);
    }
}
