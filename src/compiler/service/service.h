/* The compiler as a service: see abi/compiler_service.h. */
#ifndef CLARION_COMPILER_SERVICE_H
#define CLARION_COMPILER_SERVICE_H

#include "compiler/job.h"
#include "os/handle.h"
#include "os/worker.h"

enum { MOST_LOG_BYTES = 64 << 20, LOG_BYTES_KEPT = 64 << 10 };

void serve(const char *protocol);

/* Runs a job in the worker, within the limits on time, memory and messages, for as long as the channel is open. Returns
 * null if it succeeds, or else a line for the log, which is empty if the job said why. The caller stops the worker. */
const char *run_within_limits(const struct job *job, struct os_worker *worker, const struct os_handle *channel);

/* A job as bytes that hold no address. */
struct bytes pack_job(const struct job *job);
struct job unpack_job(struct bytes packed);

/* For work on the compiler. The first writes the job to a file if CLARION_CC_SAVE names a folder. */
void save_if_asked(const struct job *job);
void replay(const char *path);

#endif
