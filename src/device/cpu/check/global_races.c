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

/* A visit is an access to some bytes of a word, in one integer so that it stays in a register. It is 0 for none. */
enum {
    VISIT_BYTES = 0xf,
    VISIT_BITS_SHIFT = 4,    /* enum access_bits */
    VISIT_HARMLESS = 1 << 8, /* a write of the value that was there, or that several have written */
    VISIT_SITE_SHIFT = 9,    /* its distance from the kernel, whose image holds it; 0 if that is too far */
    VISIT_ITEM_SHIFT = 28,   /* the work-item's number, with its group's in the upper bits */
    SITE_RANGE = 1 << (VISIT_ITEM_SHIFT - VISIT_SITE_SHIFT),
    VISIT_WRITES = ACCESS_WRITES << VISIT_BITS_SHIFT,
    VISIT_ATOMIC = ACCESS_ATOMIC << VISIT_BITS_SHIFT,
    VISIT_BITS = 0xf << VISIT_BITS_SHIFT,
};

/* The lock makes one step of comparing a value, writing it and noting that, so work-items that all write the same are
 * never taken for rivals. Without it, the worst outcome is to miss a race whose halves are nanoseconds apart. */
struct watched_page {
    _Atomic bool is_locked;
    struct word {
        _Atomic uint64_t write, read;
    } words[SHADOW_PAGE_BYTES / WORD_BYTES];
};

static inline uint64_t visit_by(const struct checked_thread *thread, uint32_t item)
{
    return (thread->group_number << thread->checked->item_bits | item) << VISIT_ITEM_SHIFT;
}

static inline uint64_t racer_of(const struct checked_launch *checked, uint64_t visit)
{
    return visit >> checked->racer_shift;
}

static bool needs_watching(const struct checked_launch *checked, const struct bounds *bounds, uint32_t index)
{
    return checked->parameters[index].kind == ARGUMENT_BUFFER && bounds->size && !(bounds->origin & ORIGIN_READ_ONLY);
}

void begin_watching(struct checked_launch *checked, struct bounds *arguments)
{
    const struct launch *range = &checked->launch.range;
    checked->item_bits = 64 - (unsigned)__builtin_clzll(2 * size_product(range->local_size) - 1) - 1;
    bool uses_groups = checked->metadata->flags & KERNEL_USES_GROUPS;
    checked->racer_shift = VISIT_ITEM_SHIFT + (uses_groups ? checked->item_bits : 0);
    uint64_t groups = size_product(range->group_count), bytes = 0;
    uint64_t racers = uses_groups ? groups : groups << checked->item_bits;
    if (groups >> (64 - VISIT_ITEM_SHIFT - checked->item_bits))
        return;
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
        checked->have_used_atomics ? &checked->have_used_atomics[racer_of(checked, visit_by(thread, item))] : NULL;
    if (has_used && !*has_used)
        *has_used = true;
}

static inline bool is_same_racer(const struct checked_launch *checked, uint64_t a, uint64_t b)
{
    return racer_of(checked, a ^ b) == 0;
}

/* OpenCL C 1.x has no atomic load or store, so a volatile one counts as that. Two that have both used an atomic get the
 * benefit of the doubt. */
static inline bool conflict(const struct checked_launch *checked, uint64_t earlier, uint64_t now)
{
    const unsigned atomic = (ACCESS_ATOMIC | ACCESS_VOLATILE | ACCESS_MAY_BE_STALE) << VISIT_BITS_SHIFT;
    return earlier & now & VISIT_BYTES && !is_same_racer(checked, earlier, now) &&
           !(earlier & atomic && now & atomic) &&
           !(checked->have_used_atomics[racer_of(checked, earlier)] &&
             checked->have_used_atomics[racer_of(checked, now)]);
}

static inline void put(_Atomic uint64_t *place, uint64_t visit)
{
    atomic_store_explicit(place, visit, memory_order_relaxed);
}

/* What replaces the kept visit. */
static inline uint64_t joined(const struct checked_launch *checked, uint64_t kept, uint64_t now)
{
    bool continues = !((kept ^ now) & VISIT_BITS) && is_same_racer(checked, kept, now);
    return continues ? now | (kept & VISIT_BYTES) : now;
}

/* These return the visit that this one races with, or 0. */

static inline __attribute__((always_inline)) uint64_t add_visit(const struct checked_launch *checked, struct word *word,
                                                                uint64_t now)
{
    uint64_t write = word->write, read = word->read;
    bool is_contested = conflict(checked, write, now);
    if (!(now & VISIT_WRITES)) {
        if (is_contested && !(write & VISIT_HARMLESS))
            return write;
        if (!read || is_same_racer(checked, read, now))
            put(&word->read, joined(checked, read, now));
    } else if (now & VISIT_HARMLESS) {
        if (is_contested || !write)
            put(&word->write, write ? write | VISIT_HARMLESS : now);
    } else {
        if (is_contested || conflict(checked, read, now))
            return is_contested ? write : read;
        /* A counter that one group clears races with the others' atomics, even after that group's own. Among
         * atomics the first will do, and then cores need not fight over this word too. */
        if (!(now & VISIT_ATOMIC) || !write || (write & VISIT_ATOMIC && now & ~write & VISIT_BYTES))
            put(&word->write, joined(checked, write, now));
    }
    return 0;
}

/* For bytes within one word. The write happens here too, for the next writer to compare with. */
static inline __attribute__((always_inline)) uint64_t visit_word(const struct checked_launch *checked,
                                                                 struct watched_page *page, uint64_t now, char *memory,
                                                                 const char *value, size_t count)
{
    size_t offset = (uintptr_t)memory % SHADOW_PAGE_BYTES;
    now |= ((1U << count) - 1) << offset % WORD_BYTES;
    if ((now & (VISIT_WRITES | VISIT_ATOMIC)) == VISIT_WRITES && (!value || !memcmp(value, memory, count)))
        now |= VISIT_HARMLESS;
    uint64_t rival = add_visit(checked, &page->words[offset / WORD_BYTES], now);
    if (value && !rival)
        memmove(memory, value, count);
    return rival;
}

/* For bytes within one page. */
static inline uint64_t visit_page(struct checked_thread *thread, uint64_t now, char *memory, const char *value,
                                  size_t size)
{
    struct checked_launch *checked = thread->checked;
    struct shadow_page *shadow = shadow_page_at(&checked->watched, &thread->watched_pages, (uintptr_t)memory);
    if (!shadow)
        return 0;
    struct watched_page *page = (struct watched_page *)shadow->notes;
    const struct word *first = &page->words[(uintptr_t)memory % SHADOW_PAGE_BYTES / WORD_BYTES];
    bool writes_again = (uintptr_t)memory % WORD_BYTES + size <= WORD_BYTES &&
                        (first->write & VISIT_BYTES) == VISIT_BYTES && is_same_racer(checked, first->write, now);
    bool locks = value && !writes_again;
    while (locks && atomic_exchange_explicit(&page->is_locked, true, memory_order_acquire))
        os_thread_yield();
    uint64_t rival = 0;
    for (size_t done = 0, count; done < size && !rival; done += count) {
        count = min_size(size - done, WORD_BYTES - (uintptr_t)(memory + done) % WORD_BYTES);
        const char *part = value ? value + done : NULL;
        rival = count == WORD_BYTES ? visit_word(checked, page, now, memory + done, part, WORD_BYTES)
                                    : visit_word(checked, page, now, memory + done, part, count);
    }
    if (locks)
        atomic_store_explicit(&page->is_locked, false, memory_order_release);
    return rival;
}

static void report(const struct checked_thread *thread, const struct access *access, uint64_t rival)
{
    const struct checked_launch *checked = thread->checked;
    ptrdiff_t place = (ptrdiff_t)(rival >> VISIT_SITE_SHIFT & (SITE_RANGE - 1));
    const char *site = (const char *)checked->kernel + (place - SITE_RANGE / 2) * (ptrdiff_t)alignof(struct check_site);
    uint64_t number = rival >> VISIT_ITEM_SHIFT;
    struct access earlier = {.site = place ? (const struct check_site *)site : NULL,
                             .item = (uint32_t)(number % ((uint64_t)1 << checked->item_bits)),
                             .bits = (unsigned)((rival & VISIT_BITS) >> VISIT_BITS_SHIFT)};
    report_global_race(thread, access, number >> checked->item_bits, &earlier);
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
    const char *value = access->value;
    uint64_t place =
        ((uintptr_t)access->site - (uintptr_t)checked->kernel + SITE_RANGE / 2 * alignof(struct check_site)) /
        alignof(struct check_site);
    uint64_t now = visit_by(thread, access->item) | (place < SITE_RANGE ? place : 0) << VISIT_SITE_SHIFT |
                   (access->bits << VISIT_BITS_SHIFT & VISIT_BITS);
    for (size_t done = 0, count; done < access->bytes; done += count) {
        count = min_size(access->bytes - done, SHADOW_PAGE_BYTES - (uintptr_t)(memory + done) % SHADOW_PAGE_BYTES);
        uint64_t rival = visit_page(thread, now, memory + done, value ? value + done : NULL, count);
        if (rival) {
            report(thread, access, rival);
            return false;
        }
    }
    if (access->bits & (ACCESS_ATOMIC | ACCESS_VOLATILE))
        note_atomic(thread, access->item);
    return true;
}
