/* cl_khr_gl_sharing. A shared object is an ordinary memory object, which acquiring fills and releasing copies back. */
#ifndef CLARION_API_GL_H
#define CLARION_API_GL_H

#include "api/call.h"

#include <CL/cl_gl.h>

#define GL_PROPERTY_NAMES                                                                                              \
    CL_GL_CONTEXT_KHR, CL_EGL_DISPLAY_KHR, CL_GLX_DISPLAY_KHR, CL_WGL_HDC_KHR, CL_CGL_SHAREGROUP_KHR

/* Links a new context to the OpenGL context that its properties name, if they name one. */
bool attach_gl(struct call *call, cl_context context);

/* The call's context was created from an OpenGL context. */
bool check_gl_context(struct call *call);

/* As gl_enter, on the link of the call's context. Report no error before gl_leave, since the link is locked. */
bool enter_gl(struct call *call);

/* A memory object that was created from an OpenGL object. */
bool check_gl_memory(struct call *call, cl_mem memory, const char *argument);

#endif
