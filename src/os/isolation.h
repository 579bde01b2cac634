/* A function that runs in a process of its own, where it may crash or hang. */
#ifndef CLARION_OS_ISOLATION_H
#define CLARION_OS_ISOLATION_H

#include "os/program.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct os_isolated {
    intptr_t process, messages, output;
    bool has_more_messages;
};

/* The function sees this process's memory as it is now, writes its messages to the stream, and must end its process.
 * What it prints is kept apart. Fails with errno set. */
bool os_isolate(struct os_isolated *isolated, void (*function)(FILE *messages, const void *data), const void *data);

/* Waits so long for bytes, and returns how many came. */
size_t os_isolated_read(struct os_isolated *isolated, char *bytes, size_t capacity, unsigned milliseconds);
bool os_isolated_has_ended(const struct os_isolated *isolated);

/* Ends the process and those that it started, and gives the last of what it printed, with a NUL. */
struct os_ending os_isolated_finish(struct os_isolated *isolated, char *output, size_t capacity);

/* For the function itself. */
void os_isolated_forget_output(void);

#endif
