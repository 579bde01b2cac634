/* The service's own side. */
#include "os/posix/handles.h"
#include "os/posix/invitation.h"
#include "os/service.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONTROL = STDIN_FILENO, STACK_BYTES = 64 << 20, TICK_MILLISECONDS = 1000 };

static void set_soft_limit(int resource, rlim_t wanted)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max < wanted ? limit.rlim_max : wanted;
        setrlimit(resource, &limit);
    }
}

/* Compilers recurse, whatever stack the application chose for itself, and their crashes should leave no core files. */
static void leave_the_applications_settings(void)
{
    set_soft_limit(RLIMIT_STACK, STACK_BYTES);
    set_soft_limit(RLIMIT_CORE, 0);
    set_soft_limit(RLIMIT_FSIZE, RLIM_INFINITY);
    set_soft_limit(RLIMIT_NOFILE, RLIM_INFINITY);
    signal(SIGXFSZ, SIG_IGN);
    (void)!chdir("/");
}

/* When the machine or the container runs out of memory, Linux should kill a compiler rather than the application. */
static void offer_to_be_killed_first(void)
{
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score) {
        fputs("1000", score);
        fclose(score);
    }
}

static _Noreturn void become_answerer(void (*answer)(struct os_handle *), const cpu_set_t *cores,
                                      const int descriptors[INVITATION_DESCRIPTORS])
{
    signal(SIGCHLD, SIG_DFL);
    sched_setaffinity(0, sizeof *cores, cores);
    (void)!fchdir(descriptors[INVITATION_FOLDER]);
    close(descriptors[INVITATION_FOLDER]);
    struct os_handle channel;
    handles_lock();
    bool is_open = handle_adopt(&channel, descriptors[INVITATION_CHANNEL]);
    handles_unlock();
    if (is_open)
        answer(&channel);
    _exit(0);
}

/* Returns false once the application has gone. */
static bool accept_invitation(void (*answer)(struct os_handle *))
{
    struct invitation invitation;
    invitation_prepare(&invitation);
    if (recvmsg(CONTROL, &invitation.message, MSG_CMSG_CLOEXEC) <= 0)
        return false;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&invitation.message);
    int descriptors[INVITATION_DESCRIPTORS] = {-1, -1};
    if (header)
        memcpy(descriptors, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
    pid_t process = fork();
    if (process == 0)
        become_answerer(answer, &invitation.cores, descriptors);
    if (process < 0)
        dprintf(STDERR_FILENO, "error: cannot start a process: %s\n", strerror(errno));
    for (int index = 0; index < INVITATION_DESCRIPTORS; index++)
        close(descriptors[index]);
    return true;
}

bool os_serve(void (*answer)(struct os_handle *channel), unsigned idle_seconds)
{
    int type = 0;
    if (getsockopt(CONTROL, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) != 0 || type != SOCK_SEQPACKET)
        return false;
    leave_the_applications_settings();
    offer_to_be_killed_first();
    signal(SIGCHLD, SIG_IGN); /* Children then leave no zombies, and waiting fails once there are none. */
    for (unsigned idle = 0; idle < idle_seconds;) {
        bool is_invited = poll(&(struct pollfd){.fd = CONTROL, .events = POLLIN}, 1, TICK_MILLISECONDS) > 0;
        if (is_invited && !accept_invitation(answer))
            break;
        idle = is_invited || waitpid(-1, NULL, WNOHANG) == 0 ? 0 : idle + 1;
    }
    shutdown(CONTROL, SHUT_RDWR);
    wait(NULL);
    return true;
}
