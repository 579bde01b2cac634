#include "cli/support/program.h"

#include "cli/support/terminal.h"
#include "util/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void offer_only_driver(const char *library)
{
    /* ocl-icd accepts a library in place of the vendors folder. The Khronos loader finds no folder of that name, and
     * reads the second variable. So no .icd file has to be written, and the tree can be moved or read-only. */
    setenv("OCL_ICD_VENDORS", library, 1);
    setenv("OCL_ICD_FILENAMES", library, 1);
    unsetenv("OCL_ICD_DEFAULT_PLATFORM");
}

void execute_program(char **arguments)
{
    execvp(arguments[0], arguments);
    fail_to_execute(arguments[0], errno);
}

void fail_to_execute(const char *name, int error)
{
    if (error == ENOENT && !strchr(name, '/') && access(name, X_OK) == 0)
        fail(STATUS_PROGRAM_NOT_FOUND, "%s is not on the PATH; did you mean ./%s?", name, name);
    fail(error == ENOENT ? STATUS_PROGRAM_NOT_FOUND : STATUS_CANNOT_EXECUTE, "cannot run %s: %s", name,
         strerror(error));
}

/* The errno comes through a pipe that starting the program closes. */
int start_program(char **arguments, void (*prepare)(const void *data), const void *data, pid_t *child)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    signal(SIGCHLD, SIG_DFL);
    *child = fork();
    int error = *child < 0 ? errno : 0;
    if (!*child) {
        prepare(data);
        execvp(arguments[0], arguments);
        error = errno;
        (void)!write(ends[1], &error, sizeof error);
        _exit(STATUS_CANNOT_EXECUTE);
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
int wait_for_program(pid_t child)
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

int shell_status(int status)
{
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
