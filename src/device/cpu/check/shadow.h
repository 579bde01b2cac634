/* Notes about memory, for each page of it that a launch uses. Any number of threads may ask for them at once. */
#ifndef CLARION_DEVICE_CPU_CHECK_SHADOW_H
#define CLARION_DEVICE_CPU_CHECK_SHADOW_H

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SHADOW_PAGE_BYTES = 4096, SHADOW_RECENT_PAGES = 1024 };

struct shadow_page {
    struct shadow_page *next; /* in its bucket */
    uintptr_t start;
    alignas(max_align_t) char notes[]; /* They start as zeros. */
};

struct shadow {
    size_t note_bytes, bucket_count;
    struct shadow_page *_Atomic *buckets;
    _Atomic int64_t pages_left;
};

/* One thread's. It starts as zeros. */
struct recent_pages {
    struct shadow_page *pages[SHADOW_RECENT_PAGES];
};

/* For notes of this size on each page, about as much memory as `covered`, in at most `budget` bytes. False when out of
 * memory. */
bool shadow_open(struct shadow *shadow, size_t note_bytes, uint64_t covered, uint64_t budget);
void shadow_close(struct shadow *shadow);

/* These give NULL when there is no room for another page. */
struct shadow_page *shadow_find_or_add(struct shadow *shadow, uintptr_t start);

static inline struct shadow_page *shadow_page_at(struct shadow *shadow, struct recent_pages *recent, uintptr_t address)
{
    uintptr_t number = address / SHADOW_PAGE_BYTES, start = number * SHADOW_PAGE_BYTES;
    /* Buffers and rows often lie a large power of two apart. */
    struct shadow_page **page = &recent->pages[(number ^ number >> 10) % SHADOW_RECENT_PAGES];
    if (!*page || (*page)->start != start)
        *page = shadow_find_or_add(shadow, start);
    return *page;
}

#endif
