#include "canvas.h"

#include "common/sample.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

static EGLContext create_context(EGLDisplay display)
{
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        fail("EGL cannot run without a window here: error 0x%x", eglGetError());
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        fail("there is no OpenGL 3.3: EGL error 0x%x", eglGetError());
    return context;
}

static void create_framebuffer(int width, int height)
{
    GLuint framebuffer, pixels, vertex_array;
    glGenRenderbuffers(1, &pixels);
    glBindRenderbuffer(GL_RENDERBUFFER, pixels);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels);
    glViewport(0, 0, width, height);
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
}

static void attach_shader(GLuint program, GLenum type, const char *source)
{
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 2, (const char *[]){"#version 330\n", source}, NULL);
    glCompileShader(shader);
    GLint compiled;
    char log[1024];
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!compiled)
        fail("a shader did not compile:\n%s", log);
    glAttachShader(program, shader);
}

struct canvas canvas_open(int width, int height, const char *vertex_shader, const char *fragment_shader)
{
    cl_device_id device = choose_device();
    require(has_extension(device, "cl_khr_gl_sharing"), "cl_khr_gl_sharing");
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLContext context = create_context(display);
    create_framebuffer(width, height);
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_shader);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(program);
    glUseProgram(program);

    const cl_context_properties sharing[] = {CL_CONTEXT_PLATFORM,
                                             (cl_context_properties)platform_of(device),
                                             CL_GL_CONTEXT_KHR,
                                             (cl_context_properties)context,
                                             CL_EGL_DISPLAY_KHR,
                                             (cl_context_properties)display,
                                             0};
    return (struct canvas){sample_open(device, sharing), width, height, display};
}

void canvas_close(struct canvas *canvas)
{
    sample_close(&canvas->sample);
    eglMakeCurrent(canvas->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(canvas->display);
}

void launch_on_shared(const struct canvas *canvas, cl_kernel kernel, cl_mem shared, size_t width, size_t height)
{
    /* Clarion needs neither glFinish nor clFinish here, but older drivers need both. */
    cl_command_queue queue = canvas->sample.queue;
    glFinish();
    check(clEnqueueAcquireGLObjects(queue, 1, &shared, 0, NULL, NULL), "acquiring from OpenGL");
    launch(&canvas->sample, kernel, width, height);
    check(clEnqueueReleaseGLObjects(queue, 1, &shared, 0, NULL, NULL), "releasing to OpenGL");
    check(clFinish(queue), "finishing the queue");
}

struct picture canvas_read(const struct canvas *canvas)
{
    struct picture picture = picture_new(canvas->width, canvas->height);
    glReadPixels(0, 0, canvas->width, canvas->height, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels);
    GLenum error = glGetError();
    if (error)
        fail("drawing failed with OpenGL error 0x%x", error);
    return picture;
}
