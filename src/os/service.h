/* A program that serves one application, and that the application cannot tell is there. Each request has a channel of
 * its own, and is answered by a process that does nothing else meanwhile. */
#ifndef CLARION_OS_SERVICE_H
#define CLARION_OS_SERVICE_H

#include "os/handle.h"

#include <stddef.h>

struct os_service {
    char *const *arguments; /* The first is the program's path. This list and the next end with null. */
    char *const *environment;
    uint64_t edition; /* A service that runs is replaced when this changes. */
};

/* Starts the service unless it runs. Returns an errno value. The service may still end before it answers. */
int os_service_connect(const struct os_service *service, struct os_handle *channel);

/* Gives what a service that has ended printed, such as why it could not be loaded. Returns the length. */
size_t os_service_last_words(char *words, size_t capacity);

/* The service's own side. The workers of `answer` run in the folder and on the cores of what connected. This returns
 * once the application has ended, or after so long without work; or false at once, if no application started this
 * program.
 */
bool os_serve(void (*answer)(struct os_handle *channel), unsigned idle_seconds);

/* These move every byte, or fail because the other side has gone. They raise no signal. */
bool os_channel_send(const struct os_handle *channel, const void *data, size_t size);
bool os_channel_receive(const struct os_handle *channel, void *data, size_t size);
bool os_channel_is_abandoned(const struct os_handle *channel);

/* Whether receiving would now start, or fail, at once. */
bool os_channel_await(const struct os_handle *channel, unsigned milliseconds);

#endif
