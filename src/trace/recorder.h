/* This process's recording, and the calls that go into it. */
#ifndef CLARION_TRACE_RECORDER_H
#define CLARION_TRACE_RECORDER_H

#include "trace/hooks.h"
#include "trace/writer.h"

/* One lock guards all the library's state. It is never held across a call to the driver, which may be holding a lock of
 * its own while a callback of the program's calls us. */
void trace_lock(void);
void trace_unlock(void);

uint64_t trace_new_id(void);

/* Takes the lock. */
void trace_write(const struct record *record);

struct call {
    const char *function;
    struct call_record record;
    const char *refused; /* See struct call_record. May be NULL. */
};

struct call call_begin(const char *function, enum activity activity);

/* Stops the clock, as soon as the driver has returned. Returns whether the call succeeded. */
bool call_returned(struct call *call, cl_int status);

/* Records the call and returns its status, also through `error` unless that is NULL. */
cl_int call_end(struct call *call, cl_int *error);

/* For calls too quick and frequent to be worth recording, unless they fail. Returns `status`. */
cl_int call_checked(const char *function, cl_int status);
/* The same for a query, or for a kernel's argument, which has this number. */
cl_int call_checked_for(const char *function, cl_uint number, cl_int status);

/* Whether this thread is between call_begin and call_end. */
bool call_in_progress(void);

#endif
