/* What an application sends to its service to open a channel. The socket that carries these is the service's standard
 * input, output and error. */
#ifndef CLARION_OS_POSIX_INVITATION_H
#define CLARION_OS_POSIX_INVITATION_H

#include <sched.h>
#include <sys/socket.h>

/* The folder is left out if it cannot be opened. */
enum { INVITATION_CHANNEL, INVITATION_FOLDER, INVITATION_DESCRIPTORS };

struct invitation {
    cpu_set_t cores;
    _Alignas(struct cmsghdr) char descriptors[CMSG_SPACE(INVITATION_DESCRIPTORS * sizeof(int))];
    struct iovec body;
    struct msghdr message;
};

static inline void invitation_prepare(struct invitation *invitation)
{
    *invitation = (struct invitation){
        .body = {&invitation->cores, sizeof invitation->cores},
        .message = {.msg_iov = &invitation->body,
                    .msg_iovlen = 1,
                    .msg_control = invitation->descriptors,
                    .msg_controllen = sizeof invitation->descriptors},
    };
}

#endif
