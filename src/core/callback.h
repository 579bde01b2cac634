/* The application's callbacks on events. A courier calls those of one event in order. */
#ifndef CLARION_CORE_CALLBACK_H
#define CLARION_CORE_CALLBACK_H

#include "core/event.h"

typedef void CL_CALLBACK event_listener(cl_event event, cl_int status, void *user_data);

/* Has the listener called once the event has reached the trigger, which may be now. False when out of memory. */
bool callback_add(cl_event event, cl_int trigger, event_listener *listener, void *user_data);

/* After each change of the event's status. */
void callbacks_send_due(cl_event event);

#endif
