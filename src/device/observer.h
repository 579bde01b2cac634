/* The profiler that is recording this process. */
#ifndef CLARION_DEVICE_OBSERVER_H
#define CLARION_DEVICE_OBSERVER_H

#include "abi/observer.h"

/* NULL if there is none. Once set, it stays. */
extern const struct observer *_Atomic observer;

void set_observer(const struct observer *chosen);

#endif
