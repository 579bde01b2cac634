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

struct level_range {
    GLint base, last;
};

/* The levels of a full chain of mipmaps, defined or not. */
static struct level_range find_levels(const struct gl_link *gl, const struct gl_object *object)
{
    const struct gl_target *target = object->target;
    if (!target->shrinking_dimensions)
        return (struct level_range){0, 0};
    GLint base = 0, limit = 0, extents = 0;
    gl->GetTexParameteriv(target->binding, GL_TEXTURE_BASE_LEVEL, &base);
    gl->GetTexParameteriv(target->binding, GL_TEXTURE_MAX_LEVEL, &limit);
    for (int i = 0; i < 3; i++)
        if (i < target->shrinking_dimensions)
            extents |= ask_level(gl, object, base, extent_queries[i]);
    GLint last = base;
    while ((extents >>= 1) && last < limit)
        last++;
    return (struct level_range){base, last};
}

struct gl_object gl_level_of(const struct gl_object *object, GLint index)
{
    struct gl_object level = *object;
    level.level = level.first_level = object->first_level + index;
    level.level_count = 1;
    level.size = 0;
    size_t offset = 0;
    for (GLint step = 0; step <= index; step++) {
        offset += level.size;
        level.size = object->pixel_size;
        for (int i = 0; i < 3; i++) {
            if (step && i < object->target->shrinking_dimensions && level.extent[i] > 1)
                level.extent[i] /= 2;
            level.size *= (size_t)level.extent[i];
        }
    }
    level.staging = object->staging ? (char *)object->staging + offset : NULL;
    return level;
}

static bool has_every_level(const struct gl_link *gl, const struct gl_object *object)
{
    bool has_all = true;
    for (GLint index = 1; index < object->level_count; index++) {
        struct gl_object level = gl_level_of(object, index);
        has_all &= ask_level(gl, object, level.level, GL_TEXTURE_INTERNAL_FORMAT) == object->internal_format;
        for (int i = 0; i < 3 && i < object->target->dimensions; i++)
            has_all &= ask_level(gl, object, level.level, extent_queries[i]) == level.extent[i];
    }
    return has_all;
}

static enum gl_fault describe_level(const struct gl_link *gl, struct gl_object *object)
{
    struct level_range range = find_levels(gl, object);
    bool takes_all = object->level < 0 && object->target->shrinking_dimensions;
    if (!takes_all && (object->level < (gl->is_es ? 0 : range.base) || object->level > range.last))
        return GL_FAULT_LEVEL;
    GLint first = object->first_level = takes_all ? range.base : object->level;
    object->level_count = takes_all ? range.last - first + 1 : 1;
    for (int i = 0; i < 3; i++)
        object->extent[i] = i < object->target->dimensions ? ask_level(gl, object, first, extent_queries[i]) : 1;
    if (object->target->name == GL_TEXTURE_BUFFER) {
        object->buffer = (GLuint)ask_level(gl, object, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
        object->buffer_offset = ask_level(gl, object, 0, GL_TEXTURE_BUFFER_OFFSET);
    }
    enum gl_fault fault = describe_pixels(object, ask_level(gl, object, first, GL_TEXTURE_INTERNAL_FORMAT),
                                          ask_level(gl, object, first, GL_TEXTURE_RED_SIZE));
    return fault || has_every_level(gl, object) ? fault : GL_FAULT_INCOMPLETE;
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
    object->level_count = 1;
    switch (object->target->object_type) {
    case CL_GL_OBJECT_BUFFER: return describe_buffer(gl, object);
    case CL_GL_OBJECT_RENDERBUFFER: return describe_renderbuffer(gl, object);
    default: return describe_texture(gl, object);
    }
}
