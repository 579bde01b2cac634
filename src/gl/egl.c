#include "gl/binding.h"

#include <EGL/egl.h>
#include <stddef.h>

#define EGL_FUNCTIONS(ROW)                                                                                             \
    ROW(eglBindAPI)                                                                                                    \
    ROW(eglChooseConfig)                                                                                               \
    ROW(eglCreateContext)                                                                                              \
    ROW(eglDestroyContext)                                                                                             \
    ROW(eglGetCurrentContext)                                                                                          \
    ROW(eglGetCurrentDisplay)                                                                                          \
    ROW(eglGetCurrentSurface)                                                                                          \
    ROW(eglGetProcAddress)                                                                                             \
    ROW(eglMakeCurrent)                                                                                                \
    ROW(eglQueryAPI)                                                                                                   \
    ROW(eglQueryContext)

static struct {
    EGL_FUNCTIONS(DECLARE_FUNCTION)
} library;

static bool load(void)
{
    void *handle = os_library_if_loaded("libEGL.so.1");
    return handle EGL_FUNCTIONS(LOAD_FUNCTION);
}

static gl_function *find_function(__attribute__((unused)) const struct gl_link *gl, const char *name)
{
    return library.eglGetProcAddress(name);
}

/* NULL for a context that was made without one. */
static EGLConfig config_of(EGLDisplay display, EGLContext context)
{
    EGLint id = 0, count;
    EGLConfig config = NULL;
    if (library.eglQueryContext(display, context, EGL_CONFIG_ID, &id) && id)
        library.eglChooseConfig(display, (EGLint[]){EGL_CONFIG_ID, id, EGL_NONE}, &config, 1, &count);
    return config;
}

static void create_context(struct gl_link *gl, void *shared_context)
{
    EGLint api;
    if (!library.eglQueryContext(gl->display, shared_context, EGL_CONTEXT_CLIENT_TYPE, &api))
        return;
    gl->is_es = api == EGL_OPENGL_ES_API;
    EGLenum thread_api = library.eglQueryAPI();
    library.eglBindAPI((EGLenum)api);
    gl->context = library.eglCreateContext(gl->display, config_of(gl->display, shared_context), shared_context,
                                           (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    library.eglBindAPI(thread_api);
}

static void destroy_context(const struct gl_link *gl)
{
    library.eglDestroyContext(gl->display, gl->context);
}

static struct gl_current current(void)
{
    return (struct gl_current){library.eglGetCurrentDisplay(), library.eglGetCurrentContext(),
                               (uintptr_t)library.eglGetCurrentSurface(EGL_DRAW),
                               (uintptr_t)library.eglGetCurrentSurface(EGL_READ)};
}

static bool make_current(struct gl_current wanted)
{
    return library.eglMakeCurrent(wanted.display, (EGLSurface)wanted.draw, (EGLSurface)wanted.read, wanted.context);
}

const struct gl_binding egl_binding = {"the program has not loaded that display's library, libEGL.so.1",
                                       load,
                                       find_function,
                                       create_context,
                                       destroy_context,
                                       current,
                                       make_current};
