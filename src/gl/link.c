#include "gl/binding.h"
#include "util/lock.h"

#include <stddef.h>

/* The first version of both OpenGL and OpenGL ES that can copy buffers and describe textures. */
enum { LEAST_VERSION = 31 };

static struct lock lock;
static struct gl_link *links;

static void destroy_context(struct gl_link *gl)
{
    if (gl->context)
        gl->binding->destroy_context(gl);
    gl->context = NULL;
}

static const char *create_context(struct gl_link *gl, void *shared_context)
{
    if (!gl->binding->load())
        return gl->binding->unloaded;
    gl->binding->create_context(gl, shared_context);
    if (!gl->context)
        return "the display does not know the context, or cannot make another that shares its objects";
#define FIND_GL_FUNCTION(name, capitals) gl->name = (PFNGL##capitals##PROC)gl->binding->find_function(gl, "gl" #name);
    GL_FUNCTIONS(FIND_GL_FUNCTION)
    return NULL;
}

static const char *prepare_context(struct gl_link *gl)
{
    if (!gl->Finish || !gl_enter(gl))
        return "a context without a surface cannot be made current on this thread";
    GLint major = 0, minor = 0;
    gl->GetIntegerv(GL_MAJOR_VERSION, &major);
    gl->GetIntegerv(GL_MINOR_VERSION, &minor);
    gl->PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl_leave(gl);
    return 10 * major + minor < LEAST_VERSION ? "sharing needs version 3.1 of OpenGL or OpenGL ES" : NULL;
}

const char *gl_open(struct gl_link *gl, const struct gl_binding *binding, void *display, void *shared_context)
{
    lock_acquire(&lock);
    *gl = (struct gl_link){.binding = binding, .display = display, .next = links};
    links = gl;
    const char *fault = create_context(gl, shared_context);
    lock_release(&lock);
    if (!fault)
        fault = prepare_context(gl);
    if (fault)
        gl_close(gl);
    return fault;
}

void gl_close(struct gl_link *gl)
{
    lock_acquire(&lock);
    struct gl_link **place = &links;
    while (*place != gl)
        place = &(*place)->next;
    *place = gl->next;
    destroy_context(gl);
    lock_release(&lock);
}

void gl_forget_display(const void *display)
{
    lock_acquire(&lock);
    for (struct gl_link *gl = links; gl; gl = gl->next)
        if (gl->display == display)
            destroy_context(gl);
    lock_release(&lock);
}

bool gl_enter(struct gl_link *gl)
{
    lock_acquire(&lock);
    gl->displaced = gl->binding->current();
    if (gl->displaced.context)
        gl->Finish();
    else
        gl->displaced = (struct gl_current){.display = gl->display};
    if (gl->context && gl->binding->make_current((struct gl_current){.display = gl->display, .context = gl->context}))
        return true;
    lock_release(&lock);
    return false;
}

GLenum gl_leave(struct gl_link *gl)
{
    gl->Finish();
    GLenum error = gl->GetError();
    gl->binding->make_current(gl->displaced);
    lock_release(&lock);
    return error;
}
