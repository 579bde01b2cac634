#include "os/program.h"

#include "os/posix/ending.h"
#include "util/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int os_program_become(char **arguments)
{
    execvp(arguments[0], arguments);
    return errno;
}

/* The errno comes through a pipe that starting the program closes. */
static int start(const struct os_program *program, pid_t *child)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    signal(SIGCHLD, SIG_DFL);
    *child = fork();
    int error = *child < 0 ? errno : 0;
    if (!*child) {
        for (char **variable = program->variables; variable && *variable; variable++)
            putenv(*variable);
        if (program->diverts_output)
            dup2(STDERR_FILENO, STDOUT_FILENO);
        error = os_program_become(program->arguments);
        (void)!write(ends[1], &error, sizeof error);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    (void)!read(ends[0], &error, sizeof error);
    close(ends[0]);
    return error;
}

static volatile sig_atomic_t running;

static void pass_on(int signal)
{
    if (running > 0)
        kill(running, signal);
}

/* The terminal sends the first two to the program as well. Either way it ends first, and is reported on. */
static int await_end(pid_t child)
{
    static const int signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    struct sigaction previous[ARRAY_LENGTH(signals)];
    running = child;
    for (size_t i = 0; i < ARRAY_LENGTH(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = i < 2 ? SIG_IGN : pass_on}, &previous[i]);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    running = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(signals); i++)
        sigaction(signals[i], &previous[i], NULL);
    return status;
}

int os_program_run(const struct os_program *program, struct os_ending *ending)
{
    pid_t child = 0;
    int error = start(program, &child);
    if (child > 0)
        *ending = ending_from_wait(await_end(child));
    return error;
}

const char *os_signal_meaning(int signal)
{
    return strsignal(signal);
}

bool os_signal_is_kill(int signal)
{
    return signal == SIGKILL;
}
