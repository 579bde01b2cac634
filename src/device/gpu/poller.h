/* Each GPU's one thread. It tends the streams that no thread of the application waits for, and collects garbage. */
#ifndef CLARION_DEVICE_GPU_POLLER_H
#define CLARION_DEVICE_GPU_POLLER_H

#include "device/gpu/backend.h"

/* False when there is no memory, or no thread. */
bool poller_start(struct gpu *gpu);

/* Says that there is new work or garbage. That costs a system call only if it is urgent or the GPU has long been idle.
 */
void poller_notify(struct gpu *gpu, bool is_urgent);

/* Has all work retired as soon as it is over. Returns whether there is any. */
bool poller_hurry_all(struct gpu *gpu);

/* Takes one of the pollers' steps and is true, when they cannot: the process has started to exit, or the caller is a
 * poller that waits inside the context's callback. */
bool poller_stand_in(void);

#endif
