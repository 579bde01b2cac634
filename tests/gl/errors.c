/* Contexts that share, and wrong calls. */
#include "gl/sharing.h"

static cl_int creation_status(struct fixture *cl, const cl_context_properties *properties)
{
    cl_int status;
    assert_null(clCreateContext(properties, 1, &cl->device, NULL, NULL, &status));
    return status;
}

SHARING_TEST(properties_must_name_one_real_context)
{
    cl_context_properties foreign = window.display_property == CL_WGL_HDC_KHR ? CL_GLX_DISPLAY_KHR : CL_WGL_HDC_KHR;
    ASSERT_STATUS(CL_INVALID_OPERATION, creation_status(cl, PROPERTIES_OF(window, foreign, 1)));
    ASSERT_STATUS(CL_INVALID_PROPERTY, creation_status(cl, PROPERTIES_OF(window, CL_CONTEXT_INTEROP_USER_SYNC, 0)));
    struct window wrong = window;
    wrong.context = allocate(cl, 4096);
    ASSERT_STATUS(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, creation_status(cl, PROPERTIES_OF(wrong)));
    wrong = window;
    wrong.display = NULL;
    ASSERT_STATUS(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, creation_status(cl, PROPERTIES_OF(wrong)));
}

SHARING_TEST(every_device_can_share)
{
    clGetGLContextInfoKHR_fn ask = clGetExtensionFunctionAddressForPlatform(cl->platform, "clGetGLContextInfoKHR");
    cl_device_id default_device;
    cl_uint count;
    size_t size;
    ASSERT_SUCCESS(clGetDeviceIDs(cl->platform, CL_DEVICE_TYPE_DEFAULT, 1, &default_device, NULL));
    ASSERT_SUCCESS(clGetDeviceIDs(cl->platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count));
    assert_ptr_equal(QUERY(cl_device_id, ask, PROPERTIES_OF(window), CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR),
                     default_device);
    ASSERT_SUCCESS(ask(PROPERTIES_OF(window), CL_DEVICES_FOR_GL_CONTEXT_KHR, 0, NULL, &size));
    assert_int_equal(size, count * sizeof(cl_device_id));
    ASSERT_STATUS(CL_INVALID_VALUE, ask(PROPERTIES_OF(window, 1, 1), CL_DEVICES_FOR_GL_CONTEXT_KHR, 0, NULL, &size));
}

TEST(every_entry_is_found_by_name)
{
    const char *names[] = {"clCreateFromGLBuffer",      "clCreateFromGLRenderbuffer", "clCreateFromGLTexture",
                           "clCreateFromGLTexture2D",   "clCreateFromGLTexture3D",    "clEnqueueAcquireGLObjects",
                           "clEnqueueReleaseGLObjects", "clGetGLObjectInfo",          "clGetGLTextureInfo"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_non_null(clGetExtensionFunctionAddressForPlatform(cl->platform, names[i]));
}

TEST(an_ordinary_context_shares_nothing)
{
    listen_to_errors(cl);
    ASSERT_NOT_CREATED(CL_INVALID_CONTEXT, "CL_GL_CONTEXT_KHR", clCreateFromGLBuffer, cl->context, 0, 1);
    ASSERT_REFUSED(CL_INVALID_CONTEXT, "CL_GL_CONTEXT_KHR", clEnqueueAcquireGLObjects, cl->queue, 0, NULL, NO_EVENTS);
}

SHARING_TEST(unsuitable_objects_are_refused)
{
    cl_context context = cl->context;
    ASSERT_NOT_CREATED(CL_INVALID_GL_OBJECT, "bufobj 99", clCreateFromGLBuffer, context, 0, 99);
    assert_false(glIsBuffer(99));
    ASSERT_NOT_CREATED(CL_INVALID_GL_OBJECT, "no storage", clCreateFromGLBuffer, context, 0, new_buffer(NULL, 0));
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "flags", clCreateFromGLBuffer, context, CL_MEM_ALLOC_HOST_PTR, 1);

    GLuint texture = new_texture(GL_TEXTURE_2D);
    ASSERT_NOT_CREATED(CL_INVALID_GL_OBJECT, "no storage", clCreateFromGLTexture, context, 0, GL_TEXTURE_2D, 0,
                       texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 4, 4, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    const struct {
        GLenum target;
        GLint level;
        cl_int status;
    } cases[] = {
        {GL_TEXTURE_2D, 0, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR},
        {GL_TEXTURE_2D, 2, CL_INVALID_GL_OBJECT},
        {GL_TEXTURE_2D, 3, CL_INVALID_MIP_LEVEL},
        {GL_TEXTURE_3D, 0, CL_INVALID_GL_OBJECT},
        {GL_TEXTURE_2D_MULTISAMPLE, 0, CL_INVALID_VALUE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cl_int status;
        assert_null(clCreateFromGLTexture(context, 0, cases[i].target, cases[i].level, texture, &status));
        ASSERT_STATUS(cases[i].status, status);
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    ASSERT_NOT_CREATED(CL_INVALID_GL_OBJECT, "every level", clCreateFromGLTexture, context, 0, GL_TEXTURE_2D, -1,
                       texture);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "target", clCreateFromGLTexture3D, context, 0, GL_TEXTURE_2D, 0, texture);
    ASSERT_NOT_CREATED(CL_INVALID_OPERATION, "multisampled", clCreateFromGLRenderbuffer, context, 0,
                       new_renderbuffer(GL_RGBA8, 4, 2, 2));
}

SHARING_TEST(only_live_shared_objects_are_handed_over)
{
    GLuint name = new_buffer(NULL, 4);
    cl_mem plain = create_buffer(cl, NULL, 4), shared = share_buffer(cl, name);
    ASSERT_SUCCESS(clEnqueueAcquireGLObjects(cl->queue, 0, NULL, NO_EVENTS));
    ASSERT_REFUSED(CL_INVALID_VALUE, "mem_objects", clEnqueueAcquireGLObjects, cl->queue, 0, &shared, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_GL_OBJECT, "mem_objects", clEnqueueReleaseGLObjects, cl->queue, 1, &plain, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_GL_OBJECT, "memobj", clGetGLObjectInfo, plain, NULL, NULL);
    ASSERT_REFUSED(CL_INVALID_GL_OBJECT, "texture", clGetGLTextureInfo, shared, CL_GL_MIPMAP_LEVEL, 0, NULL, NULL);
    glDeleteBuffers(1, &name);
    ASSERT_REFUSED(CL_OUT_OF_RESOURCES, "deleted", clEnqueueAcquireGLObjects, cl->queue, 1, &shared, NO_EVENTS);
}
