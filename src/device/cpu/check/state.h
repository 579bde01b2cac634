/* What the files of this folder share during a checked launch. */
#ifndef CLARION_DEVICE_CPU_CHECK_STATE_H
#define CLARION_DEVICE_CPU_CHECK_STATE_H

#include "abi/check.h"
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
    unsigned granule;          /* while accesses are whole words, only each word's first history is kept */
};

/* A thread's state while it runs some groups, one at a time. */
struct checked_thread {
    struct checked_launch *checked;
    uint64_t group[3], group_size[3];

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
bool examine_access(struct checked_thread *thread, struct access *access);

/* races.c */

void declare_local_object(struct checked_thread *thread, struct span span);
void free_local_objects(struct checked_thread *thread);
void start_group(struct checked_thread *thread);
void note_synchronisation(struct checked_thread *thread, const struct check_site *site, uint32_t item,
                          enum synchronisation kind);
/* The access is within its object. */
bool is_free_of_races(struct checked_thread *thread, const struct access *access);

/* report.c: each of these stops the launch, and prints nothing if it has stopped already. */

bool stop_launch(struct checked_launch *checked, cl_int status);
void report_access(const struct checked_thread *thread, const struct access *access);
void report_race(const struct checked_thread *thread, const struct access *access, struct footprint earlier);
/* The other work-item is at another barrier, or has returned if that is null. */
void report_barrier(const struct checked_thread *thread, const struct check_site *barrier, uint32_t item,
                    const struct check_site *other_barrier, uint32_t other_item);

#endif
