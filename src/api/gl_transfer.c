/* Acquiring and releasing. Ordinary writes and reads carry the bytes between the staging and the device. OpenGL is
 * called within the call, unless that would mean waiting for a user event: a courier then calls it when the time comes.
 */
#include "api/gl.h"

#include "api/memory.h"
#include "gl/object.h"

struct handover {
    struct enqueue enqueue;
    const cl_mem *memories;
    cl_uint count;
    enum gl_direction direction;
    cl_command_type type;
};

/* The details of a command that copies with OpenGL. */
struct late_copy {
    struct errand_work errand;
    const char *call_name;
    struct handover handover;
    cl_mem memories[];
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

static bool copy_with_opengl(struct call *call, const struct handover *handover)
{
    if (!enter_gl(call))
        return false;
    for (cl_uint i = 0; i < handover->count; i++)
        gl_copy(call->context->gl, handover->memories[i]->gl, handover->direction);
    GLenum error = gl_leave(call->context->gl);
    return api_require(
        call, !error, CL_OUT_OF_RESOURCES,
        "OpenGL gave the error 0x%x for an entry of mem_objects, which may be mapped, deleted or resized", error);
}

static cl_int run_late_copy(struct errand_work *details)
{
    const struct late_copy *copy = (struct late_copy *)details;
    struct call call = {.name = copy->call_name, .context = copy->handover.enqueue.queue->context};
    copy_with_opengl(&call, &copy->handover);
    return call.status;
}

static bool enqueue_late_copy(struct call *call, const struct handover *handover, cl_event *event)
{
    struct enqueue enqueue = handover->enqueue;
    enqueue.event = event;
    size_t size = sizeof(struct late_copy) + handover->count * sizeof(cl_mem);
    cl_event command =
        enqueue_prepare(call, &enqueue, (struct command_shape){handover->type, WORK_ERRAND, size, handover->count});
    if (!command)
        return false;
    struct late_copy *copy = command->work.details;
    *copy = (struct late_copy){{.function = run_late_copy}, call->name, *handover};
    copy->handover.memories = copy->memories;
    for (cl_uint i = 0; i < handover->count; i++) {
        copy->memories[i] = handover->memories[i];
        command_use(command, use_of_whole(handover->memories[i], 0));
    }
    return enqueue_submit(call, &enqueue, command);
}

#define WAIT_LIST enqueue->wait_count, enqueue->wait_list, NULL

static cl_int transfer_buffer(const struct handover *handover, cl_mem buffer, cl_bool blocks)
{
    const struct enqueue *enqueue = &handover->enqueue;
    void *staging = buffer->gl->staging;
    return handover->direction == TO_OPENGL
               ? clEnqueueReadBuffer(enqueue->queue, buffer, blocks, 0, buffer->size, staging, WAIT_LIST)
               : clEnqueueWriteBuffer(enqueue->queue, buffer, blocks, 0, buffer->size, staging, WAIT_LIST);
}

static cl_int transfer_level(const struct handover *handover, cl_mem image, GLint level, cl_bool blocks)
{
    const struct enqueue *enqueue = &handover->enqueue;
    size_t origin[4] = {0}, region[3];
    origin[image->gl->target->dimensions] = (size_t)level;
    image_level(image->type, &image->image, (size_t)level, region);
    void *staging = gl_level_of(image->gl, level).staging;
    return handover->direction == TO_OPENGL
               ? clEnqueueReadImage(enqueue->queue, image, blocks, origin, region, 0, 0, staging, WAIT_LIST)
               : clEnqueueWriteImage(enqueue->queue, image, blocks, origin, region, 0, 0, staging, WAIT_LIST);
}

static bool copy_with_device(struct call *call, const struct handover *handover, cl_bool blocks)
{
    for (cl_uint i = 0; i < handover->count; i++) {
        cl_mem memory = handover->memories[i];
        for (GLint level = 0; level < memory->gl->level_count && !call->status; level++)
            call->status = memory_is_image(memory) ? transfer_level(handover, memory, level, blocks)
                                                   : transfer_buffer(handover, memory, blocks);
    }
    return !call->status;
}

/* Even in an out-of-order queue, a handover follows earlier commands, and later ones follow an acquire. */
static bool enqueue_barrier(struct call *call, const struct handover *handover, cl_event *event)
{
    return enqueue_nothing(call, &(struct enqueue){.queue = handover->enqueue.queue, .event = event},
                           CL_COMMAND_BARRIER);
}

/* The start is the barrier that the handover begins with. */
static bool is_held_by_user(const struct handover *handover, cl_event start)
{
    bool is_held = event_is_held_by_user(start);
    for (cl_uint i = 0; i < handover->enqueue.wait_count; i++)
        is_held |= event_is_held_by_user(handover->enqueue.wait_list[i]);
    return is_held;
}

/* Earlier commands matter only if a user event has held them, since a late release may be among those. */
static bool read_opengl_now(struct call *call, const struct handover *handover, cl_event start)
{
    if (start->is_gated)
        event_wait(start);
    for (cl_uint i = 0; i < handover->enqueue.wait_count; i++)
        event_wait(handover->enqueue.wait_list[i]);
    return copy_with_opengl(call, handover);
}

/* Only this thread can finish what its current context has drawn. */
static bool read_opengl_later(struct call *call, const struct handover *handover)
{
    if (!enter_gl(call))
        return false;
    gl_leave(call->context->gl);
    return enqueue_late_copy(call, handover, NULL) && enqueue_barrier(call, handover, NULL);
}

static bool acquire(struct call *call, const struct handover *handover, cl_event start)
{
    return (is_held_by_user(handover, start) ? read_opengl_later(call, handover)
                                             : read_opengl_now(call, handover, start)) &&
           copy_with_device(call, handover, CL_FALSE) && enqueue_barrier(call, handover, NULL) &&
           enqueue_nothing(call, &handover->enqueue, handover->type);
}

static bool release(struct call *call, const struct handover *handover, cl_event start)
{
    if (is_held_by_user(handover, start))
        return copy_with_device(call, handover, CL_FALSE) && enqueue_barrier(call, handover, NULL) &&
               enqueue_late_copy(call, handover, handover->enqueue.event);
    return copy_with_device(call, handover, CL_TRUE) && copy_with_opengl(call, handover) &&
           enqueue_nothing(call, &handover->enqueue, handover->type);
}

static cl_int hand_over(const char *name, struct handover handover)
{
    struct call call = {.name = name};
    cl_event start;
    if (!check_handover(&call, &handover) || !enqueue_barrier(&call, &handover, &start))
        return call.status;
    (handover.direction == FROM_OPENGL ? acquire : release)(&call, &handover, start);
    object_release(start);
    return call.status;
}

cl_int CL_API_CALL clEnqueueAcquireGLObjects(cl_command_queue command_queue, cl_uint num_objects,
                                             const cl_mem *mem_objects, WAIT_PARAMETERS)
{
    return hand_over(__func__, (struct handover){ENQUEUE(false), mem_objects, num_objects, FROM_OPENGL,
                                                 CL_COMMAND_ACQUIRE_GL_OBJECTS});
}

cl_int CL_API_CALL clEnqueueReleaseGLObjects(cl_command_queue command_queue, cl_uint num_objects,
                                             const cl_mem *mem_objects, WAIT_PARAMETERS)
{
    return hand_over(__func__, (struct handover){ENQUEUE(false), mem_objects, num_objects, TO_OPENGL,
                                                 CL_COMMAND_RELEASE_GL_OBJECTS});
}
