/* clarion-cc: the compiler that the driver runs as a child process. See commands.h. */
#include "compiler/commands.h"
#include "compiler/support/fail.h"
#include "compiler/support/ir.h"

#include <llvm-c/ErrorHandling.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"spirv", spirv_command},
    {"link", link_command},
    {"kernel", kernel_command},
};

/* LLVM's warnings and remarks concern our own use of it, and would only puzzle the reader of a build log. */
static void report_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *unused)
{
    (void)unused;
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
        fail("%s", LLVMGetDiagInfoDescription(diagnostic));
}

static void report_fatal_error(const char *reason)
{
    fail("the compiler cannot continue: %s", reason);
}

int main(int argc, char **argv)
{
    for (unsigned i = 0; argc > 1 && i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) != 0)
            continue;
        LLVMInstallFatalErrorHandler(report_fatal_error);
        LLVMContextSetDiagnosticHandler(LLVMGetGlobalContext(), report_diagnostic, NULL);
        int status = commands[i].run(argc - 1, argv + 1);
        if (fflush(NULL))
            fail("cannot write the output: %m");
        _exit(status); /* LLVM's destructors take milliseconds, and free only what the system is about to. */
    }
    fail(
        "expected `spirv`, `link` or `kernel`; clarion-cc is the driver's helper, and `clarion build` compiles a file");
}
