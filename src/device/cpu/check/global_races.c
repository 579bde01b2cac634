/* Races on global memory. Nothing but atomics can order one group's accesses against another's, so any two that meet
 * are a race, whichever ran first. Each word keeps its last write and its first read. */
#include "device/cpu/check/state.h"
#include "os/thread.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 4 };

#define MOST_SHADOW_BYTES ((uint64_t)2 << 30)

/* An earlier access to some bytes of a word, or none if there are no bytes. */
struct visit {
    int32_t site; /* as a distance from the kernel, whose image holds it */
    uint32_t item;
    uint64_t group : 55, bytes : 4, bits : 4;
    uint64_t is_harmless : 1; /* a write of the value that was there, or that several have written */
};

struct watched_page {
    _Atomic bool is_locked;
    struct word {
        struct visit write, read;
    } words[SHADOW_PAGE_BYTES / WORD_BYTES];
};

static bool uses_groups(const struct checked_launch *checked)
{
    return checked->metadata->flags & KERNEL_USES_GROUPS;
}

static uint64_t racer_of(const struct checked_launch *checked, uint64_t group, uint32_t item)
{
    return uses_groups(checked) ? group : group * size_product(checked->launch.range.local_size) + item;
}

static bool needs_watching(const struct checked_launch *checked, const struct bounds *bounds, uint32_t index)
{
    return checked->parameters[index].kind == ARGUMENT_BUFFER && bounds->size && !(bounds->origin & ORIGIN_READ_ONLY);
}

void begin_watching(struct checked_launch *checked, struct bounds *arguments)
{
    uint64_t racers = racer_of(checked, size_product(checked->launch.range.group_count), 0), bytes = 0;
    for (uint32_t index = 0; index < checked->metadata->argument_count; index++)
        bytes += needs_watching(checked, &arguments[index], index) ? arguments[index].size : 0;
    if (!bytes || racers < 2 || !environment_flag("CLARION_CHECK_GROUP_RACES", true) ||
        !shadow_open(&checked->watched, sizeof(struct watched_page), min_size(bytes, MOST_SHADOW_BYTES),
                     MOST_SHADOW_BYTES) ||
        !(checked->have_used_atomics = calloc(racers, sizeof *checked->have_used_atomics)))
        return;
    for (uint32_t index = 0; index < checked->metadata->argument_count; index++)
        arguments[index].origin |= needs_watching(checked, &arguments[index], index) ? ORIGIN_WATCHED : 0;
}

void end_watching(struct checked_launch *checked)
{
    shadow_close(&checked->watched);
    free((void *)checked->have_used_atomics);
}

void note_atomic(const struct checked_thread *thread, uint32_t item)
{
    const struct checked_launch *checked = thread->checked;
    _Atomic bool *has_used =
        checked->have_used_atomics ? &checked->have_used_atomics[racer_of(checked, thread->group_number, item)] : NULL;
    if (has_used && !*has_used)
        *has_used = true;
}

static bool is_same_racer(const struct checked_launch *checked, const struct visit *a, const struct visit *b)
{
    return a->group == b->group && (a->item == b->item || uses_groups(checked));
}

/* OpenCL C 1.x has no atomic load or store, so a volatile one counts as that. Two that have both used an atomic get the
 * benefit of the doubt. */
static bool conflict(const struct checked_launch *checked, const struct visit *earlier, const struct visit *now)
{
    const unsigned atomic = ACCESS_ATOMIC | ACCESS_VOLATILE | ACCESS_MAY_BE_STALE;
    return earlier->bytes & now->bytes && !is_same_racer(checked, earlier, now) &&
           !(earlier->bits & atomic && now->bits & atomic) &&
           !(checked->have_used_atomics[racer_of(checked, earlier->group, earlier->item)] &&
             checked->have_used_atomics[racer_of(checked, now->group, now->item)]);
}

static void keep(const struct checked_launch *checked, struct visit *kept, struct visit now)
{
    if (kept->bits == now.bits && is_same_racer(checked, kept, &now))
        now.bytes = (now.bytes | kept->bytes) & 0xf;
    *kept = now;
}

/* Returns the visit that this one races with, or null. */
static const struct visit *add_visit(const struct checked_launch *checked, struct word *word, struct visit now)
{
    bool is_contested = conflict(checked, &word->write, &now);
    if (!(now.bits & ACCESS_WRITES)) {
        if (is_contested && !word->write.is_harmless)
            return &word->write;
        if (!word->read.bytes || is_same_racer(checked, &word->read, &now))
            keep(checked, &word->read, now);
    } else if (now.is_harmless) {
        if (is_contested)
            word->write.is_harmless = true;
        else if (!word->write.bytes)
            word->write = now;
    } else {
        if (is_contested || conflict(checked, &word->read, &now))
            return is_contested ? &word->write : &word->read;
        /* A counter that one group clears races with the others' atomics, even after that group's own. */
        if (!(now.bits & ACCESS_ATOMIC) || !word->write.bytes || word->write.bits & ACCESS_ATOMIC)
            keep(checked, &word->write, now);
    }
    return NULL;
}

/* For bytes within the page, whose lock is held. The write happens here too, for the next writer to compare with. */
static const struct visit *visit_bytes(const struct checked_launch *checked, struct watched_page *page,
                                       struct visit now, char *memory, const char *value, size_t size)
{
    for (size_t done = 0, count; done < size; done += count) {
        size_t offset = (uintptr_t)(memory + done) % SHADOW_PAGE_BYTES;
        count = min_size(size - done, WORD_BYTES - offset % WORD_BYTES);
        now.bytes = ((1U << count) - 1) << offset % WORD_BYTES & 0xf;
        now.is_harmless = now.bits & ACCESS_WRITES && !(now.bits & ACCESS_ATOMIC) &&
                          (!value || !memcmp(value + done, memory + done, count));
        const struct visit *rival = add_visit(checked, &page->words[offset / WORD_BYTES], now);
        if (rival)
            return rival;
    }
    if (value)
        memmove(memory, value, size);
    return NULL;
}

static char *start_of_argument(const struct checked_launch *checked, uint32_t index)
{
    char *pointer;
    memcpy((void *)&pointer, checked->launch.arguments + checked->parameters[index].offset, sizeof pointer);
    return pointer - checked->argument_bounds[index].offset;
}

bool is_free_of_global_races(struct checked_thread *thread, const struct access *access)
{
    struct checked_launch *checked = thread->checked;
    char *memory = start_of_argument(checked, access->bounds.origin & ORIGIN_INDEX) + access->bounds.offset;
    const char *value = access->value, *kernel = (const char *)checked->kernel;
    struct visit now = {(int32_t)((const char *)access->site - kernel),
                        access->item,
                        thread->group_number & UINT64_MAX >> 9,
                        0,
                        access->bits & 0xf,
                        0};
    for (size_t done = 0, count; done < access->bytes; done += count) {
        count = min_size(access->bytes - done, SHADOW_PAGE_BYTES - (uintptr_t)(memory + done) % SHADOW_PAGE_BYTES);
        struct shadow_page *shadow =
            shadow_page_at(&checked->watched, &thread->watched_pages, (uintptr_t)(memory + done));
        if (!shadow)
            continue;
        struct watched_page *page = (struct watched_page *)shadow->notes;
        while (atomic_exchange_explicit(&page->is_locked, true, memory_order_acquire))
            os_thread_yield();
        const struct visit *found = visit_bytes(checked, page, now, memory + done, value ? value + done : NULL, count);
        struct visit rival = found ? *found : now;
        atomic_store_explicit(&page->is_locked, false, memory_order_release);
        if (found) {
            struct access earlier = {
                .site = (const struct check_site *)(kernel + rival.site), .item = rival.item, .bits = rival.bits};
            report_global_race(thread, access, rival.group, &earlier);
            return false;
        }
    }
    if (access->bits & (ACCESS_ATOMIC | ACCESS_VOLATILE))
        note_atomic(thread, access->item);
    return true;
}
