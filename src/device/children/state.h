/* What the files of this folder share. */
#ifndef CLARION_DEVICE_CHILDREN_STATE_H
#define CLARION_DEVICE_CHILDREN_STATE_H

#include "device/children/family.h"
#include "util/lock.h"

/* OpenCL C's numbers. */
enum enqueue_error {
    CLK_OUT_OF_RESOURCES = -5,
    CLK_INVALID_ARG_SIZE = -51,
    CLK_INVALID_EVENT_WAIT_LIST = -57,
    CLK_EVENT_ALLOCATION_FAILURE = -100,
    CLK_INVALID_QUEUE = -102,
    CLK_INVALID_NDRANGE = -160,
    CLK_DEVICE_QUEUE_FULL = -161,
};

/* Why a call fails. All zeros if it does not. */
struct refusal {
    enum enqueue_error error;
    const char *reason;
};

#define REFUSAL(error, reason) ((struct refusal){error, #error ": " reason})

/* An entry in the list of those that wait for an event. */
struct wait {
    struct wait *next;
    struct child *child;
};

/* It lives until it has ended and has no references. */
struct child_event {
    uint64_t handle, references;
    bool is_users;
    uint64_t unfinished;       /* its command and those descendants that end before it; 0 once it has ended */
    cl_int status;             /* CL_COMPLETE, or the first error among those */
    struct child_event *outer; /* of the nearest ancestor that has one, or NULL */
    struct wait *waits;
    uint64_t start, end, completion;
    uint64_t *captured_times;
};

/* Each family has the whole of each queue to itself. */
struct queue_use {
    uint64_t handle, bytes;
};

/* It lives until it has run, so a long line of descendants takes no more memory than a short one. */
struct child {
    struct child *older, *newer;         /* among those that are ready */
    const struct kernel_metadata *block; /* NULL if there is nothing to launch */
    struct launch range;
    struct child_event *event; /* its own, or else that of the nearest ancestor that has one, or NULL */
    bool owns_event, is_doomed;
    unsigned blockers;
    struct queue_use *queue;
    uint64_t queue_bytes;
    char *arguments; /* after the waits, and not aligned */
    struct wait waits[];
};

struct event_slot {
    struct child_event *event;
    uint32_t next_free;
};

struct family {
    const struct work *work;
    const struct launch_work *root;
    const struct module *module;
    struct time_store times;

    struct lock lock; /* guards all that follows */
    struct child *oldest, *newest;
    uint64_t child_count, child_count_before; /* that have not run: now, and before the last batch */
    struct event_slot *slots;
    uint32_t slot_count, slot_capacity, first_free; /* the last counts from 1, as does next_free */
    uint32_t event_serial, referenced_events;
    cl_int status;
    _Atomic bool is_abandoned; /* a launch failed, so no more will start */
    uint64_t refusal_count;
    const char *first_refusal;

    uint32_t queue_count;
    struct queue_use queues[];
};

/* events.c. The caller holds the lock. */

/* NULL if there are too many, or when out of memory. */
struct child_event *create_event(struct family *family, struct child_event *outer);
/* NULL if the handle is not valid. */
struct child_event *find_event(const struct family *family, uint64_t handle);
/* Ends one of what the event waits for, and so perhaps the event and those around it. The event may be NULL. */
void end_part(struct family *family, struct child_event *event, cl_int status);
/* Also frees the children that still wait. */
void free_events(struct family *family);

/* family.c. The caller holds the lock. */

/* The child is ready once it has no blockers left. */
void unblock(struct family *family, struct child *child);
void note_refusal(struct family *family, const char *reason);

/* launch.c */

/* Fills in the child's block, range and arguments. */
struct refusal describe_child(const struct launch_work *parent, const struct child_request *request,
                              struct child *child);
/* The memory must be freed after the launch. It is NULL when there is none to be had. */
void *make_launch(struct family *family, const struct child *child, struct launch_work *launch);

static inline const struct kernel_metadata *block_metadata(const struct family *family, uint64_t block)
{
    return &module_kernels(family->module)[module_metadata(family->module)->kernel_count + block];
}

#endif
