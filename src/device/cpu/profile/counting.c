#include "device/cpu/profile/counting.h"

#include "device/cpu/loader.h"
#include "device/cpu/shadow.h"
#include "device/cpu/stack.h"
#include "device/cpu/tiling.h"
#include "device/observer.h"
#include "os/clock.h"
#include "os/thread.h"
#include "util/environment.h"
#include "util/lock.h"
#include "util/numbers.h"

#include <stdlib.h>

enum { BITS = 64, GRAIN_ITEMS = 256, PAUSE_NANOSECONDS = 100000 };

#define SECOND ((uint64_t)1000000000)
#define LONGEST_REHEARSAL (120 * SECOND)
#define LONGEST_REPEATED_REHEARSAL (SECOND / 4)
#define USUAL_DATA_BYTES ((uint64_t)4 << 30)

struct page_use {
    _Atomic uint64_t read[SHADOW_PAGE_BYTES / BITS], written[SHADOW_PAGE_BYTES / BITS]; /* a bit for each byte */
    struct lock saving;
    char *_Atomic before; /* the page as it was, from its first write on */
};

struct rehearsal {
    const struct cpu_kernel *kernel;
    struct launch_work launch;
    struct shadow pages;
    _Atomic uint64_t single_operations, double_operations;
    uint64_t start;
    _Atomic uint64_t groups_done;
    _Atomic bool has_failed;
};

struct rehearsing_thread {
    struct rehearsal *rehearsal;
    struct memory_range stack; /* once it is known */
    struct recent_pages recent;
    uint64_t single_operations, double_operations;
};

static _Thread_local struct rehearsing_thread *this_thread;

/* It reads beyond the buffer, as far as the page goes. */
__attribute__((no_sanitize("address", "thread"))) static void copy_page(char *to, const volatile uint64_t *page)
{
    for (size_t index = 0; index < SHADOW_PAGE_BYTES / sizeof *page; index++)
        ((uint64_t *)to)[index] = page[index];
}

static bool save_page(struct shadow_page *page)
{
    struct page_use *use = (struct page_use *)page->notes;
    lock_acquire(&use->saving);
    char *copy = use->before ? NULL : malloc(SHADOW_PAGE_BYTES);
    if (copy) {
        copy_page(copy, (const uint64_t *)page->start);
        use->before = copy;
    }
    lock_release(&use->saving);
    return use->before != NULL;
}

static inline bool mark(uintptr_t address, uint64_t bytes, bool writes)
{
    struct rehearsing_thread *thread = this_thread;
    if (!thread->stack.size)
        thread->stack = kernel_stack();
    if (address - (uintptr_t)thread->stack.start <
        thread->stack.size) /* local or private memory, through a generic pointer */
        return true;
    while (bytes) {
        struct shadow_page *page = shadow_page_at(&thread->rehearsal->pages, &thread->recent, address);
        struct page_use *use = page ? (struct page_use *)page->notes : NULL;
        if (!use || (writes && !use->before && !save_page(page))) {
            thread->rehearsal->has_failed = true;
            return false;
        }
        uint64_t count = min_size(bytes, BITS - address % BITS), bits = UINT64_MAX >> (BITS - count) << address % BITS;
        _Atomic uint64_t *word = &(writes ? use->written : use->read)[address % SHADOW_PAGE_BYTES / BITS];
        if (~atomic_load_explicit(word, memory_order_relaxed) & bits)
            atomic_fetch_or_explicit(word, bits, memory_order_relaxed);
        address += count;
        bytes -= count;
    }
    return !atomic_load_explicit(&thread->rehearsal->has_failed, memory_order_relaxed);
}

/* A kernel calls these three: see abi/cpu_imports.h. */

__attribute__((used)) uint32_t clarion_count_read(uint64_t address, uint64_t bytes)
{
    return mark(address, bytes, false);
}

__attribute__((used)) uint32_t clarion_count_write(uint64_t address, uint64_t bytes)
{
    return mark(address, bytes, true);
}

__attribute__((used)) void clarion_count_operations(uint64_t singles, uint64_t doubles)
{
    this_thread->single_operations += singles;
    this_thread->double_operations += doubles;
}

static bool would_take_too_long(const struct rehearsal *rehearsal)
{
    uint64_t time = clock_nanoseconds() - rehearsal->start;
    return time > 2 * SECOND &&
           (double)time / (double)rehearsal->groups_done * (double)size_product(rehearsal->launch.range.group_count) >
               LONGEST_REHEARSAL;
}

static void rehearse_groups(void *data, size_t first, size_t end)
{
    struct rehearsal *rehearsal = data;
    struct rehearsing_thread *thread = this_thread = calloc(1, sizeof *thread);
    if (!thread) {
        rehearsal->has_failed = true;
        return;
    }
    thread->rehearsal = rehearsal;
    for (size_t group = first; group < end && !rehearsal->has_failed; group++) {
        thread->stack.size = 0;
        bool has_run = run_groups(rehearsal->kernel, &rehearsal->launch, group, group + 1);
        rehearsal->groups_done++;
        if (!has_run || would_take_too_long(rehearsal))
            rehearsal->has_failed = true;
    }
    rehearsal->single_operations += thread->single_operations;
    rehearsal->double_operations += thread->double_operations;
    this_thread = NULL;
    free(thread);
}

static void undo_and_add_up(const struct shadow_page *page, struct launch_counts *counts)
{
    const struct page_use *use = (const struct page_use *)page->notes;
    char *memory = (char *)page->start, *before = use->before;
    for (size_t index = 0; index < ARRAY_LENGTH(use->read); index++) {
        counts->bytes_read += (uint64_t)__builtin_popcountll(use->read[index]);
        counts->bytes_written += (uint64_t)__builtin_popcountll(use->written[index]);
        for (uint64_t bits = use->written[index]; bits; bits &= bits - 1) {
            size_t at = index * BITS + (size_t)__builtin_ctzll(bits);
            memory[at] = before[at];
        }
    }
    free(before);
}

static void run_rehearsal(struct pool *pool, const struct work *work, struct rehearsal *rehearsal)
{
    const struct launch *range = &rehearsal->launch.range;
    if (!shadow_open(&rehearsal->pages, sizeof(struct page_use), USUAL_DATA_BYTES, UINT64_MAX))
        return;
    pool_run(pool, work, size_product(range->group_count), divide_up(GRAIN_ITEMS, size_product(range->local_size)),
             rehearse_groups, rehearsal);
    struct launch_counts counts = {0, 0, rehearsal->single_operations, rehearsal->double_operations};
    for (size_t index = 0; index < rehearsal->pages.bucket_count; index++)
        for (const struct shadow_page *page = rehearsal->pages.buckets[index]; page; page = page->next)
            undo_and_add_up(page, &counts);
    shadow_close(&rehearsal->pages);
    if (!rehearsal->has_failed)
        observer->counted(rehearsal->launch.command, counts);
}

static void rehearse(struct pool *pool, const struct work *work)
{
    struct rehearsal rehearsal = {.launch = *(const struct launch_work *)work->details};
    const struct cpu_variant *variant = rehearsal.launch.code;
    struct kernel_request request = variant->base.request;
    request.variant.count = true;
    request.variant.keeps_lines = false;
    request.variant.width = 1;
    struct text log = {0};
    struct loaded_kernel *loaded = kernel_load(&request, &log);
    text_free(&log);
    if (!loaded)
        return;
    rehearsal.kernel = loaded->kernel;
    fit_launch(&rehearsal.launch, loaded->kernel, &module_kernels(request.module)[rehearsal.launch.kernel_index],
               pool_size(pool));
    rehearsal.start = clock_nanoseconds();
    run_rehearsal(pool, work, &rehearsal);
    if (clock_nanoseconds() - rehearsal.start > LONGEST_REPEATED_REHEARSAL)
        variant->loaded->is_slow_to_count = true;
    kernel_unload(loaded);
}

/* A kernel that prints or waits does what cannot be undone. Of the others' launches, the 1st, 4th, 16th and so on. */
static bool has_its_turn(const struct launch_work *launch)
{
    const struct cpu_variant *variant = launch->code;
    uint64_t number = ++variant->loaded->launch_count;
    return !launch->prints && !variant->loaded->kernel->keeps_order && !variant->base.request.variant.check &&
           !variant->base.request.variant.debug && !variant->loaded->is_slow_to_count && is_power_of_two(number) &&
           __builtin_ctzll(number) % 2 == 0;
}

static bool is_asked_for;

static void read_setting(void)
{
    is_asked_for = environment_flag("CLARION_PROFILE_COUNTS", false);
}

bool counts_launches(void)
{
    static struct os_once once;
    os_once(&once, read_setting);
    return is_asked_for;
}

/* A rehearsal runs alone, or it would undo what another launch adds to a counter that they share. */
static _Atomic bool is_taken;
static _Atomic unsigned running_launches;

void counting_before_launch(struct pool *pool, const struct work *work)
{
    bool rehearses = has_its_turn(work->details);
    while (atomic_exchange(&is_taken, true))
        clock_sleep(PAUSE_NANOSECONDS);
    while (rehearses && running_launches)
        clock_sleep(PAUSE_NANOSECONDS);
    if (rehearses)
        rehearse(pool, work);
    running_launches++;
    is_taken = false;
}

void counting_after_launch(void)
{
    running_launches--;
}
