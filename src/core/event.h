/* Events and the graph of their dependencies. A command is an event that has a queue, and perhaps work for a device. */
#ifndef CLARION_CORE_EVENT_H
#define CLARION_CORE_EVENT_H

#include "core/courier.h"
#include "core/residence.h"

/* An entry in the list of those that wait for an event. It lies in the waiting command's allocation. */
struct edge {
    struct edge *next;
    cl_event dependent;
    cl_event ahead; /* held, or NULL: the event, if only a stream keeps the two in order */
};

enum event_time { TIME_QUEUED, TIME_SUBMITTED, TIME_STARTED, TIME_ENDED, TIME_COUNT };

struct _cl_event {
    struct object object;
    cl_context context;
    cl_command_queue queue; /* NULL for a user event */
    cl_command_type type;
    _Atomic cl_int status;     /* read it with event_status */
    _Atomic unsigned blockers; /* unfinished dependencies, and one more until event_launch or event_set_status */
    unsigned generation;       /* see core/process.h */
    _Atomic bool doomed;       /* a dependency failed, or its stream has given it up */
    _Atomic bool has_sleepers;
    _Atomic bool is_followed; /* it is no longer the last of its queue */
    bool follows_queue;       /* it ends after all earlier commands of its queue */
    _Atomic bool is_gated;    /* when it was enqueued, it had to wait for a user event, directly or not */
    bool is_streamed;         /* it passes through a GPU's stream */
    bool is_profiled;
    unsigned errand_generation; /* see core/callback.c */
    struct edge *_Atomic dependents;
    struct edge *_Atomic followers; /* of its own stream: they wait only until it has joined that */
    struct edge *spare_edges;       /* the used ones lie between the event and these */
    struct event_callback *_Atomic callbacks;
    struct errand errand; /* that runs its callbacks */
    cl_event next_ready;

    struct work work;
    /* Optional. Frees what the details refer to, once: when the command ends, run or not, or is never submitted. */
    void (*release_details)(void *details);
    struct memory_use *uses;
    cl_uint memory_count;
    cl_ulong times[TIME_COUNT];
    cl_ulong own_end; /* of a launch that then ran children, or else 0 */
};

static inline cl_event command_of(const struct work *work)
{
    return (cl_event)((const char *)work - offsetof(struct _cl_event, work));
}

/* The details of WORK_ERRAND, or their start. The function gets their address, and returns the command's status. */
struct errand_work {
    cl_int (*function)(struct errand_work *work);
    struct errand errand;
};

/* The room that a command needs. */
struct command_shape {
    cl_command_type type;
    enum work_kind kind;
    size_t details_size;  /* of work.details, which is aligned as by malloc and not cleared */
    cl_uint memory_count; /* the most calls of command_use */
};

/* Both return NULL when out of memory. */
cl_event command_create(cl_command_queue queue, const struct command_shape *shape, cl_uint wait_count);
cl_event user_event_create(cl_context context);

/* Keeps a memory object alive until the command ends, and has its bytes ready when the command runs. */
void command_use(cl_event command, struct memory_use use);

/* Before event_launch: the command will wait for the event, and fail if that does. */
void event_depend(cl_event command, cl_event event);

/* The same for an earlier command of its queue, or NULL. A failure spreads to the commands that were already queued
 * behind it, and not to those that come afterwards. */
void event_follow(cl_event command, cl_event earlier);

/* Says that the event's end matters to more than a thread in event_wait. */
void event_hurry(cl_event event);

/* Lets a command start once its dependencies are done. */
void event_launch(cl_event command, bool caller_waits);

/* Ends a user event. False if that has been done before. */
bool event_set_status(cl_event event, cl_int status);

cl_int event_status(cl_event event);

/* Whether it may still be waiting for a user event that the application has not set, or is one. */
bool event_is_held_by_user(cl_event event);

/* Helps the device, then sleeps. Returns CL_COMPLETE or the event's error. */
cl_int event_wait(cl_event event);

#endif
