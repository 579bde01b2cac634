/* Work that is ready goes on a list. A thread that waits for it takes it at once, while a worker lets it lie for a
 * moment, so that a small launch that is waited for stays on one core and involves no other thread.
 *
 * A worker is busy, searching (spinning, or about to wake) or asleep, and ends after a long sleep. While work is ready
 * and some worker is not busy, one is searching. */
#include "device/cpu/pool.h"

#include "device/cpu/shared_range.h"
#include "os/clock.h"
#include "os/memory.h"
#include "os/process.h"
#include "os/thread.h"
#include "util/lock.h"
#include "util/numbers.h"

#include <stdlib.h>

#define SEARCH_NANOSECONDS 150000
#define GLANCE_NANOSECONDS 5000 /* between a searcher's looks at the list, each of which costs the list's users */
#define HELP_SCAN_LIMIT 32      /* how far down the list a waiting thread looks */

struct pool {
    struct pool *next;
    pool_runner *runner;
    unsigned size;
    bool allows_help;
    struct cores cores;

    alignas(CACHE_LINE) struct lock lock;
    struct work *first_ready, *last_ready;
    _Atomic size_t posted, taken; /* how much work has ever joined and left the list */
    unsigned threads, searching, sleeping;
    bool is_helped; /* an application's thread took the latest work */
    bool is_stopping;
    _Atomic int wake_permits;

    alignas(CACHE_LINE) struct shared_range *_Atomic ranges; /* those with a free seat */
};

/* Whole work, or a seat at a shared range. */
struct task {
    struct work *work;
    struct shared_range *range;
    unsigned seat;
};

static struct lock all_pools_lock;
static struct pool *all_pools;

static void *run_worker(void *argument);

static bool start_worker(struct pool *pool)
{
    if (!os_thread_start(run_worker, pool, &pool->cores))
        return false;
    pool->threads++;
    pool->searching++;
    return true;
}

/* Releases the lock, after seeing to it that this many workers search, or as many as can. */
static void unlock_and_recruit(struct pool *pool, unsigned wanted)
{
    if (pool->first_ready && !wanted)
        wanted = 1;
    unsigned woken = wanted > pool->searching ? (unsigned)min_size(wanted - pool->searching, pool->sleeping) : 0;
    if (woken) {
        pool->sleeping -= woken;
        pool->searching += woken;
        atomic_fetch_add(&pool->wake_permits, (int)woken);
    }
    while (pool->searching < wanted && pool->threads < pool->size && start_worker(pool)) {
    }
    lock_release(&pool->lock);
    if (woken)
        futex_wake(&pool->wake_permits, (int)woken);
}

static size_t peek(const _Atomic size_t *counter)
{
    return atomic_load_explicit(counter, memory_order_relaxed);
}

static void count_one(_Atomic size_t *counter)
{
    atomic_store_explicit(counter, peek(counter) + 1, memory_order_relaxed);
}

static bool post(struct pool *pool, struct work *work)
{
    lock_acquire(&pool->lock);
    bool has_worker = pool->threads || start_worker(pool);
    if (has_worker) {
        work->next = NULL;
        *(pool->first_ready ? &pool->last_ready->next : &pool->first_ready) = work;
        pool->last_ready = work;
        count_one(&pool->posted);
    }
    unlock_and_recruit(pool, 0);
    return has_worker;
}

/* A worker, which awaits nothing, wants everything. */
static bool is_wanted(const struct work *work, const struct awaited *awaited)
{
    if (!awaited)
        return true;
    return (work == awaited->work || work->sequence == awaited->sequence) && *awaited->status > CL_COMPLETE;
}

static struct work *take_work(struct pool *pool, const struct awaited *awaited)
{
    struct work *previous = NULL, *work = pool->first_ready;
    for (int scanned = 0; work && scanned < HELP_SCAN_LIMIT; scanned++, previous = work, work = work->next) {
        if (!is_wanted(work, awaited))
            continue;
        *(previous ? &previous->next : &pool->first_ready) = work->next;
        if (work == pool->last_ready)
            pool->last_ready = previous;
        count_one(&pool->taken);
        pool->is_helped = awaited != NULL;
        return work;
    }
    return NULL;
}

static void close_range_to_guests(struct pool *pool, const struct shared_range *range)
{
    struct shared_range *other = atomic_load(&pool->ranges);
    if (other == range) {
        atomic_store(&pool->ranges, range->next);
        return;
    }
    while (other && other->next != range)
        other = other->next;
    if (other)
        other->next = range->next;
}

static struct task take_task(struct pool *pool, const struct awaited *awaited, bool may_take_work)
{
    for (struct shared_range *range = atomic_load(&pool->ranges); range; range = range->next) {
        if (!is_wanted(range->work, awaited))
            continue;
        unsigned seat = shared_range_take_seat(range, true);
        if (!range->free_seats)
            close_range_to_guests(pool, range);
        return (struct task){.range = range, .seat = seat};
    }
    return (struct task){.work = may_take_work ? take_work(pool, awaited) : NULL};
}

/* Goes on with whatever each work makes ready, for as long as this thread wants it or no other can have it. */
static void run_work(struct pool *pool, struct work *work, const struct awaited *awaited)
{
    do {
        struct ready_commands ready = {0};
        work_finished(work, &(struct work_outcome){.status = pool->runner(pool, work)}, &ready);
        work = work_advance(ready, true);
    } while (work && (is_wanted(work, awaited) || !post(pool, work)));
}

static bool run_task(struct pool *pool, struct task task, const struct awaited *awaited)
{
    if (task.range) {
        shared_range_work(task.range, task.seat);
        shared_range_leave(task.range);
    } else if (task.work) {
        run_work(pool, task.work, awaited);
    }
    return task.range || task.work;
}

enum search_result { FOUND_RANGE, FOUND_WORK, FOUND_NOTHING, OTHERS_TAKE_ALL };

static enum search_result search(const struct pool *pool)
{
    uint64_t start = clock_nanoseconds(), last_glance = start;
    size_t posted_at_start = peek(&pool->posted), posted = posted_at_start;
    if (peek(&pool->taken) < posted)
        return FOUND_WORK;
    while (!atomic_load_explicit(&pool->ranges, memory_order_relaxed)) {
        spin_pause();
        uint64_t now = clock_nanoseconds();
        if (now - last_glance < GLANCE_NANOSECONDS)
            continue;
        if (peek(&pool->taken) < posted)
            return FOUND_WORK;
        posted = peek(&pool->posted);
        if (now - start > SEARCH_NANOSECONDS)
            return posted == posted_at_start ? FOUND_NOTHING : OTHERS_TAKE_ALL;
        last_glance = now;
        os_thread_yield(); /* the thread that would make work may need this core */
    }
    return FOUND_RANGE;
}

static bool take_wake_permit(struct pool *pool)
{
    for (int permits = atomic_load(&pool->wake_permits); permits;)
        if (atomic_compare_exchange_weak(&pool->wake_permits, &permits, permits - 1))
            return true;
    return false;
}

/* The thread that wakes this one counts it as searching again. False, with the lock held, if none has for long. */
static bool unlock_and_sleep(struct pool *pool)
{
    pool->searching--;
    pool->sleeping++;
    lock_release(&pool->lock);
    for (uint64_t start = clock_nanoseconds(), slept = 0; slept < THREAD_IDLE_NANOSECONDS;
         slept = clock_nanoseconds() - start) {
        futex_wait_for(&pool->wake_permits, 0, (long)(THREAD_IDLE_NANOSECONDS - slept));
        if (take_wake_permit(pool))
            return true;
    }
    lock_acquire(&pool->lock);
    if (!take_wake_permit(pool)) {
        pool->sleeping--;
        return false;
    }
    lock_release(&pool->lock);
    return true;
}

/* Whether the workers that are awake leave no core for the thread that is helping them. */
static bool is_crowded(const struct pool *pool)
{
    return pool->is_helped && pool->size > 1 && pool->threads - pool->sleeping == pool->size;
}

/* Releases the lock, unless it returns false: the worker is then to end. */
static bool sleep_if_spare(struct pool *pool, bool is_spare)
{
    if ((is_spare || is_crowded(pool)) && !pool->first_ready && !pool->is_stopping)
        return unlock_and_sleep(pool);
    lock_release(&pool->lock);
    return true;
}

/* Returns an empty task, with the lock held, when the worker is to end. */
static struct task await_task(struct pool *pool)
{
    for (;;) {
        enum search_result found = search(pool);
        lock_acquire(&pool->lock);
        if (pool->is_stopping)
            return (struct task){0};
        struct task task = take_task(pool, NULL, found == FOUND_WORK);
        if (task.range || task.work) {
            pool->searching--;
            unlock_and_recruit(pool, 0);
            return task;
        }
        /* One searcher stays while others keep taking work, which spares them waking it for each. */
        if (!sleep_if_spare(pool, found == FOUND_NOTHING || (found == OTHERS_TAKE_ALL && pool->searching > 1)))
            return (struct task){0};
    }
}

static void *run_worker(void *argument)
{
    struct pool *pool = argument;
    os_thread_set_name("clarion");
    while (run_task(pool, await_task(pool), NULL)) {
        lock_acquire(&pool->lock);
        pool->searching++;
        if (!sleep_if_spare(pool, false))
            break;
    }
    bool is_last = --pool->threads == 0 && pool->is_stopping;
    lock_release(&pool->lock);
    if (is_last)
        os_aligned_free(pool);
    return NULL;
}

bool pool_submit(struct pool *pool, struct work *work, bool caller_waits)
{
    if (!caller_waits || !pool->allows_help)
        return post(pool, work);
    static const _Atomic cl_int over = CL_COMPLETE;
    run_work(pool, work, &(struct awaited){.status = &over});
    return true;
}

bool pool_help(struct pool *pool, const struct awaited *awaited)
{
    if (!pool->allows_help || (peek(&pool->posted) == peek(&pool->taken) && !atomic_load(&pool->ranges)))
        return false;
    lock_acquire(&pool->lock);
    struct task task = take_task(pool, awaited, true);
    lock_release(&pool->lock);
    return run_task(pool, task, awaited);
}

void pool_run(struct pool *pool, const struct work *work, size_t count, size_t grain, pool_chunk *chunk, void *data)
{
    unsigned seat_count = count > grain ? (unsigned)min_size(pool->size, divide_up(count, grain)) : 1;
    struct shared_range *range = seat_count > 1 ? shared_range_create(seat_count, count, grain, chunk, data) : NULL;
    if (!range) {
        chunk(data, 0, count);
        return;
    }
    range->work = work;
    unsigned seat = shared_range_take_seat(range, false);
    lock_acquire(&pool->lock);
    range->next = atomic_load(&pool->ranges);
    atomic_store(&pool->ranges, range);
    unlock_and_recruit(pool, seat_count - 1);

    shared_range_work(range, seat);

    lock_acquire(&pool->lock);
    close_range_to_guests(pool, range);
    lock_release(&pool->lock);
    shared_range_wait_for_guests(range);
    os_aligned_free(range);
}

struct pool *pool_create(unsigned size, const struct cores *cores, bool allows_help, pool_runner *runner)
{
    struct pool *pool = os_aligned_allocate(CACHE_LINE, sizeof *pool);
    if (!pool)
        return NULL;
    lock_acquire(&all_pools_lock);
    *pool =
        (struct pool){.next = all_pools, .runner = runner, .size = size, .allows_help = allows_help, .cores = *cores};
    all_pools = pool;
    lock_release(&all_pools_lock);
    return pool;
}

unsigned pool_size(const struct pool *pool)
{
    return pool->size;
}

/* The caller may be a worker, so nothing is joined: the last one to stop frees the pool. */
void pool_destroy(struct pool *pool)
{
    lock_acquire(&all_pools_lock);
    struct pool **link = &all_pools;
    while (*link != pool)
        link = &(*link)->next;
    *link = pool->next;
    lock_release(&all_pools_lock);

    lock_acquire(&pool->lock);
    pool->is_stopping = true;
    if (pool->threads)
        unlock_and_recruit(pool, pool->searching + pool->sleeping);
    else
        os_aligned_free(pool);
}

static void before_fork(void)
{
    lock_acquire(&all_pools_lock);
}

static void after_fork_in_parent(void)
{
    lock_release(&all_pools_lock);
}

/* The child has none of the threads, and forgets their work. It starts its own when it needs them. */
static void after_fork_in_child(void)
{
    for (struct pool *pool = all_pools; pool; pool = pool->next)
        *pool = (struct pool){.next = pool->next,
                              .runner = pool->runner,
                              .size = pool->size,
                              .allows_help = pool->allows_help,
                              .cores = pool->cores};
    lock_release(&all_pools_lock);
}

__attribute__((constructor)) static void watch_forks(void)
{
    os_watch_forks(before_fork, after_fork_in_parent, after_fork_in_child);
}
