#include "gl/object.h"

#include <string.h>

/* Through a second buffer, since one with immutable storage may forbid mapping and glBufferSubData. */
static void copy_buffer(const struct gl_link *gl, const struct gl_object *object, enum gl_direction direction)
{
    const GLenum shared = GL_COPY_READ_BUFFER, second = GL_COPY_WRITE_BUFFER;
    GLsizeiptr size = (GLsizeiptr)object->size;
    GLuint name;
    gl->GenBuffers(1, &name);
    gl->BindBuffer(second, name);
    gl->BindBuffer(shared, object->buffer);
    if (direction == TO_OPENGL) {
        gl->BufferData(second, size, object->staging, GL_STREAM_DRAW);
        gl->CopyBufferSubData(second, shared, 0, object->buffer_offset, size);
    } else {
        gl->BufferData(second, size, NULL, GL_STREAM_READ);
        gl->CopyBufferSubData(shared, second, object->buffer_offset, 0, size);
        const void *bytes = gl->MapBufferRange(second, 0, size, GL_MAP_READ_BIT);
        if (bytes)
            memcpy(object->staging, bytes, object->size);
    }
    gl->BindBuffer(shared, 0);
    gl->DeleteBuffers(1, &name);
}

/* OpenGL ES has no glGetTexImage. */
static void read_through_framebuffer(const struct gl_link *gl, const struct gl_object *object)
{
    const GLint *extent = object->extent;
    size_t slice_size = object->size / (size_t)extent[2];
    GLuint framebuffer;
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (GLint slice = 0; slice < extent[2]; slice++) {
        if (object->target->dimensions == 3)
            gl->FramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, object->name, object->level, slice);
        else
            gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, object->target->name, object->name,
                                     object->level);
        gl->ReadPixels(0, 0, extent[0], extent[1], object->format->layout, object->format->type,
                       (char *)object->staging + (size_t)slice * slice_size);
    }
    gl->DeleteFramebuffers(1, &framebuffer);
}

static void write_bound_texture(const struct gl_link *gl, const struct gl_object *object)
{
    const GLint *extent = object->extent;
    GLenum target = object->target->name, layout = object->format->layout, type = object->format->type;
    if (object->target->dimensions == 1)
        gl->TexSubImage1D(target, object->level, 0, extent[0], layout, type, object->staging);
    else if (object->target->dimensions == 2)
        gl->TexSubImage2D(target, object->level, 0, 0, extent[0], extent[1], layout, type, object->staging);
    else
        gl->TexSubImage3D(target, object->level, 0, 0, 0, extent[0], extent[1], extent[2], layout, type,
                          object->staging);
}

static void copy_texture(const struct gl_link *gl, const struct gl_object *object, enum gl_direction direction)
{
    gl->BindTexture(object->target->binding, object->name);
    if (direction == TO_OPENGL)
        write_bound_texture(gl, object);
    else if (gl->is_es)
        read_through_framebuffer(gl, object);
    else
        gl->GetTexImage(object->target->name, object->level, object->format->layout, object->format->type,
                        object->staging);
    gl->BindTexture(object->target->binding, 0);
}

static void copy_levels(const struct gl_link *gl, const struct gl_object *object, enum gl_direction direction)
{
    for (GLint index = 0; index < object->level_count; index++) {
        struct gl_object level = gl_level_of(object, index);
        copy_texture(gl, &level, direction);
    }
}

/* Through a texture, since nothing writes a renderbuffer from the host's memory. */
static void copy_renderbuffer(const struct gl_link *gl, const struct gl_object *object, enum gl_direction direction)
{
    struct gl_object texture = *object;
    GLint width = object->extent[0], height = object->extent[1];
    texture.target = gl_find_texture_target(GL_TEXTURE_2D);
    gl->GenTextures(1, &texture.name);
    gl->BindTexture(GL_TEXTURE_2D, texture.name);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST); /* Only a complete texture can be copied. */
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexImage2D(GL_TEXTURE_2D, 0, object->internal_format, width, height, 0, object->format->layout,
                   object->format->type, NULL);
    if (direction == TO_OPENGL)
        copy_texture(gl, &texture, direction);
    const struct gl_object *from = direction == TO_OPENGL ? &texture : object;
    const struct gl_object *to = direction == TO_OPENGL ? object : &texture;
    gl->CopyImageSubData(from->name, from->target->name, 0, 0, 0, 0, to->name, to->target->name, 0, 0, 0, 0, width,
                         height, 1);
    if (direction == FROM_OPENGL)
        copy_texture(gl, &texture, direction);
    gl->DeleteTextures(1, &texture.name);
}

void gl_copy(const struct gl_link *gl, const struct gl_object *object, enum gl_direction direction)
{
    if (object->buffer)
        copy_buffer(gl, object, direction);
    else if (object->target == &gl_renderbuffer_target)
        copy_renderbuffer(gl, object, direction);
    else
        copy_levels(gl, object, direction);
}
