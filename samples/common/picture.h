/* Pictures in host memory, as PNG files and as OpenCL images. Any error ends the program with a message. */
#ifndef CLARION_SAMPLES_PICTURE_H
#define CLARION_SAMPLES_PICTURE_H

#include "sample.h"

struct picture {
    int width, height;
    cl_uchar (*pixels)[4]; /* RGBA, from the top left, with no gap between rows. The caller frees them. */
};

struct picture picture_new(int width, int height);
/* Any kind of PNG. */
struct picture picture_read(const char *path);
/* Also prints the path. */
void picture_write(const struct picture *picture, const char *path);
/* The file that a sample's first argument names, or else a test card. */
struct picture picture_from_arguments(int argc, char **argv);

/* Prints the line for a picture that has passed its check. */
void picture_report(const char *title, const struct picture *picture, double seconds);

/* The nearest pixel that is inside the picture, as CLK_ADDRESS_CLAMP_TO_EDGE gives. */
const cl_uchar *picture_at(const struct picture *picture, int x, int y);

void require_images(const struct sample *sample);
/* A 2D CL_RGBA image. */
cl_mem create_image(const struct sample *sample, cl_mem_flags flags, cl_channel_type type, int width, int height,
                    void *host);
/* A read-only image of CL_UNORM_INT8. */
cl_mem image_from_picture(const struct sample *sample, const struct picture *picture);
/* The pixels of an image that has four channels of 8 bits. */
struct picture picture_from_image(const struct sample *sample, cl_mem image, int width, int height);

#endif
