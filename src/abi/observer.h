/* What the driver tells the recording layer, which OpenCL's own queries cannot. See docs/users/profile.md. */
#ifndef CLARION_ABI_OBSERVER_H
#define CLARION_ABI_OBSERVER_H

#include <stdbool.h>
#include <stdint.h>

/* An extension function of this type. The layer and the driver may be of different releases, so the name changes
 * whenever anything here does. */
#define OBSERVER_FUNCTION "clSetObserver3CLARION"
struct observer;
typedef void observer_setter(const struct observer *observer);

/* Recordings hold these numbers. */
enum counting_outcome {
    COUNTING_DONE,
    COUNTING_FAILED,
    COUNTING_OUT_OF_TIME,
    COUNTING_HAS_EFFECTS, /* The kernel does something that a rehearsal cannot keep to itself. */
    COUNTING_NEEDS_DATA,
    /* Only the command finds the rest. */
    COUNTING_NEEDS_SOURCE,
    COUNTING_NEEDS_ARGUMENTS,
    COUNTING_NEEDS_OWN_DRIVER,
    COUNTING_OUTCOMES
};

/* Each byte of global memory counts once as read and once as written, however often it is. */
struct launch_counts {
    uint64_t bytes_read, bytes_written;
    uint64_t single_operations, double_operations;
    uint64_t outcome;
    uint64_t is_estimate; /* from some of the groups */
    uint64_t start, end;  /* of the counting, by clock_nanoseconds */
};

/* Any thread may call these, and holds no lock. */
struct observer {
    /* The layer's number for the command that this thread is enqueueing. */
    uint64_t (*current_command)(void);
    /* The launch waited this long, by clock_nanoseconds, for its kernel to be compiled or read from the cache. */
    void (*compiled)(uint64_t command, uint64_t start, uint64_t end);
    /* Samples of this weight in all fell on a line of the launch's kernel. The line is 0 for code that has none. */
    void (*sampled)(uint64_t command, const char *file, uint64_t line, const char *code, uint64_t weight);
    void (*counted)(uint64_t command, struct launch_counts counts);

    uint64_t counting_nanoseconds; /* what counting may add to a short run; 0 for none */
    bool lacks_data;               /* Buffers hold nothing real, so each launch is counted, and none is run. */
};

#endif
