/* A buffer, one or all levels of a texture, or a renderbuffer. The functions are for use between gl_enter and gl_leave.
 */
#ifndef CLARION_GL_OBJECT_H
#define CLARION_GL_OBJECT_H

#include "gl/link.h"
#include "gl/tables.h"

struct gl_object {
    const struct gl_target *target;
    GLuint name;
    GLint level; /* all, if it is negative */

    /* gl_describe finds these. */
    const struct gl_format *format; /* NULL for a buffer */
    GLint internal_format;          /* as the application gave it, perhaps without a size */
    GLint first_level, level_count;
    GLint extent[3]; /* of the first level */
    GLuint buffer;   /* that holds the bytes of a buffer or a buffer texture */
    GLint buffer_offset;

    size_t pixel_size;
    size_t size;   /* gl_describe finds that of a buffer */
    void *staging; /* the bytes on their way between the two APIs, without gaps, level after level */
};

enum gl_fault {
    GL_FAULT_NONE,
    GL_FAULT_NAME,
    GL_FAULT_EMPTY,
    GL_FAULT_LEVEL,
    GL_FAULT_INCOMPLETE,
    GL_FAULT_FORMAT,
    GL_FAULT_SAMPLES
};

enum gl_fault gl_describe(const struct gl_link *gl, struct gl_object *object);

/* Of an image whose pixel size is known: one of its levels, counted from the first, as an object of its own. */
struct gl_object gl_level_of(const struct gl_object *object, GLint index);

enum gl_direction { FROM_OPENGL, TO_OPENGL };

/* Copies between the object and its staging. */
void gl_copy(const struct gl_link *gl, const struct gl_object *object, enum gl_direction direction);

#endif
