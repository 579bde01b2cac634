/* The subcommands, in the order of `clarion --help`. Each defines NAME_command in its own file or folder. */
#ifndef CLARION_CLI_COMMANDS_H
#define CLARION_CLI_COMMANDS_H

#include "cli/support/options.h"

#define COMMANDS(ROW)                                                                                                  \
    ROW(info) ROW(doctor) ROW(explain) ROW(new) ROW(build) ROW(run) ROW(bench) ROW(verify) ROW(profile)

#define DECLARE_COMMAND(name) extern const struct command name##_command;
COMMANDS(DECLARE_COMMAND)

/* Ends with NULL. */
extern const struct command *const commands[];
/* NULL if there is none of that name. */
const struct command *find_command(const char *name);

#endif
