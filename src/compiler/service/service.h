/* The compiler as a service: see abi/compiler_service.h. */
#ifndef CLARION_COMPILER_SERVICE_H
#define CLARION_COMPILER_SERVICE_H

#include "os/handle.h"

enum { MOST_LOG_BYTES = 64 << 20, LOG_BYTES_KEPT = 64 << 10 };

/* Runs a job's command in a process of its own, within the limits on time, memory and messages, for as long as the
 * channel is open. Returns null if it succeeds, or else a line for the log, which is empty if the command said why. */
const char *run_within_limits(char **arguments, const struct os_handle *channel);

#endif
