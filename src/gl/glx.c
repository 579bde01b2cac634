#include "gl/binding.h"

#define GL_GLEXT_LEGACY /* glcorearb.h has already declared what glext.h would. */
#include <CL/cl_gl.h>
#include <GL/glx.h>
#include <X11/Xlibint.h>

/* Xlib's are found through libGLX, which depends on it. */
#define GLX_FUNCTIONS(ROW)                                                                                             \
    ROW(XAddExtension)                                                                                                 \
    ROW(XESetCloseDisplay)                                                                                             \
    ROW(XFree)                                                                                                         \
    ROW(XSetErrorHandler)                                                                                              \
    ROW(XSync)                                                                                                         \
    ROW(glXChooseFBConfig)                                                                                             \
    ROW(glXDestroyContext)                                                                                             \
    ROW(glXGetCurrentContext)                                                                                          \
    ROW(glXGetCurrentDisplay)                                                                                          \
    ROW(glXGetCurrentDrawable)                                                                                         \
    ROW(glXGetCurrentReadDrawable)                                                                                     \
    ROW(glXGetProcAddressARB)                                                                                          \
    ROW(glXMakeContextCurrent)                                                                                         \
    ROW(glXQueryContext)

static struct {
    GLX_FUNCTIONS(DECLARE_FUNCTION)
} library;

static bool load(void)
{
    void *handle = os_library_if_loaded("libGLX.so.0");
    return handle GLX_FUNCTIONS(LOAD_FUNCTION);
}

static gl_function *find_function(__attribute__((unused)) const struct gl_link *gl, const char *name)
{
    return library.glXGetProcAddressARB((const GLubyte *)name);
}

static GLXContext create_sharing(Display *display, GLXContext shared_context)
{
    int screen = -1, count = 0;
    library.glXQueryContext(display, shared_context, GLX_SCREEN, &screen);
    GLXFBConfig *configs = screen < 0 ? NULL : library.glXChooseFBConfig(display, screen, (int[]){None}, &count);
    if (!configs)
        return NULL;
    /* From version 3, a context can be current without a drawable. */
    const int attributes[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, None};
    PFNGLXCREATECONTEXTATTRIBSARBPROC create =
        (PFNGLXCREATECONTEXTATTRIBSARBPROC)find_function(NULL, "glXCreateContextAttribsARB");
    GLXContext context = create(display, configs[0], shared_context, True, attributes);
    library.XFree(configs);
    return context;
}

static int ignore_error(__attribute__((unused)) Display *display, __attribute__((unused)) XErrorEvent *error)
{
    return 0;
}

static int before_closing(Display *display, __attribute__((unused)) XExtCodes *codes)
{
    gl_forget_display(display);
    return 0;
}

static void create_context(struct gl_link *gl, void *shared_context)
{
    /* Xlib's own handler would end the process. */
    library.XSync(gl->display, False);
    XErrorHandler handler = library.XSetErrorHandler(ignore_error);
    gl->context = create_sharing(gl->display, shared_context);
    library.XSync(gl->display, False);
    library.XSetErrorHandler(handler);

    /* Many programs close their display before they release their OpenCL objects. */
    XExtCodes *codes = gl->context ? library.XAddExtension(gl->display) : NULL;
    if (codes)
        library.XESetCloseDisplay(gl->display, codes->extension, before_closing);
}

static void destroy_context(const struct gl_link *gl)
{
    library.glXDestroyContext(gl->display, gl->context);
}

static struct gl_current current(void)
{
    return (struct gl_current){library.glXGetCurrentDisplay(), library.glXGetCurrentContext(),
                               library.glXGetCurrentDrawable(), library.glXGetCurrentReadDrawable()};
}

static bool make_current(struct gl_current wanted)
{
    return library.glXMakeContextCurrent(wanted.display, wanted.draw, wanted.read, wanted.context);
}

const uint64_t native_display_property = CL_GLX_DISPLAY_KHR;
const struct gl_binding native_binding = {"the program has not loaded that display's library, libGLX.so.0",
                                          load,
                                          find_function,
                                          create_context,
                                          destroy_context,
                                          current,
                                          make_current};
