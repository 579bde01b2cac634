#include "core/process.h"

#include "util/futex.h"

#include <pthread.h>

static struct lock lock;
static unsigned generation;

void process_lock(void)
{
    lock_acquire(&lock);
}

void process_unlock(void)
{
    lock_release(&lock);
}

unsigned process_generation(void)
{
    return generation;
}

static void start_child(void)
{
    generation++;
    process_unlock();
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(process_lock, process_unlock, start_child);
}
