/* Work-items that each use neighbouring elements, which become one access where nothing comes between them. */
#include "vectoriser/mechanism.h"

#define global

/* clang-format off */
ITEM(fields,
    global const int *from = in + 9 * x;
    global int *to = out + 7 * x;
    to[0] = from[3] + from[0]; to[1] = from[1] * from[2]; to[3] = from[4] - from[6]; to[2] = from[5]; to[5] = from[8];
)
ITEM(pixels,
    global const unsigned char *from = (global const unsigned char *)in + 21 * x;
    global unsigned char *to = (global unsigned char *)out + 3 * x;
    int sum = 0;
    for (int i = 0; i < 19; i++)
        sum = sum * 3 % 1000 + from[i];
    to[0] = sum; to[1] = sum >> 2; to[2] = from[20];
)
ITEM(walks,
    int sum = 0;
    for (int i = 0; i < n; i++)
        out[x * 40 + i] = sum += in[x * 40 + n - 1 - i];
)
ITEM(fills,
    for (int i = x * 40; i < x * 40 + n; i++)
        out[i] = in[i] + 2 * in[i + 1];
)
ITEM(walks_bytes,
    global const signed char *end = (global const signed char *)in + 64 * x + n + x % 3;
    int sum = 0;
    for (global const signed char *next = end - n - x % 3; next < end; next++)
        sum = sum / 2 + *next;
    out[x] = sum;
)
ITEM(wraps,
    uint row = 40 * x + 0xfffffff0U * n;
    for (uint i = 0; i < (uint)n; i++)
        out[row + 16 * n + i] = in[row + 16 * n + i] + i;
)
/* Each of these reads or writes a member of a run through another index, which is the same for a small n. */
ITEM(stores_between_loads,
    global int *own = out + 8 * x;
    int first = own[0];
    own[n] = in[x];
    int second = own[1], third = own[2];
    own[n + 1] = x;
    own[7] = first + 2 * second + 3 * third + 5 * own[3];
)
ITEM(loads_between_stores,
    global int *own = out + 8 * x;
    own[0] = x; own[1] = in[x];
    int seen = own[n];
    own[2] = seen + 1;
    own[n - 1] = 9;
    own[3] = seen + 2;
)
ITEM(recurrence,
    for (int i = 1; i < n; i++)
        out[x * 40 + i] = out[x * 40 + i / 2] + out[x * 40 + i - 1] % 100 + in[x];
)
/* clang-format on */

#undef global

enum { ITEMS = 75 };

TEST_AT_EACH_LEVEL_AND_WIDTHS(fields_and_pixels_are_accessed_together, 0, 4)
{
    COMPARE(fields, GLOBAL(ITEMS), 0);
    COMPARE(pixels, GLOBAL(ITEMS), 0);
}

TEST_AT_EACH_LEVEL(rows_of_any_length_are_walked_to_their_ends)
{
    for (int length = 0; length < 40; length += 1 + length / 4) {
        COMPARE(walks, GLOBAL(ITEMS), length);
        COMPARE(fills, GLOBAL(ITEMS), length);
        COMPARE(walks_bytes, GLOBAL(ITEMS), length);
        COMPARE(wraps, GLOBAL(ITEMS), length);
    }
}

TEST(no_access_passes_another_that_may_touch_its_element)
{
    for (int index = 1; index < 4; index++) {
        COMPARE(stores_between_loads, GLOBAL(ITEMS), index);
        COMPARE(loads_between_stores, GLOBAL(ITEMS), index);
    }
    COMPARE(recurrence, GLOBAL(ITEMS), 37);
}

TEST(two_arguments_may_be_one_buffer)
{
    const char *source =
        "kernel void k(global int *to, global const int *from, int n) { int row = get_global_id(0) * n;"
        "for (int i = 1; i < n; i++) to[row + i] = from[row + i - 1] + 1; }";
    int rows[ITEMS][11] = {0};
    cl_mem buffer = create_buffer(cl, rows, sizeof rows);
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), VALUE(buffer), VALUE(buffer), VALUE(11));
    read_buffer(cl, buffer, rows, sizeof rows);
    for (int row = 0; row < ITEMS; row++)
        ASSERT_ELEMENTS(rows[row], 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
}

ITEM(field_under_a_test, if (in[x] % 3) out[x] = in[x * 9 + n];)

/* The last packet's idle lanes lie past the end of the buffer. */
MECHANISM(a_strided_load_drops_its_mask_within_a_page, "idle lanes load what lies near the others")
{
    COMPARE(field_under_a_test, GLOBAL(455), 9);
}
