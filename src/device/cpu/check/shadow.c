#include "device/cpu/check/shadow.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { FEWEST_BUCKETS = 251 };

bool shadow_open(struct shadow *shadow, size_t note_bytes, uint64_t covered, uint64_t budget)
{
    shadow->note_bytes = note_bytes;
    shadow->pages_left = (int64_t)(budget / (sizeof(struct shadow_page) + note_bytes));
    shadow->bucket_count = (covered / SHADOW_PAGE_BYTES / 4 + FEWEST_BUCKETS) | 1;
    shadow->buckets = calloc(shadow->bucket_count, sizeof *shadow->buckets);
    return shadow->buckets != NULL;
}

void shadow_close(struct shadow *shadow)
{
    for (size_t index = 0; shadow->buckets && index < shadow->bucket_count; index++) {
        for (struct shadow_page *page = shadow->buckets[index], *next; page; page = next) {
            next = page->next;
            free(page);
        }
    }
    free((void *)shadow->buckets);
}

struct shadow_page *shadow_find_or_add(struct shadow *shadow, uintptr_t start)
{
    struct shadow_page *_Atomic *bucket = &shadow->buckets[start / SHADOW_PAGE_BYTES % shadow->bucket_count];
    struct shadow_page *first = *bucket, *added = NULL;
    do {
        for (struct shadow_page *page = first; page; page = page->next) {
            if (page->start == start) {
                free(added);
                return page;
            }
        }
        if (!added && (shadow->pages_left <= 0 || !(added = calloc(1, sizeof *added + shadow->note_bytes))))
            return NULL;
        added->next = first;
        added->start = start;
    } while (!atomic_compare_exchange_weak(bucket, &first, added));
    shadow->pages_left--;
    return added;
}
