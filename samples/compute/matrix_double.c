/* Multiplies matrices of doubles, which a device need not have. */
#include "common/matrix.h"
#include "common/sample.h"

static cl_double matrix[MATRIX_SIZE][MATRIX_SIZE];

static cl_mem create_factor(const struct sample *sample, double (*element)(int row, int column))
{
    for (int row = 0; row < MATRIX_SIZE; row++)
        for (int column = 0; column < MATRIX_SIZE; column++)
            matrix[row][column] = element(row, column);
    return create_buffer(sample, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof matrix, matrix);
}

int main(void)
{
    cl_device_id device = choose_device();
    require(has_extension(device, "cl_khr_fp64"), "doubles (cl_khr_fp64)");
    struct sample sample = sample_open(device, NULL);

    const cl_int size = MATRIX_SIZE;
    cl_mem left = create_factor(&sample, left_element), right = create_factor(&sample, right_element);
    cl_mem product = create_buffer(&sample, CL_MEM_WRITE_ONLY, sizeof matrix, NULL);
    cl_kernel kernel = build_kernel(&sample, "matrix_double.cl", "multiply", "");
    SET_ARGUMENT(kernel, 0, left);
    SET_ARGUMENT(kernel, 1, right);
    SET_ARGUMENT(kernel, 2, product);
    SET_ARGUMENT(kernel, 3, size);
    double seconds = time_kernel(&sample, kernel, size, size);

    read_buffer(&sample, product, sizeof matrix, matrix);
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++)
            check_product_element(row, column, matrix[row][column]);
    report_product("Matrix product in double", seconds);

    clReleaseKernel(kernel);
    clReleaseMemObject(product);
    clReleaseMemObject(right);
    clReleaseMemObject(left);
    sample_close(&sample);
    return 0;
}
