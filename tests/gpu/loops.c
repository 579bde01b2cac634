/* Loops that the compiler makes or reshapes for a GPU. */
#include "support/harness.h"

TEST(large_structs_are_copied_and_cleared_whole)
{
    const char *source = "typedef struct { short v[101]; } Odd; typedef struct { int4 v[40]; } Wide;"
                         "kernel void k(global Odd *odd, global Wide *wide, int n) {"
                         "  odd[1] = odd[0]; wide[1] = wide[0];"
                         "  Wide own = {0}; own.v[n].y = 5; wide[0] = own; }";
    cl_short odd[3][101] = {0};
    cl_int wide[3][160] = {0};
    for (int i = 0; i < 160; i++)
        wide[0][i] = odd[0][i % 101] = (cl_short)(i + 1);
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN_OUT(odd), IN_OUT(wide), VALUE(39));
    ASSERT_ARRAYS_EQUAL(odd[1], odd[0], 101);
    for (int i = 0; i < 160; i++)
        assert_true(wide[0][i] == (i == 157 ? 5 : 0) && wide[1][i] == i + 1 && !wide[2][i] && !odd[2][i % 101]);
}
