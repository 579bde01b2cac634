/* Command queues: the order among their commands. */
#ifndef CLARION_CORE_QUEUE_H
#define CLARION_CORE_QUEUE_H

#include "core/event.h"

/* CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE and the terminator. */
#define MAX_QUEUE_PROPERTIES 5

struct _cl_command_queue {
    struct object object;
    cl_context context;
    cl_device_id device;
    _Atomic cl_command_queue_properties flags;
    bool only_records;             /* its commands are steps of a command buffer, and are never submitted */
    void *stream;                  /* NULL but on a GPU */
    _Atomic uint64_t errand_count; /* the couriers', when one of its commands last sent them a callback */
    uint64_t device_handle;        /* its queue_t, or 0 if it is on the host */
    bool is_default;               /* among those on its device; under the process's lock */
    size_t property_count;
    cl_queue_properties properties[MAX_QUEUE_PROPERTIES];

    cl_command_queue next, *link; /* in its context's list, and what points to it there */

    /* Each is held, and removes itself when it ends. */
    _Atomic cl_event last;    /* ends no sooner than every command so far */
    _Atomic cl_event barrier; /* out of order: what each new command waits for */
};

/* NULL when the host, or a GPU, is out of memory. */
cl_command_queue queue_create(cl_context context, cl_device_id device, cl_command_queue_properties flags);

/* Makes a new queue a device-side one, and returns it. If it is to be the default and there is one, it is released, and
 * the result is a reference to that. */
cl_command_queue queue_place_on_device(cl_command_queue queue, uint32_t size);

/* The default device-side queue, without a reference, and its handle; or NULL and 0. */
cl_command_queue queue_find_default(cl_context context, cl_device_id device, uint64_t *handle);
void queue_make_default(cl_command_queue queue);

/* Places a command after its wait list and after what the queue's order demands, and lets it start. The caller keeps
 * its reference. False when out of memory, and the command is then only fit to be released. */
bool queue_submit(cl_event command, const cl_event *wait_list, cl_uint wait_count, bool caller_waits);

/* Waits for every command so far. False when out of memory. */
bool queue_finish(cl_command_queue queue);

/* Calls the function once every command so far, in all of the context's queues, has ended. It returns after that,
 * unless one of them waits for a user event, which the caller may be about to set. False when out of memory. */
bool queues_finish_then(cl_context context, void (*function)(cl_context context, void *subject), void *subject);

/* For a command that has ended. */
void queue_forget(cl_event command);

#endif
