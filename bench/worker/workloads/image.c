#include "workload.h"

#include <math.h>

/* Patches with sharp edges, ramps within them, and a little noise. */
static cl_uchar *photograph(int width, int height, int channels)
{
    cl_uchar *bytes = allocate(width * height, channels), *next = bytes;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int channel = 0; channel < channels; channel++)
                *next++ = (x / 23 * 37 + y / 17 * 59 * (channel + 1)) % 180 + (x + 2 * y) % 48 + random_below(24);
    return bytes;
}

static void bilateral(struct job *job)
{
    int height = size_named(job, "height"), width = height * 4 / 3;
    set_range(job, width, height);
    pass_image(job, CL_RGBA, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, width, .image_height = height},
               photograph(width, height, 4));
    pass_output_image(job);
    PASS(job, cl_int, 2);
    PASS(job, cl_float, 1.5f);
    PASS(job, cl_float, 0.15f);
}

static void demosaic(struct job *job)
{
    int width = size_named(job, "width"), height = size_named(job, "height");
    set_range(job, width, (height + 15) / 16 * 16);
    set_group(job, 16, 16);
    pass_input(job, photograph(width, height, 1), width * height);
    pass_output(job, BYTES, width * height * sizeof(cl_uchar4));
    PASS(job, cl_int, width);
    PASS(job, cl_int, height);
}

static void block_dct(struct job *job)
{
    int side = size_named(job, "side");
    float *basis = allocate(64, sizeof *basis), *quantisers = allocate(64, sizeof *quantisers);
    for (int u = 0; u < 8; u++) {
        for (int k = 0; k < 8; k++) {
            basis[8 * u + k] = (float)(cos((2 * k + 1) * u * M_PI / 16) * sqrt(u ? 0.25 : 0.125));
            quantisers[8 * u + k] = 3.137f + 1.5f * (float)(u + k);
        }
    }
    set_range(job, side, side);
    set_group(job, 8, 8);
    pass_input(job, photograph(side, side, 1), side * side);
    pass_input(job, basis, 64 * sizeof *basis);
    pass_input(job, quantisers, 64 * sizeof *quantisers);
    pass_output(job, INTS, side * side * sizeof(cl_int));
}

static void stereo_match(struct job *job)
{
    enum { MOST_DISPARITY = 24 };
    int height = size_named(job, "height"), width = height * 4 / 3, pixels = width * height;
    cl_uchar *right = photograph(width, height, 1), *left = allocate(pixels, 1);
    for (int i = MOST_DISPARITY; i < pixels; i++)
        left[i] = right[i - (i % width / 20 + i / width / 15) % MOST_DISPARITY] + random_below(4);
    set_range(job, width, height);
    pass_input(job, left, pixels);
    pass_input(job, right, pixels);
    pass_output(job, BYTES, pixels);
    PASS(job, cl_int, width);
    PASS(job, cl_int, height);
    PASS(job, cl_int, MOST_DISPARITY);
}

const struct workload image_workloads[] = {
    WORKLOAD(bilateral), WORKLOAD(demosaic), WORKLOAD(block_dct), WORKLOAD(stereo_match), {0},
};
