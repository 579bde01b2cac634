/* Computes the Mandelbrot set on an OpenCL device, and checks every pixel against plain C. Neighbouring pixels leave
 * the loop at different times, which is what makes it hard to run in SIMD lanes. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/picture.h"

#include "common/sample.h"

enum { WIDTH = 1536, HEIGHT = 1024 };

static const cl_float left = -2, top = -1, step = 2.0f / HEIGHT;
static const cl_int limit = 256;

static cl_int counts[HEIGHT][WIDTH];

/* Fills counts, and returns the seconds that it took. */
static double draw_on_device(const struct sample *sample)
{
    cl_mem buffer = create_buffer(sample, CL_MEM_WRITE_ONLY, sizeof counts, NULL);
    cl_kernel kernel = build_kernel(sample, "mandelbrot.cl", "mandelbrot", "");
    SET_ARGUMENT(kernel, 0, buffer);
    SET_ARGUMENT(kernel, 1, left);
    SET_ARGUMENT(kernel, 2, top);
    SET_ARGUMENT(kernel, 3, step);
    SET_ARGUMENT(kernel, 4, limit);
    double seconds = time_kernel(sample, kernel, WIDTH, HEIGHT);
    read_buffer(sample, buffer, sizeof counts, counts);
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    return seconds;
}

static int count_on_host(int column, int row)
{
    float x = 0, y = 0;
    int count = 0;
    for (; count < limit && x * x + y * y <= 4; count++) {
        float next_x = x * x - y * y + (left + (float)column * step);
        y = 2 * x * y + (top + (float)row * step);
        x = next_x;
    }
    return count;
}

/* Checks counts, and returns the seconds that it took. */
static double check_on_host(void)
{
    double start = now();
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            int expected = count_on_host(column, row);
            if (counts[row][column] != expected)
                fail("pixel %d, %d is %d, not %d", column, row, counts[row][column], expected);
        }
    }
    return now() - start;
}

static struct picture colour_counts(void)
{
    struct picture picture = picture_new(WIDTH, HEIGHT);
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            double level = sqrt((double)(counts[row][column] % limit) / limit);
            const cl_uchar colour[] = {(cl_uchar)(255 * level * level), (cl_uchar)(255 * level),
                                       (cl_uchar)(255 * sqrt(level)), 255};
            memcpy(picture.pixels[row * WIDTH + column], colour, sizeof colour);
        }
    }
    return picture;
}

int main(void)
{
    struct sample sample = sample_open(choose_device(), NULL);
    double device_seconds = draw_on_device(&sample);
    double host_seconds = check_on_host();
    struct picture picture = colour_counts();
    picture_report("Mandelbrot set", &picture, device_seconds);
    printf("That is %.1f times as fast as plain C on one core\n", host_seconds / device_seconds);
    picture_write(&picture, "mandelbrot.png");
    free(picture.pixels);
    sample_close(&sample);
    return 0;
}
