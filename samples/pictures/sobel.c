/* sobel [FILE.png]: finds the edges in each colour of a picture. */
#include <math.h>
#include <stdlib.h>

#include "common/picture.h"

#include "common/sample.h"

static double gradient_on_host(const struct picture *picture, int x, int y, int channel)
{
    static const int weights[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    int across = 0, down = 0;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            int value = picture_at(picture, x + column - 1, y + row - 1)[channel];
            across += weights[row][column] * value;
            down += weights[column][row] * value;
        }
    }
    return fmin(hypot(across, down), 255);
}

static void check_edges(const struct picture *input, const struct picture *edges)
{
    for (int y = 0; y < input->height; y++) {
        for (int x = 0; x < input->width; x++) {
            for (int channel = 0; channel < 3; channel++) {
                double expected = gradient_on_host(input, x, y, channel);
                int actual = picture_at(edges, x, y)[channel];
                if (fabs(actual - expected) > 1)
                    fail("pixel %d, %d has %d, not %.1f", x, y, actual, expected);
            }
        }
    }
}

int main(int argc, char **argv)
{
    struct picture input = picture_from_arguments(argc, argv);
    struct sample sample = sample_open(choose_device(), NULL);
    require_images(&sample);
    cl_mem from = image_from_picture(&sample, &input);
    cl_mem to = create_image(&sample, CL_MEM_WRITE_ONLY, CL_UNORM_INT8, input.width, input.height, NULL);
    cl_kernel kernel = build_kernel(&sample, "sobel.cl", "sobel", "");
    SET_ARGUMENT(kernel, 0, from);
    SET_ARGUMENT(kernel, 1, to);
    double seconds = time_kernel(&sample, kernel, input.width, input.height);

    struct picture edges = picture_from_image(&sample, to, input.width, input.height);
    check_edges(&input, &edges);
    picture_report("Sobel filter", &edges, seconds);
    picture_write(&edges, "edges.png");

    clReleaseKernel(kernel);
    clReleaseMemObject(to);
    clReleaseMemObject(from);
    sample_close(&sample);
    free(edges.pixels);
    free(input.pixels);
    return 0;
}
