#include "device/cuda/keeper.h"

#include "device/cuda/memory.h"
#include "device/cuda/stream.h"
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
#define PATIENCE_AT_EXIT 2000000000

enum { AWAKE, NAPPING, ASLEEP, ENDED };

struct keeper {
    struct keeper *next;
    struct gpu *gpu;
    _Atomic int state;
    _Atomic bool has_news;
    _Atomic bool is_working; /* and so perhaps inside CUDA */
};

static struct keeper *_Atomic keepers;
static _Atomic bool is_exiting;
static _Thread_local const struct keeper *own_keeper;

static void *keep(void *argument);

/* The state is AWAKE, and the keeper has no thread. */
static bool start_thread(struct keeper *keeper)
{
    if (os_thread_start(keep, keeper, NULL))
        return true;
    keeper->state = ENDED;
    return false;
}

void keeper_notify(struct gpu *gpu, bool is_urgent)
{
    struct keeper *keeper = gpu->keeper;
    if (!keeper->has_news)
        keeper->has_news = true;
    int state = is_urgent || keeper->state >= ASLEEP ? atomic_exchange(&keeper->state, AWAKE) : AWAKE;
    if (state == ENDED)
        start_thread(keeper);
    else if (state != AWAKE)
        futex_wake(&keeper->state, 1);
}

struct round {
    bool has_moved, is_busy, is_urgent;
};

static struct round tend_streams(const struct gpu *gpu)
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
static void *keep(void *argument)
{
    struct keeper *keeper = argument;
    os_thread_set_name("clarion-gpu");
    own_keeper = keeper;
    uint64_t last_busy = clock_nanoseconds(), last_movement = last_busy;
    for (keeper->is_working = true; !is_exiting; keeper->is_working = true) {
        uint64_t now = clock_nanoseconds();
        bool was_woken =
            atomic_exchange(&keeper->state, now - last_busy > IDLE_TIME_TO_SLEEP ? ASLEEP : NAPPING) == AWAKE;
        bool has_news = atomic_exchange(&keeper->has_news, false);
        struct round round = tend_streams(keeper->gpu);
        if (has_news || round.is_busy)
            last_busy = now;
        if (was_woken || round.has_moved)
            last_movement = now;
        if (garbage_amount(keeper->gpu) > (now - last_busy > IDLE_TIME_TO_COLLECT ? GARBAGE_NONE : GARBAGE_SOME))
            garbage_collect(keeper->gpu);
        keeper->is_working = false;
        if (now - last_busy > THREAD_IDLE_NANOSECONDS &&
            atomic_compare_exchange_strong(&keeper->state, &(int){ASLEEP}, ENDED))
            return NULL;
        if (now - last_busy > IDLE_TIME_TO_SLEEP)
            futex_wait_for(&keeper->state, ASLEEP, THREAD_IDLE_NANOSECONDS);
        else if (!round.has_moved)
            futex_wait_for(&keeper->state, NAPPING, (long)nap_length(round.is_urgent, now - last_movement));
    }
    keeper->is_working = false;
    return NULL;
}

/* It runs before the handler that CUDA registered as it started, which pulls down what the keepers use. */
static void stop_keepers(void)
{
    is_exiting = true;
    uint64_t deadline = clock_nanoseconds() + PATIENCE_AT_EXIT;
    for (const struct keeper *keeper = keepers; keeper && !cuda_is_forked(); keeper = keeper->next)
        while (keeper->is_working && keeper != own_keeper && clock_nanoseconds() < deadline)
            clock_sleep(100000);
}

bool keeper_hurry_all(const struct gpu *gpu)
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

bool keeper_stand_in(void)
{
    if (!is_exiting && !own_keeper)
        return false;
    for (const struct keeper *keeper = keepers; keeper; keeper = keeper->next)
        tend_streams(keeper->gpu);
    return true;
}

bool keeper_start(struct gpu *gpu)
{
    struct keeper *keeper = gpu->keeper = calloc(1, sizeof *keeper);
    if (!keeper)
        return false;
    keeper->gpu = gpu;
    if (atexit(stop_keepers) != 0 || !start_thread(keeper)) {
        free(keeper);
        return false;
    }
    keeper->next = keepers;
    while (!atomic_compare_exchange_weak(&keepers, &keeper->next, keeper)) {
    }
    return true;
}
