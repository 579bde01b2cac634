/* What the specification does not forbid but still breaks programs. These earn a warning, never a failure. */
#ifndef CLARION_CLI_VERIFY_HABITS_H
#define CLARION_CLI_VERIFY_HABITS_H

#include "cli/opencl/devices.h"

struct habit {
    const char *name;
    const char *requirement;
    /* Returns {"status": "passed"}, or "warning" or "skipped" with a "reason". */
    json_t *(*examine)(const struct device *device);
};

/* Ends with {0}. */
extern const struct habit habits[];

#endif
