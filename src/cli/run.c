/* clarion run: any program on Clarion, with nothing installed. */
#include "cli/commands.h"
#include "cli/support/files.h"
#include "cli/support/program.h"
#include "cli/support/terminal.h"

#include <stdlib.h>
#include <unistd.h>

static bool log_calls, explain_kernels;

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
    execute_program(program);
}

static const struct option options[] = {
    {"log", 0, NULL, "print a line for each wrong OpenCL call, with the reason", .flag = &log_calls},
    {"explain", 0, NULL, "print what the compiler did to each kernel", .flag = &explain_kernels},
    {0},
};

static const struct example examples[] = {
    {"clarion run -- clinfo", "what a program sees of Clarion"},
    {"clarion run --log -- python3 simulate.py", "find out why a call fails"},
    {0},
};

const struct command run_command = {
    .name = "run",
    .summary = "run a program on Clarion, without installing it",
    .operands = "-- PROGRAM [ARGUMENT...]",
    .description = "Runs a program with Clarion as its only OpenCL platform. The exit status is the program's.",
    .options = options,
    .examples = examples,
    .runs_program = true,
    .run = run,
};
