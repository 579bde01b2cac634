#include "os/worker.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The system takes a millisecond or two to free a worker's memory, and nobody need wait for that. */
#define WORK_IS_DONE SIGUSR1

bool os_file_create(int number)
{
    int file = memfd_create("clarion", 0);
    return file == number || (file >= 0 && dup2(file, number) == number && close(file) == 0);
}

bool os_file_append(int number, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(number, (const char *)data + done, size - done);
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

size_t os_file_size(int number)
{
    struct stat status;
    return fstat(number, &status) == 0 ? (size_t)status.st_size : 0;
}

bool os_file_is_full(int number)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && os_file_size(number) >= limit.rlim_cur;
}

const void *os_file_contents(int number, size_t *size)
{
    struct stat status;
    if (fstat(number, &status) != 0)
        return NULL;
    *size = (size_t)status.st_size;
    const void *contents = *size ? mmap(NULL, *size, PROT_READ, MAP_PRIVATE, number, 0) : "";
    return contents == MAP_FAILED ? NULL : contents;
}

void os_handle_renumber(struct os_handle *handle, int number)
{
    if (handle->number != number && dup3(handle->number, number, O_CLOEXEC) == number) {
        close(handle->number);
        handle->number = number;
    }
}

/* /proc may be absent, or be that of another container. */
static bool proc_has_our_numbers(void)
{
    char self[16] = "";
    return readlink("/proc/self", self, sizeof self - 1) > 0 && strtol(self, NULL, 10) == getpid();
}

static sigset_t news_of_worker(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, WORK_IS_DONE);
    return signals;
}

const bool os_workers_are_copies = true;

bool os_worker_start(struct os_worker *worker, os_work *work, const void *task, size_t task_size)
{
    sigset_t awaited = news_of_worker();
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    pid_t parent = getpid();
    worker->process = fork();
    if (worker->process != 0)
        return worker->process > 0;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) /* It died too soon for that signal. */
        _exit(1);
    if (worker->most_bytes && !proc_has_our_numbers())
        setrlimit(RLIMIT_DATA, &(struct rlimit){worker->most_bytes, worker->most_bytes});
    signal(SIGSEGV, SIG_DFL); /* A sanitiser's handler would make a crash look like an ordinary failure. */
    work(task, task_size);
    kill(parent, WORK_IS_DONE);
    _exit(0);
}

bool os_worker_wait(struct os_worker *worker, unsigned milliseconds)
{
    sigset_t awaited = news_of_worker();
    siginfo_t news;
    struct timespec timeout = {(time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000};
    if (sigtimedwait(&awaited, &news, &timeout) == WORK_IS_DONE && news.si_pid == worker->process)
        return true;
    int status;
    if (waitpid(worker->process, &status, WNOHANG) != worker->process)
        return false;
    worker->process = 0;
    worker->status = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
    return true;
}

/* The number after a label in one of the process's files, which is in KiB; 0 if the process has ended. */
static size_t bytes_of(long process, const char *name, const char *label)
{
    char path[64], line[128];
    snprintf(path, sizeof path, "/proc/%ld/%s", process, name);
    FILE *file = fopen(path, "re");
    size_t bytes = 0;
    while (file && !bytes && fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0)
            bytes = strtoul(line + strlen(label), NULL, 10) << 10;
    if (file)
        fclose(file);
    return bytes;
}

static size_t bytes_of_children(int process, const char *name, const char *label)
{
    char path[64], children[512] = "";
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", process, process);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *next = fgets(children, sizeof children, file);
    fclose(file);
    size_t bytes = 0;
    for (long child; next && (child = strtol(next, &next, 10)) > 0;)
        bytes += bytes_of(child, name, label);
    return bytes;
}

/* Its own workers share most of their pages with it. Finding which is slow, so that is done last. */
bool os_worker_is_too_large(const struct os_worker *worker)
{
    if (!proc_has_our_numbers())
        return false;
    size_t own = bytes_of(worker->process, "status", "VmRSS:");
    return own + bytes_of_children(worker->process, "status", "VmRSS:") > worker->most_bytes &&
           own + bytes_of_children(worker->process, "smaps_rollup", "Private_Dirty:") > worker->most_bytes;
}

void os_worker_stop(struct os_worker *worker)
{
    if (worker->process <= 0)
        return;
    kill(worker->process, SIGKILL);
    waitpid(worker->process, NULL, 0);
    worker->process = 0;
}
