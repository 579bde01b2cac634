/* A kernel animates a vertex buffer, and OpenGL draws it as points. Each frame is checked against plain C: the
 * vertices that OpenGL holds, and that it lit a pixel for each. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "canvas.h"

#include "common/sample.h"

enum { WIDTH = 800, HEIGHT = 500, SIDE = 128, FRAMES = 24 };

static const char vertex_shader[] = "layout(location = 0) in vec4 vertex;"
                                    "out float height;"
                                    "void main() { gl_Position = vec4(vertex.xy, 0, 1); height = vertex.z; }";
static const char fragment_shader[] = "in float height;"
                                      "out vec4 colour;"
                                      "void main() { colour = vec4(0.5 + height, 0.7 + 0.3 * height, 1, 1); }";

static float vertices[SIDE * SIDE][4];

static GLuint create_vertex_buffer(void)
{
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, NULL, GL_DYNAMIC_DRAW);
    glEnableVertexAttribArray(0);
    return name;
}

static void draw(GLuint vertex_buffer)
{
    /* OpenGL promises to see a change from outside only once the object is bound again. */
    glBindBuffer(GL_ARRAY_BUFFER, vertex_buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glPointSize(2);
    glDrawArrays(GL_POINTS, 0, SIDE * SIDE);
}

static void check_frame(const struct picture *picture, double time)
{
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof vertices, vertices);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE, row = i / SIDE;
        double u = 2.0 * column / (SIDE - 1) - 1, v = 2.0 * row / (SIDE - 1) - 1, radius = hypot(u, v);
        double height = cos(12 * radius - time) / (1 + 4 * radius * radius);
        double x = 0.48 * (u - v), y = 0.36 * (u + v) - 0.25 * height;
        if (!(fabs(vertices[i][0] - x) + fabs(vertices[i][1] - y) + fabs(vertices[i][2] - height) < 1e-4))
            fail("vertex %d is in the wrong place at time %g", i, time);
        if (picture_at(picture, (int)((x + 1) * WIDTH / 2), (int)((y + 1) * HEIGHT / 2))[2] != 255)
            fail("vertex %d was not drawn at time %g", i, time);
    }
}

int main(void)
{
    struct canvas canvas = canvas_open(WIDTH, HEIGHT, vertex_shader, fragment_shader);
    GLuint vertex_buffer = create_vertex_buffer();
    cl_int status;
    cl_mem shared = clCreateFromGLBuffer(canvas.sample.context, CL_MEM_WRITE_ONLY, vertex_buffer, &status);
    check(status, "sharing the vertex buffer");
    cl_kernel kernel = build_kernel(&canvas.sample, "vertex_wave.cl", "ripple", "");
    SET_ARGUMENT(kernel, 0, shared);

    for (int frame = 1; frame <= FRAMES; frame++) {
        cl_float time = (cl_float)(2 * M_PI * frame / FRAMES);
        SET_ARGUMENT(kernel, 1, time);
        launch_on_shared(&canvas, kernel, shared, SIDE, SIDE);
        draw(vertex_buffer);
        struct picture picture = canvas_read(&canvas);
        check_frame(&picture, time);
        if (frame == FRAMES)
            picture_write(&picture, "vertex_wave.png");
        free(picture.pixels);
    }
    printf("%d frames of %d vertices shared with OpenGL: every vertex is right, and was drawn\n", FRAMES, SIDE * SIDE);
    clReleaseKernel(kernel);
    clReleaseMemObject(shared);
    canvas_close(&canvas);
    return 0;
}
