/* Logic on the bits of several values, perhaps in some lanes only. AVX-512 does much of it in one instruction. */
#include "compare.h"

#include <tgmath.h>

typedef cl_ulong ulong;

enum { ITEMS = 100 };

/* clang-format off */
ITEM(fields,
    uint a = in[x] * 0x9e3779b9U, b = in[x + n] * 0x85ebca6bU, c = a + 1, d = b + 1, e = a + 2, f = a + 3;
    if (in[x + 1] & 1) a = (a & 0xf0f0f0f0U) | (b & 0x0f0f0f0fU);
    if (in[x + 2] & 2) c = (d & 0x0ff00ff0U) | (c & 0xf00ff00fU);
    if (in[x + 3] < 500) e = (e & 0xffffff00U) | (unsigned char)d;
    if (in[x + 4] != 7) f ^= (f ^ b) & 0x12345678U;
    out[x] = a; out[x + n] = c; out[x + 2 * n] = e; out[x + 3 * n] = f;
)
ITEM(long_fields,
    ulong a = in[x] * 0x9e3779b97f4a7c15UL, b = in[x + n] * 0xc2b2ae3d27d4eb4fUL, c = a + 1, d = b + 1;
    if (in[x + 1] & 1) a = (a & 0xf0f0f0f0f0f0f0f0UL) | (b & 0x0f0f0f0f0f0f0f0fUL);
    if (in[x + 2] & 2) c = (d & 0x0ff00ff00ff00ff0UL) | (c & 0xf00ff00ff00ff00fUL);
    out[x] = a ^ a >> 32; out[x + n] = c ^ c >> 32;
)
ITEM(signs,
    float a = in[x] - 500, b = in[x + n] - 500, c = a + 1, d = b + 1;
    double e = in[x] - 400, f = in[x + n] - 400, g = e + 1, h = f + 1;
    if (in[x + 1] & 1) a = copysign(a, b);
    if (in[x + 2] & 2) c = copysign(d, c);
    if (in[x + 3] & 4) e = copysign(e, f);
    if (in[x + 4] & 8) g = copysign(h, g);
    out[x] = a; out[x + n] = c; out[x + 2 * n] = e; out[x + 3 * n] = g;
)
ITEM(three_inputs,
    uint a = in[x] * 0x9e3779b9U, b = in[x + n] * 0x85ebca6bU, c = in[x + 2 * n] * 0xc2b2ae35U, d = a + b, e = b + c;
    ulong p = a * 0x9e3779b97f4a7c15UL, q = b * 0xc2b2ae3d27d4eb4fUL, r = c * 0x165667b19e3779f9UL;
    unsigned char s = a >> 8, t = b >> 8, u = c >> 8;
    out[x] = (a & b) | (c & (a ^ b));
    out[x + n] = ~(d | a) ^ (e & ~a);
    out[x + 2 * n] = ((a ^ c) & (e | c)) ^ ((b & d) | (~b & (d ^ 0x5a827999U)));
    out[x + 3 * n] = ((p | q) ^ (~r & (q ^ r ^ p))) * 3 >> 32;
    out[x + 4 * n] = (unsigned char)(((s & t) ^ (u | s)) + 1);
    out[x + 5 * n] = in[x + 1] & 1 ? ((e | in[x + 3]) ^ (d & e)) & (e ^ ~d) : d;
    out[x + 6 * n] = in[x + 2] & 1 ? (in[x + 4] & d) ^ (~c & (d | in[x + 4])) : c;
)
/* clang-format on */

TEST_AT_EACH_LEVEL_AND_WIDTHS(merges_bit_fields_in_some_lanes, 0, 4, 8, 16)
{
    COMPARE(fields, GLOBAL(ITEMS), ITEMS);
    COMPARE(long_fields, GLOBAL(ITEMS), ITEMS);
}

TEST_AT_EACH_LEVEL_AND_WIDTHS(computes_any_function_of_three_values_bits, 0, 2, 4, 8, 16, 64)
{
    COMPARE(three_inputs, GLOBAL(ITEMS), ITEMS);
}

TEST_AT_EACH_LEVEL_AND_WIDTHS(copies_signs_in_some_lanes, 0, 4, 8, 16)
{
    COMPARE(signs, GLOBAL(ITEMS), ITEMS);
}

TEST_AT_EACH_LEVEL_AND_WIDTHS(merges_bit_fields_in_some_components, 0, 1)
{
    const char *source = "kernel void k(global uint16 *p) {"
                         "  uint16 a = p[0] + 1, b = p[1] + 1, c = p[2] + 1, d = p[3] + 1;"
                         "  uint16 ab = (a & 0xf0f0f0f0U) | (b & 0x0f0f0f0fU), cd = (c & 0xfffU) | (d & 0xfffff000U);"
                         "  p[0] = (uint16)(ab.s0, a.s12, ab.s3456, a.s7, ab.s8, a.s9abc, ab.sde, a.sf);"
                         "  p[2] = select(c, cd, b > d); }";
    uint data[4][16], expected[4][16];
    for (uint i = 0; i < 64; i++)
        data[i / 16][i % 16] = expected[i / 16][i % 16] = i * 2654435761U;
    for (uint i = 0; i < 16; i++) {
        uint a = data[0][i] + 1, b = data[1][i] + 1, c = data[2][i] + 1, d = data[3][i] + 1;
        expected[0][i] = 0x6179 >> i & 1 ? (a & 0xf0f0f0f0U) | (b & 0x0f0f0f0fU) : a;
        expected[2][i] = b > d ? (c & 0xfffU) | (d & 0xfffff000U) : c;
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN_OUT(data));
    assert_memory_equal(data, expected, sizeof data);
}
