/* motion [BEFORE.png AFTER.png]: draws the motion between two frames, which a built-in kernel finds. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <CL/cl_ext.h>

#include "common/picture.h"

#include "common/sample.h"

#define KERNEL "block_motion_estimate_intel"
#define FETCH(platform, name) ((__typeof__(name) *)clGetExtensionFunctionAddressForPlatform(platform, #name))

enum { BLOCK = 16, QUARTERS = 4, SCENE_WIDTH = 640, SCENE_HEIGHT = 480 };

struct field {
    int across, down;
    cl_short2 *vectors; /* from each block of the later frame to where it was, in quarters of a pixel */
    double seconds;
};

/* The scene turns and grows a little. This is where a point of the later frame was before. */
static void trace_back(double *x, double *y)
{
    double across = *x - SCENE_WIDTH / 2.0, down = *y - SCENE_HEIGHT / 2.0;
    *x += 0.025 * down - 0.015 * across;
    *y -= 0.025 * across + 0.015 * down;
}

static struct picture draw_scene(bool is_later)
{
    struct picture frame = picture_new(SCENE_WIDTH, SCENE_HEIGHT);
    for (int i = 0; i < SCENE_WIDTH * SCENE_HEIGHT; i++) {
        int row = i / SCENE_WIDTH;
        double x = i % SCENE_WIDTH, y = row, height = 0;
        if (is_later)
            trace_back(&x, &y);
        for (int wave = 1; wave <= 7; wave++)
            height += sin((x * cos(wave * 2.4) + y * sin(wave * 2.4)) * wave / 14 + wave);
        memcpy(frame.pixels[i],
               (cl_uchar[]){(cl_uchar)(50 + 7 * height), (cl_uchar)(110 + 15 * height), (cl_uchar)(150 + 14 * height),
                            255},
               4);
    }
    return frame;
}

static void check_scene(const struct field *field)
{
    for (int y = 1; y < field->down - 1; y++) {
        for (int x = 1; x < field->across - 1; x++) {
            double middle_x = (x + 0.5) * BLOCK, middle_y = (y + 0.5) * BLOCK, was_x = middle_x, was_y = middle_y;
            trace_back(&was_x, &was_y);
            cl_short2 found = field->vectors[y * field->across + x];
            if (hypot(middle_x + (double)found.s[0] / QUARTERS - was_x,
                      middle_y + (double)found.s[1] / QUARTERS - was_y) > 1)
                fail("the vector of block %d, %d is more than a pixel off", x, y);
        }
    }
}

/* The kernel compares brightness alone, as the Y plane of a video holds it. */
static cl_mem brightness_of(const struct sample *sample, const struct picture *frame)
{
    size_t count = (size_t)frame->width * frame->height;
    cl_uchar *luma = allocate(count, 1);
    for (size_t i = 0; i < count; i++)
        luma[i] = (cl_uchar)((77 * frame->pixels[i][0] + 150 * frame->pixels[i][1] + 29 * frame->pixels[i][2]) / 256);
    cl_int status;
    const cl_image_format format = {CL_R, CL_UNORM_INT8};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = frame->width, .image_height = frame->height};
    cl_mem image =
        clCreateImage(sample->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, &shape, luma, &status);
    check(status, "creating an image");
    free(luma);
    return image;
}

static struct field find_motion(const struct sample *sample, const struct picture *before, const struct picture *after)
{
    cl_int status;
    cl_program program = clCreateProgramWithBuiltInKernels(sample->context, 1, &sample->device, KERNEL, &status);
    check(status, "loading the built-in kernel");
    cl_kernel kernel = create_kernel(program, KERNEL);

    cl_platform_id platform = platform_of(sample->device);
    const cl_motion_estimation_desc_intel settings = {CL_ME_MB_TYPE_16x16_INTEL, CL_ME_SUBPIXEL_MODE_QPEL_INTEL,
                                                      CL_ME_SAD_ADJUST_MODE_NONE_INTEL,
                                                      CL_ME_SEARCH_PATH_RADIUS_16_12_INTEL};
    cl_accelerator_intel accelerator = FETCH(platform, clCreateAcceleratorINTEL)(
        sample->context, CL_ACCELERATOR_TYPE_MOTION_ESTIMATION_INTEL, sizeof settings, &settings, &status);
    check(status, "creating an accelerator");

    struct field field = {.across = (after->width + BLOCK - 1) / BLOCK, .down = (after->height + BLOCK - 1) / BLOCK};
    size_t size = sizeof(cl_short2) * field.across * field.down;
    cl_mem source = brightness_of(sample, after), reference = brightness_of(sample, before), none = NULL;
    cl_mem vectors = create_buffer(sample, CL_MEM_WRITE_ONLY, size, NULL);
    SET_ARGUMENT(kernel, 0, accelerator);
    SET_ARGUMENT(kernel, 1, source);
    SET_ARGUMENT(kernel, 2, reference);
    SET_ARGUMENT(kernel, 3, none); /* predictions */
    SET_ARGUMENT(kernel, 4, vectors);
    SET_ARGUMENT(kernel, 5, none);                                            /* residuals */
    field.seconds = time_kernel(sample, kernel, after->width, after->height); /* Its range counts pixels. */
    field.vectors = allocate(size, 1);
    read_buffer(sample, vectors, size, field.vectors);

    clReleaseMemObject(vectors);
    clReleaseMemObject(reference);
    clReleaseMemObject(source);
    FETCH(platform, clReleaseAcceleratorINTEL)(accelerator);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    return field;
}

static void plot(struct picture *picture, int x, int y, const cl_uchar colour[4])
{
    if (x >= 0 && x < picture->width && y >= 0 && y < picture->height)
        memcpy(picture->pixels[(size_t)y * picture->width + x], colour, 4);
}

/* A dot where each block is, with a tail to where it was. */
static void draw_field(struct picture *picture, const struct field *field)
{
    static const cl_uchar yellow[] = {255, 230, 0, 255}, white[] = {255, 255, 255, 255};
    enum { STEPS = 32 };
    for (int i = 0; i < field->across * field->down; i++) {
        int x = i % field->across * BLOCK + BLOCK / 2, y = i / field->across * BLOCK + BLOCK / 2;
        for (int step = 0; step <= STEPS; step++) {
            double share = (double)step / STEPS / QUARTERS;
            plot(picture, x + (int)lround(field->vectors[i].s[0] * share),
                 y + (int)lround(field->vectors[i].s[1] * share), yellow);
        }
        for (int dot = 0; dot < 9; dot++)
            plot(picture, x + dot % 3 - 1, y + dot / 3 - 1, white);
    }
}

int main(int argc, char **argv)
{
    bool has_files = argc > 1;
    if (has_files && argc != 3)
        fail("give two PNG files, or none");
    struct picture before = has_files ? picture_read(argv[1]) : draw_scene(false);
    struct picture after = has_files ? picture_read(argv[2]) : draw_scene(true);
    if (before.width != after.width || before.height != after.height)
        fail("the two frames differ in size");
    struct sample sample = sample_open(choose_device(), NULL);
    require(has_extension(sample.device, "cl_intel_motion_estimation"), "cl_intel_motion_estimation");

    struct field field = find_motion(&sample, &before, &after);
    if (!has_files)
        check_scene(&field);
    printf("Motion of %d x %d blocks%s; %.2f ms\n", field.across, field.down, has_files ? "" : ": as the scene moved",
           field.seconds * 1e3);
    draw_field(&after, &field);
    picture_write(&after, "motion.png");

    sample_close(&sample);
    free(field.vectors);
    free(after.pixels);
    free(before.pixels);
    return 0;
}
