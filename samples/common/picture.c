#include "picture.h"

#include "common/sample.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

struct picture picture_new(int width, int height)
{
    return (struct picture){width, height, allocate((size_t)width * height, sizeof(cl_uchar[4]))};
}

struct picture picture_read(const char *path)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path))
        fail("cannot read %s: %s", path, png.message);
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* Or libpng would take 16-bit values as linear, and brighten them. */
    struct picture picture = picture_new((int)png.width, (int)png.height);
    if (!png_image_finish_read(&png, NULL, picture.pixels, 0, NULL))
        fail("cannot read %s: %s", path, png.message);
    return picture;
}

void picture_write(const struct picture *picture, const char *path)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = picture->width,
                     .height = picture->height,
                     .format = PNG_FORMAT_RGBA,
                     .flags = PNG_IMAGE_FLAG_FAST};
    if (!png_image_write_to_file(&png, path, 0, picture->pixels, 0, NULL))
        fail("cannot write %s: %s", path, png.message);
    printf("Wrote %s\n", path);
}

/* Rings over a chequerboard and two gradients, so that it has both edges and smooth parts. */
static struct picture draw_test_card(void)
{
    struct picture card = picture_new(640, 480);
    for (int y = 0; y < card.height; y++) {
        for (int x = 0; x < card.width; x++) {
            int across = x - card.width / 2, down = y - card.height / 2;
            int ring = (across * across + down * down) / 4000;
            cl_uchar *pixel = card.pixels[y * card.width + x];
            pixel[0] = x * 255 / card.width;
            pixel[1] = ring < 10 ? ring % 2 * 220 : (x / 40 + y / 40) % 2 * 90;
            pixel[2] = y * 255 / card.height;
            pixel[3] = 255;
        }
    }
    return card;
}

struct picture picture_from_arguments(int argc, char **argv)
{
    if (argc > 2)
        fail("give one PNG file, or none");
    return argc == 2 ? picture_read(argv[1]) : draw_test_card();
}

void picture_report(const char *title, const struct picture *picture, double seconds)
{
    printf("%s, %d x %d: every pixel is right; %.2f ms, %.0f million pixels a second\n", title, picture->width,
           picture->height, seconds * 1e3, 1e-6 * picture->width * picture->height / seconds);
}

static int clamp_index(int index, int size)
{
    if (index < 0)
        return 0;
    return index < size ? index : size - 1;
}

const cl_uchar *picture_at(const struct picture *picture, int x, int y)
{
    return picture->pixels[(size_t)clamp_index(y, picture->height) * picture->width + clamp_index(x, picture->width)];
}

void require_images(const struct sample *sample)
{
    cl_bool present;
    check(clGetDeviceInfo(sample->device, CL_DEVICE_IMAGE_SUPPORT, sizeof present, &present, NULL),
          "asking for images");
    require(present, "images");
}

cl_mem create_image(const struct sample *sample, cl_mem_flags flags, cl_channel_type type, int width, int height,
                    void *host)
{
    cl_int status;
    const cl_image_format format = {CL_RGBA, type};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
    cl_mem image = clCreateImage(sample->context, flags, &format, &shape, host, &status);
    if (status == CL_INVALID_IMAGE_SIZE)
        fail("an image of %d x %d is too large for this device", width, height);
    check(status, "creating an image");
    return image;
}

cl_mem image_from_picture(const struct sample *sample, const struct picture *picture)
{
    return create_image(sample, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, CL_UNORM_INT8, picture->width, picture->height,
                        picture->pixels);
}

struct picture picture_from_image(const struct sample *sample, cl_mem image, int width, int height)
{
    struct picture picture = picture_new(width, height);
    const size_t origin[] = {0, 0, 0}, region[] = {width, height, 1};
    check(clEnqueueReadImage(sample->queue, image, CL_TRUE, origin, region, 0, 0, picture.pixels, 0, NULL, NULL),
          "reading an image");
    return picture;
}
