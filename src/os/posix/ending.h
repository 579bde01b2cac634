#ifndef CLARION_OS_POSIX_ENDING_H
#define CLARION_OS_POSIX_ENDING_H

#include "os/program.h"

#include <sys/wait.h>

static inline struct os_ending ending_from_wait(int status)
{
    return WIFSIGNALED(status) ? (struct os_ending){.signal = WTERMSIG(status)}
                               : (struct os_ending){.status = WEXITSTATUS(status)};
}

#endif
