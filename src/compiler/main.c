/* clarion-cc: the compiler that the driver runs as a process of its own. See commands.h. */
#include "compiler/commands.h"
#include "compiler/support/fail.h"
#include "compiler/support/ir.h"

#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"clang", clang_command},   {"spirv", spirv_command}, {"link", link_command},
    {"kernel", kernel_command}, {"serve", serve_command},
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

int run_command(char **arguments)
{
    int count = 0;
    while (arguments[count])
        count++;
    for (unsigned i = 0; count && i < COUNT_OF(commands); i++) {
        if (strcmp(arguments[0], commands[i].name) != 0)
            continue;
        int status = commands[i].run(count, arguments);
        if (fflush(NULL))
            fail("cannot write the output: %m");
        return status;
    }
    fail("unknown command; clarion-cc is the driver's helper, and `clarion build` compiles a file");
}

int main(int argc, char **argv)
{
    /* Reading bitcode with debug information would verify it, and refuse a kernel that calls another. */
    LLVMParseCommandLineOptions(2, (const char *[]){"clarion-cc", "-disable-auto-upgrade-debug-info"}, NULL);
    LLVMInstallFatalErrorHandler(report_fatal_error);
    LLVMContextSetDiagnosticHandler(LLVMGetGlobalContext(), report_diagnostic, NULL);
    /* LLVM's destructors take milliseconds, and free only what the system is about to. */
    _exit(run_command(argv + (argc > 0)));
}
