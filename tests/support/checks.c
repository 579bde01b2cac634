#include "support/checks.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void fail_at(const char *file, int line, const char *format, ...)
{
    /* Not through cmocka, which would cut a build log short. */
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _fail(file, line);
    abort();
}

void check_status(cl_int expected, cl_int actual, const char *call, const char *file, int line)
{
    if (actual != expected)
        fail_at(file, line, "%s gave %d, not %d", call, actual, expected);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part))
        fail_at(file, line, "\"%s\" is not in:\n%s", part, text ? text : "(null)");
}

static uint64_t bits_at(const void *array, size_t index, size_t size)
{
    uint64_t bits = 0;
    memcpy(&bits, (const char *)array + index * size, size);
    return bits;
}

static double real_at(const void *array, size_t index, size_t size)
{
    return size == sizeof(float) ? ((const float *)array)[index] : ((const double *)array)[index];
}

void check_arrays(const void *actual, const void *expected, size_t count, size_t element_size, bool is_real,
                  const char *file, int line)
{
    if (element_size > sizeof(uint64_t))
        fail_at(file, line, "the elements are not scalars");
    for (size_t i = 0; i < count; i++) {
        uint64_t actual_bits = bits_at(actual, i, element_size);
        uint64_t expected_bits = bits_at(expected, i, element_size);
        if (actual_bits == expected_bits)
            continue;
        if (!is_real)
            fail_at(file, line, "element %zu is %" PRIu64 " (%#" PRIx64 "), not %" PRIu64 " (%#" PRIx64 ")", i,
                    actual_bits, actual_bits, expected_bits, expected_bits);
        double actual_real = real_at(actual, i, element_size);
        double expected_real = real_at(expected, i, element_size);
        if (!isnan(actual_real) || !isnan(expected_real))
            fail_at(file, line, "element %zu is %.17g, not %.17g", i, actual_real, expected_real);
    }
}
