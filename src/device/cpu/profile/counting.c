#include "device/cpu/profile/counting.h"

#include "device/cpu/loader.h"
#include "device/cpu/profile/rehearsal.h"
#include "device/observer.h"
#include "util/numbers.h"

#include <stdatomic.h>

enum { HOT_SHARE = 100, GROWTH_SHARE = 10, REHEARSAL_SHARE = 8, RECOUNT_FACTOR = 4 };

static _Atomic uint64_t kernel_nanoseconds, spent_nanoseconds;
static _Atomic bool is_rehearsing; /* One at a time bounds the memory, and lets the report take their time off waits. */

static struct counting_history *history_of(const struct launch_work *launch)
{
    return &((const struct cpu_variant *)launch->code)->loaded->counting;
}

/* Any kernel may prove slow and never run again, so a first launch is counted too. But half of the time is kept for
 * kernels that have proved slow. Later launches are counted only to see whether their work varies. */
static bool has_its_turn(const struct counting_history *history, uint64_t number, uint64_t items)
{
    uint64_t allowed = observer->counting_nanoseconds + kernel_nanoseconds / GROWTH_SHARE;
    bool is_hot = history->nanoseconds * HOT_SHARE > kernel_nanoseconds;
    if (history->is_uncountable)
        return false;
    if (items / 2 >= history->counted_items)
        return spent_nanoseconds < (is_hot ? allowed : allowed / 2);
    return is_hot && number >= RECOUNT_FACTOR * history->counted_launch && spent_nanoseconds < allowed / RECOUNT_FACTOR;
}

void counting_before_launch(const struct launch_work *launch)
{
    const struct variant *variant = &((const struct cpu_variant *)launch->code)->base.request.variant;
    struct counting_history *history = history_of(launch);
    uint64_t number = ++history->launches, items = size_product(launch->range.global_size);
    /* A kernel that is being checked may well crash without its checks. */
    bool is_due = observer->lacks_data || (!variant->check && !variant->debug && has_its_turn(history, number, items));
    if (!is_due || atomic_exchange(&is_rehearsing, true))
        return;
    struct launch_counts counts =
        rehearse(launch, observer->counting_nanoseconds / REHEARSAL_SHARE, observer->lacks_data);
    spent_nanoseconds += counts.end - counts.start;
    history->counted_launch = number;
    history->counted_items = max_size(history->counted_items, items);
    history->is_uncountable = counts.outcome != COUNTING_DONE;
    observer->counted(launch->command, counts);
    is_rehearsing = false;
}

void counting_after_launch(const struct launch_work *launch, uint64_t nanoseconds)
{
    history_of(launch)->nanoseconds += nanoseconds;
    kernel_nanoseconds += nanoseconds;
}
