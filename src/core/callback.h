/* The application's callbacks on events. Those that fall due collect on the thread, and run when it is safe. */
#ifndef CLARION_CORE_CALLBACK_H
#define CLARION_CORE_CALLBACK_H

#include "core/event.h"

typedef void CL_CALLBACK event_listener(cl_event event, cl_int status, void *user_data);

/* Calls the listener once the event has reached the trigger, which may be now. False when out of memory. */
bool callback_add(cl_event event, cl_int trigger, event_listener *listener, void *user_data);

/* After each change of the event's status. */
void callbacks_collect(cl_event event);

bool callbacks_are_due(void);

/* Does nothing inside a callback, whose caller will go on to the rest: a chain of them needs no stack. */
void callbacks_run(void);

#endif
