/* Command buffers. Each step is a command that was prepared once and is never submitted. A replay is one command, which
 * runs the steps' work in the order of recording: that respects every sync point. */
#ifndef CLARION_CORE_COMMAND_BUFFER_H
#define CLARION_CORE_COMMAND_BUFFER_H

#include "core/kernel.h"
#include "core/queue.h"

/* Two names with their values, and the terminator. */
#define MAX_RECORDING_PROPERTIES 5

struct _cl_command_buffer_khr {
    struct object object;
    cl_context context;
    cl_command_queue queue;
    cl_command_queue recorder; /* on which clEnqueue calls only prepare their commands */
    cl_properties properties[MAX_RECORDING_PROPERTIES];
    size_t property_count;
    _Atomic bool is_finalised;

    /* Under the process's lock. */
    struct script *script;
    cl_mutable_command_khr dispatches; /* a list */
    cl_uint incomplete_count;          /* of dispatches that lack arguments */
};

/* A kernel's launch as it was recorded, or last updated. */
struct dispatch {
    cl_kernel kernel; /* a clone */
    size_t offset[3], global[3], local[3];
    bool has_local, lacks_arguments;
};

struct _cl_mutable_command_khr {
    struct object object; /* permanent, for it lives as long as its buffer */
    cl_command_buffer_khr buffer;
    cl_mutable_command_khr next;
    cl_uint index;    /* of its step */
    cl_kernel kernel; /* the application's */
    cl_uint work_dim;
    cl_bitfield updatable;
    cl_properties properties[MAX_RECORDING_PROPERTIES];
    size_t property_count;
    struct dispatch dispatch;
    struct dispatch *pending; /* what an update has made of it so far, or NULL */
};

/* A dispatch and a step that are to replace a command's. */
struct revision {
    cl_mutable_command_khr command;
    struct dispatch dispatch;
    cl_event step;
};

/* Whatever returns NULL or false here is out of memory, and has changed nothing. */
cl_command_buffer_khr command_buffer_create(cl_command_queue queue);

cl_uint command_buffer_length(cl_command_buffer_khr buffer);

/* Takes over the step and the dispatch, either of which may be NULL. The dispatch is from malloc, and has a reference
 * to each of its kernels. */
bool command_buffer_append(cl_command_buffer_khr buffer, cl_event step, cl_mutable_command_khr dispatch,
                           cl_uint *index);
void dispatch_free(cl_mutable_command_khr dispatch);

/* False if that has been done before. */
bool command_buffer_finalise(cl_command_buffer_khr buffer);

/* Leaves in each revision what it replaced. Replays that have been enqueued are not affected. */
bool command_buffer_revise(cl_command_buffer_khr buffer, struct revision *revisions, cl_uint count);

/* The command that replays it as it is now, for the caller to submit. */
cl_event command_buffer_replay(cl_command_buffer_khr buffer, cl_command_queue queue, cl_uint wait_count);

#endif
