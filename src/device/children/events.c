/* A family's events. A handle is a serial number above the index of a slot, so a stale one finds nothing. */
#include "device/children/state.h"
#include "os/clock.h"
#include "util/numbers.h"

#include <stdlib.h>

enum { FIRST_SLOTS = 16, SERIAL_SHIFT = 32 };

static bool find_free_slot(struct family *family, uint32_t *index)
{
    if (family->first_free) {
        *index = family->first_free - 1;
        family->first_free = family->slots[*index].next_free;
        return true;
    }
    if (family->slot_count == family->slot_capacity) {
        size_t capacity = max_size(FIRST_SLOTS, 2 * (size_t)family->slot_capacity);
        struct event_slot *slots = capacity <= UINT32_MAX ? realloc(family->slots, capacity * sizeof *slots) : NULL;
        if (!slots)
            return false;
        family->slots = slots;
        family->slot_capacity = (uint32_t)capacity;
    }
    *index = family->slot_count++;
    return true;
}

struct child_event *create_event(struct family *family, struct child_event *outer)
{
    struct child_event *event = family->referenced_events < MAX_DEVICE_EVENTS ? malloc(sizeof *event) : NULL;
    uint32_t index;
    if (!event || !find_free_slot(family, &index)) {
        free(event);
        return NULL;
    }
    family->event_serial = family->event_serial % INT32_MAX + 1; /* so that every handle is positive */
    *event = (struct child_event){.handle = (uint64_t)family->event_serial << SERIAL_SHIFT | index,
                                  .references = 1,
                                  .unfinished = 1,
                                  .outer = outer};
    family->referenced_events++;
    return family->slots[index].event = event;
}

struct child_event *find_event(const struct family *family, uint64_t handle)
{
    struct child_event *event = (uint32_t)handle < family->slot_count ? family->slots[(uint32_t)handle].event : NULL;
    return event && event->handle == handle ? event : NULL;
}

static void free_if_unused(struct family *family, struct child_event *event)
{
    if (event->references || event->unfinished)
        return;
    uint32_t index = (uint32_t)event->handle;
    family->slots[index] = (struct event_slot){NULL, family->first_free};
    family->first_free = index + 1;
    free(event);
}

/* No command takes no time, however coarse the clock. */
static uint64_t time_of(const struct child_event *event, bool with_descendants)
{
    return event->unfinished ? 0 : max_size((with_descendants ? event->completion : event->end) - event->start, 1);
}

static void deliver_times(const struct family *family, const struct child_event *event)
{
    if (event->captured_times && !event->unfinished)
        family->times.store(family->times.data, event->captured_times,
                            (const uint64_t[]){time_of(event, false), time_of(event, true)});
}

static void end_event(struct family *family, struct child_event *event)
{
    event->completion = event->start ? clock_nanoseconds() : 0;
    deliver_times(family, event);
    struct wait *earliest = NULL;
    while (event->waits) { /* in the order in which they were enqueued */
        struct wait *wait = event->waits;
        event->waits = wait->next;
        wait->next = earliest;
        earliest = wait;
    }
    for (const struct wait *wait = earliest; wait; wait = wait->next) {
        wait->child->is_doomed |= event->status < 0;
        unblock(family, wait->child);
    }
    free_if_unused(family, event);
}

void end_part(struct family *family, struct child_event *event, cl_int status)
{
    while (event) {
        if (event->status == CL_COMPLETE)
            event->status = status;
        if (--event->unfinished)
            return;
        struct child_event *outer = event->outer;
        status = event->status;
        end_event(family, event);
        event = outer;
    }
}

void free_events(struct family *family)
{
    for (uint32_t index = 0; index < family->slot_count; index++) {
        struct child_event *event = family->slots[index].event;
        for (struct wait *wait = event ? event->waits : NULL, *next; wait; wait = next) {
            next = wait->next;
            if (!--wait->child->blockers)
                free(wait->child);
        }
        free(event);
    }
    free(family->slots);
}

static uint64_t create_user_event(struct family *family)
{
    struct child_event *event = create_event(family, NULL);
    if (!event) {
        note_refusal(family, "create_user_event: too many events are in use; release_event frees them");
        return 0;
    }
    event->is_users = true;
    return event->handle;
}

/* Returns why it did nothing, or NULL. */
static const char *change_event(struct family *family, enum event_action action, struct child_event *event,
                                cl_int status, uint64_t *times)
{
    switch (action) {
    case EVENT_RETAIN: family->referenced_events += !event->references++; break;
    case EVENT_RELEASE:
        if (!event->references)
            return "release_event: the event has been released already";
        family->referenced_events -= !--event->references;
        free_if_unused(family, event);
        break;
    case EVENT_SET:
        if (!event->is_users || !event->unfinished || status > CL_COMPLETE)
            return "set_user_event_status needs a user event that is not yet set, and CL_COMPLETE or an error";
        end_part(family, event, status);
        break;
    default: event->captured_times = times; deliver_times(family, event);
    }
    return NULL;
}

uint64_t act_on_event(struct family *family, enum event_action action, uint64_t handle, cl_int status, uint64_t *times)
{
    lock_acquire(&family->lock);
    struct child_event *event = find_event(family, handle);
    uint64_t result = action == EVENT_CREATE ? create_user_event(family) : event != NULL;
    if (action == EVENT_TIME && event)
        result = time_of(event, status);
    if (action > EVENT_TIME) {
        const char *reason = event ? change_event(family, action, event, status, times)
                                   : "a function of events was given one that is not valid";
        if (reason)
            note_refusal(family, reason);
    }
    lock_release(&family->lock);
    return result;
}
