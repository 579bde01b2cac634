/* Every read, write and copy, of buffers, images or shared memory, is a copy of a region between two sides. */
#ifndef CLARION_API_TRANSFER_H
#define CLARION_API_TRANSFER_H

#include "api/memory.h"

struct side {
    cl_mem memory; /* NULL for the application's own memory */
    struct placement placement;
};

static inline struct region plain_bytes(size_t size)
{
    return (struct region){size, 1, 1};
}

/* These two make a side whose rows and slices follow each other without gaps. */
bool host_side(struct call *call, const void *pointer, struct region region, const char *argument, struct side *side);

/* The buffer must have been checked. Fails unless the region fits after the offset. */
bool buffer_side(struct call *call, cl_mem buffer, size_t offset, struct region region, const char *argument,
                 struct side *side);

/* Gives a side the pitches that the application asked for, where 0 means no gaps. The prefix is that of the arguments'
 * names. */
bool set_pitches(struct call *call, struct side *side, struct region region, size_t row_pitch, size_t slice_pitch,
                 const char *prefix);

/* Fails with CL_MEM_COPY_OVERLAP if the sides share a byte. */
bool check_apart(struct call *call, struct side to, struct side from, struct region region);

/* A pattern that the calls which fill bytes take, for a range of that start and size. */
bool check_pattern(struct call *call, const void *pattern, size_t pattern_size, size_t start, size_t size);

bool enqueue_copy(struct call *call, const struct enqueue *enqueue, cl_command_type type, struct side to,
                  struct side from, struct region region);
bool enqueue_fill(struct call *call, const struct enqueue *enqueue, cl_command_type type, struct side to,
                  struct region region, const void *pattern, size_t pattern_size);

/* Copies between an object and the host, if the object's flags allow it. The type says which way. */
bool enqueue_host_copy(struct call *call, const struct enqueue *enqueue, cl_command_type type, struct side object,
                       struct side host, struct region region);

#endif
