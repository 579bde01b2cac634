/* For tests of cl_khr_gl_sharing. */
#ifndef CLARION_TESTS_GL_SHARING_H
#define CLARION_TESTS_GL_SHARING_H

#include "gl/window.h"
#include "support/objects.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#define PROPERTIES_OF(window, ...)                                                                                     \
    ((cl_context_properties[]){CL_CONTEXT_PLATFORM, (intptr_t)cl->platform, CL_GL_CONTEXT_KHR,                         \
                               (intptr_t)(window).context, (window).display_property, (intptr_t)(window).display,      \
                               ##__VA_ARGS__, 0})

#define ACQUIRE(memory) ASSERT_SUCCESS(clEnqueueAcquireGLObjects(cl->queue, 1, &(memory), NO_EVENTS))
#define RELEASE(memory) ASSERT_SUCCESS(clEnqueueReleaseGLObjects(cl->queue, 1, &(memory), NO_EVENTS))

/* A test whose `cl` shares with its `window`, and puts its messages in last_message. The window closes before the
 * OpenCL objects are released, as in many programs. */
#define SHARING_TEST(name)                                                                                             \
    static void name##_body(struct fixture *cl, struct window window);                                                 \
    TEST(name)                                                                                                         \
    {                                                                                                                  \
        struct window window = open_window();                                                                          \
        fixture_close(cl);                                                                                             \
        cl->context = clCreateContext(PROPERTIES_OF(window), 1, &cl->device, keep_message, last_message, NULL);        \
        assert_non_null(cl->context);                                                                                  \
        cl->queue = clCreateCommandQueueWithProperties(cl->context, cl->device, NULL, NULL);                           \
        name##_body(cl, window);                                                                                       \
        assert_true(is_current(&window));                                                                              \
        assert_int_equal(glGetError(), GL_NO_ERROR);                                                                   \
        close_window(&window);                                                                                         \
    }                                                                                                                  \
    static void name##_body(struct fixture *cl, __attribute__((unused)) struct window window)

/* These leave the object bound. */
static inline GLuint new_buffer(const void *bytes, size_t size)
{
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_DYNAMIC_DRAW);
    return name;
}

static inline GLuint new_texture(GLenum target)
{
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(target, name);
    return name;
}

static inline GLuint new_renderbuffer(GLenum format, GLsizei samples, GLsizei width, GLsizei height)
{
    GLuint name;
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    return name;
}

static inline cl_mem share_buffer(struct fixture *cl, GLuint name)
{
    return own_memory(cl, clCreateFromGLBuffer(cl->context, CL_MEM_READ_WRITE, name, NULL));
}

static inline cl_mem share_texture(struct fixture *cl, GLenum target, GLint level, GLuint name)
{
    return own_memory(cl, clCreateFromGLTexture(cl->context, CL_MEM_READ_ONLY, target, level, name, NULL));
}

#endif
