#include "core/process.h"

#include "os/process.h"
#include "util/lock.h"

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
    os_watch_forks(process_lock, process_unlock, start_child);
}
