#ifndef CLARION_DEVICE_THREAD_H
#define CLARION_DEVICE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* A thread ends when it has had nothing to do for this long. Otherwise the process would outlive the application's last
 * thread. */
#define THREAD_IDLE_NANOSECONDS 900000000

/* The thread blocks all signals but those of its own faults, so that the application's handlers run only on the
 * application's threads. */
bool thread_start(pthread_t *thread, void *(*function)(void *argument), void *argument);

#endif
