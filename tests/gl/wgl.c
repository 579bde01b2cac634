#include "gl/window.h"
#include "support/checks.h"

#include <windows.h>

/* opengl32.dll exports only OpenGL 1.1. Each later function jumps through an address that the driver gives. */
// clang-format off
#define LATER_FUNCTIONS(ROW)                                                                                           \
    ROW(glBindBuffer) ROW(glBindFramebuffer) ROW(glBindRenderbuffer) ROW(glBufferData) ROW(glBufferStorage)            \
    ROW(glBufferSubData) ROW(glCopyBufferSubData) ROW(glDeleteBuffers) ROW(glFramebufferRenderbuffer)                  \
    ROW(glGenBuffers) ROW(glGenFramebuffers) ROW(glGenRenderbuffers) ROW(glIsBuffer) ROW(glMapBufferRange)             \
    ROW(glRenderbufferStorageMultisample) ROW(glTexBufferRange) ROW(glTexImage3D) ROW(glTexStorage2D)                  \
    ROW(glTexStorage3D) ROW(glTexSubImage3D) ROW(glUnmapBuffer)
// clang-format on

#define DEFINE_JUMP(name)                                                                                              \
    PROC name##_address;                                                                                               \
    __asm__(".text\n.globl " #name "\n" #name ": jmp *" #name "_address(%rip)");
LATER_FUNCTIONS(DEFINE_JUMP)

struct window open_window(void)
{
    HWND frame = CreateWindowA("STATIC", "", WS_POPUP, 0, 0, 8, 8, NULL, NULL, NULL, NULL);
    HDC display = frame ? GetDC(frame) : NULL;
    PIXELFORMATDESCRIPTOR format = {
        .nSize = sizeof format, .nVersion = 1, .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL, .cColorBits = 24};
    if (!display || !SetPixelFormat(display, ChoosePixelFormat(display, &format), &format))
        FAIL("there is no window with OpenGL: use xvfb-run, and wine.sh --display");
    struct window window = {CL_WGL_HDC_KHR, display, wglCreateContext(display), (uintptr_t)frame, false};
    set_current(&window, true);
#define FIND_ADDRESS(name) name##_address = wglGetProcAddress(#name);
    LATER_FUNCTIONS(FIND_ADDRESS)
    return window;
}

void close_window(const struct window *window)
{
    set_current(window, false);
    wglDeleteContext(window->context);
    ReleaseDC((HWND)window->surface, window->display);
    DestroyWindow((HWND)window->surface);
}

void set_current(const struct window *window, bool is_current)
{
    assert_true(wglMakeCurrent(window->display, is_current ? window->context : NULL));
}

bool is_current(const struct window *window)
{
    return wglGetCurrentContext() == window->context && wglGetCurrentDC() == window->display;
}
