#include "device/cpu/profile/mirror.h"

#include "os/memory.h"
#include "util/numbers.h"

enum { BITS = 64, PAGE_BYTES = 4096, WINDOW_BYTES = 1 << 27, WINDOW_PAGES = WINDOW_BYTES / PAGE_BYTES };

/* Windows overlap, so that a small access always lies in one. */
enum { MARGIN_PAGES = 16, PAGES = WINDOW_PAGES + MARGIN_PAGES, ALL_BYTES = PAGES * PAGE_BYTES };

enum page_state { PAGE_READ = 1, PAGE_WRITTEN = 2 };

/* As a float it is 1, and as a double near 0.008: numbers on which builtins take their usual way. */
#define HARMLESS_WORD 0x3f8000003f800000

/* Of an aligned run of addresses. Only the parts in use take memory. */
struct mirror_window {
    char copies[ALL_BYTES];
    uint64_t bits[2][ALL_BYTES / BITS]; /* for each byte: whether it was read, and whether written */
    uint8_t states[PAGES];
    uintptr_t start;
};

static struct mirror_window *open_window(const struct mirror *mirror, uintptr_t start)
{
    struct mirror_window *window = os_pages_allocate(sizeof *window, PAGE_BYTES, OS_PAGES_SMALL | OS_PAGES_SPARSE);
    if (!window)
        return NULL;
    window->start = start;
    for (size_t i = 0; mirror->lacks_data && i < (MARGIN_PAGES + 1) * PAGE_BYTES / sizeof(uint64_t); i++)
        ((uint64_t *)window->copies)[i] = HARMLESS_WORD;
    return window;
}

static struct mirror_window *window_at(struct mirror *mirror, uintptr_t address)
{
    for (size_t tries = 0; tries < MIRROR_WINDOWS; tries++) {
        struct mirror_window **slot = &mirror->windows[(address / WINDOW_BYTES + tries) % MIRROR_WINDOWS];
        if (!*slot)
            return *slot = open_window(mirror, address - address % WINDOW_BYTES);
        if (address - (*slot)->start < WINDOW_BYTES)
            return *slot;
    }
    return NULL;
}

/* It reads beyond the buffer, as far as the page goes. */
__attribute__((no_sanitize("address", "thread"))) static void copy_page(char *to, const volatile uint64_t *page)
{
    for (size_t index = 0; index < PAGE_BYTES / sizeof *page; index++)
        ((uint64_t *)to)[index] = page[index];
}

static void set_bits(uint64_t *bits, size_t first, size_t end)
{
    for (size_t count; first < end; first += count) {
        count = min_size(end - first, BITS - first % BITS);
        bits[first / BITS] |= UINT64_MAX >> (BITS - count) << first % BITS;
    }
}

/* The next window is the true home of the margin's bytes, so there they may only be read, and only until it has its
 * own copy of them. */
static bool may_use_margin(struct mirror *mirror, uintptr_t address, size_t end, bool writes)
{
    const struct mirror_window *next = window_at(mirror, address + WINDOW_BYTES);
    for (size_t page = 0; next && !writes && page < MARGIN_PAGES; page++)
        writes = next->states[page] & PAGE_WRITTEN;
    return next && end <= ALL_BYTES && (!writes || mirror->lacks_data);
}

void *mirror_access(struct mirror *mirror, uintptr_t address, size_t bytes, bool writes)
{
    struct mirror_window *window = window_at(mirror, address);
    size_t first = address % WINDOW_BYTES, end = first + bytes;
    if (!window || bytes > WINDOW_BYTES || (end > WINDOW_BYTES && !may_use_margin(mirror, address, end, writes)))
        return NULL;
    set_bits(window->bits[writes], first, end);
    size_t first_page = first / PAGE_BYTES, last_page = (end - 1) / PAGE_BYTES;
    bool needs_copies = writes;
    for (size_t page = first_page; page <= last_page; page++)
        needs_copies |= window->states[page] >= PAGE_WRITTEN;
    for (size_t page = first_page; page <= last_page; page++) {
        if (needs_copies && !mirror->lacks_data && window->states[page] < PAGE_WRITTEN) {
            copy_page(window->copies + page * PAGE_BYTES, (const uint64_t *)(window->start + page * PAGE_BYTES));
            mirror->copied_bytes += PAGE_BYTES;
        }
        window->states[page] |= needs_copies ? PAGE_WRITTEN : PAGE_READ;
    }
    if (!mirror->lacks_data)
        return needs_copies ? window->copies + first : (void *)address;
    return bytes <= MARGIN_PAGES * PAGE_BYTES ? window->copies + (writes ? WINDOW_BYTES / 2 : 0) + first % PAGE_BYTES
                                              : NULL;
}

static void add_page(struct touched *touched, const uint64_t *bits, uintptr_t page, uintptr_t first, uintptr_t end)
{
    for (uintptr_t at = page; at < page + PAGE_BYTES && at < end; at += BITS, bits++) {
        if (!*bits || at + BITS <= first)
            continue;
        uint64_t word = *bits & (at < first ? UINT64_MAX << (first - at) : UINT64_MAX) &
                        (end - at < BITS ? UINT64_MAX >> (BITS - (end - at)) : UINT64_MAX);
        if (!word)
            continue;
        touched->bytes += (uint64_t)__builtin_popcountll(word);
        touched->first = min_size(touched->first, at + (size_t)__builtin_ctzll(word));
        touched->end = max_size(touched->end, at + BITS - (size_t)__builtin_clzll(word));
    }
}

struct touched mirror_touched(const struct mirror *mirror, uintptr_t first, uintptr_t end, bool writes)
{
    struct touched touched = {0, end, first};
    for (size_t slot = 0; slot < MIRROR_WINDOWS; slot++) {
        const struct mirror_window *window = mirror->windows[slot];
        for (size_t page = window && first > window->start ? (first - window->start) / PAGE_BYTES : 0;
             window && page < WINDOW_PAGES && window->start + page * PAGE_BYTES < end; page++)
            if (window->states[page] >= (writes ? PAGE_WRITTEN : PAGE_READ))
                add_page(&touched, &window->bits[writes][page * PAGE_BYTES / BITS], window->start + page * PAGE_BYTES,
                         first, end);
    }
    return touched;
}

void mirror_close(struct mirror *mirror)
{
    for (size_t slot = 0; slot < MIRROR_WINDOWS; slot++)
        if (mirror->windows[slot])
            os_pages_free(mirror->windows[slot], sizeof(struct mirror_window));
}
