/* Acquiring and releasing. OpenGL is called on the application's thread, within the call, and ordinary writes and reads
 * carry the bytes between the staging and the device. */
#include "api/gl.h"

#include "api/memory.h"
#include "gl/object.h"

struct handover {
    struct enqueue enqueue;
    const cl_mem *memories;
    cl_uint count;
};

static bool check_handover(struct call *call, const struct handover *handover)
{
    if (!check_enqueue(call, &handover->enqueue) || !check_gl_context(call) ||
        !check_optional_list(call, handover->memories, handover->count, "mem_objects"))
        return false;
    for (cl_uint i = 0; i < handover->count; i++)
        if (!check_gl_memory(call, handover->memories[i], "an entry of mem_objects"))
            return false;
    return true;
}

static bool copy_with_opengl(struct call *call, const struct handover *handover, enum gl_direction direction)
{
    if (!enter_gl(call))
        return false;
    for (cl_uint i = 0; i < handover->count; i++)
        gl_copy(call->context->gl, handover->memories[i]->gl, direction);
    GLenum error = gl_leave(call->context->gl);
    return api_require(
        call, !error, CL_OUT_OF_RESOURCES,
        "OpenGL gave the error 0x%x for an entry of mem_objects, which may be mapped, deleted or resized", error);
}

/* A read blocks, and a write does not. */
static cl_int enqueue_transfer(const struct enqueue *enqueue, cl_mem memory, enum gl_direction direction)
{
    const size_t origin[3] = {0};
    const size_t *region = memory->image.extent;
    void *staging = memory->gl->staging;
#define WAIT_LIST enqueue->wait_count, enqueue->wait_list, NULL
    if (!memory_is_image(memory))
        return direction == TO_OPENGL
                   ? clEnqueueReadBuffer(enqueue->queue, memory, CL_TRUE, 0, memory->size, staging, WAIT_LIST)
                   : clEnqueueWriteBuffer(enqueue->queue, memory, CL_FALSE, 0, memory->size, staging, WAIT_LIST);
    return direction == TO_OPENGL
               ? clEnqueueReadImage(enqueue->queue, memory, CL_TRUE, origin, region, 0, 0, staging, WAIT_LIST)
               : clEnqueueWriteImage(enqueue->queue, memory, CL_FALSE, origin, region, 0, 0, staging, WAIT_LIST);
}

static bool copy_with_device(struct call *call, const struct handover *handover, enum gl_direction direction)
{
    for (cl_uint i = 0; i < handover->count && !call->status; i++)
        call->status = enqueue_transfer(&handover->enqueue, handover->memories[i], direction);
    return !call->status;
}

/* Even in an out-of-order queue, later commands follow an acquire, and a release follows earlier ones. */
static bool enqueue_barrier(struct call *call, const struct handover *handover)
{
    return enqueue_nothing(call, &(struct enqueue){.queue = handover->enqueue.queue}, CL_COMMAND_BARRIER);
}

cl_int CL_API_CALL clEnqueueAcquireGLObjects(cl_command_queue command_queue, cl_uint num_objects,
                                             const cl_mem *mem_objects, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct handover handover = {ENQUEUE(false), mem_objects, num_objects};
    if (check_handover(&call, &handover) && copy_with_opengl(&call, &handover, FROM_OPENGL) &&
        copy_with_device(&call, &handover, FROM_OPENGL) && enqueue_barrier(&call, &handover))
        enqueue_nothing(&call, &handover.enqueue, CL_COMMAND_ACQUIRE_GL_OBJECTS);
    return call.status;
}

cl_int CL_API_CALL clEnqueueReleaseGLObjects(cl_command_queue command_queue, cl_uint num_objects,
                                             const cl_mem *mem_objects, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct handover handover = {ENQUEUE(false), mem_objects, num_objects};
    if (check_handover(&call, &handover) && enqueue_barrier(&call, &handover) &&
        copy_with_device(&call, &handover, TO_OPENGL) && copy_with_opengl(&call, &handover, TO_OPENGL))
        enqueue_nothing(&call, &handover.enqueue, CL_COMMAND_RELEASE_GL_OBJECTS);
    return call.status;
}
