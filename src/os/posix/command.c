#include "os/command.h"

#include "util/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* A closed standard stream would give its number to the first pipe, and an ignored SIGCHLD loses exit statuses. */
bool os_command_prepare(void)
{
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            return false;
    signal(SIGCHLD, SIG_DFL);
    return true;
}

char *os_command_path(void)
{
    return realpath("/proc/self/exe", NULL);
}

bool os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

void os_set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

int os_run_threads(void *(*function)(void *item), void *items, size_t count, size_t item_size)
{
    pthread_t *threads = calloc(count, sizeof *threads);
    int error = threads ? 0 : ENOMEM;
    size_t started = 0;
    while (!error && started < count) {
        error = pthread_create(&threads[started], NULL, function, (char *)items + started * item_size);
        started += !error;
    }
    for (size_t index = 0; index < started; index++)
        pthread_join(threads[index], NULL);
    free(threads);
    return error;
}

#define SIGNAL(name) {name, #name}
static const struct {
    int number;
    const char *name;
} signals[] = {SIGNAL(SIGSEGV), SIGNAL(SIGBUS), SIGNAL(SIGFPE),  SIGNAL(SIGILL),  SIGNAL(SIGABRT), SIGNAL(SIGINT),
               SIGNAL(SIGTERM), SIGNAL(SIGHUP), SIGNAL(SIGQUIT), SIGNAL(SIGUSR1), SIGNAL(SIGUSR2), SIGNAL(SIGPIPE)};

static void own_handler(int number)
{
    _exit(128 + number);
}

void os_catch_signals(void)
{
    for (size_t i = 0; i < ARRAY_LENGTH(signals); i++)
        signal(signals[i].number, own_handler);
}

void os_list_lost_signals(void (*visit)(const char *name, void *data), void *data)
{
    for (size_t i = 0; i < ARRAY_LENGTH(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i].number, NULL, &action) == 0 && action.sa_handler != own_handler)
            visit(signals[i].name, data);
    }
}
