/* The path that every clEnqueue call takes: check_enqueue, its own checks, enqueue_prepare, enqueue_submit. */
#ifndef CLARION_API_ENQUEUE_H
#define CLARION_API_ENQUEUE_H

#include "api/call.h"
#include "core/queue.h"

/* The arguments that those calls share. */
struct enqueue {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
    bool blocking;
};

/* The parameters that those calls end with, and what they make together with command_queue. */
#define WAIT_PARAMETERS cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event
#define ENQUEUE(blocking) ((struct enqueue){command_queue, num_events_in_wait_list, event_wait_list, event, blocking})

/* For the calls that need at least one event, and name them event_list. */
bool check_event_list(struct call *call, const cl_event *events, cl_uint count);

/* Fails with CL_OUT_OF_RESOURCES if the queue's device runs no more commands. */
bool check_device_runs(struct call *call, cl_command_queue queue);

/* Turns the address of an object's byte into the one that the queue's device uses. Fails if that has no room. */
bool place_on_device(struct call *call, cl_command_queue queue, cl_mem memory, char **address);

/* Checks the queue, its device and the wait list. */
bool check_enqueue(struct call *call, const struct enqueue *enqueue);

/* A command whose details the caller fills in, then submits or releases. NULL, with the call failed, without memory. */
cl_event enqueue_prepare(struct call *call, const struct enqueue *enqueue, struct command_shape shape);

/* Takes over the command: queues it, waits if the call blocks, and gives the application its event. */
bool enqueue_submit(struct call *call, const struct enqueue *enqueue, cl_event command);

/* Both steps, for a command that has no work. */
bool enqueue_nothing(struct call *call, const struct enqueue *enqueue, cl_command_type type);

#endif
