/* Each object is unbound afterwards, since a binding would keep it from being deleted. */
#include "gl/object.h"

static enum gl_fault describe_buffer(const struct gl_link *gl, struct gl_object *object)
{
    if (!gl->IsBuffer(object->name))
        return GL_FAULT_NAME;
    GLint64 size = 0;
    gl->BindBuffer(object->target->binding, object->name);
    gl->GetBufferParameteri64v(object->target->binding, GL_BUFFER_SIZE, &size);
    gl->BindBuffer(object->target->binding, 0);
    object->buffer = object->name;
    object->size = (size_t)size;
    return size ? GL_FAULT_NONE : GL_FAULT_EMPTY;
}

static enum gl_fault describe_pixels(struct gl_object *object, GLint internal_format, GLint red_bits)
{
    if (!object->extent[0] || !object->extent[1] || !object->extent[2])
        return GL_FAULT_EMPTY;
    object->internal_format = internal_format;
    bool is_unsized = internal_format == GL_RGBA || internal_format == GL_BGRA;
    object->format = gl_find_format(is_unsized && red_bits == 8 ? GL_RGBA8 : (GLenum)internal_format);
    return object->format ? GL_FAULT_NONE : GL_FAULT_FORMAT;
}

static GLint ask_renderbuffer(const struct gl_link *gl, GLenum query)
{
    GLint answer = 0;
    gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, query, &answer);
    return answer;
}

static enum gl_fault describe_renderbuffer(const struct gl_link *gl, struct gl_object *object)
{
    if (!gl->IsRenderbuffer(object->name))
        return GL_FAULT_NAME;
    gl->BindRenderbuffer(GL_RENDERBUFFER, object->name);
    object->extent[0] = ask_renderbuffer(gl, GL_RENDERBUFFER_WIDTH);
    object->extent[1] = ask_renderbuffer(gl, GL_RENDERBUFFER_HEIGHT);
    object->extent[2] = 1;
    enum gl_fault fault = ask_renderbuffer(gl, GL_RENDERBUFFER_SAMPLES)
                              ? GL_FAULT_SAMPLES
                              : describe_pixels(object, ask_renderbuffer(gl, GL_RENDERBUFFER_INTERNAL_FORMAT),
                                                ask_renderbuffer(gl, GL_RENDERBUFFER_RED_SIZE));
    gl->BindRenderbuffer(GL_RENDERBUFFER, 0);
    return fault;
}

static const GLenum extent_queries[] = {GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_DEPTH};

static GLint ask_level(const struct gl_link *gl, const struct gl_object *object, GLint level, GLenum query)
{
    GLint answer = 0;
    gl->GetTexLevelParameteriv(object->target->name, level, query, &answer);
    return answer;
}

/* Whether the level is among those of a full chain of mipmaps, defined or not. */
static bool level_is_in_range(const struct gl_link *gl, const struct gl_object *object)
{
    const struct gl_target *target = object->target;
    if (!target->shrinking_dimensions)
        return object->level == 0;
    GLint base = 0, limit = 0, extents = 0;
    gl->GetTexParameteriv(target->binding, GL_TEXTURE_BASE_LEVEL, &base);
    gl->GetTexParameteriv(target->binding, GL_TEXTURE_MAX_LEVEL, &limit);
    for (int i = 0; i < 3; i++)
        if (i < target->shrinking_dimensions)
            extents |= ask_level(gl, object, base, extent_queries[i]);
    GLint last = base;
    while ((extents >>= 1) && last < limit)
        last++;
    return object->level >= (gl->is_es ? 0 : base) && object->level <= last;
}

static enum gl_fault describe_level(const struct gl_link *gl, struct gl_object *object)
{
    if (!level_is_in_range(gl, object))
        return GL_FAULT_LEVEL;
    for (int i = 0; i < 3; i++)
        object->extent[i] =
            i < object->target->dimensions ? ask_level(gl, object, object->level, extent_queries[i]) : 1;
    if (object->target->name == GL_TEXTURE_BUFFER) {
        object->buffer = (GLuint)ask_level(gl, object, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
        object->buffer_offset = ask_level(gl, object, 0, GL_TEXTURE_BUFFER_OFFSET);
    }
    return describe_pixels(object, ask_level(gl, object, object->level, GL_TEXTURE_INTERNAL_FORMAT),
                           ask_level(gl, object, object->level, GL_TEXTURE_RED_SIZE));
}

static enum gl_fault describe_texture(const struct gl_link *gl, struct gl_object *object)
{
    if (!gl->IsTexture(object->name))
        return GL_FAULT_NAME;
    gl->BindTexture(object->target->binding, object->name);
    if (gl->GetError())
        return GL_FAULT_NAME;
    enum gl_fault fault = describe_level(gl, object);
    gl->BindTexture(object->target->binding, 0);
    return fault;
}

enum gl_fault gl_describe(const struct gl_link *gl, struct gl_object *object)
{
    switch (object->target->object_type) {
    case CL_GL_OBJECT_BUFFER: return describe_buffer(gl, object);
    case CL_GL_OBJECT_RENDERBUFFER: return describe_renderbuffer(gl, object);
    default: return describe_texture(gl, object);
    }
}
