/* A thread of its own signals those that are being sampled. Timers would cost system calls at each begin and end, or
 * else interrupt the application's own. */
#include "os/sampler.h"

#include "os/clock.h"
#include "os/process.h"
#include "os/thread.h"

#include <pthread.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <ucontext.h>

enum { FIRST_INTERVAL_NANOSECONDS = 500000, ROUNDS_BEFORE_SLOWING = 16384, MOST_THREADS = 1024, CACHE_LINE_BYTES = 64 };

enum state { FREE, IDLE, SAMPLED, BEING_SIGNALLED };

static struct slot {
    alignas(CACHE_LINE_BYTES) _Atomic enum state state;
    _Atomic bool has_signal; /* on its way */
    pthread_t thread;
    os_sample_taker *taker;
    void *data;
} slots[MOST_THREADS];

static _Thread_local struct slot *own_slot;
static _Atomic unsigned slots_used;
static _Atomic uint32_t weight = 1;
static _Atomic bool is_running, is_wanted;
static int chosen_signal;
static struct os_farewell farewell;

static uintptr_t instruction_in(const ucontext_t *context)
{
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return (uintptr_t)context->uc_mcontext.pc;
#else
    (void)context;
    return 0;
#endif
}

static void take_sample(int signal, siginfo_t *information, void *context)
{
    (void)signal;
    uintptr_t index = (uintptr_t)information->si_value.sival_ptr;
    if (information->si_code != SI_QUEUE || index >= MOST_THREADS || !slots[index].has_signal)
        return;
    slots[index].taker(slots[index].data, instruction_in(context), weight);
    slots[index].has_signal = false;
}

static bool is_handled_by(int signal, void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action;
    return sigaction(signal, NULL, &action) == 0 && action.sa_sigaction == handler;
}

/* Returns whether the thread is being sampled. One that has not had its last signal is not running. */
static bool signal_thread(uintptr_t index)
{
    struct slot *slot = &slots[index];
    if (slot->state != SAMPLED ||
        !atomic_compare_exchange_strong(&slot->state, &(enum state){SAMPLED}, BEING_SIGNALLED))
        return false;
    if (!atomic_exchange(&slot->has_signal, true) &&
        pthread_sigqueue(slot->thread, chosen_signal, (union sigval){.sival_ptr = (void *)index}) != 0)
        slot->has_signal = false;
    slot->state = SAMPLED;
    return true;
}

/* If the application takes the signal for itself, sampling ends for good. */
static void *signal_threads(void *unused)
{
    static unsigned rounds;
    os_thread_set_name("clarion-sampler");
    for (uint64_t last_use = clock_nanoseconds(); clock_nanoseconds() - last_use < THREAD_IDLE_NANOSECONDS;) {
        clock_sleep((uint64_t)FIRST_INTERVAL_NANOSECONDS * weight);
        if (!is_handled_by(chosen_signal, take_sample))
            return unused;
        bool has_sampled = false;
        for (unsigned index = 0; index < slots_used; index++)
            has_sampled |= signal_thread(index);
        if (has_sampled || atomic_exchange(&is_wanted, false))
            last_use = clock_nanoseconds();
        if (has_sampled && ++rounds % ROUNDS_BEFORE_SLOWING == 0)
            weight = 2 * weight;
    }
    is_running = false;
    return unused;
}

static void free_slot(void *slot)
{
    ((struct slot *)slot)->state = FREE;
    own_slot = NULL;
}

static void forget_other_threads(void)
{
    for (unsigned index = 0; index < slots_used; index++) {
        if (&slots[index] != own_slot)
            slots[index].state = FREE;
        slots[index].has_signal = false;
    }
    is_running = false;
}

/* Programs take real-time signals from the bottom, and tools such as valgrind the very top. */
static void choose_signal(void)
{
    farewell = os_farewell_create(free_slot);
    os_watch_forks(NULL, NULL, forget_other_threads);
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (int signal = SIGRTMAX - 4; signal >= SIGRTMIN && !chosen_signal; signal--)
        if (is_handled_by(signal, NULL) && sigaction(signal, &action, NULL) == 0)
            chosen_signal = signal;
}

/* This also delivers one that is on its way. */
static void unblock_signal(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, chosen_signal);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

static struct slot *claim_slot(void)
{
    static struct os_once once;
    os_once(&once, choose_signal);
    for (unsigned index = 0; chosen_signal && index < MOST_THREADS; index++) {
        struct slot *slot = &slots[index];
        if (!atomic_compare_exchange_strong(&slot->state, &(enum state){FREE}, IDLE))
            continue;
        for (unsigned used = slots_used; used <= index && !atomic_compare_exchange_weak(&slots_used, &used, index + 1);)
            continue;
        slot->thread = pthread_self();
        os_farewell_request(farewell, slot);
        unblock_signal();
        return slot;
    }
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
        os_thread_start(signal_threads, NULL, NULL);
}

void os_sampling_end(void)
{
    struct slot *slot = own_slot;
    if (!slot)
        return;
    while (!atomic_compare_exchange_strong(&slot->state, &(enum state){SAMPLED}, IDLE))
        os_thread_yield();
    if (slot->has_signal) {
        unblock_signal();
        slot->has_signal = false;
    }
}
