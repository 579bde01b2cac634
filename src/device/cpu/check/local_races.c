/* What work-items owe each other: all reach each barrier, and between two barriers none touches local memory that
 * another writes. Each byte keeps its last writes and two reads, so a race shows in whatever order its halves run. */
#include "device/cpu/check/state.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 4 };

_Static_assert(MAX_WORK_GROUP_SIZE <= 1 << 12, "a footprint has 12 bits for its work-item");

struct history {
    struct footprint write, atomic_write, reads[2];
};

static bool make_room(struct checked_thread *thread, uint32_t count)
{
    if (count <= thread->local_count)
        return true;
    struct local_object *locals = realloc(thread->locals, count * sizeof *locals);
    if (!locals)
        return false;
    memset(locals + thread->local_count, 0, (count - thread->local_count) * sizeof *locals);
    thread->locals = locals;
    thread->local_count = count;
    return true;
}

static void forget_writes(const struct local_object *object)
{
    if (object->marks)
        memset(object->marks, mark_of_origin(object->span.origin), object->span.size);
}

/* Each work-item declares each object before it looks whether the launch has stopped. */
void declare_local_object(struct checked_thread *thread, struct span span)
{
    uint32_t index = span.origin & ORIGIN_INDEX;
    struct local_object *object = make_room(thread, index + 1) ? &thread->locals[index] : NULL;
    if (object && !object->histories) {
        *object = (struct local_object){span, calloc(span.size + WORD_BYTES, sizeof(struct history)),
                                        malloc(span.size + 1), WORD_BYTES};
        forget_writes(object);
    }
    if (object && object->histories && object->marks)
        object->span = span;
    else
        stop_launch(thread->checked, CL_OUT_OF_HOST_MEMORY);
}

void free_local_objects(struct checked_thread *thread)
{
    for (uint32_t index = 0; index < thread->local_count; index++) {
        free(thread->locals[index].histories);
        free(thread->locals[index].marks);
    }
    free(thread->locals);
}

void start_group(struct checked_thread *thread)
{
    thread->last_barrier = ++thread->now;
    thread->waiting_count = thread->returned_count = 0;
    for (uint32_t index = 0; index < thread->local_count; index++)
        forget_writes(&thread->locals[index]);
}

static void reach_barrier(struct checked_thread *thread, const struct check_site *site, uint32_t item)
{
    if (thread->returned_count)
        report_barrier(thread, site, item, NULL, thread->returned_item);
    else if (thread->waiting_count && site != thread->waiting_site)
        report_barrier(thread, thread->waiting_site, thread->waiting_item, site, item);
    if (!thread->waiting_count++) {
        thread->waiting_site = site;
        thread->waiting_item = item;
    }
    if (thread->waiting_count == size_product(thread->group_size)) {
        thread->last_barrier = ++thread->now;
        thread->waiting_count = 0;
    }
}

static void reach_end(struct checked_thread *thread, uint32_t item)
{
    if (thread->waiting_count)
        report_barrier(thread, thread->waiting_site, thread->waiting_item, NULL, item);
    if (!thread->returned_count++)
        thread->returned_item = item;
}

void note_synchronisation(struct checked_thread *thread, const struct check_site *site, uint32_t item,
                          enum synchronisation kind)
{
    switch (kind) {
    case SYNC_BARRIER: reach_barrier(thread, site, item); break;
    case SYNC_RETURN: reach_end(thread, item); break;
    case SYNC_ATOMIC:
        thread->last_atomics[item] = ++thread->now;
        note_atomic(thread, item);
        break;
    case SYNC_SUB_GROUP_BARRIER:
        thread->last_sub_group_barriers[item / thread->checked->sub_group_size] = ++thread->now;
        break;
    }
}

/* Whether the earlier access surely comes before what this work-item does now. Two work-items that have both used an
 * atomic since then get the benefit of the doubt. */
static inline bool is_settled(const struct checked_thread *thread, struct footprint earlier, uint32_t item)
{
    if (earlier.time < thread->last_barrier || earlier.item == item)
        return true;
    if (thread->now == earlier.time)
        return false;
    uint32_t lanes = thread->checked->sub_group_size;
    if (earlier.item / lanes == item / lanes && thread->last_sub_group_barriers[item / lanes] > earlier.time)
        return true;
    return thread->last_atomics[earlier.item] > earlier.time && thread->last_atomics[item] > earlier.time;
}

/* OpenCL C 1.x has no atomic load, so a volatile one counts as that. */
static inline bool conflicts(const struct checked_thread *thread, struct footprint earlier, struct footprint access)
{
    const unsigned atomic = ACCESS_ATOMIC | ACCESS_VOLATILE;
    return !is_settled(thread, earlier, access.item) && !(earlier.bits & atomic && access.bits & atomic);
}

/* These return the access that this one races with, or null. */

static const struct footprint *add_read(const struct checked_thread *thread, struct history *history,
                                        struct footprint read)
{
    if (conflicts(thread, history->write, read) && !history->write.is_unanimous)
        return &history->write;
    if (conflicts(thread, history->atomic_write, read))
        return &history->atomic_write;
    history->reads[!is_settled(thread, history->reads[0], read.item)] = read;
    return NULL;
}

/* Work-items may all write one value, and read it back. */
static const struct footprint *add_write(const struct checked_thread *thread, struct history *history,
                                         struct footprint write, bool changes_value)
{
    bool is_contested = conflicts(thread, history->write, write);
    if (!changes_value && history->write.time >= thread->last_barrier) {
        if (is_contested)
            history->write.is_unanimous = true;
        if (is_contested || history->write.is_unanimous)
            return NULL;
    }
    if (is_contested)
        return &history->write;
    if (conflicts(thread, history->atomic_write, write))
        return &history->atomic_write;
    for (size_t index = 0; index < 2; index++)
        if (conflicts(thread, history->reads[index], write))
            return &history->reads[index];
    *(write.bits & ACCESS_ATOMIC ? &history->atomic_write : &history->write) = write;
    return NULL;
}

static void keep_each_byte(struct local_object *object)
{
    for (uint64_t offset = 0; offset < object->span.size; offset++)
        object->histories[offset] = object->histories[offset / WORD_BYTES * WORD_BYTES];
    object->granule = 1;
}

bool is_free_of_races(struct checked_thread *thread, const struct access *access)
{
    struct local_object *object = &thread->locals[access->bounds.origin & ORIGIN_INDEX];
    uint64_t offset = access->bounds.offset;
    if (object->granule > 1 && (offset | access->bytes) % WORD_BYTES)
        keep_each_byte(object);
    uint32_t bits = access->bits & ACCESS_MAY_BE_STALE ? access->bits | ACCESS_VOLATILE : access->bits;
    struct footprint footprint = {access->site, thread->now & 0xffffffffffff, access->item & 0xfff, bits & 7, 0};
    bool writes = access->bits & ACCESS_WRITES;
    char *memory = (char *)(uintptr_t)object->span.start + offset;
    bool changes_value =
        access->bits & ACCESS_ATOMIC || (access->value && memcmp(access->value, memory, access->bytes) != 0);
    for (uint64_t end = offset + access->bytes; offset < end; offset += object->granule) {
        struct history *history = &object->histories[offset];
        const struct footprint *rival =
            writes ? add_write(thread, history, footprint, changes_value) : add_read(thread, history, footprint);
        if (rival) {
            report_race(thread, access, *rival);
            return false;
        }
    }
    /* A sub-group's lanes all come here before any of them writes, and the next must find this value. */
    if (access->value)
        memmove(memory, access->value, access->bytes);
    return true;
}
