#include "os/isolation.h"

#include "os/posix/ending.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { REAP_MILLISECONDS = 2000 };

static void become_isolated(int output)
{
    /* A group of its own lets the parent end a driver's compiler processes with it. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* A sanitiser's handler would disguise a crash as an exit. */
    signal(SIGSEGV, SIG_DFL);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
}

bool os_isolate(struct os_isolated *isolated, os_isolated_function *function, void *data, size_t size)
{
    (void)size;
    int ends[2], output = memfd_create("driver output", MFD_CLOEXEC);
    fflush(NULL);
    pid_t child = output < 0 || pipe2(ends, O_CLOEXEC) != 0 ? -1 : fork();
    if (child < 0)
        return false;
    if (child == 0) {
        close(ends[0]);
        become_isolated(output);
        function(fdopen(ends[1], "w"), data);
        _exit(0);
    }
    setpgid(child, child);
    close(ends[1]);
    *isolated = (struct os_isolated){child, child, ends[0], output, true};
    return true;
}

size_t os_isolated_read(struct os_isolated *isolated, char *bytes, size_t capacity, unsigned milliseconds)
{
    struct pollfd source = {.fd = isolated->has_more_messages ? (int)isolated->messages : -1, .events = POLLIN};
    if (poll(&source, 1, (int)milliseconds) <= 0)
        return 0;
    ssize_t count = read(source.fd, bytes, capacity);
    isolated->has_more_messages = count > 0;
    return count > 0 ? (size_t)count : 0;
}

bool os_isolated_has_ended(const struct os_isolated *isolated)
{
    siginfo_t state = {0};
    return waitid(P_PID, (id_t)isolated->process, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid;
}

static void read_end(int file, char *text, size_t capacity)
{
    off_t size = lseek(file, 0, SEEK_END), kept = (off_t)capacity - 1;
    ssize_t length = pread(file, text, (size_t)kept, size > kept ? size - kept : 0);
    text[length > 0 ? length : 0] = '\0';
}

struct os_ending os_isolated_finish(struct os_isolated *isolated, char *output, size_t capacity)
{
    int status = 0, file = (int)isolated->output;
    pid_t child = (pid_t)isolated->process;
    kill(-(pid_t)isolated->group, SIGKILL);
    /* A process that is stuck inside a kernel driver cannot die, so the wait has a limit. */
    for (int waited = 0; waited < REAP_MILLISECONDS && waitpid(child, &status, WNOHANG) == 0; waited++)
        poll(NULL, 0, 1);
    read_end(file, output, capacity);
    close(file);
    close((int)isolated->messages);
    return ending_from_wait(status);
}

void os_isolated_forget_output(void)
{
    fflush(stdout);
    if (ftruncate(STDOUT_FILENO, 0) == 0)
        lseek(STDOUT_FILENO, 0, SEEK_SET);
}

void os_isolated_recall_output(char *output, size_t capacity)
{
    fflush(stdout);
    read_end(STDOUT_FILENO, output, capacity);
}
