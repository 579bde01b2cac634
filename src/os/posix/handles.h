/* The list of open handles. */
#ifndef CLARION_OS_POSIX_HANDLES_H
#define CLARION_OS_POSIX_HANDLES_H

#include "os/handle.h"

/* A fork waits for this lock, so its child never has a descriptor that is opened and closed, or adopted, under it. */
void handles_lock(void);
void handles_unlock(void);

/* These two need the lock. The first takes what `open` or the like returned, and fails with errno set. */
bool handle_adopt(struct os_handle *handle, int descriptor);
void handle_drop(struct os_handle *handle);

/* -1, which every call refuses, unless the descriptor is still ours. */
int handle_descriptor(const struct os_handle *handle);

/* Moves a descriptor away from 0, 1 and 2: an application that has closed those might still print to them. */
int above_standard_streams(int descriptor);

#endif
