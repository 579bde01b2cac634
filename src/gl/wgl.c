#include "gl/binding.h"

#include <CL/cl_gl.h>
#include <stddef.h>

/* A display is a device context, which stands for a window too. */
void *wglCreateContext(void *display);
int wglDeleteContext(void *context);
void *wglGetCurrentContext(void);
void *wglGetCurrentDC(void);
gl_function *wglGetProcAddress(const char *name);
int wglMakeCurrent(void *display, void *context);
typedef void *context_creator(void *display, void *shared_context, const int *attributes);

#define WGL_CONTEXT_MAJOR_VERSION_ARB 0x2091

#define WGL_FUNCTIONS(ROW)                                                                                             \
    ROW(wglCreateContext)                                                                                              \
    ROW(wglDeleteContext)                                                                                              \
    ROW(wglGetCurrentContext)                                                                                          \
    ROW(wglGetCurrentDC)                                                                                               \
    ROW(wglGetProcAddress)                                                                                             \
    ROW(wglMakeCurrent)

static struct {
    void *handle;
    WGL_FUNCTIONS(DECLARE_FUNCTION)
} library;

static bool load(void)
{
    void *handle = library.handle = os_library_if_loaded("opengl32.dll");
    return handle WGL_FUNCTIONS(LOAD_FUNCTION);
}

static struct gl_current current(void)
{
    return (struct gl_current){.display = library.wglGetCurrentDC(), .context = library.wglGetCurrentContext()};
}

static bool make_current(struct gl_current wanted)
{
    return library.wglMakeCurrent(wanted.display, wanted.context);
}

/* The library has the functions of OpenGL 1.1. The others come from the driver of the current context. */
static gl_function *find_function(const struct gl_link *gl, const char *name)
{
    gl_function *function = (gl_function *)os_library_symbol(library.handle, name);
    struct gl_current displaced = current();
    if (function || !make_current((struct gl_current){.display = gl->display, .context = gl->context}))
        return function;
    function = library.wglGetProcAddress(name);
    make_current(displaced);
    return function;
}

static void create_context(struct gl_link *gl, void *shared_context)
{
    struct gl_link plain = {.display = gl->display, .context = library.wglCreateContext(gl->display)};
    if (!plain.context)
        return;
    context_creator *create = (context_creator *)find_function(&plain, "wglCreateContextAttribsARB");
    if (create)
        gl->context = create(gl->display, shared_context, (const int[]){WGL_CONTEXT_MAJOR_VERSION_ARB, 3, 0});
    library.wglDeleteContext(plain.context);
}

static void destroy_context(const struct gl_link *gl)
{
    library.wglDeleteContext(gl->context);
}

const uint64_t native_display_property = CL_WGL_HDC_KHR;
const struct gl_binding native_binding = {"the program has not loaded that display's library, opengl32.dll",
                                          load,
                                          find_function,
                                          create_context,
                                          destroy_context,
                                          current,
                                          make_current};
