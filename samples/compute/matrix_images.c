/* Multiplies matrices that are held in images, as is usual on mobile GPUs, whose texture cache is their best. */
#include "common/matrix.h"
#include "common/picture.h"

enum { WIDTH = MATRIX_SIZE / 4, HEIGHT = MATRIX_SIZE };

static cl_float matrix[MATRIX_SIZE][MATRIX_SIZE];

static cl_mem create_factor(const struct sample *sample, double (*element)(int row, int column))
{
    for (int row = 0; row < MATRIX_SIZE; row++)
        for (int column = 0; column < MATRIX_SIZE; column++)
            matrix[row][column] = (cl_float)element(row, column);
    return create_image(sample, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, CL_FLOAT, WIDTH, HEIGHT, matrix);
}

int main(void)
{
    struct sample sample = sample_open(choose_device(), NULL);
    require_images(&sample);

    cl_mem left = create_factor(&sample, left_element), right = create_factor(&sample, right_element);
    cl_mem product = create_image(&sample, CL_MEM_WRITE_ONLY, CL_FLOAT, WIDTH, HEIGHT, NULL);
    cl_kernel kernel = build_kernel(&sample, "matrix_images.cl", "multiply", "");
    SET_ARGUMENT(kernel, 0, left);
    SET_ARGUMENT(kernel, 1, right);
    SET_ARGUMENT(kernel, 2, product);
    double seconds = time_kernel(&sample, kernel, WIDTH, HEIGHT);

    const size_t origin[] = {0, 0, 0}, region[] = {WIDTH, HEIGHT, 1};
    check(clEnqueueReadImage(sample.queue, product, CL_TRUE, origin, region, 0, 0, matrix, 0, NULL, NULL), "reading");
    for (int row = 0; row < MATRIX_SIZE; row++)
        for (int column = 0; column < MATRIX_SIZE; column++)
            check_product_element(row, column, matrix[row][column]);
    report_product("Matrix product through images", seconds);

    clReleaseKernel(kernel);
    clReleaseMemObject(product);
    clReleaseMemObject(right);
    clReleaseMemObject(left);
    sample_close(&sample);
    return 0;
}
