#include "device/gpu/poller.h"

#include "device/gpu/memory.h"
#include "device/gpu/stream.h"
#include "os/clock.h"
#include "os/thread.h"
#include "util/numbers.h"

#include <stdlib.h>

/* Times are in nanoseconds. */
#define SHORTEST_NAP 10000
#define LONGEST_URGENT_NAP 1000000
#define USUAL_NAP 10000000  /* each look contends with the threads that launch */
#define URGENT_NAP_SHARE 32 /* of the time since something moved */
#define IDLE_TIME_TO_COLLECT 10000000
#define IDLE_TIME_TO_SLEEP 100000000
#define LONGEST_WAIT_AT_EXIT 2000000000

enum { AWAKE, NAPPING, ASLEEP, ENDED };

struct poller {
    struct poller *next;
    struct gpu *gpu;
    _Atomic int state;
    _Atomic bool has_news;
    _Atomic bool is_working; /* and so perhaps inside the backend */
};

static struct poller *_Atomic pollers;
static _Atomic bool is_exiting;
static _Thread_local const struct poller *own_poller;

static void *poll_streams(void *argument);

/* The state is AWAKE, and the poller has no thread. */
static bool start_thread(struct poller *poller)
{
    if (os_thread_start(poll_streams, poller, NULL))
        return true;
    poller->state = ENDED;
    return false;
}

void poller_notify(struct gpu *gpu, bool is_urgent)
{
    struct poller *poller = gpu->poller;
    if (!poller->has_news)
        poller->has_news = true;
    int state = is_urgent || poller->state >= ASLEEP ? atomic_exchange(&poller->state, AWAKE) : AWAKE;
    if (state == ENDED)
        start_thread(poller);
    else if (state != AWAKE)
        futex_wake(&poller->state, 1);
}

struct round {
    bool has_moved, is_busy, is_urgent;
};

static struct round tend_streams(struct gpu *gpu)
{
    struct round round = {0};
    for (struct stream *stream = gpu->streams; stream; stream = stream->next) {
        if (!stream->first)
            continue;
        round.is_busy = true;
        round.is_urgent |= stream->is_urgent;
        round.has_moved |= !stream->waiters && stream_tend(stream);
    }
    return round;
}

static uint64_t nap_length(bool is_urgent, uint64_t since_movement)
{
    uint64_t length = SHORTEST_NAP + since_movement / URGENT_NAP_SHARE;
    return is_urgent ? min_size(length, LONGEST_URGENT_NAP) : USUAL_NAP;
}

/* The state is set before each look, so that whatever the look misses has changed the state, and the wait ends at once.
 */
static void *poll_streams(void *argument)
{
    struct poller *poller = argument;
    os_thread_set_name("clarion-gpu");
    own_poller = poller;
    uint64_t last_busy = clock_nanoseconds(), last_movement = last_busy;
    for (poller->is_working = true; !is_exiting; poller->is_working = true) {
        uint64_t now = clock_nanoseconds();
        bool was_woken =
            atomic_exchange(&poller->state, now - last_busy > IDLE_TIME_TO_SLEEP ? ASLEEP : NAPPING) == AWAKE;
        bool has_news = atomic_exchange(&poller->has_news, false);
        struct round round = tend_streams(poller->gpu);
        if (has_news || round.is_busy)
            last_busy = now;
        if (was_woken || round.has_moved)
            last_movement = now;
        if (garbage_amount(poller->gpu) > (now - last_busy > IDLE_TIME_TO_COLLECT ? GARBAGE_NONE : GARBAGE_SOME))
            garbage_collect(poller->gpu);
        poller->is_working = false;
        if (now - last_busy > THREAD_IDLE_NANOSECONDS &&
            atomic_compare_exchange_strong(&poller->state, &(int){ASLEEP}, ENDED))
            return NULL;
        if (now - last_busy > IDLE_TIME_TO_SLEEP)
            futex_wait_for(&poller->state, ASLEEP, THREAD_IDLE_NANOSECONDS);
        else if (!round.has_moved)
            futex_wait_for(&poller->state, NAPPING, (long)nap_length(round.is_urgent, now - last_movement));
    }
    poller->is_working = false;
    return NULL;
}

/* It runs before any handler that the maker's driver registered as it started, which pulls down what the pollers use.
 */
static void stop_pollers(void)
{
    is_exiting = true;
    uint64_t deadline = clock_nanoseconds() + LONGEST_WAIT_AT_EXIT;
    for (const struct poller *poller = pollers; poller && !gpus_are_forked(); poller = poller->next)
        while (poller->is_working && poller != own_poller && clock_nanoseconds() < deadline)
            clock_sleep(100000);
}

bool poller_hurry_all(struct gpu *gpu)
{
    bool is_busy = false;
    for (struct stream *stream = gpu->streams; stream; stream = stream->next) {
        if (stream->first) {
            is_busy = true;
            stream_hurry(stream);
        }
    }
    return is_busy;
}

bool poller_stand_in(void)
{
    if (!is_exiting && !own_poller)
        return false;
    for (const struct poller *poller = pollers; poller; poller = poller->next)
        tend_streams(poller->gpu);
    return true;
}

bool poller_start(struct gpu *gpu)
{
    struct poller *poller = gpu->poller = calloc(1, sizeof *poller);
    if (!poller)
        return false;
    poller->gpu = gpu;
    if (atexit(stop_pollers) != 0 || !start_thread(poller)) {
        free(poller);
        return false;
    }
    poller->next = pollers;
    while (!atomic_compare_exchange_weak(&pollers, &poller->next, poller)) {
    }
    return true;
}
