/* How a kernel on a GPU makes the calls of abi/enqueue.h: it leaves them in the host's memory, where a thread of the
 * driver answers. Calls are numbered, and call n has mailbox n % MAILBOX_COUNT to itself until it has its answer. Both
 * C and OpenCL C include this file. */
#ifndef CLARION_ABI_SWITCHBOARD_H
#define CLARION_ABI_SWITCHBOARD_H

#include "abi/enqueue.h"

#define MAILBOX_COUNT 256
#define MAILBOX_WORDS 62

/* The caller fills it and sets the flag. The driver empties it and clears the flag. A long call takes several turns. */
struct mailbox {
    uint64_t is_full, result;
    uint64_t words[MAILBOX_WORDS];
};

enum driver_function { CALL_ENQUEUE, CALL_QUERY_BLOCK, CALL_ACT_ON_EVENT };

/* The first words of a call. An enqueue's wait list, local sizes and captures follow, in that order. */
struct driver_call {
    uint64_t word_count; /* of the whole */
    uint64_t handle;     /* of the queue or the event */
    uint64_t block, times;
    unsigned function, question; /* the second is a block_query or an event_action */
    unsigned has_range, has_wait_list, wait_count, wants_event;
    int status;
    struct child_range range;
};

struct block_shape {
    unsigned local_count, capture_bytes;
};

/* In the GPU's own memory. A block_shape for each block of the program follows. */
struct switchboard {
    uint64_t mailboxes; /* their address */
    uint64_t default_queue;
    uint64_t call_count;
    uint64_t ended_calls[MAILBOX_COUNT]; /* at each mailbox */
};

#endif
