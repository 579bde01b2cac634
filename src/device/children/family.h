/* A family is a launch from the host, and all that it and its descendants enqueue. A child starts only after its parent
 * has ended, which every flag of enqueue_kernel allows. The device runs the children a batch at a time, so nesting
 * takes no stack. Nothing here depends on the kind of device. */
#ifndef CLARION_DEVICE_CHILDREN_FAMILY_H
#define CLARION_DEVICE_CHILDREN_FAMILY_H

#include "abi/enqueue.h"
#include "device/device.h"

#define MAX_BATCH 256

struct child;

/* How the times that a kernel has captured reach the device's memory. It is called under the family's lock. */
struct time_store {
    void (*store)(void *data, uint64_t *place, const uint64_t times[2]);
    void *data;
};

/* The launch must outlive the family. NULL when out of memory. */
struct family *family_open(const struct work *work, const struct launch_work *root, const struct module *module,
                           struct time_store times);

/* Once the root or the last batch has ended: takes children that may run side by side. Returns how many. */
size_t family_take(struct family *family, struct child *batch[MAX_BATCH]);

/* Prepares a child's launch, passes it to the function, which returns its status, and ends the child. */
void family_run(struct family *family, struct child *child, cl_int (*run)(void *data, const struct launch_work *launch),
                void *data);

/* Reports what went wrong, drops whatever has not run, and returns the status of the whole. */
cl_int family_close(struct family *family);

/* What a running launch may ask, from any thread: see abi/enqueue.h. */
int64_t enqueue_child(const struct launch_work *parent, const struct child_request *request);
unsigned query_block(const struct family *family, enum block_query query, uint64_t block,
                     const struct child_range *range);
uint64_t act_on_event(struct family *family, enum event_action action, uint64_t handle, cl_int status, uint64_t *times);

#endif
