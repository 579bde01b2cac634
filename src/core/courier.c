/* The errand that was started last has the turn, until it ends or has had it too long. While others wait for the turn,
 * an idle courier keeps the time. */
#include "core/courier.h"

#include "os/clock.h"
#include "os/process.h"
#include "os/thread.h"
#include "util/lock.h"

#include <limits.h>

#define TURN_NANOSECONDS 50000000

/* Errands are numbered from 1. */
static struct errands {
    struct lock lock;
    struct errand *first, *last;
    _Atomic uint64_t sent;
    uint64_t started;
    uint64_t passed; /* the latest that has given up the turn */
    uint64_t turn_start;
    uint64_t excused; /* nobody lingers for these again */
    unsigned couriers, idle_couriers, timekeepers, lingerers;
    _Atomic int calls, passes; /* what idle couriers and lingering threads sleep on */
} errands;

static uint64_t wait_limit_nanoseconds = TURN_NANOSECONDS;

/* The number of the errand that this thread is running, or 0. */
static _Thread_local uint64_t own_errand;

static void *run_courier(void *unused);

static void wake(_Atomic int *word, int thread_count)
{
    atomic_fetch_add(word, 1);
    futex_wake(word, thread_count);
}

static void sleep_unlocked(_Atomic int *word, uint64_t nanoseconds)
{
    int seen = atomic_load(word);
    lock_release(&errands.lock);
    futex_wait_for(word, seen, (long)nanoseconds);
    lock_acquire(&errands.lock);
}

static void call_idle_courier(void)
{
    if (errands.idle_couriers) {
        wake(&errands.calls, 1);
    } else if (os_thread_start(run_courier, NULL, NULL)) {
        errands.couriers++;
        errands.idle_couriers++;
    }
}

static void pass(uint64_t number)
{
    if (number <= errands.passed)
        return;
    errands.passed = number;
    if (errands.lingerers)
        wake(&errands.passes, INT_MAX);
}

static void run_first_errand(uint64_t now)
{
    struct errand errand = *errands.first;
    errands.first = errand.next;
    pass(errands.started);
    own_errand = ++errands.started;
    errands.turn_start = now;
    errands.idle_couriers--;
    if (errands.first && !errands.timekeepers)
        call_idle_courier();
    lock_release(&errands.lock);
    errand.function(errand.subject);
    lock_acquire(&errands.lock);
    errands.idle_couriers++;
    pass(own_errand);
    own_errand = 0;
}

static void *run_courier(__attribute__((unused)) void *unused)
{
    os_thread_set_name("clarion-call");
    lock_acquire(&errands.lock);
    uint64_t last_busy = clock_nanoseconds();
    for (uint64_t now = last_busy; errands.first || now - last_busy < THREAD_IDLE_NANOSECONDS;
         now = clock_nanoseconds()) {
        uint64_t turn_length = now - errands.turn_start;
        if (errands.first && (errands.passed == errands.started || turn_length >= TURN_NANOSECONDS)) {
            run_first_errand(now);
            last_busy = clock_nanoseconds();
        } else if (errands.first) {
            errands.timekeepers++;
            sleep_unlocked(&errands.calls, TURN_NANOSECONDS - turn_length);
            errands.timekeepers--;
        } else {
            sleep_unlocked(&errands.calls, THREAD_IDLE_NANOSECONDS - (now - last_busy));
        }
    }
    errands.couriers--;
    errands.idle_couriers--;
    lock_release(&errands.lock);
    return NULL;
}

bool courier_send(struct errand *errand, void (*function)(void *subject), void *subject)
{
    *errand = (struct errand){NULL, function, subject};
    lock_acquire(&errands.lock);
    if (!errands.first || !errands.idle_couriers)
        call_idle_courier();
    bool has_courier = errands.couriers;
    if (has_courier) {
        *(errands.first ? &errands.last->next : &errands.first) = errand;
        errands.last = errand;
        errands.sent++;
    }
    lock_release(&errands.lock);
    return has_courier;
}

void courier_send_or_run(struct errand *errand, void (*function)(void *subject), void *subject)
{
    if (!courier_send(errand, function, subject))
        function(subject);
}

uint64_t courier_count(void)
{
    return atomic_load(&errands.sent);
}

void courier_linger(uint64_t count)
{
    if (!count || own_errand)
        return;
    lock_acquire(&errands.lock);
    errands.lingerers++;
    for (uint64_t start = clock_nanoseconds(); count > errands.passed && count > errands.excused;) {
        uint64_t waited = clock_nanoseconds() - start;
        if (waited < wait_limit_nanoseconds) {
            sleep_unlocked(&errands.passes, wait_limit_nanoseconds - waited);
        } else {
            wait_limit_nanoseconds /= 2;
            errands.excused = count;
        }
    }
    errands.lingerers--;
    lock_release(&errands.lock);
}

void courier_linger_if_beyond(uint64_t count)
{
    if (courier_count() > count)
        courier_linger(courier_count());
}

void courier_step_aside(void)
{
    if (!own_errand)
        return;
    lock_acquire(&errands.lock);
    pass(own_errand);
    if (errands.first)
        call_idle_courier();
    lock_release(&errands.lock);
}

/* The parent runs the errands that were sent. The child's one thread may be in the middle of one. */
static void forget_errands(void)
{
    uint64_t sent = errands.sent;
    errands = (struct errands){.sent = sent, .started = sent, .passed = sent, .couriers = own_errand != 0};
}

__attribute__((constructor)) static void watch_forks(void)
{
    os_watch_forks(NULL, NULL, forget_errands);
}
