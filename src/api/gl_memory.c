/* Creating memory objects from OpenGL's, and asking about them. */
#include "api/gl.h"

#include "api/info.h"
#include "api/memory.h"
#include "core/image_format.h"
#include "gl/object.h"

#include <stdlib.h>

static bool describe(struct call *call, struct gl_object *object, const char *argument)
{
    if (!enter_gl(call))
        return false;
    enum gl_fault fault = gl_describe(call->context->gl, object);
    gl_leave(call->context->gl);
    return api_require(call, fault != GL_FAULT_NAME, CL_INVALID_GL_OBJECT, "%s %u is not an OpenGL object of that kind",
                       argument, object->name) &&
           api_require(call, fault != GL_FAULT_EMPTY, CL_INVALID_GL_OBJECT, "%s %u has no storage", argument,
                       object->name) &&
           api_require(call, fault != GL_FAULT_LEVEL, CL_INVALID_MIP_LEVEL,
                       "miplevel %d is outside the texture's range of levels", object->level) &&
           api_require(call, fault != GL_FAULT_INCOMPLETE, CL_INVALID_GL_OBJECT,
                       "miplevel %d asks for every level, but texture %u lacks one", object->level, object->name) &&
           api_require(call, fault != GL_FAULT_FORMAT, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                       "%s %u has an internal format that OpenCL lacks", argument, object->name) &&
           api_require(call, fault != GL_FAULT_SAMPLES, CL_INVALID_OPERATION, "%s %u is multisampled", argument,
                       object->name);
}

static cl_mem create_image(struct call *call, cl_mem_flags flags, struct gl_object *object)
{
    cl_image_format format = object->format->image_format;
    size_t width = (size_t)object->extent[0], height = (size_t)object->extent[1], depth = (size_t)object->extent[2];
    cl_image_desc description = {object->target->memory_type,
                                 width,
                                 height,
                                 depth,
                                 .image_array_size = object->target->dimensions == 2 ? height : depth,
                                 .num_mip_levels = object->level < 0 ? (cl_uint)object->level_count : 0};
    object->pixel_size = format_pixel_size(format);
    for (GLint index = 0; index < object->level_count; index++)
        object->size += gl_level_of(object, index).size;
    if (object->buffer &&
        !(description.buffer = clCreateBuffer(call->context, flags, object->size, NULL, &call->status)))
        return NULL;
    cl_mem image = clCreateImage(call->context, flags, &format, &description, NULL, &call->status);
    if (description.buffer)
        object_release(description.buffer);
    return image;
}

/* The staging follows the record in one block. */
static bool attach_object(cl_mem memory, const struct gl_object *described)
{
    struct gl_object *object = calloc(1, sizeof *object + described->size);
    if (!object)
        return false;
    *object = *described;
    object->staging = object + 1;
    memory->gl = object;
    return true;
}

static cl_mem create_shared(const char *name, cl_context context, cl_mem_flags flags, struct gl_object object,
                            const char *argument, cl_int *errcode_ret)
{
    struct call call = {.name = name};
    if (!check_context(&call, context) || !check_gl_context(&call) ||
        !check_memory_flags(&call, flags, KERNEL_ACCESS_FLAGS) ||
        !api_require(&call, object.target, CL_INVALID_VALUE, "texture_target is not one that this call can share") ||
        !describe(&call, &object, argument))
        return api_result(&call, NULL, errcode_ret);
    cl_mem memory = object.format ? create_image(&call, flags, &object)
                                  : clCreateBuffer(context, flags, object.size, NULL, &call.status);
    if (memory && !check_allocated(&call, attach_object(memory, &object))) {
        object_release(memory);
        memory = NULL;
    }
    return api_result(&call, memory, errcode_ret);
}

cl_mem CL_API_CALL clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint bufobj, cl_int *errcode_ret)
{
    struct gl_object object = {&gl_buffer_target, .name = bufobj};
    return create_shared(__func__, context, flags, object, "bufobj", errcode_ret);
}

cl_mem CL_API_CALL clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint renderbuffer,
                                              cl_int *errcode_ret)
{
    struct gl_object object = {&gl_renderbuffer_target, .name = renderbuffer};
    return create_shared(__func__, context, flags, object, "renderbuffer", errcode_ret);
}

/* The two old calls each take one type of image, and the new one, with 0, takes any. */
#define DEFINE_TEXTURE_CALL(function, only_type)                                                                       \
    cl_mem CL_API_CALL function(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel,           \
                                cl_GLuint texture, cl_int *errcode_ret)                                                \
    {                                                                                                                  \
        struct gl_object object = {find_target(target, only_type), texture, .level = miplevel};                        \
        return create_shared(__func__, context, flags, object, "texture", errcode_ret);                                \
    }

static const struct gl_target *find_target(GLenum name, cl_mem_object_type only_type)
{
    const struct gl_target *target = gl_find_texture_target(name);
    return target && (!only_type || target->memory_type == only_type) ? target : NULL;
}

DEFINE_TEXTURE_CALL(clCreateFromGLTexture, 0)
DEFINE_TEXTURE_CALL(clCreateFromGLTexture2D, CL_MEM_OBJECT_IMAGE2D)
DEFINE_TEXTURE_CALL(clCreateFromGLTexture3D, CL_MEM_OBJECT_IMAGE3D)

bool check_gl_memory(struct call *call, cl_mem memory, const char *argument)
{
    return check_memory(call, memory, argument) &&
           api_require(call, memory->gl, CL_INVALID_GL_OBJECT, "%s was not created from an OpenGL object", argument);
}

cl_int CL_API_CALL clGetGLObjectInfo(cl_mem memobj, cl_gl_object_type *gl_object_type, cl_GLuint *gl_object_name)
{
    struct call call = API_CALL;
    if (!check_gl_memory(&call, memobj, "memobj"))
        return call.status;
    if (gl_object_type)
        *gl_object_type = memobj->gl->target->object_type;
    if (gl_object_name)
        *gl_object_name = memobj->gl->name;
    return CL_SUCCESS;
}

static void texture_target(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, cl_GLenum, ((const struct gl_object *)subject)->target->name);
}

static const struct info_row texture_info[] = {
    INFO_COMPUTED(CL_GL_TEXTURE_TARGET, texture_target),
    INFO_FIELD(CL_GL_MIPMAP_LEVEL, struct gl_object, cl_GLint, level),
    INFO_CONSTANT(CL_GL_NUM_SAMPLES, cl_GLint, 1),
    {0},
};

cl_int CL_API_CALL clGetGLTextureInfo(cl_mem memobj, cl_gl_texture_info param_name, size_t param_value_size,
                                      void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_gl_memory(&call, memobj, "memobj") ||
        !api_require(&call, gl_find_texture_target(memobj->gl->target->name), CL_INVALID_GL_OBJECT,
                     "memobj was not created from a texture") ||
        !check_pointer(&call, param_value || param_value_size_ret, "param_value, like param_value_size_ret,"))
        return call.status;
    return info_answer(&call, texture_info, memobj->gl, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}
