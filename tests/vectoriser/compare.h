/* Each kernel here is written once, as a statement list that is both OpenCL C and C, so the host gives the answer. */
#ifndef CLARION_TESTS_VECTORISER_COMPARE_H
#define CLARION_TESTS_VECTORISER_COMPARE_H

#include "support/harness.h"

typedef cl_uint uint;

enum { ELEMENTS = 4096 };

typedef void host_item(const int *in, int *out, int x, int y, int n);

/* The statements see `in`, `out`, `n`, and the global ids `x` and `y`. */
#define ITEM(name, ...)                                                                                                \
    static const char name##_source[] = "kernel void k(global const int *in, global int *out, int n) {"                \
                                        "int x = get_global_id(0), y = get_global_id(1);" #__VA_ARGS__ "}";            \
    static void name##_on_host(const int *in, int *out, int x, int y, int n)                                           \
    {                                                                                                                  \
        (void)in, (void)x, (void)y, (void)n;                                                                           \
        __VA_ARGS__                                                                                                    \
    }

#define COMPARE(name, range, n) compare_with_host(cl, name##_source, name##_on_host, range, n)

static inline void compare_with_host(struct fixture *cl, const char *source, host_item *item, struct test_range range,
                                     int n)
{
    int in[ELEMENTS], actual[ELEMENTS] = {0}, expected[ELEMENTS] = {0};
    for (uint i = 0; i < ELEMENTS; i++)
        in[i] = (int)(i * 2654435761U >> 22);
    for (size_t y = 0; y == 0 || y < range.global[1]; y++)
        for (size_t x = 0; x < range.global[0]; x++)
            item(in, expected, (int)(x + range.offset[0]), (int)(y + range.offset[1]), n);
    LAUNCH(cl, build_kernel(cl, source, ""), range, IN(in), OUT(actual), VALUE(n));
    ASSERT_ARRAYS_EQUAL(actual, expected, ELEMENTS);
}

#endif
