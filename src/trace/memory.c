/* Buffers, images, samplers and shared virtual memory. */
#include "trace/fetched.h"
#include "trace/objects.h"

static uint64_t track_memory(const char *function, cl_mem memory, cl_mem_flags flags)
{
    size_t bytes = 0, element_bytes = 1;
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    cl_context context = NULL;
    next()->clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    next()->clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL);
    next()->clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    if (type != CL_MEM_OBJECT_BUFFER && type != CL_MEM_OBJECT_PIPE)
        next()->clGetImageInfo(memory, CL_IMAGE_ELEMENT_SIZE, sizeof element_bytes, &element_bytes, NULL);
    struct object object = {.handle = memory, .kind = OBJECT_MEMORY, .bytes = bytes, .element_bytes = element_bytes};
    object.is_plain_buffer = type == CL_MEM_OBJECT_BUFFER;
    struct object_record record = {.parent = object_copy(context, OBJECT_CONTEXT).id, .bytes = bytes, .flags = flags};
    return object_add(object, record, function, NULL);
}

#define CREATE_MEMORY(name, ...)                                                                                       \
    CREATE(cl_mem, next()->name(__VA_ARGS__, &status), track_memory(__func__, created, flags))

EXPORT cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret)
{
    CREATE_MEMORY(clCreateBuffer, context, flags, size, host_ptr);
}

EXPORT cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                           size_t size, void *host_ptr, cl_int *errcode_ret)
{
    CREATE_MEMORY(clCreateBufferWithProperties, context, properties, flags, size, host_ptr);
}

EXPORT cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                                cl_int *errcode_ret)
{
    CREATE_MEMORY(clCreateSubBuffer, buffer, flags, type, info);
}

EXPORT cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                            const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    CREATE_MEMORY(clCreateImage, context, flags, format, image_desc, host_ptr);
}

EXPORT cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                          const cl_image_format *format, const cl_image_desc *image_desc,
                                          void *host_ptr, cl_int *errcode_ret)
{
    CREATE_MEMORY(clCreateImageWithProperties, context, properties, flags, format, image_desc, host_ptr);
}

EXPORT cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                              size_t height, size_t row_pitch, void *host_ptr, cl_int *errcode_ret)
{
    CREATE_MEMORY(clCreateImage2D, context, flags, format, width, height, row_pitch, host_ptr);
}

EXPORT cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                              size_t height, size_t depth, size_t row_pitch, size_t slice_pitch, void *host_ptr,
                              cl_int *errcode_ret)
{
    CREATE_MEMORY(clCreateImage3D, context, flags, format, width, height, depth, row_pitch, slice_pitch, host_ptr);
}

EXPORT cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets,
                           const cl_pipe_properties *properties, cl_int *errcode_ret)
{
    CREATE_MEMORY(clCreatePipe, context, flags, packet_size, max_packets, properties);
}

EXPORT cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint bufobj, cl_int *errcode_ret)
{
    CREATE_MEMORY(clCreateFromGLBuffer, context, flags, bufobj);
}

EXPORT cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel,
                                    cl_GLuint texture, cl_int *errcode_ret)
{
    CREATE_MEMORY(clCreateFromGLTexture, context, flags, target, miplevel, texture);
}

EXPORT cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint renderbuffer,
                                         cl_int *errcode_ret)
{
    CREATE_MEMORY(clCreateFromGLRenderbuffer, context, flags, renderbuffer);
}

static uint64_t track_in_context(const char *function, cl_context context, struct object object)
{
    struct object_record record = {.parent = object_copy(context, OBJECT_CONTEXT).id, .bytes = object.bytes};
    return object_add(object, record, function, NULL);
}

EXPORT cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords, cl_addressing_mode addressing_mode,
                                  cl_filter_mode filter_mode, cl_int *errcode_ret)
{
    CREATE(cl_sampler, next()->clCreateSampler(context, normalized_coords, addressing_mode, filter_mode, &status),
           track_in_context(__func__, context, (struct object){.handle = created, .kind = OBJECT_SAMPLER}));
}

EXPORT cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *properties,
                                                cl_int *errcode_ret)
{
    CREATE(cl_sampler, next()->clCreateSamplerWithProperties(context, properties, &status),
           track_in_context(__func__, context, (struct object){.handle = created, .kind = OBJECT_SAMPLER}));
}

EXPORT void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    struct call call = call_begin(__func__, ACTIVITY_CREATE);
    void *memory = next()->clSVMAlloc(context, flags, size, alignment);
    if (call_returned(&call, memory ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE))
        call.record.subject =
            track_in_context(__func__, context, (struct object){.handle = memory, .kind = OBJECT_SVM, .bytes = size});
    call_end(&call, NULL);
    return memory;
}

EXPORT void clSVMFree(cl_context context, void *svm_pointer)
{
    object_release(svm_pointer, OBJECT_SVM);
    next()->clSVMFree(context, svm_pointer);
}

#define ALLOCATE_UNIFIED(name, ...)                                                                                    \
    CREATE(void *, fetched.name(context, __VA_ARGS__, size, alignment, &status),                                       \
           track_in_context(__func__, context, (struct object){.handle = created, .kind = OBJECT_SVM, .bytes = size}))

void *clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                          cl_int *errcode_ret)
{
    ALLOCATE_UNIFIED(clHostMemAllocINTEL, properties);
}

void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device, const cl_mem_properties_intel *properties,
                            size_t size, cl_uint alignment, cl_int *errcode_ret)
{
    ALLOCATE_UNIFIED(clDeviceMemAllocINTEL, device, properties);
}

void *clSharedMemAllocINTEL(cl_context context, cl_device_id device, const cl_mem_properties_intel *properties,
                            size_t size, cl_uint alignment, cl_int *errcode_ret)
{
    ALLOCATE_UNIFIED(clSharedMemAllocINTEL, device, properties);
}

cl_int clMemFreeINTEL(cl_context context, void *ptr)
{
    object_release(ptr, OBJECT_SVM);
    return call_checked(__func__, fetched.clMemFreeINTEL(context, ptr));
}

cl_int clMemBlockingFreeINTEL(cl_context context, void *ptr)
{
    object_release(ptr, OBJECT_SVM);
    struct call call = call_begin(__func__, ACTIVITY_WAIT);
    call_returned(&call, fetched.clMemBlockingFreeINTEL(context, ptr));
    return call_end(&call, NULL);
}
