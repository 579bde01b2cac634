/* scale [FILE.png]: copies a picture from one image to another, and enlarges it by half with a bilinear sampler. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/picture.h"

#include "common/sample.h"

/* OpenCL leaves the filter's precision open, and a GPU's weights may have only 8 bits. */
static const double tolerance = 2.5;

/* Fills the result, whose size is set, and returns the seconds that it took. */
static double apply(const struct sample *sample, cl_kernel kernel, cl_mem from, struct picture *result)
{
    cl_mem to = create_image(sample, CL_MEM_WRITE_ONLY, CL_UNORM_INT8, result->width, result->height, NULL);
    SET_ARGUMENT(kernel, 0, from);
    SET_ARGUMENT(kernel, 1, to);
    double seconds = time_kernel(sample, kernel, result->width, result->height);
    *result = picture_from_image(sample, to, result->width, result->height);
    clReleaseMemObject(to);
    return seconds;
}

static double mix_on_host(const struct picture *picture, double x, double y, int channel)
{
    int left = (int)floor(x), top = (int)floor(y);
    double sum = 0;
    for (int row = top; row <= top + 1; row++)
        for (int column = left; column <= left + 1; column++)
            sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) * picture_at(picture, column, row)[channel];
    return sum;
}

static void check_scaled(const struct picture *from, const struct picture *to)
{
    for (int y = 0; y < to->height; y++) {
        for (int x = 0; x < to->width; x++) {
            for (int channel = 0; channel < 4; channel++) {
                double expected = mix_on_host(from, (x + 0.5) * from->width / to->width - 0.5,
                                              (y + 0.5) * from->height / to->height - 0.5, channel);
                int actual = picture_at(to, x, y)[channel];
                if (fabs(actual - expected) > tolerance)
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
    cl_mem image = image_from_picture(&sample, &input);
    cl_program program = build_program(&sample, "scale.cl", "");
    cl_kernel copy = create_kernel(program, "copy"), scale = create_kernel(program, "scale");

    struct picture copied = {.width = input.width, .height = input.height};
    apply(&sample, copy, image, &copied);
    if (memcmp(copied.pixels, input.pixels, sizeof *input.pixels * input.width * input.height) != 0)
        fail("the copy differs from the original");
    struct picture scaled = {.width = input.width * 3 / 2, .height = input.height * 3 / 2};
    double seconds = apply(&sample, scale, image, &scaled);
    check_scaled(&input, &scaled);
    picture_report("Bilinear scaling", &scaled, seconds);
    picture_write(&copied, "copied.png");
    picture_write(&scaled, "scaled.png");

    clReleaseKernel(scale);
    clReleaseKernel(copy);
    clReleaseProgram(program);
    clReleaseMemObject(image);
    sample_close(&sample);
    free(scaled.pixels);
    free(copied.pixels);
    free(input.pixels);
    return 0;
}
