#ifndef CLARION_DEVICE_THREAD_H
#define CLARION_DEVICE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* The thread blocks all signals but those of its own faults, so that the application's handlers run only on the
 * application's threads. */
bool thread_start(pthread_t *thread, void *(*function)(void *argument), void *argument);

#endif
