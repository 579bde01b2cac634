/* Where a memory object's bytes are valid, in a context that has a GPU. Each GPU gets a copy of the whole object when
 * a command there first needs one. Ranges are tracked apart, so devices may work on different sub-buffers at once. If
 * the context's first GPU shares the host's memory, it has no copy, and counts as the host.
 *
 * The rest of the driver names bytes by their address on the host, even while those pages have never been touched. */
#ifndef CLARION_CORE_RESIDENCE_H
#define CLARION_CORE_RESIDENCE_H

#include "core/area.h"
#include "core/memory.h"

enum use_flag {
    USE_READS = 1 << 0,      /* it needs the bytes, perhaps only to leave some of them as they are */
    USE_WRITES = 1 << 1,     /* other copies become stale */
    USE_KEEPS_HOST = 1 << 2, /* but not the host's, from which it takes what it writes */
    USE_ON_HOST = 1 << 3,    /* rather than on the queue's device */
};

/* With no flags, a use only keeps the object alive. */
struct memory_use {
    cl_mem memory;
    const char *start;
    size_t size;
    unsigned flags;
};

static inline struct memory_use use_of_whole(cl_mem memory, unsigned flags)
{
    return (struct memory_use){memory, memory->bytes, memory->size, flags};
}

static inline struct memory_use use_of_area(cl_mem memory, struct area area, unsigned flags)
{
    if (flags & USE_WRITES && has_gaps(&area.placement, &area.region))
        flags |= USE_READS;
    return (struct memory_use){memory, area.placement.start, placed_size(&area.placement, &area.region), flags};
}

/* For an object that is no view. One without bytes may get them here. False when out of memory. */
bool residence_create(cl_mem memory);
void residence_destroy(cl_mem memory);

/* The address on the device of one of the object's bytes. NULL when the device has no room for the object. */
char *residence_address(cl_mem memory, cl_device_id device, char *byte);

/* Prepares for a use by a command on the device, which has its copy. Returns what work_gather does. */
cl_int residence_claim(const struct memory_use *use, cl_device_id device, bool may_copy);

/* NULL if they would not hear of every change to the object. */
struct second_copies *residence_second_copies(cl_mem memory);

/* Before that many bytes are mapped: pins the host's copy, if that is likely to pay. */
void residence_expect_map(cl_mem memory, size_t size);

/* Gives a new object its contents, by a copy that ends in its bytes on the host. False when there is no room. */
bool memory_initialise(cl_mem memory, struct copy_work copy);

#endif
