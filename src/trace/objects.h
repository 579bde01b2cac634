/* The objects that the program holds. Any handle may be missing: a bad one, or one that an extension made. */
#ifndef CLARION_TRACE_OBJECTS_H
#define CLARION_TRACE_OBJECTS_H

#include "trace/recorder.h"

struct kernel_argument {
    uint64_t memory, bytes; /* of a memory object */
    char kind;              /* its letter in struct arguments_record; 0 before it is set */
    size_t size;
    unsigned char value[LONGEST_RECORDED_VALUE];
};

struct object {
    const void *handle;
    enum object_kind kind;
    uint64_t id;
    uint64_t references;
    cl_device_id device; /* A queue's; the last one for which a kernel's limits were recorded. */

    uint64_t bytes, element_bytes; /* Memory objects. */
    uint64_t content;              /* Programs: see struct build_record. */
    bool profiling_hidden;         /* Queues and events: it was we who asked for profiling, not the program. */
    bool is_plain_buffer;          /* Memory objects. */
    bool arguments_are_recorded;   /* Kernels, with this offset. */
    uint64_t offset[3];
    bool awaited; /* Events: in the backlog. */

    /* A kernel's struct kernel_argument, or the cl_queue_properties that the program gave. The object owns them. */
    void *items;
    size_t item_count;
};

/* Starts to track `object`, and records it with `description`, whose id and kind are filled in. Returns the id. */
uint64_t object_add(struct object object, struct object_record description, const char *function, const char *text);

/* For use while trace_lock is held. */
struct object *object_find(const void *handle, enum object_kind kind);

/* A copy, but for its items. All zero when there is no such object. */
struct object object_copy(const void *handle, enum object_kind kind);

/* Drops a reference, which must happen before the driver can reuse the handle. Returns the object as object_copy would,
 * with the references that remain. */
struct object object_release(const void *handle, enum object_kind kind);

/* Records the device when it is first seen. */
uint64_t device_id(cl_device_id device);

/* The body of a function that makes an object. `creation` reports through `&status`; on success `track` is evaluated
 * with the object in `created`, and gives its id. */
#define CREATE(type, creation, track)                                                                                  \
    struct call call = call_begin(__func__, ACTIVITY_CREATE);                                                          \
    cl_int status = CL_SUCCESS;                                                                                        \
    type created = creation;                                                                                           \
    if (call_returned(&call, status) && created)                                                                       \
        call.record.subject = track;                                                                                   \
    call_end(&call, errcode_ret);                                                                                      \
    return created

#endif
