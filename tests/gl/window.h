/* An OpenGL context with a small surface. egl.c, glx.c and wgl.c each provide it, for the same tests. */
#ifndef CLARION_TESTS_GL_WINDOW_H
#define CLARION_TESTS_GL_WINDOW_H

#include <CL/cl_gl.h>
#include <stdbool.h>

struct window {
    cl_context_properties display_property;
    void *display, *context;
    uintptr_t surface;
    bool is_es;
};

/* Its context is current. */
struct window open_window(void);
/* Closes the display too. */
void close_window(const struct window *window);

void set_current(const struct window *window, bool is_current);
/* With its surface. */
bool is_current(const struct window *window);

#endif
