/* What the files for os/command.h, os/isolation.h and os/program.h share. */
#ifndef CLARION_OS_WINDOWS_COMMAND_H
#define CLARION_OS_WINDOWS_COMMAND_H

#include <stdbool.h>
#include <windows.h>

/* A console's code page outlasts a process, and is shared with the programs that it starts. */
void borrow_console(void);
void return_console(void);

/* Returns only if os_isolate did not start this process. */
void run_if_isolated(void);

/* Starts a process in a new job with these limits, which also ends it when this process ends. The caller closes both
 * handles. Fails with errno set. */
bool start_in_job(const wchar_t *path, char *const *arguments, HANDLE output, HANDLE errors, DWORD limits,
                  HANDLE *process, HANDLE *job);

#endif
