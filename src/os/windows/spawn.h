/* What CreateProcessW takes. The caller frees each result; a failure gives null. Lists end with null. */
#ifndef CLARION_OS_WINDOWS_SPAWN_H
#define CLARION_OS_WINDOWS_SPAWN_H

#include "os/program.h"

#include <windows.h>

/* Quoted so that a C program gets the same arguments back. It is not fit for cmd.exe or a batch file. */
wchar_t *command_line(char *const *arguments);

/* From NAME=VALUE, for CREATE_UNICODE_ENVIRONMENT. */
wchar_t *environment_block(char *const *variables);

/* An exception that ended the process counts as a signal. */
struct os_ending ending_from_exit_code(DWORD code);

#endif
