/* How a kernel enqueues others: it calls the driver, which keeps its commands and events. A queue and an event are each
 * a 64-bit handle, and 0 is none. Both C and OpenCL C include this file. */
#ifndef CLARION_ABI_ENQUEUE_H
#define CLARION_ABI_ENQUEUE_H

#include "abi/words.h"
#include "os/machine_code.h"

#ifndef __OPENCL_C_VERSION__
#define CLK_ENQUEUE_FAILURE (-101)
#endif

/* OpenCL C's ndrange_t. A local size of zeros leaves the choice to the device. */
struct child_range {
    unsigned work_dim;
    uint64_t offset[3], global_size[3], local_size[3];
};

/* The block is counted among the program's: see abi/metadata.h. A marker has no range, and no block. */
struct child_request {
    uint64_t queue, block;
    const struct child_range *range;
    const void *captures;
    const uint64_t *local_sizes, *wait_list;
    unsigned wait_count, wants_event;
};

enum block_query { BLOCK_GROUP_SIZE, BLOCK_GROUP_MULTIPLE, BLOCK_SUB_GROUP_COUNT, BLOCK_SUB_GROUP_SIZE };

/* Only the first three have a result. A time is 0 until the event has ended, and `status` says which of the two it is.
 * The last two take an operand: a status, and where to leave both times at the event's end. */
enum event_action { EVENT_CREATE, EVENT_TEST, EVENT_TIME, EVENT_RETAIN, EVENT_RELEASE, EVENT_SET, EVENT_CAPTURE };

/* For a CPU these are among abi/cpu_imports.h, and for a GPU they go through abi/switchboard.h. The first returns a
 * negative CLK_ error, or else the event if one is wanted. */
SYSTEM_V int64_t clarion_enqueue(const struct child_request *request);
SYSTEM_V uint64_t clarion_default_queue(void);
SYSTEM_V unsigned clarion_query_block(enum block_query query, uint64_t block, const struct child_range *range);
SYSTEM_V uint64_t clarion_act_on_event(enum event_action action, uint64_t event, int status, uint64_t *times);

#endif
