/* For the compiler: a child process that can be watched and stopped, and files in memory that it inherits. */
#ifndef CLARION_OS_WORKER_H
#define CLARION_OS_WORKER_H

#include "os/handle.h"

#include <stddef.h>

/* Puts an empty file at this number, in place of any other. These return false with errno set. */
bool os_file_create(int number);
bool os_file_append(int number, const void *data, size_t size);
size_t os_file_size(int number);
/* Whether it has reached the limit on sizes that the application passed on. */
bool os_file_is_full(int number);
/* The contents last as long as this process. Null with errno set if they cannot be had. */
const void *os_file_contents(int number, size_t *size);

/* Frees the handle's number for os_file_create, unless it is this one. */
void os_handle_renumber(struct os_handle *handle, int number);

struct os_worker {
    int process;
    size_t most_bytes; /* or 0 */
    int status; /* 0 once its work is done; or else its exit status, or the negative of the signal that ended it */
};

/* Whether a worker is a copy of this process. If not, it gets only the task's bytes; and only a service's answer may
 * start one, one at a time. */
extern const bool os_workers_are_copies;

typedef void os_work(const void *task, size_t size);

/* This process must have one thread. The worker does not outlive it. */
bool os_worker_start(struct os_worker *worker, os_work *work, const void *task, size_t task_size);
/* Returns whether it has done its work, or ended. */
bool os_worker_wait(struct os_worker *worker, unsigned milliseconds);
/* Together with any workers of its own. Where the system does not tell, this is false, and allocations fail instead. */
bool os_worker_is_too_large(const struct os_worker *worker);
/* Also for one that has ended, or never started. */
void os_worker_stop(struct os_worker *worker);

#endif
