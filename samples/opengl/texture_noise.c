/* A kernel fills an OpenGL texture with uniform random noise, and OpenGL draws it. Every pixel that was drawn is
 * checked against plain C, and the greys are tested for uniformity. */
#include <stdio.h>
#include <stdlib.h>

#include "canvas.h"

#include "common/sample.h"

enum { SIDE = 512, GREYS = 256 };

static const cl_uint seed = 2463534242;

/* One triangle that covers the canvas. */
static const char vertex_shader[] =
    "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }";
static const char fragment_shader[] = "uniform sampler2D noise;"
                                      "out vec4 colour;"
                                      "void main() { colour = texelFetch(noise, ivec2(gl_FragCoord.xy), 0); }";

static GLuint create_texture(void)
{
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST); /* The default needs mipmaps. */
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return name;
}

static void check_pixels(const struct picture *picture)
{
    for (int i = 0; i < SIDE * SIDE; i++) {
        cl_uint bits = seed + i;
        for (int round = 0; round < 3; round++)
            bits = (bits ^ bits >> 15) * 0x9e3779b1;
        if (picture->pixels[i][0] != bits >> 24)
            fail("pixel %d is %d, not %u", i, picture->pixels[i][0], bits >> 24);
    }
}

/* For uniform noise this is near 255, with a standard deviation of 23. */
static double chi_squared(const struct picture *picture)
{
    double counts[GREYS] = {0}, expected = (double)SIDE * SIDE / GREYS, sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        counts[picture->pixels[i][0]]++;
    for (int grey = 0; grey < GREYS; grey++)
        sum += (counts[grey] - expected) * (counts[grey] - expected) / expected;
    return sum;
}

int main(void)
{
    struct canvas canvas = canvas_open(SIDE, SIDE, vertex_shader, fragment_shader);
    require_images(&canvas.sample);
    GLuint texture = create_texture();
    cl_int status;
    cl_mem shared = clCreateFromGLTexture(canvas.sample.context, CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, texture, &status);
    check(status, "sharing the texture");
    cl_kernel kernel = build_kernel(&canvas.sample, "texture_noise.cl", "noise", "");
    SET_ARGUMENT(kernel, 0, shared);
    SET_ARGUMENT(kernel, 1, seed);
    launch_on_shared(&canvas, kernel, shared, SIDE, SIDE);

    glBindTexture(GL_TEXTURE_2D, texture);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    struct picture picture = canvas_read(&canvas);
    check_pixels(&picture);
    double statistic = chi_squared(&picture);
    if (statistic < 180 || statistic > 340)
        fail("the noise is not uniform: chi-squared is %.0f", statistic);
    printf(
        "Noise on a texture shared with OpenGL, %d x %d: every pixel is right, and chi-squared is %.0f for %d greys\n",
        SIDE, SIDE, statistic, GREYS);
    picture_write(&picture, "texture_noise.png");
    free(picture.pixels);
    clReleaseKernel(kernel);
    clReleaseMemObject(shared);
    canvas_close(&canvas);
    return 0;
}
