/* What a link needs from EGL, GLX or WGL. Their libraries are found at run time, among those that the application has
 * loaded. Every operation runs under the links' lock. */
#ifndef CLARION_GL_BINDING_H
#define CLARION_GL_BINDING_H

#include "gl/link.h"
#include "os/library.h"

typedef void gl_function(void);

struct gl_binding {
    const char *unloaded; /* what to say if the first fails */
    bool (*load)(void);
    gl_function *(*find_function)(const struct gl_link *gl, const char *name);

    /* Sets the link's context, unless that fails, and is_es. */
    void (*create_context)(struct gl_link *gl, void *shared_context);
    void (*destroy_context)(const struct gl_link *gl);

    struct gl_current (*current)(void);
    bool (*make_current)(struct gl_current current);
};

/* For a binding's table of functions, which is a structure named `library`. */
#define DECLARE_FUNCTION(name) __typeof__(name) *name;
#define LOAD_FUNCTION(name) &&(library.name = (__typeof__(name) *)os_library_symbol(handle, #name))

/* Destroys the contexts of the links on a display that is being closed. */
void gl_forget_display(const void *display);

#endif
