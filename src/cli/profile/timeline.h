/* Calls and commands on one clock, laid out in tracks, and the files that show them. */
#ifndef CLARION_CLI_PROFILE_TIMELINE_H
#define CLARION_CLI_PROFILE_TIMELINE_H

#include "cli/profile/recording.h"

#include <jansson.h>
#include <stdio.h>

/* A host thread, or a queue. Commands that overlap on a queue take further tracks. */
struct track {
    const struct traced_process *process;
    const struct traced_object *queue;
    size_t number; /* Its place in the list. */
    char *name;
    uint64_t busy_until;
};

struct span {
    const struct track *track;
    const char *name;
    const char *category;     /* kernel, transfer, build, wait, call or failure */
    uint64_t start, duration; /* From the start of the run. */
    const struct traced_command *command;
    int64_t status;
};

struct timeline {
    struct list tracks;
    struct span *spans; /* In order of their starts. */
    size_t count;
};

struct timeline timeline_make(const struct recording *recording);
void timeline_free(struct timeline *timeline);

/* Sizes and errors, in a line; may be empty. The caller frees it. */
char *span_details(const struct span *span);

void write_perfetto(FILE *file, const struct timeline *timeline, const json_t *report);
void write_html(FILE *file, const struct timeline *timeline, const json_t *report);

#endif
