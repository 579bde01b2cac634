/* Runs a program with the recording layer in place. */
#ifndef CLARION_CLI_PROFILE_LAUNCH_H
#define CLARION_CLI_PROFILE_LAUNCH_H

#include <stdbool.h>
#include <stdint.h>

struct launch {
    char **program;
    const char *path; /* An earlier recording there is replaced only once the program has run, and made calls. */
    uint64_t limit;
    bool as_layer, preloaded;
    bool samples_lines;
    uint32_t counting_milliseconds;
    bool divert_output; /* To standard error, so that the report is alone on standard output. */
};

/* Returns the program's exit status, as a shell would give it. Exits if it cannot be run, or makes no OpenCL call. */
int launch_recorded(const struct launch *launch);

#endif
