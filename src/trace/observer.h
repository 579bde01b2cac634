/* Records what Clarion's own driver can add to a recording. */
#ifndef CLARION_TRACE_OBSERVER_H
#define CLARION_TRACE_OBSERVER_H

#include "trace/hooks.h"

#include <stdbool.h>
#include <stdint.h>

/* Whether the profile is to have a roofline. */
bool counts_launches(void);

/* Does nothing on another vendor's platform. */
void observe_platform(cl_platform_id platform, const char *name);

/* This thread is about to give the driver this command; 0 once it has. */
void observe_command(uint64_t command);

#endif
