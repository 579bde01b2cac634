/* The application's side of a service. */
#include "os/posix/handles.h"
#include "os/posix/hidden_process.h"
#include "os/posix/invitation.h"
#include "os/service.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An application that gives up its rights must not keep a service that has them. The process's number tells of a fork
 * that ran no handlers. */
struct terms {
    uint64_t edition, process, user, group;
};

/* Under the handles' lock. */
static struct os_handle control;
static struct terms control_terms;

/* Returns the other end, or -1 with errno set. */
static int open_pair(int type, struct os_handle *handle)
{
    int ends[2];
    if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    if (!handle_adopt(handle, ends[0])) {
        close(ends[1]);
        return -1;
    }
    return above_standard_streams(ends[1]);
}

/* The program may find a library of its own through $ORIGIN. Where there is no /proc, the dynamic linker has to be told
 * what that is. */
static int start_with_origin(const struct os_service *service, int stream)
{
    const char *program = service->arguments[0];
    size_t count = 0;
    while (service->environment[count])
        count++;
    char **environment = (char **)calloc(count + 2, sizeof *environment);
    int error = ENOMEM, folder_length = (int)(basename(program) - program);
    if (environment && asprintf(&environment[count], "LD_ORIGIN_PATH=%.*s", folder_length, program) >= 0) {
        memcpy((void *)environment, (const void *)service->environment, count * sizeof *environment);
        error = start_hidden_process(service->arguments, environment, stream);
        free(environment[count]);
    }
    free((void *)environment);
    return error;
}

static int restart(const struct os_service *service)
{
    handle_drop(&control);
    int other_end = open_pair(SOCK_SEQPACKET, &control);
    if (other_end < 0)
        return errno;
    int error = start_with_origin(service, other_end);
    close(other_end);
    return error;
}

static int invite(int channel)
{
    int folder = above_standard_streams(open(".", O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (folder < 0 && errno != EACCES)
        return errno;
    int descriptors[] = {[INVITATION_CHANNEL] = channel, [INVITATION_FOLDER] = folder};
    size_t size = folder < 0 ? sizeof channel : sizeof descriptors;
    struct invitation invitation;
    invitation_prepare(&invitation);
    sched_getaffinity(0, sizeof invitation.cores, &invitation.cores);
    struct cmsghdr header = {.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(invitation.descriptors, &header, sizeof header);
    memcpy(invitation.descriptors + CMSG_LEN(0), descriptors, size);
    invitation.message.msg_controllen = CMSG_SPACE(size);
    int error =
        TEMP_FAILURE_RETRY(sendmsg(handle_descriptor(&control), &invitation.message, MSG_NOSIGNAL)) < 0 ? errno : 0;
    if (folder >= 0)
        close(folder);
    return error;
}

static int invite_or_restart(const struct os_service *service, int channel)
{
    struct terms terms = {service->edition, (uint64_t)getpid(), geteuid(), getegid()};
    if (memcmp(&terms, &control_terms, sizeof terms) == 0 && invite(channel) == 0)
        return 0;
    control_terms = terms;
    int error = restart(service);
    if (!error)
        error = invite(channel);
    return error == EPIPE || error == ECONNRESET ? 0 : error; /* It has ended already, as the channel will show. */
}

int os_service_connect(const struct os_service *service, struct os_handle *channel)
{
    handles_lock();
    int other_end = open_pair(SOCK_STREAM, channel);
    int error = other_end < 0 ? errno : invite_or_restart(service, other_end);
    if (other_end >= 0)
        close(other_end);
    if (error)
        handle_drop(channel);
    handles_unlock();
    return error;
}

size_t os_service_last_words(char *words, size_t capacity)
{
    size_t length = 0;
    handles_lock();
    while (length < capacity) {
        ssize_t count = recv(handle_descriptor(&control), words + length, capacity - length, MSG_DONTWAIT);
        if (count > 0)
            length += (size_t)count;
        else if (count == 0 || errno != ECONNRESET)
            break;
    }
    handles_unlock();
    return length;
}
