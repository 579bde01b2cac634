/* What the driver tells the recording layer, which OpenCL's own queries cannot. See docs/users/profile.md. */
#ifndef CLARION_ABI_OBSERVER_H
#define CLARION_ABI_OBSERVER_H

#include <stdint.h>

/* An extension function of this type. The layer and the driver may be of different releases, so the name changes
 * whenever anything here does. */
#define OBSERVER_FUNCTION "clSetObserver2CLARION"
struct observer;
typedef void observer_setter(const struct observer *observer);

/* Each byte of global memory counts once as read and once as written, however often it is. */
struct launch_counts {
    uint64_t bytes_read, bytes_written;
    uint64_t single_operations, double_operations;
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
};

#endif
