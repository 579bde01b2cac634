/* Starting the user's program. */
#ifndef CLARION_CLI_SUPPORT_PROGRAM_H
#define CLARION_CLI_SUPPORT_PROGRAM_H

#include <sys/types.h>

/* Makes the ICD loader of this process and its descendants load this driver library and no other. */
void offer_only_driver(const char *library);

/* Replaces this process, or else says why not and exits as a shell would. */
_Noreturn void execute_program(char **arguments);
/* The second half of that, given execvp's errno. */
_Noreturn void fail_to_execute(const char *name, int error);

/* Starts a child, which calls `prepare` first. Returns 0 or an errno. */
int start_program(char **arguments, void (*prepare)(const void *data), const void *data, pid_t *child);
/* Returns the status that waitpid gives. */
int wait_for_program(pid_t child);
/* That status as a shell gives it. */
int shell_status(int status);

#endif
