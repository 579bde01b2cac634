#include "cli/support/program.h"

#include "cli/support/files.h"
#include "cli/support/terminal.h"
#include "os/command.h"
#include "os/install.h"
#include "os/opencl.h"
#include "os/path.h"
#include "os/shell.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void offer_only_driver(const char *library)
{
    /* ocl-icd accepts a library in place of the vendors folder. The Khronos loader finds no folder of that name, and
     * reads the second variable. So no .icd file has to be written, and the tree can be moved or read-only. */
    os_set_variable("OCL_ICD_VENDORS", library);
    os_set_variable("OCL_ICD_FILENAMES", library);
    os_set_variable("OCL_ICD_DEFAULT_PLATFORM", NULL);
}

char *extended_variable(const char *name, const char *value)
{
    const char *old = getenv(name);
    return old && *old ? string_format("%s=%s%s%s", name, old, os_list_separator, value)
                       : string_format("%s=%s", name, value);
}

void offer_own_loader(void)
{
    char *folder = own_path("bin"), *loader = string_format("%s/%s", folder, os_loader_name);
    char *variable = extended_variable("PATH", folder);
    if (os_path_exists(loader))
        os_set_variable("PATH", strchr(variable, '=') + 1);
    if (os_loaders_ignore_variables())
        warn("for an administrator, most loaders ignore the variables that this sets; use an ordinary terminal");
    free(variable);
    free(loader);
    free(folder);
}

void execute_program(char **arguments)
{
    fail_to_execute(arguments[0], os_program_become(arguments));
}

void fail_to_execute(const char *name, int error)
{
    if (error == ENOENT && basename(name) == name && os_path_allows(name, OS_MAY_RUN))
        fail(STATUS_PROGRAM_NOT_FOUND, "%s is not on the PATH; did you mean ./%s?", name, name);
    if (error == ENOEXEC && *os_program_suffix)
        fail(STATUS_CANNOT_EXECUTE, "%s is no program for this system; start a batch file through `cmd /c`", name);
    fail(error == ENOENT ? STATUS_PROGRAM_NOT_FOUND : STATUS_CANNOT_EXECUTE, "cannot run %s: %s", name,
         strerror(error));
}

int shell_status(struct os_ending ending)
{
    return ending.signal ? 128 + ending.signal : ending.status;
}
