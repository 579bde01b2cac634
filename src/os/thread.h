#ifndef CLARION_OS_THREAD_H
#define CLARION_OS_THREAD_H

#include "os/cores.h"

#include <stdbool.h>

/* A thread ends when it has had nothing to do for this long. Otherwise the process would outlive the application's last
 * thread. */
#define THREAD_IDLE_NANOSECONDS 900000000

/* Nobody joins the thread. It keeps to the cores, unless they are null. It blocks all signals but those of its own
 * faults, so that the application's handlers run only on the application's threads. */
bool os_thread_start(void *(*function)(void *argument), void *argument, const struct cores *cores);

/* These are about the calling thread. A name has at most 15 bytes. */
void os_thread_set_name(const char *name);
uint32_t os_thread_id(void);
unsigned os_thread_core(void);
void os_thread_yield(void);

/* Waiting lets another thread cancel this one, with whatever locks it holds. Give the second what the first returns. */
int os_thread_defer_cancelling(void);
void os_thread_allow_cancelling(int state);

/* Zeros have not run yet. */
struct os_once {
    void *state;
};

/* Returns when the function has run, here or on another thread. */
void os_once(struct os_once *once, void (*function)(void));

/* A function to call as a thread ends. */
struct os_farewell {
    bool exists;
    unsigned key;
};

struct os_farewell os_farewell_create(void (*function)(void *argument));
/* Asks for the call on this thread. */
bool os_farewell_request(struct os_farewell farewell, void *argument);

#endif
