/* What the files of this folder share during a checked launch. */
#ifndef CLARION_DEVICE_CPU_CHECK_STATE_H
#define CLARION_DEVICE_CPU_CHECK_STATE_H

#include "abi/check.h"
#include "device/cpu/check/shadow.h"
#include "device/device.h"

enum { REMEMBERED_POINTERS = 512, REMEMBERED_MAPPINGS = 8 };

struct span {
    uint64_t start, size;
    uint32_t origin;
};

struct checked_launch {
    struct checker checker;
    const struct work *work;
    struct launch_work launch; /* whose arguments end with a struct check_block */
    const struct cpu_kernel *kernel;
    const struct kernel_metadata *metadata;
    const char *name;
    uint32_t sub_group_size;
    struct span variables;
    const struct argument_metadata *parameters;
    const struct bounds *argument_bounds;
    bool reports_unwritten;

    /* Groups race with each other, or else work-items do, in a kernel that uses no groups. */
    struct shadow watched;
    unsigned item_bits, racer_shift; /* of a visit: see global_races.c */
    _Atomic bool *have_used_atomics; /* by each of those; NULL if no memory is watched */

    cl_int status; /* set by the thread that stops the launch */
};

struct access {
    const struct check_site *site;
    uint32_t item, bits;
    const void *value;
    uint64_t bytes;
    struct bounds bounds;
};

/* An earlier access to local memory, or none if the site is null. */
struct footprint {
    const struct check_site *site;
    uint64_t time : 48, item : 12, bits : 3;
    uint64_t is_unanimous : 1; /* several work-items have written this same value */
};

struct local_object {
    struct span span;
    struct history *histories; /* one for each byte */
    uint8_t *marks;            /* likewise: see abi/check.h */
    unsigned granule;          /* while accesses are whole words, only each word's first history is kept */
};

struct unwritten_use {
    const struct check_site *site; /* null if there is none */
    uint32_t item, mark;
    enum use use;
};

/* A thread's state while it runs some groups, one at a time. */
struct checked_thread {
    struct checked_launch *checked;
    uint64_t group_number, group[3], group_size[3];
    struct recent_pages watched_pages;
    struct unwritten_use unwritten; /* the group's first, until it is reported */

    struct local_object *locals; /* by origin index */
    uint32_t local_count;

    /* Time moves on at each synchronisation. */
    uint64_t now, last_barrier;
    uint64_t *last_sub_group_barriers, *last_atomics; /* by sub-group, and by work-item */
    uint32_t waiting_count, waiting_item;
    const struct check_site *waiting_site;
    uint32_t returned_count, returned_item;

    struct remembered_pointer {
        uint64_t slot, pointer;
        struct bounds bounds;
    } pointers[REMEMBERED_POINTERS];
    struct span last_shared, mappings[REMEMBERED_MAPPINGS];
    unsigned mapping_count;
};

/* memory.c */

/* For a buffer argument, or any pointer in memory. */
struct bounds bounds_in_span(struct span span, uint64_t address);
struct span shared_span_at(const struct checked_launch *checked, uint64_t address);
void remember_pointer(struct checked_thread *thread, struct remembered_pointer pointer);
struct bounds recall_pointer(struct checked_thread *thread, uint64_t slot, uint64_t pointer);
/* Returns a verdict. */
uint64_t examine_access(struct checked_thread *thread, struct access *access);

/* local_races.c */

void declare_local_object(struct checked_thread *thread, struct span span);
void free_local_objects(struct checked_thread *thread);
void start_group(struct checked_thread *thread);
void note_synchronisation(struct checked_thread *thread, const struct check_site *site, uint32_t item,
                          enum synchronisation kind);
/* The access is within its object. */
bool is_free_of_races(struct checked_thread *thread, const struct access *access);

/* global_races.c */

/* Marks the buffers among the arguments that need watching, as far as there is memory for that. */
void begin_watching(struct checked_launch *checked, struct bounds *arguments);
void end_watching(struct checked_launch *checked);
void note_atomic(const struct checked_thread *thread, uint32_t item);
/* The access is within a watched buffer. */
bool is_free_of_global_races(struct checked_thread *thread, const struct access *access);

/* launch.c */

void find_group(const struct launch *range, uint64_t number, uint64_t group[3], uint64_t size[3]);

/* report.c: each of these stops the launch, and prints nothing if it has stopped already. */

bool stop_launch(struct checked_launch *checked, cl_int status);
void report_access(const struct checked_thread *thread, const struct access *access);
void report_race(const struct checked_thread *thread, const struct access *access, struct footprint earlier);
void report_global_race(const struct checked_thread *thread, const struct access *access, uint64_t earlier_group,
                        const struct access *earlier);
void report_unwritten(const struct checked_thread *thread);
/* The other work-item is at another barrier, or has returned if that is null. */
void report_barrier(const struct checked_thread *thread, const struct check_site *barrier, uint32_t item,
                    const struct check_site *other_barrier, uint32_t other_item);

#endif
