/* OpenGL without a window, for the samples that share objects with it. It draws into a framebuffer of its own. */
#ifndef CLARION_SAMPLES_CANVAS_H
#define CLARION_SAMPLES_CANVAS_H

#define GL_GLEXT_PROTOTYPES
#include <CL/cl_gl.h>
#include <GL/glcorearb.h>

#include "common/picture.h"

struct canvas {
    struct sample sample; /* its context shares with OpenGL's */
    int width, height;
    void *display;
};

/* Leaves an OpenGL 3.3 context current, with these two shaders in use. */
struct canvas canvas_open(int width, int height, const char *vertex_shader, const char *fragment_shader);
void canvas_close(struct canvas *canvas);

/* Lends a shared object to a kernel of width x height work-items. */
void launch_on_shared(const struct canvas *canvas, cl_kernel kernel, cl_mem shared, size_t width, size_t height);

/* What has been drawn. OpenGL's first row, at y = -1, is the top of the picture. */
struct picture canvas_read(const struct canvas *canvas);

#endif
