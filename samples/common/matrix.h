/* The two square matrices that the matrix samples multiply. Their elements are small multiples of a quarter, so the
 * product is exact even in floats, and in any order of summing. */
#ifndef CLARION_SAMPLES_MATRIX_H
#define CLARION_SAMPLES_MATRIX_H

enum { MATRIX_SIZE = 384 };

double left_element(int row, int column);
double right_element(int row, int column);

/* Ends the program unless this is that element of the product. */
void check_product_element(int row, int column, double value);
void report_product(const char *title, double seconds);

#endif
