#include "gl/window.h"
#include "support/checks.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

struct window open_window(void)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(TEST_EGL_API));
    EGLConfig config;
    EGLint count;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    assert_true(eglChooseConfig(display, wanted, &config, 1, &count) && count);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE};
    struct window window = {CL_EGL_DISPLAY_KHR, display, eglCreateContext(display, config, NULL, version),
                            (uintptr_t)eglCreatePbufferSurface(display, config, size),
                            TEST_EGL_API == EGL_OPENGL_ES_API};
    set_current(&window, true);
    return window;
}

void close_window(const struct window *window)
{
    set_current(window, false);
    eglTerminate(window->display);
}

void set_current(const struct window *window, bool is_current)
{
    EGLSurface surface = is_current ? (EGLSurface)window->surface : NULL;
    assert_true(eglMakeCurrent(window->display, surface, surface, is_current ? window->context : NULL));
}

bool is_current(const struct window *window)
{
    return eglGetCurrentContext() == window->context && (uintptr_t)eglGetCurrentSurface(EGL_DRAW) == window->surface &&
           (uintptr_t)eglGetCurrentSurface(EGL_READ) == window->surface && eglQueryAPI() == TEST_EGL_API;
}
