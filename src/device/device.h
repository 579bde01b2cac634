/* What the core asks of a device, and what a device tells the core. A device trusts its input. */
#ifndef CLARION_DEVICE_DEVICE_H
#define CLARION_DEVICE_DEVICE_H

#include "device/launch.h"

#include <CL/cl_ext.h>
#include <stdbool.h>

/* Rows of bytes in slices. Plain bytes are one row. */
struct region {
    size_t row_bytes, rows, slices;
};

/* Where a region lies. */
struct placement {
    char *start;
    size_t row_pitch, slice_pitch;
};

static inline size_t region_size(const struct region *region)
{
    return region->row_bytes * region->rows * region->slices;
}

static inline bool has_gaps(const struct placement *placement, const struct region *region)
{
    return (region->rows > 1 && placement->row_pitch != region->row_bytes) ||
           (region->slices > 1 && placement->slice_pitch != region->row_bytes * region->rows);
}

/* Rows and slices that follow each other without gaps. */
static inline struct placement packed(const char *start, struct region region)
{
    return (struct placement){(char *)start, region.row_bytes, region.row_bytes * region.rows};
}

static inline char *byte_at(const struct placement *placement, size_t column, size_t row, size_t slice)
{
    return placement->start + slice * placement->slice_pitch + row * placement->row_pitch + column;
}

/* From the first byte to just past the last. */
static inline size_t placed_size(const struct placement *placement, const struct region *region)
{
    return (size_t)(byte_at(placement, region->row_bytes, region->rows - 1, region->slices - 1) - placement->start);
}

struct copy_work {
    struct placement to, from;
    struct region region;
};

#define MAX_PATTERN_SIZE 128

struct fill_work {
    struct placement to;
    struct region region;
    size_t pattern_size; /* a power of two that divides row_bytes */
    char pattern[MAX_PATTERN_SIZE];
};

/* A function of the host. It receives the address of this structure, which may begin a larger one. */
struct call_work {
    void (*function)(struct call_work *call);
};

/* What a device keeps about a sequence, until its steps change or go. It begins the device's own structure. */
struct sequence_memo {
    void (*release)(struct sequence_memo *memo);
};

/* Other work, to be done in this order until some fails. It stays unchanged, and no call of the core is made for it. */
struct sequence_work {
    struct work *const *steps; /* of which any may be NULL */
    size_t count;
    struct sequence_memo *_Atomic *memo; /* which starts as NULL */
};

/* Each kind says what a work's details are. */
enum work_kind {
    WORK_NONE,     /* nothing: the command only orders others, and may never reach a device */
    WORK_COPY,     /* struct copy_work */
    WORK_FILL,     /* struct fill_work */
    WORK_CALL,     /* struct call_work; for the CPU only */
    WORK_ERRAND,   /* the core's own, which no device sees */
    WORK_LAUNCH,   /* struct launch_work */
    WORK_SEQUENCE, /* struct sequence_work; for a device that has command buffers */
};

/* A device's view of a command. */
struct work {
    enum work_kind kind;
    bool must_gather; /* see work_gather */
    void *details;
    void *sequence;    /* its queue, or on a GPU its stream */
    struct work *next; /* the device's own, from submit until work_finished */

    /* For a GPU only. */
    cl_int failure; /* the stream's own: an error to end with, in its turn, instead of running */
    bool is_timed;
    bool is_observed;       /* the application can tell when it ends, so that must not wait for later work */
    _Atomic bool is_urgent; /* something waits for its end, and no thread may be helping */
    void *state;
};

/* What a waiting thread may run without delaying itself. */
struct awaited {
    const struct work *work;
    const _Atomic cl_int *status; /* the wait is over once this is CL_COMPLETE or less */
    const void *sequence;         /* when not NULL, any of its work that is ready comes first */
};

/* The answers that differ between devices. */
struct device_description {
    cl_device_type type;
    char name[96];
    const char *vendor;
    cl_uint vendor_id;
    cl_uchar uuid[CL_UUID_SIZE_KHR];
    const struct target *target;
    const struct capabilities *capabilities;
    cl_uint compute_units;
    size_t max_group_size;
    size_t max_group_depth; /* in dimension 2 */
    cl_uint vector_bytes;
    cl_uint sub_group_size;
    cl_uint cache_line_size;
    cl_ulong cache_size;
    cl_ulong global_memory_size;
    cl_ulong max_allocation_size;
    cl_ulong local_memory_size;
};

struct device {
    const struct device_operations *operations;
    struct device_description description;
};

struct device_operations {
    /* Takes work whose dependencies are done, and sees that it finishes even if nobody waits. If the caller is about
     * to wait for it, the device may run it before returning. False when it lacks the resources to take it. */
    bool (*submit)(struct device *device, struct work *work, bool caller_waits);

    /* Lends the calling thread to what it waits for. Returns whether there was anything to do. */
    bool (*help)(struct device *device, const struct awaited *awaited);

    /* The module is an executable, and outlives the result. NULL when out of memory. */
    struct device_program *(*open_program)(const struct device *device, const struct module *module);
    void (*close_program)(struct device_program *program);

    /* Before a launch is submitted: compiles what it needs. A failure leaves its reason in the log, unless that is the
     * host's memory. */
    bool (*prepare_launch)(const struct device *device, struct launch_work *launch, struct text *log);

    /* In MHz. Slow to find, so not part of the description. */
    cl_uint (*clock_frequency)(const struct device *device);

    /* A device made of some of this one's compute units, or NULL when out of memory. A GPU lacks this. */
    struct device *(*partition)(const struct device *device, cl_uint first_unit, cl_uint unit_count);

    /* For the result of partition, once it has no work. Any thread may call it, the device's own too. */
    void (*destroy)(struct device *device);

    const struct gpu_operations *gpu; /* see device/gpu.h; NULL for the CPU */
};

/* NULL if the settings rule the device out, which it then says on standard error, or when out of memory. */
struct device *cpu_device_open(void);

/* From the core, for work that must gather, before it runs: brings the bytes that it uses to where it uses them.
 * Returns CL_COMPLETE or an error; or CL_QUEUED, if that would take a copy and the caller allows none. A caller may
 * allow them only when all that the work depends on has finished. */
cl_int work_gather(struct work *work, bool may_copy);

/* From the core: the allocation of shared virtual memory, in the work's context, that holds an address. */
struct memory_range work_shared_memory(const struct work *work, const void *address);

/* From the core: gives a line to the callback of the work's context. Hold no lock. */
__attribute__((format(printf, 2, 3))) void work_report(const struct work *work, const char *format, ...);

/* From the core, for a launch whose own work-items have ended. */
void work_awaits_children(struct work *work);

/* The core provides these too, for a device to call in this order, holding no lock. The first is left out by a device
 * that cannot tell. */
void work_started(struct work *work);

struct work_outcome {
    cl_int status;       /* CL_COMPLETE or an error */
    const char *reason;  /* of a failure, if the application is to hear of it */
    uint64_t start, end; /* for timed work, by clock_nanoseconds */
};

/* Commands that have nothing more to wait for. Starts as zeros. */
struct ready_commands {
    cl_event first;
    const struct device *device; /* whose work they waited for */
};

/* The work may be gone afterwards, and so may its device, unless that has more. */
void work_finished(struct work *work, const struct work_outcome *outcome, struct ready_commands *ready);

/* Submits them. A device that is idle may get one of its own back, and then owns it as if it had been submitted. */
struct work *work_advance(struct ready_commands ready, bool is_idle);

#endif
