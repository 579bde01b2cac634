/* Linux hides a child from `wait` if it was made to end without a signal, but only until it runs a program. So such a
 * child is a go-between: it shares our memory, which costs nothing, and starts the program as its own child.
 *
 * Usually it then ends, and the system adopts the program. But orphans come back to a subreaper, and to the first
 * process of a container. There the go-between stays for as long as the program, and a thread of ours waits for it. */
#include "os/posix/hidden_process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* The sanitisers know nothing of a go-between, and would take `clone` for a fork. This is its other name. */
#define UNSANITISED __attribute__((no_sanitize("address", "thread", "undefined")))
extern __typeof__(clone) __clone;

#ifndef SYS_close_range
#define SYS_close_range 436 /* on every architecture, since Linux 5.9 */
#endif

enum { STACK_BYTES = 256 << 10 };

struct launch {
    char *const *arguments, *const *environment;
    int stream;
    posix_spawnattr_t attributes;
    char *stack;
    int error;
    sem_t is_over;
};

UNSANITISED static bool close_listed_from(long first)
{
    long list = syscall(SYS_openat, AT_FDCWD, "/proc/self/fd", O_RDONLY | O_DIRECTORY), size = -1;
    _Alignas(struct dirent64) char entries[1024];
    while (list >= 0 && (size = syscall(SYS_getdents64, list, entries, sizeof entries)) > 0) {
        for (long offset = 0; offset < size; offset += ((struct dirent64 *)(entries + offset))->d_reclen) {
            const char *name = entries + offset + offsetof(struct dirent64, d_name);
            long descriptor = 0;
            for (const char *digit = name; *digit; digit++)
                descriptor = descriptor * 10 + *digit - '0';
            if (name[0] != '.' && descriptor >= first && descriptor != list)
                syscall(SYS_close, descriptor);
        }
    }
    syscall(SYS_close, list);
    return size == 0;
}

/* Trying each number comes last, since the limit may be a thousand million. */
UNSANITISED static void close_from(long first)
{
    struct rlimit64 limit;
    if (syscall(SYS_close_range, first, UINT_MAX, 0) != 0 && !close_listed_from(first) &&
        syscall(SYS_prlimit64, 0, RLIMIT_NOFILE, NULL, &limit) == 0)
        for (long descriptor = first; (rlim64_t)descriptor < limit.rlim_cur; descriptor++)
            syscall(SYS_close, descriptor);
}

/* The go-between has its own copy of the descriptors. */
UNSANITISED static int spawn(void *argument)
{
    struct launch *launch = argument;
    for (int standard = 0; standard <= STDERR_FILENO; standard++)
        if (syscall(SYS_dup3, launch->stream, standard, 0) < 0)
            return errno;
    close_from(STDERR_FILENO + 1);
    pid_t process;
    return posix_spawn(&process, launch->arguments[0], NULL, &launch->attributes, launch->arguments,
                       launch->environment);
}

/* Returns the function's result, or an errno value. */
static int run_briefly(int (*function)(void *), void *argument, char *stack)
{
    pid_t process = __clone(function, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK, argument);
    if (process < 0 && errno == EINVAL) /* QEMU insists on the signal. */
        process = __clone(function, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK | SIGCHLD, argument);
    if (process < 0)
        return errno;
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(process, &status, __WALL));
    return WEXITSTATUS(status);
}

UNSANITISED static int raise_flag(void *flag)
{
    *(bool *)flag = true;
    return 0;
}

/* Under Valgrind and QEMU a go-between is a copy, and cannot stay. */
static bool go_between_must_stay(char *stack)
{
    int is_subreaper = 0;
    bool shares_memory = false;
    prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper);
    if (is_subreaper || getpid() == 1)
        run_briefly(raise_flag, &shares_memory, stack);
    return shares_memory;
}

struct stay {
    struct launch *launch;
    _Atomic int is_starting; /* Linux clears it too, if the go-between is killed. */
};

/* It borrows its thread's own variables, so once that runs again it makes only bare system calls. */
UNSANITISED static int spawn_and_stay(void *argument)
{
    struct stay *stay = argument;
    syscall(SYS_setsid);
    syscall(SYS_prctl, PR_SET_NAME, "clarion-parent", 0, 0, 0);
    syscall(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
    stay->launch->error = spawn(stay->launch);
    close_from(0);
    syscall(SYS_chdir, "/");
    stay->is_starting = false;
    syscall(SYS_futex, &stay->is_starting, FUTEX_WAKE, 1, NULL, NULL, 0);
    while (syscall(SYS_wait4, -1, NULL, __WALL, NULL) > 0)
        continue;
    return 0;
}

UNSANITISED static void *accompany_go_between(void *argument)
{
    struct launch *launch = argument;
    struct stay stay = {launch, true};
    char *stack = launch->stack;
    pid_t process = __clone(spawn_and_stay, stack + STACK_BYTES, CLONE_VM | CLONE_UNTRACED | CLONE_CHILD_CLEARTID,
                            &stay, NULL, NULL, &stay.is_starting);
    if (process < 0)
        launch->error = errno;
    while (process > 0 && stay.is_starting)
        syscall(SYS_futex, &stay.is_starting, FUTEX_WAIT, true, NULL, NULL, 0);
    sem_post(&launch->is_over);
    if (process > 0)
        TEMP_FAILURE_RETRY(waitpid(process, NULL, __WALL));
    munmap(stack, STACK_BYTES);
    return NULL;
}

/* The thread takes the stack. */
static int launch_from_thread(struct launch *launch)
{
    pthread_t thread;
    sem_init(&launch->is_over, 0, 0);
    int error = pthread_create(&thread, NULL, accompany_go_between, launch);
    if (!error) {
        pthread_detach(thread);
        TEMP_FAILURE_RETRY(sem_wait(&launch->is_over));
        launch->stack = NULL;
        error = launch->error;
    }
    sem_destroy(&launch->is_over);
    return error;
}

/* No handler of the application's may run in the go-between. */
static int launch_without_signals(struct launch *launch)
{
    launch->stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (launch->stack == MAP_FAILED)
        return errno;
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    int error =
        go_between_must_stay(launch->stack) ? launch_from_thread(launch) : run_briefly(spawn, launch, launch->stack);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (launch->stack)
        munmap(launch->stack, STACK_BYTES);
    return error;
}

int start_hidden_process(char *const *arguments, char *const *environment, int stream)
{
    struct launch launch = {.arguments = arguments, .environment = environment, .stream = stream};
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_init(&launch.attributes);
    posix_spawnattr_setsigdefault(&launch.attributes, &all);
    posix_spawnattr_setsigmask(&launch.attributes, &none);
    posix_spawnattr_setflags(&launch.attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID);
    int error = launch_without_signals(&launch);
    posix_spawnattr_destroy(&launch.attributes);
    return error;
}
