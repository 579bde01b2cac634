/* The threads of a CPU device. They run whole commands, and share the parts of a large one. */
#ifndef CLARION_DEVICE_CPU_POOL_H
#define CLARION_DEVICE_CPU_POOL_H

#include "device/device.h"
#include "os/cores.h"

struct pool;

/* Calls work_started, does the work, and returns the status for work_finished. */
typedef cl_int pool_runner(struct pool *pool, struct work *work);

/* Does the items first to end - 1. */
typedef void pool_chunk(void *data, size_t first, size_t end);

/* Starts no thread yet. The threads keep to the cores; the application's, which do not, help only if allowed. */
struct pool *pool_create(unsigned size, const struct cores *cores, bool allows_help, pool_runner *runner);
void pool_destroy(struct pool *pool);
unsigned pool_size(const struct pool *pool);

/* As the operations of the same names in device.h. */
bool pool_submit(struct pool *pool, struct work *work, bool caller_waits);
bool pool_help(struct pool *pool, const struct awaited *awaited);

/* For a runner: does count items in chunks, on this thread and on those that are free, and returns when all are done.
 * A grain is the least number of items worth handing to another thread; every chunk starts at a multiple of it, and
 * one grain or less is a plain call. Equal counts give each thread the same items again, as far as balance allows.
 * A chunk may run on a thread of the application, with whatever stack and floating-point mode that has. */
void pool_run(struct pool *pool, const struct work *work, size_t count, size_t grain, pool_chunk *chunk, void *data);

#endif
