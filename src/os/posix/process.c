#include "os/process.h"

#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <unistd.h>

uint32_t os_process_id(void)
{
    return (uint32_t)getpid();
}

const char *os_process_name(void)
{
    return program_invocation_short_name;
}

uint32_t os_user_id(void)
{
    return geteuid();
}

void os_watch_forks(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}

char *const *os_environment(void)
{
    return getauxval(AT_SECURE) ? NULL : environ;
}

void *os_begin_plain_output(FILE *stream)
{
    flockfile(stream);
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    return plain ? uselocale(plain) : NULL;
}

void os_end_plain_output(FILE *stream, void *state)
{
    if (state)
        freelocale(uselocale(state));
    funlockfile(stream);
}
