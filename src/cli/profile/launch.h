/* Runs a program with the recording layer in place. */
#ifndef CLARION_CLI_PROFILE_LAUNCH_H
#define CLARION_CLI_PROFILE_LAUNCH_H

#include <stdbool.h>
#include <stdint.h>

struct launch {
    char **program;
    const char *path; /* An earlier recording there is replaced only once the program has run. */
    uint64_t limit;
    bool preload;
    bool divert_output; /* To standard error, so that the report is alone on standard output. */
};

bool loader_supports_layers(void);

/* Returns the program's exit status, as a shell would give it. Exits if it cannot be run. */
int launch_recorded(const struct launch *launch);

#endif
