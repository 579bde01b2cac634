/* Commands whose device times are still to be read. They are polled when the program has waited anyway: a callback for
 * each would cost a thread switch on most drivers, and some deliver them many milliseconds late. */
#ifndef CLARION_TRACE_BACKLOG_H
#define CLARION_TRACE_BACKLOG_H

#include "trace/hooks.h"

#include <stdint.h>

/* The backlog takes no reference of its own to an event that the program holds, so the program sees the count that it
 * expects. Such an event is marked `awaited`, and its last release is left to the backlog, as is any other's. */
void backlog_add(cl_command_queue queue, cl_event event, uint64_t command);

/* Records the commands that have finished on `queue`, or on every queue for NULL. Never waits. */
void backlog_collect(cl_command_queue queue);

/* Goes past unfinished commands too, which an out-of-order queue may have overtaken, and forgets those. */
void backlog_collect_at_exit(void);

/* For the child of a fork, with the lock held. */
void backlog_abandon(void);

/* From now on, a launch lasts until the kernels that it enqueues have ended. */
void backlog_expect_children(void);

#endif
