/* The header that every OpenCL object starts with. */
#ifndef CLARION_CORE_OBJECT_H
#define CLARION_CORE_OBJECT_H

#include <CL/cl.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Unlikely numbers, so that stray memory seldom passes for an object. */
enum object_type {
    OBJECT_DESTROYED = 0x436c6100,
    OBJECT_PLATFORM,
    OBJECT_DEVICE,
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_MEMORY,
    OBJECT_SAMPLER,
    OBJECT_EVENT,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_ACCELERATOR,
    OBJECT_COMMAND_BUFFER,
    OBJECT_MUTABLE_COMMAND,
};

/* An object lives while it has references or holds. References are the application's and those of other objects, and
 * are what a query counts. Holds are those of commands, which end at moments that the application cannot know. */
struct object {
    const struct dispatch_table *dispatch; /* first, where the ICD loader looks for it */
    enum object_type type;
    _Atomic uint64_t counts; /* holds above references */
    void (*destroy)(void *object);
};

extern const struct dispatch_table dispatch_table;

/* Starts with one reference. Destroy must free the object; without it, the object is permanent and counts nothing. */
void object_init(struct object *object, enum object_type type, void (*destroy)(void *object));

/* Whether a handle from the application, which may be NULL or another driver's, is a live object of that type. */
bool object_is(const void *handle, enum object_type type);

void object_retain(void *handle);
/* False, with nothing changed, if only holds were left. */
bool object_release(void *handle);
cl_uint object_references(const void *handle);

void object_hold(void *handle);
/* False if the object has begun to be destroyed. */
bool object_hold_if_alive(void *handle);
void object_drop(void *handle);

/* What to call when an object is destroyed, the latest first. The function's real type takes that object's handle. */
struct destructor {
    struct destructor *next;
    void (*function)(void);
    void *user_data;
};

/* False when out of memory. */
bool destructor_add(struct destructor *_Atomic *list, void (*function)(void), void *user_data);

/* Removes the first into *taken. False when the list is empty. */
bool destructor_take(struct destructor *_Atomic *list, struct destructor *taken);

#endif
