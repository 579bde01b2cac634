#include "core/object.h"

#include <stdlib.h>

#define ONE_HOLD ((uint64_t)1 << 32)

void object_init(struct object *object, enum object_type type, void (*destroy)(void *object))
{
    object->dispatch = &dispatch_table;
    object->type = type;
    atomic_init(&object->counts, 1);
    object->destroy = destroy;
}

bool object_is(const void *handle, enum object_type type)
{
    const struct object *object = handle;
    return object && object->dispatch == &dispatch_table && object->type == type;
}

static void add_count(struct object *object, uint64_t count)
{
    if (object->destroy)
        atomic_fetch_add_explicit(&object->counts, count, memory_order_relaxed);
}

static void destroy_object(struct object *object)
{
    object->type = OBJECT_DESTROYED;
    object->destroy(object);
}

void object_retain(void *handle)
{
    add_count(handle, 1);
}

bool object_release(void *handle)
{
    struct object *object = handle;
    if (!object->destroy)
        return true;
    uint64_t counts = atomic_load_explicit(&object->counts, memory_order_relaxed);
    do {
        if (counts % ONE_HOLD == 0)
            return false;
    } while (!atomic_compare_exchange_weak(&object->counts, &counts, counts - 1));
    if (counts == 1)
        destroy_object(object);
    return true;
}

cl_uint object_references(const void *handle)
{
    const struct object *object = handle;
    return (cl_uint)(atomic_load(&object->counts) % ONE_HOLD);
}

void object_hold(void *handle)
{
    add_count(handle, ONE_HOLD);
}

bool object_hold_if_alive(void *handle)
{
    struct object *object = handle;
    uint64_t counts = atomic_load(&object->counts);
    while (counts && !atomic_compare_exchange_weak(&object->counts, &counts, counts + ONE_HOLD)) {
    }
    return counts != 0;
}

void object_drop(void *handle)
{
    struct object *object = handle;
    if (object->destroy && atomic_fetch_sub(&object->counts, ONE_HOLD) == ONE_HOLD)
        destroy_object(object);
}

bool destructor_add(struct destructor *_Atomic *list, void (*function)(void), void *user_data)
{
    struct destructor *destructor = malloc(sizeof *destructor);
    if (!destructor)
        return false;
    *destructor = (struct destructor){atomic_load(list), function, user_data};
    while (!atomic_compare_exchange_weak(list, &destructor->next, destructor)) {
    }
    return true;
}

bool destructor_take(struct destructor *_Atomic *list, struct destructor *taken)
{
    struct destructor *first = atomic_load(list);
    if (!first)
        return false;
    *taken = *first;
    atomic_store(list, first->next);
    free(first);
    return true;
}
