#include "cli/support/program.h"

#include "cli/support/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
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
