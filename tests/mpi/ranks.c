/* The MPI sample, under Open MPI's mpirun. */
#include "cli/support/command.h"

#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RANKS = 8, SHELVES = 64 };

/* Each run of the compiler ends in a rename onto a shelf. */
static int watch_cache(void)
{
    int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    assert_int_equal(mkdir(scratch("cache"), 0700), 0);
    for (int shelf = 0; shelf < SHELVES; shelf++) {
        const char *path = scratch(formatted("cache/%02x", shelf));
        assert_true(mkdir(path, 0700) == 0 && inotify_add_watch(watcher, path, IN_MOVED_FROM) >= 0);
    }
    return watcher;
}

static int count_events(int watcher)
{
    _Alignas(struct inotify_event) char events[8192];
    ssize_t size = read(watcher, events, sizeof events);
    int count = 0;
    for (ssize_t at = 0; at < size; count++)
        at += (ssize_t)sizeof(struct inotify_event) + ((struct inotify_event *)(events + at))->len;
    close(watcher);
    return count;
}

HOST_TEST(eight_ranks_each_take_a_device_and_compile_once)
{
    int watcher = watch_cache();
    struct outcome job = RUN(formatted("CLARION_CACHE_DIR=%s", scratch("cache")), "CLARION_THREADS=8", "CLARION_GPU=0",
                             formatted("OCL_ICD_VENDORS=%s/vendors", TEST_BUILD_DIR), MPIRUN, "--allow-run-as-root",
                             "--oversubscribe", "--bind-to", "none", "--mca", "btl", "self,vader", "--mca", "pml",
                             "ob1", "-n", "8", TEST_BUILD_DIR "/samples/ranks");
    ASSERT_EXIT(job, 0);
    for (int rank = 0; rank < RANKS; rank++)
        ASSERT_CONTAINS(job.out, formatted("Rank %d has part %d of device 0\n", rank, rank));
    ASSERT_CONTAINS(job.out, "The shares of 8 ranks add up to 3.14159\n");
    assert_int_equal(count_events(watcher), 2); /* the program, and its kernel */
}
