/* clarion run: any program on Clarion, with nothing installed. */
#include "cli/commands.h"
#include "cli/support/files.h"
#include "cli/support/program.h"
#include "cli/support/terminal.h"
#include "util/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool log_calls, explain_kernels, check_kernels, debug_kernels;

static void name_log(const void *path)
{
    setenv("CLARION_CHECK_LOG", path, 1);
}

/* Opens the user's log, or else a temporary one. The path is absolute, as the program may change its folder. */
static int open_log(const char *chosen, char **path)
{
    const char *folder = environment_text("TMPDIR");
    char *name =
        chosen ? string_format("%s", chosen) : string_format("%s/clarion-check-XXXXXX", folder ? folder : "/tmp");
    struct stat status;
    if (chosen && stat(chosen, &status) == 0 && !S_ISREG(status.st_mode))
        fail(STATUS_USAGE, "CLARION_CHECK_LOG must name an ordinary file, whose growth shows a fault, and %s is none",
             chosen);
    int log = chosen ? open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0666) : mkostemp(name, O_CLOEXEC);
    if (log < 0 || !(*path = realpath(name, NULL)))
        fail(STATUS_USAGE, "cannot write %s: %s", name, strerror(errno));
    free(name);
    return log;
}

/* The log tells of faults in any of the program's processes, even if it ignores their errors. */
static int run_checked(char **program)
{
    const char *chosen = environment_text("CLARION_CHECK_LOG");
    char *path;
    int log = open_log(chosen, &path);
    off_t size = lseek(log, 0, SEEK_END);
    pid_t child = 0;
    int error = start_program(program, name_log, path, &child),
        status = error ? 0 : shell_status(wait_for_program(child));
    bool has_faults = lseek(log, 0, SEEK_END) > size;
    close(log);
    if (!chosen)
        unlink(path);
    free(path);
    if (error)
        fail_to_execute(program[0], error);
    if (has_faults)
        warn("the checks found faults in the kernels of %s", program[0]);
    return has_faults && !status ? STATUS_FAULT : status;
}

static int run(int count, char **program)
{
    if (!count)
        fail(STATUS_USAGE, "run needs a program, as in `clarion run -- clinfo`");
    char *driver = own_path(OWN_DRIVER);
    if (access(driver, R_OK) != 0)
        fail(STATUS_NO_DEVICE, "Clarion's driver is missing: there is no %s", driver);
    offer_only_driver(driver);
    free(driver);
    if (log_calls)
        setenv("CLARION_LOG", "1", 1);
    if (explain_kernels)
        setenv("CLARION_EXPLAIN", "1", 1);
    if (check_kernels || debug_kernels)
        setenv("CLARION_GPU", "0", 1);
    if (debug_kernels)
        setenv("CLARION_DEBUG", "1", 1);
    if (!check_kernels)
        execute_program(program);
    setenv("CLARION_CHECK", "1", 1);
    return run_checked(program);
}

static const struct option options[] = {
    {"log", 0, NULL, "print a line for each wrong OpenCL call, with the reason", .flag = &log_calls},
    {"explain", 0, NULL, "print what the compiler did to each kernel", .flag = &explain_kernels},
    {"check", 0, NULL, "report kernels' bad accesses, races and barriers, on the CPU", .flag = &check_kernels},
    {"debug", 0, NULL, "compile kernels for a debugger, on the CPU", .flag = &debug_kernels},
    {0},
};

static const struct example examples[] = {
    {"clarion run -- clinfo", "what a program sees of Clarion"},
    {"clarion run --log -- python3 simulate.py", "find out why a call fails"},
    {"clarion run --check -- ./simulate", "find the fault in a kernel"},
    {"clarion run --debug -- gdb ./simulate", "step through a kernel"},
    {0},
};

const struct command run_command = {
    .name = "run",
    .summary = "run a program on Clarion, without installing it",
    .operands = "-- PROGRAM [ARGUMENT...]",
    .description = "Runs a program with Clarion as its only OpenCL platform. The exit status is the program's, "
                   "or 1 if that is 0 and --check found a fault.",
    .options = options,
    .examples = examples,
    .runs_program = true,
    .run = run,
};
