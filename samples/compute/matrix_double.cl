#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* Dimension 0 is the column, so neighbouring work-items share a value of left and read neighbouring values of right. */
kernel void multiply(global const double *left, global const double *right, global double *product, int size)
{
    int column = get_global_id(0), row = get_global_id(1);
    double sum = 0;
    for (int k = 0; k < size; k++)
        sum += left[row * size + k] * right[k * size + column];
    product[row * size + column] = sum;
}
