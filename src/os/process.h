/* The process that this code is in. */
#ifndef CLARION_OS_PROCESS_H
#define CLARION_OS_PROCESS_H

#include <stdint.h>
#include <stdio.h>

uint32_t os_process_id(void);
const char *os_process_name(void);
uint32_t os_user_id(void);

/* Any of these may be null. A system that cannot fork never calls them. */
void os_watch_forks(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

/* The list of NAME=VALUE, which lasts until it changes or this thread calls again; or null if the program has more
 * rights than the user who set them. */
char *const *os_environment(void);

/* Between these, no other thread writes to the stream, and this one prints numbers as the C locale does. Give the
 * second what the first returns. */
void *os_begin_plain_output(FILE *stream);
void os_end_plain_output(FILE *stream, void *state);

#endif
