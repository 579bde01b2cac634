/* Starting the user's program. */
#ifndef CLARION_CLI_SUPPORT_PROGRAM_H
#define CLARION_CLI_SUPPORT_PROGRAM_H

#include "os/program.h"

/* Makes the ICD loader of this process and its descendants load this driver library and no other. */
void offer_only_driver(const char *library);

/* For a program that is about to start: lets it find Clarion's loader, where there is one, if it finds no other. */
void offer_own_loader(void);

/* Returns NAME=VALUE, with the value added to any list that the variable holds. */
char *extended_variable(const char *name, const char *value);

/* Replaces this process, or else says why not and exits as a shell would. */
_Noreturn void execute_program(char **arguments);
/* The second half of that, given the errno value. */
_Noreturn void fail_to_execute(const char *name, int error);

int shell_status(struct os_ending ending);

#endif
