#include "cli/support/program.h"

#include "cli/support/terminal.h"
#include "os/command.h"
#include "os/path.h"

#include <errno.h>
#include <string.h>

void offer_only_driver(const char *library)
{
    /* ocl-icd accepts a library in place of the vendors folder. The Khronos loader finds no folder of that name, and
     * reads the second variable. So no .icd file has to be written, and the tree can be moved or read-only. */
    os_set_variable("OCL_ICD_VENDORS", library);
    os_set_variable("OCL_ICD_FILENAMES", library);
    os_set_variable("OCL_ICD_DEFAULT_PLATFORM", NULL);
}

void execute_program(char **arguments)
{
    fail_to_execute(arguments[0], os_program_become(arguments));
}

void fail_to_execute(const char *name, int error)
{
    if (error == ENOENT && !strchr(name, '/') && os_path_allows(name, OS_MAY_RUN))
        fail(STATUS_PROGRAM_NOT_FOUND, "%s is not on the PATH; did you mean ./%s?", name, name);
    fail(error == ENOENT ? STATUS_PROGRAM_NOT_FOUND : STATUS_CANNOT_EXECUTE, "cannot run %s: %s", name,
         strerror(error));
}

int shell_status(struct os_ending ending)
{
    return ending.signal ? 128 + ending.signal : ending.status;
}
