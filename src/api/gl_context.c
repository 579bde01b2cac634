/* Contexts that share with OpenGL. */
#include "api/gl.h"

#include "api/info.h"
#include "api/platform.h"
#include "api/properties.h"
#include "core/context.h"
#include "gl/link.h"

#include <stdlib.h>

#define VALUE_OF(name) property_value(properties, name, 0)

static bool names_opengl(const cl_properties *properties)
{
    static const cl_properties names[] = {GL_PROPERTY_NAMES, 0};
    for (const cl_properties *name = names; *name; name++)
        if (VALUE_OF(*name))
            return true;
    return false;
}

static bool open_link(struct call *call, const cl_properties *properties, struct gl_link *gl)
{
    cl_properties egl = VALUE_OF(CL_EGL_DISPLAY_KHR), native = VALUE_OF(native_display_property);
    cl_properties foreign = native_display_property == CL_WGL_HDC_KHR ? CL_GLX_DISPLAY_KHR : CL_WGL_HDC_KHR;
    if (VALUE_OF(foreign) || VALUE_OF(CL_CGL_SHAREGROUP_KHR) || (egl && native))
        return api_error(call, CL_INVALID_OPERATION,
                         "properties must name one display, of EGL or of this system's windows");
    if (!VALUE_OF(CL_GL_CONTEXT_KHR) || !(egl || native))
        return api_error(call, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
                         "properties needs both CL_GL_CONTEXT_KHR and the display of that context");
    const char *fault =
        gl_open(gl, egl ? &egl_binding : &native_binding, (void *)(egl | native), (void *)VALUE_OF(CL_GL_CONTEXT_KHR));
    return api_require(call, !fault, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
                       "properties names an OpenGL context that cannot be shared: %s", fault);
}

static void detach_gl(struct gl_link *gl)
{
    gl_close(gl);
    free(gl);
}

bool attach_gl(struct call *call, cl_context context)
{
    const cl_properties *properties = context->properties;
    if (!names_opengl(properties))
        return true;
    if (property_value(properties, CL_CONTEXT_INTEROP_USER_SYNC, UINT64_MAX) != UINT64_MAX)
        return api_error(call, CL_INVALID_PROPERTY, "properties has CL_CONTEXT_INTEROP_USER_SYNC with OpenGL's");
    struct gl_link *gl = malloc(sizeof *gl);
    if (!check_allocated(call, gl) || !open_link(call, properties, gl)) {
        free(gl);
        return false;
    }
    context->gl = gl;
    context->close_gl = detach_gl;
    return true;
}

bool check_gl_context(struct call *call)
{
    return api_require(call, call->context->gl, CL_INVALID_CONTEXT,
                       "the context was not created with CL_GL_CONTEXT_KHR");
}

bool enter_gl(struct call *call)
{
    return api_require(call, gl_enter(call->context->gl), CL_OUT_OF_RESOURCES,
                       "OpenGL cannot be reached: its display is closed, or this thread has a context of another API");
}

static void list_devices(cl_device_type type, struct info_reply *reply)
{
    cl_device_id devices[MAX_ROOT_DEVICES];
    cl_uint count = platform_devices(type, devices);
    info_append(reply, devices, count * sizeof *devices);
}

static void default_device(__attribute__((unused)) const void *subject, struct info_reply *reply)
{
    list_devices(CL_DEVICE_TYPE_DEFAULT, reply);
}

static void every_device(__attribute__((unused)) const void *subject, struct info_reply *reply)
{
    list_devices(CL_DEVICE_TYPE_ALL, reply);
}

static const struct info_row gl_context_info[] = {
    INFO_COMPUTED(CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, default_device),
    INFO_COMPUTED(CL_DEVICES_FOR_GL_CONTEXT_KHR, every_device),
    {0},
};

cl_int CL_API_CALL clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info param_name,
                                         size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    static const cl_properties known[] = {CL_CONTEXT_PLATFORM, GL_PROPERTY_NAMES, 0};
    struct call call = API_CALL;
    struct gl_link gl;
    cl_properties bad = find_bad_property((const cl_properties *)properties, known);
    if (!api_require(&call, !bad, CL_INVALID_VALUE, BAD_PROPERTY, "properties", bad) ||
        !open_link(&call, (const cl_properties *)properties, &gl))
        return call.status;
    gl_close(&gl);
    return info_answer(&call, gl_context_info, NULL, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}
