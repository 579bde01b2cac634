/* A function that runs in a process of its own, where it may crash or hang. */
#ifndef CLARION_OS_ISOLATION_H
#define CLARION_OS_ISOLATION_H

#include "os/program.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct os_isolated {
    intptr_t process, group, messages, output;
    bool has_more_messages;
};

typedef void os_isolated_function(FILE *messages, void *data);

/* The function gets a copy of the data, and may rely on nothing else in this process's memory. It writes its messages
 * to the stream, and must end its process. What it prints is kept apart. Fails with errno set. */
bool os_isolate(struct os_isolated *isolated, os_isolated_function *function, void *data, size_t size);

/* Waits so long for bytes, and returns how many came. */
size_t os_isolated_read(struct os_isolated *isolated, char *bytes, size_t capacity, unsigned milliseconds);
bool os_isolated_has_ended(const struct os_isolated *isolated);

/* Ends the process and those that it started, and gives the last of what it printed, with a NUL. */
struct os_ending os_isolated_finish(struct os_isolated *isolated, char *output, size_t capacity);

/* For the function itself. The second gives the last of what it has printed since the first, with a NUL. */
void os_isolated_forget_output(void);
void os_isolated_recall_output(char *output, size_t capacity);

#endif
