/* A thread of its own stops each of those that are being sampled for a moment, and takes the sample in its place. */
#include "os/sampler.h"

#include "os/clock.h"
#include "os/thread.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <windows.h>

enum { FIRST_INTERVAL_NANOSECONDS = 500000, ROUNDS_BEFORE_SLOWING = 16384, MOST_THREADS = 1024, CACHE_LINE_BYTES = 64 };

enum state { FREE, IDLE, SAMPLED, BEING_STOPPED };

static struct slot {
    alignas(CACHE_LINE_BYTES) _Atomic enum state state;
    HANDLE thread;
    os_sample_taker *taker;
    void *data;
} slots[MOST_THREADS];

static _Thread_local struct slot *own_slot;
static _Atomic bool is_running, is_wanted;
static struct os_farewell farewell;

static bool sample_thread(struct slot *slot, uint32_t weight)
{
    if (slot->state != SAMPLED || !atomic_compare_exchange_strong(&slot->state, &(enum state){SAMPLED}, BEING_STOPPED))
        return false;
    CONTEXT context = {.ContextFlags = CONTEXT_CONTROL};
    if (SuspendThread(slot->thread) != (DWORD)-1) {
        bool is_known = GetThreadContext(slot->thread, &context);
        ResumeThread(slot->thread);
        if (is_known)
            slot->taker(slot->data, context.Rip, weight);
    }
    slot->state = SAMPLED;
    return true;
}

static void *sample_threads(void *unused)
{
    static unsigned rounds;
    static uint32_t weight = 1;
    os_thread_set_name("clarion-sampler");
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_HIGHEST); /* Kernels keep every core busy. */
    for (uint64_t last_use = clock_nanoseconds(); clock_nanoseconds() - last_use < THREAD_IDLE_NANOSECONDS;) {
        clock_sleep((uint64_t)FIRST_INTERVAL_NANOSECONDS * weight);
        bool has_sampled = false;
        for (unsigned index = 0; index < MOST_THREADS && slots[index].thread; index++)
            has_sampled |= sample_thread(&slots[index], weight);
        if (has_sampled || atomic_exchange(&is_wanted, false))
            last_use = clock_nanoseconds();
        if (has_sampled && ++rounds % ROUNDS_BEFORE_SLOWING == 0)
            weight *= 2;
    }
    is_running = false;
    return unused;
}

/* The handle's number stays, to show that the slot has been used. */
static void free_slot(void *argument)
{
    struct slot *slot = argument;
    CloseHandle(slot->thread);
    slot->state = FREE;
    own_slot = NULL;
}

static void create_farewell(void)
{
    farewell = os_farewell_create(free_slot);
}

static struct slot *claim_slot(void)
{
    static struct os_once once;
    os_once(&once, create_farewell);
    HANDLE thread = OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, FALSE, GetCurrentThreadId());
    if (!thread)
        return NULL;
    for (struct slot *slot = slots; slot < slots + MOST_THREADS; slot++)
        if (atomic_compare_exchange_strong(&slot->state, &(enum state){FREE}, IDLE)) {
            slot->thread = thread;
            os_farewell_request(farewell, slot);
            return slot;
        }
    CloseHandle(thread);
    return NULL;
}

void os_sampling_begin(os_sample_taker *taker, void *data)
{
    if (!own_slot && !(own_slot = claim_slot()))
        return;
    own_slot->taker = taker;
    own_slot->data = data;
    own_slot->state = SAMPLED;
    if (!is_wanted)
        is_wanted = true;
    if (!is_running && !atomic_exchange(&is_running, true))
        os_thread_start(sample_threads, NULL, NULL);
}

void os_sampling_end(void)
{
    while (own_slot && !atomic_compare_exchange_strong(&own_slot->state, &(enum state){SAMPLED}, IDLE))
        os_thread_yield();
}
