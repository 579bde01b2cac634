/* What OpenGL's formats and targets are in OpenCL. */
#ifndef CLARION_GL_TABLES_H
#define CLARION_GL_TABLES_H

#include <CL/cl_gl.h>
#include <GL/glcorearb.h>

struct gl_format {
    GLenum internal;
    GLenum layout, type; /* with which OpenGL transfers pixels as OpenCL stores them */
    cl_image_format image_format;
};

struct gl_target {
    GLenum name;
    GLenum binding; /* differs for the face of a cube */
    cl_gl_object_type object_type;
    cl_mem_object_type memory_type;
    int dimensions;           /* layers included */
    int shrinking_dimensions; /* those that halve from one mipmap level to the next */
};

extern const struct gl_target gl_buffer_target, gl_renderbuffer_target;

/* Both return NULL for what cannot be shared. */
const struct gl_format *gl_find_format(GLenum internal);
const struct gl_target *gl_find_texture_target(GLenum name);

#endif
