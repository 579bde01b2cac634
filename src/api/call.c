#include "api/call.h"

#include "core/memory.h"
#include "core/queue.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

struct type_names {
    const char *noun;
    const char *argument; /* in its clRetain and clRelease calls */
    cl_int error;
    const char *error_name;
};

static const struct type_names *names_of(enum object_type type)
{
#define TYPE(type, noun, argument, error) [(type) - OBJECT_PLATFORM] = { noun, argument, error, #error }
    static const struct type_names names[] = {
        TYPE(OBJECT_PLATFORM, "a platform", "platform", CL_INVALID_PLATFORM),
        TYPE(OBJECT_DEVICE, "a device", "device", CL_INVALID_DEVICE),
        TYPE(OBJECT_CONTEXT, "a context", "context", CL_INVALID_CONTEXT),
        TYPE(OBJECT_QUEUE, "a command queue", "command_queue", CL_INVALID_COMMAND_QUEUE),
        TYPE(OBJECT_MEMORY, "a memory object", "memobj", CL_INVALID_MEM_OBJECT),
        TYPE(OBJECT_SAMPLER, "a sampler", "sampler", CL_INVALID_SAMPLER),
        TYPE(OBJECT_EVENT, "an event", "event", CL_INVALID_EVENT),
        TYPE(OBJECT_PROGRAM, "a program", "program", CL_INVALID_PROGRAM),
        TYPE(OBJECT_KERNEL, "a kernel", "kernel", CL_INVALID_KERNEL),
        TYPE(OBJECT_ACCELERATOR, "an accelerator", "accelerator", CL_INVALID_ACCELERATOR_INTEL),
        TYPE(OBJECT_COMMAND_BUFFER, "a command buffer", "command_buffer", CL_INVALID_COMMAND_BUFFER_KHR),
        TYPE(OBJECT_MUTABLE_COMMAND, "a mutable command", "command", CL_INVALID_MUTABLE_COMMAND_KHR),
    };
    return &names[type - OBJECT_PLATFORM];
}

void api_report(struct call *call, cl_int status, const char *status_name, const char *format, ...)
{
    char reason[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    call->status = status;
    context_report(call->context, "%s: %s: %s", call->name, status_name, reason);
}

void *api_result(const struct call *call, void *result, cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = call->status;
    return result;
}

bool check_flags(struct call *call, cl_bitfield flags, cl_bitfield allowed, const char *argument)
{
    return api_require(call, !(flags & ~allowed), CL_INVALID_VALUE,
                       "%s has the bits 0x%" PRIx64 ", which are not allowed here", argument, flags & ~allowed);
}

bool check_object(struct call *call, const void *handle, enum object_type type, const char *argument)
{
    if (object_is(handle, type))
        return true;
    const struct type_names *expected = names_of(type);
    const char *found = handle ? "released, or not one of Clarion's objects" : "NULL";
    for (enum object_type other = OBJECT_PLATFORM; other <= OBJECT_MUTABLE_COMMAND; other++)
        if (object_is(handle, other))
            found = names_of(other)->noun;
    api_report(call, expected->error, expected->error_name, "%s must be %s, but is %s", argument, expected->noun,
               found);
    return false;
}

bool check_same_context(struct call *call, cl_context context, const char *argument)
{
    if (!call->context)
        call->context = context;
    return api_require(call, context == call->context, CL_INVALID_CONTEXT, "%s belongs to another context", argument);
}

bool check_context(struct call *call, cl_context context)
{
    return check_object(call, context, OBJECT_CONTEXT, "context") && check_same_context(call, context, "context");
}

bool check_any_queue(struct call *call, cl_command_queue queue)
{
    return check_object(call, queue, OBJECT_QUEUE, "command_queue") &&
           check_same_context(call, queue->context, "command_queue");
}

bool check_queue(struct call *call, cl_command_queue queue)
{
    return check_any_queue(call, queue) && api_require(call, !queue->device_handle, CL_INVALID_COMMAND_QUEUE,
                                                       "command_queue is on the device, where only kernels enqueue");
}

bool check_event(struct call *call, cl_event event, const char *argument)
{
    return check_object(call, event, OBJECT_EVENT, argument) && check_same_context(call, event->context, argument);
}

bool check_memory(struct call *call, cl_mem memory, const char *argument)
{
    return check_object(call, memory, OBJECT_MEMORY, argument) && check_same_context(call, memory->context, argument);
}

cl_int api_retain(const char *name, void *handle, enum object_type type)
{
    struct call call = {.name = name};
    if (check_object(&call, handle, type, names_of(type)->argument))
        object_retain(handle);
    return call.status;
}

cl_int api_release(const char *name, void *handle, enum object_type type)
{
    struct call call = {.name = name};
    const struct type_names *names = names_of(type);
    uint64_t errand_count = courier_count();
    if (check_object(&call, handle, type, names->argument) && !object_release(handle))
        api_report(&call, names->error, names->error_name, "%s was already released", names->argument);
    courier_linger_if_beyond(errand_count);
    return call.status;
}
