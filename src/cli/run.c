/* clarion run: any program on Clarion, with nothing installed. */
#include "cli/commands.h"
#include "cli/support/files.h"
#include "cli/support/program.h"
#include "cli/support/terminal.h"
#include "os/command.h"
#include "os/file.h"
#include "os/path.h"
#include "os/places.h"
#include "util/environment.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool log_calls, explain_kernels, check_kernels, debug_kernels;

static uint64_t file_size(const char *path)
{
    struct os_file_status status;
    return os_path_status(path, &status) ? status.size : 0;
}

/* The path is absolute, as the program may change its folder. */
static char *make_chosen_log(const char *name)
{
    struct os_file_status status;
    if (os_path_status(name, &status) && status.kind != OS_ORDINARY_FILE)
        fail(STATUS_USAGE, "CLARION_CHECK_LOG must name an ordinary file, whose growth shows a fault, and %s is none",
             name);
    struct os_file log;
    char *path = os_file_open(&log, name, OS_FILE_APPEND) && os_file_close(log) ? os_real_path(name) : NULL;
    if (!path)
        fail(STATUS_USAGE, "cannot write %s: %s", name, strerror(errno));
    return path;
}

static char *make_temporary_log(void)
{
    char *start = string_format("%s/clarion-check-", os_temporary_folder()), *path = os_make_temporary_file(start);
    if (!path)
        fail(STATUS_USAGE, "cannot write in %s: %s", os_temporary_folder(), strerror(errno));
    free(start);
    return path;
}

/* The log tells of faults in any of the program's processes, even if it ignores their errors. */
static int run_checked(char **program)
{
    const char *chosen = environment_text("CLARION_CHECK_LOG");
    char *path = chosen ? make_chosen_log(chosen) : make_temporary_log();
    uint64_t size = file_size(path);
    os_set_variable("CLARION_CHECK_LOG", path);
    struct os_ending ending = {0};
    int error = os_program_run(&(struct os_program){.arguments = program}, &ending), status = shell_status(ending);
    bool has_faults = file_size(path) > size;
    if (!chosen)
        remove(path);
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
    if (!os_path_allows(driver, OS_MAY_READ))
        fail(STATUS_NO_DEVICE, "Clarion's driver is missing: there is no %s", driver);
    offer_only_driver(driver);
    free(driver);
    offer_own_loader();
    if (log_calls)
        os_set_variable("CLARION_LOG", "1");
    if (explain_kernels)
        os_set_variable("CLARION_EXPLAIN", "1");
    if (check_kernels || debug_kernels)
        os_set_variable("CLARION_GPU", "0");
    if (debug_kernels)
        os_set_variable("CLARION_DEBUG", "1");
    if (!check_kernels)
        execute_program(program);
    os_set_variable("CLARION_CHECK", "1");
    return run_checked(program);
}

static const struct option options[] = {
    {"log", 0, NULL, "print a line for each wrong OpenCL call, with the reason", .flag = &log_calls},
    {"explain", 0, NULL, "print what the compiler did to each kernel", .flag = &explain_kernels},
    {"check", 0, NULL, "report kernels' bad accesses, races, barriers and unwritten values, on the CPU",
     .flag = &check_kernels},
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
