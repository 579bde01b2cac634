#include "matrix.h"

#include "common/sample.h"

#include <stdio.h>
#include <stdlib.h>

/* The rows of the left matrix repeat, and so do the columns of the right, so the host has little to multiply. */
enum { ROW_PERIOD = 31, COLUMN_PERIOD = 37 };

double left_element(int row, int column)
{
    return (row * 7 + column * 3) % ROW_PERIOD * 0.25 - 3;
}

double right_element(int row, int column)
{
    return (row * 5 + column * 11) % COLUMN_PERIOD * 0.25 - 4;
}

void check_product_element(int row, int column, double value)
{
    static double product[ROW_PERIOD][COLUMN_PERIOD];
    double *expected = &product[row % ROW_PERIOD][column % COLUMN_PERIOD];
    if (*expected == 0)
        for (int k = 0; k < MATRIX_SIZE; k++)
            *expected += left_element(row, k) * right_element(k, column);
    if (value != *expected)
        fail("element %d, %d is %g, not %g", row, column, value, *expected);
}

void report_product(const char *title, double seconds)
{
    printf("%s, %d x %d: every element is right; %.2f ms, %.1f GFLOPS\n", title, MATRIX_SIZE, MATRIX_SIZE,
           seconds * 1e3, 2.0 * MATRIX_SIZE * MATRIX_SIZE * MATRIX_SIZE / seconds / 1e9);
}
