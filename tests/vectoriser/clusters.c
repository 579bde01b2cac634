/* Indices that keep a packet's addresses close, in a pattern that only aligned packets share. */
#include "compare.h"

#include <sys/mman.h>
#include <unistd.h>

/* clang-format off */
ITEM(loads,
    out[x] = in[x / 2] + 2 * in[n + (x & ~1)] + 3 * in[(x + 3) >> 2] + 4 * in[x % 4 + n] + 5 * in[(x | 1) + n] +
             6 * in[(x + n) / 2] + 7 * in[500 - x / 2] + 8 * in[128 + (signed char)(x / 2 + 100)] +
             9 * in[(unsigned char)(x / 4 + 250)] + 10 * in[x / 2 * 3];)

ITEM(stores,
    int low = 2 * x - (x & 3);
    out[low] = in[low + 4] + 1;
    out[1000 + ((x + n) ^ 2 ^ ((x + n) >> 2 & 1))] = x + 1;)

ITEM(under_a_mask, if (x < 70 || in[x] & 4) out[2 * x - x % 2] = in[x / 2] + n;)
/* clang-format on */

TEST_AT_EACH_LEVEL_AND_WIDTHS(aligned_and_other_packets_get_their_own_elements, 0, 8, 64)
{
    for (size_t offset = 0; offset < 4; offset += 3) {
        struct test_range range = RANGE(.global = {301}, .offset = {offset});
        COMPARE(loads, range, 5);
        COMPARE(stores, range, 0);
        COMPARE(under_a_mask, range, 1);
    }
}

TEST_AT_EACH_LEVEL(pairs_of_components_stay_together)
{
    enum { ITEMS = 128 };
    const char *source = "kernel void k(global const float2 *in, global float2 *out) {"
                         "  int i = get_global_id(0); out[2 * i - i % 2] = in[i / 4] * in[i % 2].yx; }";
    cl_float in[ITEMS], out[4 * ITEMS], expected[4 * ITEMS] = {0};
    for (int i = 0; i < ITEMS; i++)
        in[i] = (float)(i + 1);
    for (int i = 0; i < ITEMS; i++)
        for (int part = 0; part < 2; part++)
            expected[2 * (2 * i - i % 2) + part] = in[2 * (i / 4) + part] * in[2 * (i % 2) + 1 - part];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), IN(in), OUT(out));
    ASSERT_ARRAYS_EQUAL(out, expected, 4 * ITEMS);
}

/* The last byte that each access needs is the last before a page that cannot be read. */
CPU_TEST_AT_EACH_LEVEL(a_span_or_a_window_reads_nothing_beyond_its_page)
{
    enum { ITEMS = 256 };
    const char *source = "kernel void k(global const uchar *end, global uchar *out) { int i = get_global_id(0);"
                         "  out[i] = end[(i & ~1) - 255] + end[3 * i - 766] * 2 + end[i * 2 / 3 - 171]; }";
    size_t page = (size_t)getpagesize();
    cl_uchar *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cl_uchar *end = pages + page, out[ITEMS] = {0};
    assert_int_equal(mprotect(end, page, PROT_NONE), 0);
    for (size_t i = 0; i < page; i++)
        pages[i] = (cl_uchar)(i * 7);
    cl_kernel kernel = build_kernel(cl, source, "");
    ASSERT_SUCCESS(clSetKernelArgSVMPointer(kernel, 0, end));
    ASSERT_SUCCESS(clSetKernelArgSVMPointer(kernel, 1, out));
    ASSERT_SUCCESS(clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL));
    ASSERT_SUCCESS(clFinish(cl->queue));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], (cl_uchar)(end[(i & ~1) - 255] + end[3 * i - 766] * 2 + end[i * 2 / 3 - 171]));
    munmap(pages, 2 * page);
}
