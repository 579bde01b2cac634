/* Two frames, and the built-in kernel that finds the motion between them. */
#ifndef CLARION_TESTS_MOTION_H
#define CLARION_TESTS_MOTION_H

#include "support/objects.h"

#include <CL/cl_ext.h>

#define FETCH(cl, name) ((__typeof__(name) *)clGetExtensionFunctionAddressForPlatform((cl)->platform, #name))
#define MOTION_KERNEL "block_motion_estimate_intel"

enum { WIDTH = 41, HEIGHT = 27, MOTION_X = 5, MOTION_Y = -3 };

struct frames {
    cl_uchar source[HEIGHT][WIDTH], reference[HEIGHT][WIDTH];
    cl_mem source_image, reference_image;
};

/* Ripples with some noise, and a flat part in which many matches are as good. */
static inline cl_uchar scene_at(int x, int y)
{
    return x > 33 && y > 14 ? 200 : (cl_uchar)(x * x / 2 + y * y + 3 * x * y / 4 + (x * 7 + y * 13 + 100) % 5);
}

static inline cl_mem frame_image(struct fixture *cl, cl_channel_type type, void *pixels)
{
    return own_memory(cl, clCreateImage2D(cl->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                          &(cl_image_format){CL_R, type}, WIDTH, HEIGHT, 0, pixels, NULL));
}

/* The left moves by whole pixels, and the right by a fraction of one. */
static inline struct frames *draw_frames(struct fixture *cl)
{
    struct frames *frames = allocate(cl, sizeof *frames);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            frames->reference[y][x] = scene_at(x, y);
            frames->source[y][x] = x < WIDTH / 2 ? scene_at(x + MOTION_X, y + MOTION_Y)
                                                 : (cl_uchar)((3 * scene_at(x - 1, y) + scene_at(x - 2, y + 1)) / 4);
        }
    }
    frames->source_image = frame_image(cl, CL_UNORM_INT8, frames->source);
    frames->reference_image = frame_image(cl, CL_UNORM_INT8, frames->reference);
    return frames;
}

static inline cl_kernel motion_kernel(struct fixture *cl)
{
    cl_int status;
    cl_program program = clCreateProgramWithBuiltInKernels(cl->context, 1, &cl->device, MOTION_KERNEL, &status);
    ASSERT_SUCCESS(status);
    return create_kernel(cl, own_program(cl, program), MOTION_KERNEL);
}

static inline cl_accelerator_intel create_accelerator(struct fixture *cl, cl_motion_estimation_desc_intel settings)
{
    cl_int status;
    cl_accelerator_intel accelerator = FETCH(cl, clCreateAcceleratorINTEL)(
        cl->context, CL_ACCELERATOR_TYPE_MOTION_ESTIMATION_INTEL, sizeof settings, &settings, &status);
    ASSERT_SUCCESS(status);
    return accelerator;
}

#endif
