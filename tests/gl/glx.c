#include "gl/window.h"
#include "support/checks.h"

#include <GL/glx.h>

struct window open_window(void)
{
    Display *display = XOpenDisplay(NULL);
    if (!display)
        FAIL("there is no X display: use xvfb-run");
    int count;
    GLXFBConfig *configs = glXChooseFBConfig(display, 0, (int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None}, &count);
    if (!configs)
        FAIL("the X display has no GLX");
    const int size[] = {GLX_PBUFFER_WIDTH, 8, GLX_PBUFFER_HEIGHT, 8, None};
    struct window window = {CL_GLX_DISPLAY_KHR, display,
                            glXCreateNewContext(display, configs[0], GLX_RGBA_TYPE, NULL, True),
                            glXCreatePbuffer(display, configs[0], size), false};
    XFree(configs);
    set_current(&window, true);
    return window;
}

void close_window(const struct window *window)
{
    set_current(window, false);
    glXDestroyPbuffer(window->display, window->surface);
    glXDestroyContext(window->display, window->context);
    XCloseDisplay(window->display);
}

void set_current(const struct window *window, bool is_current)
{
    GLXDrawable surface = is_current ? window->surface : None;
    assert_true(glXMakeContextCurrent(window->display, surface, surface, is_current ? window->context : NULL));
}

bool is_current(const struct window *window)
{
    return glXGetCurrentContext() == window->context && glXGetCurrentDrawable() == window->surface &&
           glXGetCurrentReadDrawable() == window->surface;
}
