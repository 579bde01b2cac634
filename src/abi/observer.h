/* What the driver tells the recording layer, which OpenCL's own queries cannot. See docs/profile.md. */
#ifndef CLARION_ABI_OBSERVER_H
#define CLARION_ABI_OBSERVER_H

#include <stdint.h>

/* An extension function of this type. The layer and the driver may be of different releases, so the name changes
 * whenever anything here does. */
#define OBSERVER_FUNCTION "clSetObserver1CLARION"
struct observer;
typedef void observer_setter(const struct observer *observer);

/* Any thread may call these, and holds no lock. */
struct observer {
    /* The layer's number for the command that this thread is enqueueing. */
    uint64_t (*current_command)(void);
    /* The launch waited this long, by clock_nanoseconds, for its kernel to be compiled or read from the cache. */
    void (*compiled)(uint64_t command, uint64_t start, uint64_t end);
};

#endif
