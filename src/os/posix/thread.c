#include "os/thread.h"

#include "util/numbers.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

bool os_thread_start(void *(*function)(void *argument), void *argument, const struct cores *cores)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < ARRAY_LENGTH(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    pthread_t thread;
    bool is_started = pthread_create(&thread, NULL, function, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (!is_started)
        return false;
    if (cores)
        pthread_setaffinity_np(thread, sizeof *cores, (const cpu_set_t *)cores);
    pthread_detach(thread);
    return true;
}

void os_thread_set_name(const char *name)
{
    pthread_setname_np(pthread_self(), name);
}

uint32_t os_thread_id(void)
{
    return (uint32_t)syscall(SYS_gettid);
}

unsigned os_thread_core(void)
{
    return (unsigned)sched_getcpu();
}

void os_thread_yield(void)
{
    sched_yield();
}

int os_thread_defer_cancelling(void)
{
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    return state;
}

void os_thread_allow_cancelling(int state)
{
    pthread_setcancelstate(state, NULL);
}

void os_once(struct os_once *once, void (*function)(void))
{
    _Static_assert(sizeof(pthread_once_t) <= sizeof *once && PTHREAD_ONCE_INIT == 0, "zeros must be a pthread_once_t");
    pthread_once((pthread_once_t *)once, function);
}

struct os_farewell os_farewell_create(void (*function)(void *argument))
{
    pthread_key_t key = 0;
    bool exists = pthread_key_create(&key, function) == 0;
    return (struct os_farewell){exists, key};
}

bool os_farewell_request(struct os_farewell farewell, void *argument)
{
    return farewell.exists && pthread_setspecific(farewell.key, argument) == 0;
}
