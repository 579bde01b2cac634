/* clarion-cc: the compiler, which the driver runs as a process of its own.
 *     clarion-cc serve PROTOCOL    answers the application that started it: see abi/compiler_service.h
 *     clarion-cc replay FILE       runs a job that CLARION_CC_SAVE kept, and prints its product */
#include "compiler/service/service.h"
#include "compiler/support/fail.h"

#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <stdlib.h>
#include <string.h>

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
    /* Reading bitcode with debug information would verify it, and refuse a kernel that calls another. */
    LLVMParseCommandLineOptions(2, (const char *[]){"clarion-cc", "-disable-auto-upgrade-debug-info"}, NULL);
    LLVMInstallFatalErrorHandler(report_fatal_error);
    LLVMContextSetDiagnosticHandler(LLVMGetGlobalContext(), report_diagnostic, NULL);
    if (argc == 3 && !strcmp(argv[1], "serve"))
        serve(argv[2]);
    else if (argc == 3 && !strcmp(argv[1], "replay"))
        replay(argv[2]);
    else
        fail("clarion-cc is the driver's helper; `clarion build` compiles a file");
    /* LLVM's destructors take milliseconds, and free only what the system is about to. */
    _Exit(EXIT_SUCCESS);
}
