#include "core/callback.h"

#include "core/process.h"
#include "core/queue.h"

#include <stdlib.h>

struct event_callback {
    struct event_callback *next;
    cl_int trigger;
    event_listener *listener;
    void *user_data;
};

/* Under the process's lock. An errand that was sent before a fork does not exist in the child. */
static bool has_errand(cl_event event)
{
    return event->errand_generation == process_generation() + 1;
}

static bool has_due_callback(cl_event event)
{
    const struct event_callback *callback = atomic_load(&event->callbacks);
    while (callback && callback->trigger < event_status(event))
        callback = callback->next;
    return callback != NULL;
}

/* Sorts them by trigger, the oldest first. The errand is over if there are none. */
static bool take_due_callbacks(cl_event event, struct event_callback *due[CL_SUBMITTED + 1])
{
    bool has_any = false;
    process_lock();
    cl_int status = event_status(event);
    struct event_callback *waiting = atomic_load(&event->callbacks);
    for (struct event_callback **link = &waiting, *callback; (callback = *link);) {
        if (callback->trigger < status) {
            link = &callback->next;
            continue;
        }
        *link = callback->next;
        callback->next = due[callback->trigger];
        due[callback->trigger] = callback;
        has_any = true;
    }
    atomic_store(&event->callbacks, waiting);
    if (!has_any)
        event->errand_generation = 0;
    process_unlock();
    return has_any;
}

static void run_due_callbacks(void *subject)
{
    cl_event event = subject;
    struct event_callback *due[CL_SUBMITTED + 1] = {NULL};
    while (take_due_callbacks(event, due)) {
        for (cl_int trigger = CL_SUBMITTED; trigger >= CL_COMPLETE; trigger--) {
            for (struct event_callback *callback; (callback = due[trigger]);) {
                due[trigger] = callback->next;
                cl_int status = event_status(event);
                callback->listener(event, status < 0 ? status : trigger, callback->user_data);
                free(callback);
                object_drop(event);
            }
        }
    }
    object_drop(event);
}

void callbacks_send_due(cl_event event)
{
    if (!atomic_load(&event->callbacks))
        return;
    process_lock();
    bool needs_errand = !has_errand(event) && has_due_callback(event);
    bool is_sent = false;
    if (needs_errand) {
        event->errand_generation = process_generation() + 1;
        object_hold(event);
        is_sent = courier_send(&event->errand, run_due_callbacks, event); /* before a waiter can read the count */
    }
    process_unlock();
    if (needs_errand && !is_sent)
        run_due_callbacks(event);
    if (event->queue)
        atomic_store(&event->queue->errand_count, courier_count());
}

bool callback_add(cl_event event, cl_int trigger, event_listener *listener, void *user_data)
{
    struct event_callback *callback = malloc(sizeof *callback);
    if (!callback)
        return false;
    uint64_t errand_count = courier_count();
    object_hold(event); /* until the listener has been called */
    object_hold(event); /* for this call, since the listener may release it at once */
    process_lock();
    *callback = (struct event_callback){atomic_load(&event->callbacks), trigger, listener, user_data};
    atomic_store(&event->callbacks, callback);
    process_unlock();
    event_hurry(event);
    if (event_status(event) <= trigger) {
        callbacks_send_due(event);
        courier_linger_if_beyond(errand_count);
    }
    object_drop(event);
    return true;
}
