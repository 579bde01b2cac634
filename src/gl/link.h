/* The driver's way into an application's OpenGL objects: a context of its own in the same share group. That context is
 * current only between gl_enter and gl_leave, so no state of the application's is ever changed. */
#ifndef CLARION_GL_LINK_H
#define CLARION_GL_LINK_H

#include <GL/glcorearb.h>
#include <stdbool.h>
#include <stdint.h>

/* Each row: the name after gl, and the same in capitals. */
#define GL_FUNCTIONS(ROW)                                                                                              \
    ROW(BindBuffer, BINDBUFFER)                                                                                        \
    ROW(BindFramebuffer, BINDFRAMEBUFFER)                                                                              \
    ROW(BindRenderbuffer, BINDRENDERBUFFER)                                                                            \
    ROW(BindTexture, BINDTEXTURE)                                                                                      \
    ROW(BufferData, BUFFERDATA)                                                                                        \
    ROW(CopyBufferSubData, COPYBUFFERSUBDATA)                                                                          \
    ROW(CopyImageSubData, COPYIMAGESUBDATA)                                                                            \
    ROW(DeleteBuffers, DELETEBUFFERS)                                                                                  \
    ROW(DeleteFramebuffers, DELETEFRAMEBUFFERS)                                                                        \
    ROW(DeleteTextures, DELETETEXTURES)                                                                                \
    ROW(Finish, FINISH)                                                                                                \
    ROW(FramebufferTexture2D, FRAMEBUFFERTEXTURE2D)                                                                    \
    ROW(FramebufferTextureLayer, FRAMEBUFFERTEXTURELAYER)                                                              \
    ROW(GenBuffers, GENBUFFERS)                                                                                        \
    ROW(GenFramebuffers, GENFRAMEBUFFERS)                                                                              \
    ROW(GenTextures, GENTEXTURES)                                                                                      \
    ROW(GetBufferParameteri64v, GETBUFFERPARAMETERI64V)                                                                \
    ROW(GetError, GETERROR)                                                                                            \
    ROW(GetIntegerv, GETINTEGERV)                                                                                      \
    ROW(GetRenderbufferParameteriv, GETRENDERBUFFERPARAMETERIV)                                                        \
    ROW(GetTexImage, GETTEXIMAGE)                                                                                      \
    ROW(GetTexLevelParameteriv, GETTEXLEVELPARAMETERIV)                                                                \
    ROW(GetTexParameteriv, GETTEXPARAMETERIV)                                                                          \
    ROW(IsBuffer, ISBUFFER)                                                                                            \
    ROW(IsRenderbuffer, ISRENDERBUFFER)                                                                                \
    ROW(IsTexture, ISTEXTURE)                                                                                          \
    ROW(MapBufferRange, MAPBUFFERRANGE)                                                                                \
    ROW(PixelStorei, PIXELSTOREI)                                                                                      \
    ROW(ReadPixels, READPIXELS)                                                                                        \
    ROW(TexImage2D, TEXIMAGE2D)                                                                                        \
    ROW(TexParameteri, TEXPARAMETERI)                                                                                  \
    ROW(TexSubImage1D, TEXSUBIMAGE1D)                                                                                  \
    ROW(TexSubImage2D, TEXSUBIMAGE2D)                                                                                  \
    ROW(TexSubImage3D, TEXSUBIMAGE3D)

/* What is current on a thread. */
struct gl_current {
    void *display, *context;
    uintptr_t draw, read;
};

struct gl_link {
    const struct gl_binding *binding;
    void *display;
    void *context; /* NULL once the application has closed the display */
    bool is_es;
    struct gl_current displaced;
    struct gl_link *next;
#define DECLARE_GL_FUNCTION(name, capitals) PFNGL##capitals##PROC name;
    GL_FUNCTIONS(DECLARE_GL_FUNCTION)
};

/* The second is GLX, or on Windows WGL. The property of a context that names its display follows. */
extern const struct gl_binding egl_binding, native_binding;
extern const uint64_t native_display_property;

/* Returns what went wrong, or NULL. The link must then stay where it is until gl_close. */
const char *gl_open(struct gl_link *gl, const struct gl_binding *binding, void *display, void *shared_context);
void gl_close(struct gl_link *gl);

/* Finishes the commands of the thread's current context, and makes the link's current. This takes a lock. */
bool gl_enter(struct gl_link *gl);

/* Finishes the link's commands and restores the thread's context. Returns OpenGL's error since gl_enter. */
GLenum gl_leave(struct gl_link *gl);

#endif
