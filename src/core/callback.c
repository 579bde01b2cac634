#include "core/callback.h"

#include "core/process.h"

#include <stdlib.h>

struct event_callback {
    struct event_callback *next;
    cl_event event; /* held */
    cl_int status;  /* the trigger; once due, what the listener is told */
    event_listener *listener;
    void *user_data;
};

static _Thread_local struct {
    struct event_callback *first, *last;
    bool running;
} due;

bool callback_add(cl_event event, cl_int trigger, event_listener *listener, void *user_data)
{
    struct event_callback *callback = malloc(sizeof *callback);
    if (!callback)
        return false;
    object_hold(event);
    process_lock();
    *callback = (struct event_callback){atomic_load(&event->callbacks), event, trigger, listener, user_data};
    atomic_store(&event->callbacks, callback);
    process_unlock();
    event_hurry(event);
    if (event_status(event) <= trigger) {
        callbacks_collect(event);
        callbacks_run();
    }
    return true;
}

static void make_due(struct event_callback *callback, cl_int event_status)
{
    if (event_status < 0)
        callback->status = event_status;
    callback->next = NULL;
    if (due.first)
        due.last->next = callback;
    else
        due.first = callback;
    due.last = callback;
}

void callbacks_collect(cl_event event)
{
    if (!atomic_load(&event->callbacks))
        return;
    struct event_callback *reached[CL_SUBMITTED + 1] = {NULL}; /* by trigger, the oldest first */
    process_lock();
    cl_int status = event_status(event);
    struct event_callback *waiting = atomic_load(&event->callbacks);
    for (struct event_callback **link = &waiting, *callback; (callback = *link);) {
        if (callback->status < status) {
            link = &callback->next;
            continue;
        }
        *link = callback->next;
        callback->next = reached[callback->status];
        reached[callback->status] = callback;
    }
    atomic_store(&event->callbacks, waiting);
    process_unlock();

    for (cl_int trigger = CL_SUBMITTED; trigger >= CL_COMPLETE; trigger--) {
        for (struct event_callback *callback; (callback = reached[trigger]);) {
            reached[trigger] = callback->next;
            make_due(callback, status);
        }
    }
}

bool callbacks_are_due(void)
{
    return due.first != NULL;
}

void callbacks_run(void)
{
    if (!due.first || due.running)
        return;
    due.running = true;
    for (struct event_callback *callback; (callback = due.first);) {
        due.first = callback->next;
        callback->listener(callback->event, callback->status, callback->user_data);
        object_drop(callback->event);
        free(callback);
    }
    due.running = false;
}
